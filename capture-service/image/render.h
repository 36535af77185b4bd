#pragma once

#include "absl/status/statusor.h"
#include "backseat/ipc/v1/capture.pb.h"
#include "capture-service/image/encoders.h"
#include "capture-service/image/frame.h"

namespace backseat::capture {

struct Flattened {
  // May share the frame's memory.
  Pixels pixels;
  DesktopRect bounds;
};

// The target with its popups over it, at native size.
Flattened Flatten(const Frame& frame);

// Composes, crops, scales, marks, pads and encodes a frame as `request` asks. Fills in all but the
// reference, and leaves the frame's pixels as they are. `known` is about its first layer.
absl::StatusOr<ipc::v1::CaptureResponse> Render(const Frame& frame,
                                                const ipc::v1::CaptureRequest& request,
                                                PngEncoder& png, RowHashes* known = nullptr);

}  // namespace backseat::capture
