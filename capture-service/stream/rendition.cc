#include "capture-service/stream/rendition.h"

#include <cmath>
#include <limits>

#include "absl/strings/str_cat.h"
#include "capture-service/image/encoders.h"
#include "capture-service/image/scaler.h"
#include "common/base/status_macros.h"

namespace backseat::capture {
namespace {

constexpr size_t kAnySize = std::numeric_limits<size_t>::max();
// For the fields that the coordinator adds.
constexpr size_t kEnvelopeBytes = 64;
// A picture that was scaled down to fit grows again, by a step that stays well under the limit.
constexpr double kRoomyShare = 0.4;
constexpr double kGrowth = 1.3;

std::string RawBytes(const Pixels& pixels) {
  const size_t row_bytes = pixels.width() * sizeof(uint32_t);
  std::string bytes;
  bytes.reserve(row_bytes * pixels.height());
  for (int y = 0; y < pixels.height(); ++y) {
    bytes.append(reinterpret_cast<const char*>(pixels.Row(y)), row_bytes);
  }
  return bytes;
}

bool SamePlace(const v1::Frame& a, const v1::Frame& b) {
  return a.capture_frame().SerializeAsString() == b.capture_frame().SerializeAsString() &&
         a.window().SerializeAsString() == b.window().SerializeAsString();
}

}  // namespace

absl::StatusOr<ipc::v1::NextFrameResponse> Rendition::Since(const Picture& picture, uint64_t after,
                                                            bool changes_only) {
  const std::scoped_lock lock(mutex_);
  if (picture.read_at > source_.read_at) Take(picture);
  ipc::v1::NextFrameResponse response;
  while (version_ > after) {
    const std::vector<PixelRect> whole = {tiles_.pixels().rect()};
    const std::vector<PixelRect> areas = changes_only ? tiles_.ChangedSince(after) : whole;
    ASSIGN_OR_RETURN(v1::Frame frame, FrameOf(areas));
    const double share =
        encoding_.max_bytes() == 0
            ? 0
            : static_cast<double>(frame.ByteSizeLong() + kEnvelopeBytes) / encoding_.max_bytes();
    if (share <= 1) {
      if (fitting_edge_ != 0 && areas == whole && share < kRoomyShare) AimAt(kGrowth);
      *response.mutable_frame() = std::move(frame);
      response.set_version(version_);
      break;
    }
    if (std::max(frame.width(), frame.height()) == 1) {
      return absl::ResourceExhaustedError(absl::StrCat("no frame fits in ", encoding_.max_bytes(),
                                                       " bytes; raise max_reply_bytes"));
    }
    // The size goes roughly with the area. Aiming low leaves room for the frames to come.
    AimAt(0.9 / std::sqrt(share));
    Take(source_);
  }
  return response;
}

void Rendition::AimAt(double factor) {
  const double edge = std::max(header_.width(), header_.height()) * factor;
  fitting_edge_ = std::max(1U, static_cast<uint32_t>(edge));
  if (std::cmp_greater_equal(fitting_edge_,
                             std::max(source_.pixels.width(), source_.pixels.height()))) {
    fitting_edge_ = 0;
  }
}

void Rendition::Take(const Picture& picture) {
  uint32_t edge = encoding_.max_edge();
  if (edge == 0 || (fitting_edge_ != 0 && fitting_edge_ < edge)) edge = fitting_edge_;
  const Scaling scaling = FitWithin(picture.pixels.rect(), edge, 0);

  v1::Frame header;
  *header.mutable_capture_time() = ToProto(picture.wall_time);
  *header.mutable_capture_frame() = picture.frame;
  header.mutable_capture_frame()->set_scale(picture.frame.scale() * scaling.factor);
  header.set_format(encoding_.format());
  header.set_width(scaling.width);
  header.set_height(scaling.height);
  if (picture.target.has_window()) *header.mutable_window() = picture.target.window();

  const uint64_t version =
      std::max<uint64_t>(version_ + 1, Duration(picture.read_at.time_since_epoch()).count());
  const bool repainted = tiles_.Take(Scale(picture.pixels, scaling), version);
  if (repainted) encoded_.clear();
  if (repainted || !SamePlace(header, header_)) version_ = version;
  header_ = std::move(header);
  if (&picture != &source_) source_ = picture;
}

absl::StatusOr<v1::Frame> Rendition::FrameOf(const std::vector<PixelRect>& areas) {
  v1::Frame frame = header_;
  for (const PixelRect& area : areas) {
    v1::Patch& patch = *frame.add_patches();
    patch.set_x(area.x);
    patch.set_y(area.y);
    patch.set_width(area.width);
    patch.set_height(area.height);
    if (encoding_.format() == v1::FRAME_FORMAT_RAW) {
      patch.set_data(RawBytes(tiles_.pixels().Crop(area)));
      continue;
    }
    std::string& data = encoded_[{area.x, area.y, area.width, area.height}];
    if (data.empty()) {
      ASSIGN_OR_RETURN(data, Encode(tiles_.pixels().Crop(area)));
    }
    patch.set_data(data);
  }
  return frame;
}

absl::StatusOr<std::string> Rendition::Encode(const Pixels& pixels) const {
  ASSIGN_OR_RETURN(Encoded encoded, encoding_.format() == v1::FRAME_FORMAT_PNG
                                        ? png_.Encode(pixels, kAnySize)
                                        : EncodeJpeg(pixels, kAnySize));
  return std::move(encoded.data);
}

}  // namespace backseat::capture
