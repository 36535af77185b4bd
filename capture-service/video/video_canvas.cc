#include "capture-service/video/video_canvas.h"

#include <libyuv/convert.h>
#include <libyuv/planar_functions.h>
#include <libyuv/scale.h>

#include <algorithm>
#include <cmath>

#include "common/overlay/ghost_painter.h"

namespace backseat {
namespace {

constexpr int kPixelBytes = 4;
constexpr int kBlackLuma = 16;
constexpr int kNoChroma = 128;

int Half(int length) { return (length + 1) / 2; }

// An I420 picture, or a part of one, in the order of libyuv's arguments.
struct Planes {
  static Planes In(std::vector<uint8_t>& bytes, VideoSize size) {
    const size_t luma = static_cast<size_t>(size.width) * size.height;
    const size_t chroma = static_cast<size_t>(Half(size.width)) * Half(size.height);
    bytes.resize(luma + (2 * chroma));
    return {bytes.data(), size.width, &bytes[luma], &bytes[luma + chroma], Half(size.width)};
  }

  // Both are even.
  Planes From(ptrdiff_t left, ptrdiff_t top) const {
    const ptrdiff_t chroma = (top / 2 * chroma_stride) + (left / 2);
    return {y + (top * stride) + left, stride, u + chroma, v + chroma, chroma_stride};
  }

  uint8_t* y;
  int stride;
  uint8_t* u;
  uint8_t* v;
  int chroma_stride;
};

void Convert(const std::vector<uint32_t>& pixels, VideoSize size, const Planes& to) {
  libyuv::ARGBToI420(reinterpret_cast<const uint8_t*>(pixels.data()), size.width * kPixelBytes,
                     to.y, to.stride, to.u, to.chroma_stride, to.v, to.chroma_stride, size.width,
                     size.height);
}

}  // namespace

VideoCanvas::VideoCanvas(const v1::Frame& first)
    : size_{2 * Half(static_cast<int>(first.width())), 2 * Half(static_cast<int>(first.height()))} {
  Apply(first);
}

void VideoCanvas::Apply(const v1::Frame& frame) {
  picture_size_ = {static_cast<int>(frame.width()), static_cast<int>(frame.height())};
  picture_.resize(size_t{frame.width()} * frame.height());
  place_ = frame.capture_frame();
  window_ = frame.window().bounds();
  for (const v1::Patch& patch : frame.patches()) {
    const auto width = static_cast<int>(patch.width());
    uint32_t* corner = &picture_[(size_t{patch.y()} * frame.width()) + patch.x()];
    libyuv::ARGBCopy(reinterpret_cast<const uint8_t*>(patch.data().data()), width * kPixelBytes,
                     reinterpret_cast<uint8_t*>(corner), picture_size_.width * kPixelBytes, width,
                     static_cast<int>(patch.height()));
  }
}

std::span<const uint8_t> VideoCanvas::Render(const GhostPose& ghost) {
  const auto [width, height] = picture_size_;
  const double factor = std::min({1.0, 1.0 * size_.width / width, 1.0 * size_.height / height});
  const auto scaled = [&](int length) {
    return std::max(1, static_cast<int>(std::lround(length * factor)));
  };
  const VideoSize fitted{scaled(width), scaled(height)};

  std::vector<uint32_t> haunted;
  if (ghost.opacity > 0) {
    haunted = picture_;
    GhostView view = GhostView::Of(place_, window_);
    view.size *= std::max(1.0, view.scale * factor) / factor;
    PaintGhost(ghost, view, {haunted.data(), width, height, width});
  }
  const std::vector<uint32_t>& pixels = haunted.empty() ? picture_ : haunted;

  const Planes whole = Planes::In(rendered_, size_);
  libyuv::I420Rect(whole.y, whole.stride, whole.u, whole.chroma_stride, whole.v,
                   whole.chroma_stride, 0, 0, size_.width, size_.height, kBlackLuma, kNoChroma,
                   kNoChroma);
  const int left = (size_.width - fitted.width) / 4 * 2;
  const int top = (size_.height - fitted.height) / 4 * 2;
  const Planes to = whole.From(left, top);
  if (factor == 1) {
    Convert(pixels, picture_size_, to);
    return rendered_;
  }
  std::vector<uint8_t> bytes;
  const Planes large = Planes::In(bytes, picture_size_);
  Convert(pixels, picture_size_, large);
  libyuv::I420Scale(large.y, large.stride, large.u, large.chroma_stride, large.v,
                    large.chroma_stride, width, height, to.y, to.stride, to.u, to.chroma_stride,
                    to.v, to.chroma_stride, fitted.width, fitted.height, libyuv::kFilterBox);
  return rendered_;
}

}  // namespace backseat
