#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <mutex>
#include <string>

#include "absl/status/statusor.h"
#include "backseat/ipc/v1/capture.pb.h"
#include "capture-service/image/encoders.h"
#include "capture-service/stream/live_view.h"
#include "capture-service/stream/tile_ages.h"

namespace backseat::capture {

// One target's pictures at one size and in one format. Each is scaled, compared and encoded once,
// however many ask. Thread-safe.
class Rendition {
 public:
  Rendition(ipc::v1::FrameEncoding encoding, PngEncoder& png)
      : encoding_(std::move(encoding)), png_(png) {}

  // What a viewer that has version `after` lacks of `picture`, or of a later one. No frame if it
  // lacks nothing.
  absl::StatusOr<ipc::v1::NextFrameResponse> Since(const Picture& picture, uint64_t after,
                                                   bool changes_only);

 private:
  void Take(const Picture& picture);
  absl::StatusOr<v1::Frame> FrameOf(const std::vector<PixelRect>& areas);
  absl::StatusOr<std::string> Encode(const Pixels& pixels) const;
  void AimAt(double factor);

  const ipc::v1::FrameEncoding encoding_;
  PngEncoder& png_;

  std::mutex mutex_;
  Picture source_;
  // The longest edge that is expected to fit the limit on bytes. 0: any.
  uint32_t fitting_edge_ = 0;
  uint64_t version_ = 0;
  // Without patches.
  v1::Frame header_;
  TileAges tiles_;
  // By x, y, width and height.
  std::map<std::array<int, 4>, std::string> encoded_;
};

}  // namespace backseat::capture
