#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "backseat/v1/stream.pb.h"
#include "common/overlay/ghost_cursor.h"

namespace backseat {

struct VideoSize {
  int width = 0;
  int height = 0;
};

// Turns a stream's raw frames into a video's pictures. Those keep the size of the first frame: a
// larger one is scaled down to fit, and a smaller one is centred on black.
class VideoCanvas {
 public:
  explicit VideoCanvas(const v1::Frame& first);

  // Both edges are even.
  VideoSize size() const { return size_; }
  void Apply(const v1::Frame& frame);
  // As I420 in BT.601. Valid until the next call.
  std::span<const uint8_t> Render(const GhostPose& ghost);

 private:
  VideoSize size_;
  VideoSize picture_size_;
  std::vector<uint32_t> picture_;
  v1::CaptureFrame place_;
  v1::Rect window_;
  std::vector<uint8_t> rendered_;
};

}  // namespace backseat
