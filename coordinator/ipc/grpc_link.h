#pragma once

#include <memory>

#include "common/crypto/ed25519.h"
#include "coordinator/ipc/service_link.h"

namespace backseat {

// Each connects when first used, to a socket in the working directory.
std::unique_ptr<ServiceLink> LinkToCapture(const Clock& clock, SigningKey grant_key);
std::unique_ptr<ServiceLink> LinkToInput(const Clock& clock, SigningKey grant_key);

}  // namespace backseat
