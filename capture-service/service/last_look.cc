#include "capture-service/service/last_look.h"

#include <algorithm>
#include <utility>

#include "google/protobuf/util/message_differencer.h"

namespace backseat::capture {
namespace {

// A 4K frame.
constexpr int64_t kMostPixelsKept = int64_t{4096} * 2160;

int64_t CountPixels(const PixelRect& area) { return int64_t{area.width} * area.height; }

bool IsOf(const LastLook::Look* look, const ipc::v1::Target& target, const LastLook::Moment& now) {
  return look != nullptr && look->moment.layout == now.layout &&
         google::protobuf::util::MessageDifferencer::Equals(look->target, target);
}

}  // namespace

LastLook::Moment LastLook::Now() {
  const std::optional<uint64_t> layout = frames_.CatchUp();
  return {layout, changes_.Bookmark()};
}

std::shared_ptr<const LastLook::Look> LastLook::Of(const ipc::v1::Target& target,
                                                   const Moment& now) {
  std::unique_lock lock(mutex_);
  std::shared_ptr<const Look> look = look_;
  lock.unlock();
  if (!IsOf(look.get(), target, now) ||
      changes_.ChangedSince(look->reference.Surfaces(), look->moment.bookmark)) {
    return nullptr;
  }
  return look;
}

std::optional<LastLook::Picture> LastLook::TakePatched(const ipc::v1::Target& target,
                                                       const Moment& now) {
  std::unique_lock lock(mutex_);
  // Either way it is given up, so that a whole read can use its memory.
  std::optional<Picture> picture = std::exchange(picture_, std::nullopt);
  const std::shared_ptr<const Look> look = look_;
  lock.unlock();
  if (!picture || !IsOf(look.get(), target, now) || !Patch(*picture, look->moment, now)) {
    return std::nullopt;
  }
  return picture;
}

bool LastLook::Patch(Picture& picture, const Moment& then, const Moment& now) {
  if (!changes_.ChangedSince(picture.reference.Surfaces(), then.bookmark)) return true;
  const Layer& layer = picture.frame.layers.front();
  if (picture.frame.layers.size() > 1 || !layer.as_sampled) return false;
  Fingerprint& fingerprint = picture.reference.layers.front().fingerprint;
  const PixelRect area =
      fingerprint.TilesAround(changes_.PaintedSince(layer.surface, then.bookmark));
  // A patch is copied once more than a whole read.
  if (area.empty() || 2 * CountPixels(area) > CountPixels(fingerprint.rect())) return false;
  const absl::StatusOr<Pixels> pixels = frames_.Sample(layer.surface, area);
  // After drawing elsewhere meanwhile, the parts would be of different moments.
  if (!pixels.ok() || frames_.CatchUp() != now.layout ||
      area.Union(changes_.PaintedSince(layer.surface, then.bookmark)) != area) {
    return false;
  }
  pixels->CopyTo(layer.pixels.Crop(area));
  fingerprint.Update(area, *pixels);
  picture.row_hashes.resize(layer.pixels.height());
  std::fill_n(picture.row_hashes.begin() + area.y, area.height, std::nullopt);
  return true;
}

bool LastLook::Show(const Look& look, const std::function<void(const Picture&)>& use) {
  const std::scoped_lock lock(mutex_);
  if (look_.get() != &look || !picture_) return false;
  use(*picture_);
  return true;
}

void LastLook::Keep(std::shared_ptr<const Look> look, Picture picture) {
  if (!look->moment.layout || !look->target.has_window()) return;
  std::optional<Picture> kept;
  if (CountPixels(picture.frame.layers.front().pixels.rect()) <= kMostPixelsKept)
    kept = std::move(picture);
  const std::scoped_lock lock(mutex_);
  look_.swap(look);
  picture_.swap(kept);
}

}  // namespace backseat::capture
