#include "capture-service/stream/live_view.h"

#include "capture-service/image/render.h"
#include "common/base/status_macros.h"

namespace backseat::capture {

bool LiveView::IsCurrent(const Picture& picture) const {
  return clock_.Now() - picture.read_at < kLongestTrust &&
         !changes_.ChangedSince(picture.surfaces, picture.bookmark);
}

absl::StatusOr<std::shared_ptr<const Picture>> LiveView::Newest() {
  const std::scoped_lock lock(mutex_);
  if (newest_ && IsCurrent(*newest_)) return newest_;
  newest_.reset();
  Picture picture;
  picture.bookmark = changes_.Bookmark();
  ASSIGN_OR_RETURN(const Frame frame, frames_.Read(target_, FrameSource::When::kOnceDrawn));
  picture.read_at = clock_.Now();
  picture.wall_time = clock_.WallNow();
  picture.target = frame.target;
  const Flattened flat = Flatten(frame);
  picture.pixels = flat.pixels;
  *picture.frame.mutable_bounds() = flat.bounds.ToProto();
  picture.frame.set_scale(frame.scale);
  picture.frame.set_display_id(frame.display_id);
  picture.surfaces = frame.merged;
  for (const Layer& layer : frame.layers) picture.surfaces.push_back(layer.surface);
  newest_ = std::make_shared<const Picture>(std::move(picture));
  return newest_;
}

}  // namespace backseat::capture
