#pragma once

#include "absl/status/statusor.h"
#include "capture-service/image/encoded.h"
#include "capture-service/image/pixels.h"

namespace backseat::capture {

// Ignores alpha.
absl::StatusOr<Encoded> EncodeJpeg(const Pixels& pixels, size_t max_bytes);

}  // namespace backseat::capture
