#pragma once

#include <span>

#include "backseat/ipc/v1/capture.pb.h"
#include "capture-service/change/layer_facts.h"

namespace backseat::capture {

// What it means that something has another colour. `all` are the fills of its layer.
ipc::v1::ChangeKind KindOfFill(const Fill& fill, std::span<const Fill> all,
                               const LayerFacts& facts);

}  // namespace backseat::capture
