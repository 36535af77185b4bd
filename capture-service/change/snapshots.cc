#include "capture-service/change/snapshots.h"

#include <algorithm>
#include <utility>

namespace backseat::capture {
namespace {

SurfaceId TargetOf(const std::shared_ptr<const Snapshot>& snapshot) {
  return snapshot->reference.layers.front().surface;
}

}  // namespace

Snapshot::Snapshot(const Frame& frame, Reference reference, const Snapshot* earlier)
    : reference(std::move(reference)) {
  for (size_t i = 0; i < frame.layers.size(); ++i) {
    const Pixels& pixels = frame.layers[i].pixels;
    if (earlier == nullptr || i >= earlier->layers.size() ||
        earlier->layers[i].rect() != pixels.rect()) {
      layers.emplace_back(pixels);
      continue;
    }
    const Fingerprint& now = this->reference.layers[i].fingerprint;
    std::vector<PixelRect> changes = now.Differences(earlier->reference.layers[i].fingerprint);
    // The hash of one line can miss a change at the edge of a larger one.
    for (PixelRect& change : changes) change = now.TilesAround(change);
    layers.emplace_back(pixels, earlier->layers[i], changes);
  }
}

size_t Snapshot::bytes() const {
  size_t sum = 0;
  for (const GreyPicture& layer : layers) sum += layer.bytes();
  return sum;
}

void RecentSnapshots::Keep(std::shared_ptr<const Snapshot> snapshot) {
  const SurfaceId target = TargetOf(snapshot);
  size_t bytes = snapshot->bytes();
  size_t of_target = 1;
  const std::scoped_lock lock(mutex_);
  kept_.remove_if([&](const auto& older) {
    if (TargetOf(older) == target && ++of_target > kMostForTarget) {
      return true;
    }
    bytes += older->bytes();
    return bytes > kMostBytes;
  });
  kept_.push_front(std::move(snapshot));
}

std::shared_ptr<const Snapshot> RecentSnapshots::Find(const Reference& reference) {
  const std::scoped_lock lock(mutex_);
  const auto found = std::ranges::find_if(
      kept_, [&](const auto& snapshot) { return snapshot->reference.ShowsSameAs(reference); });
  if (found == kept_.end()) return nullptr;
  kept_.splice(kept_.begin(), kept_, found);
  return kept_.front();
}

std::shared_ptr<const Snapshot> RecentSnapshots::Take(const Frame& frame,
                                                      const Reference& reference) {
  std::unique_lock lock(mutex_);
  const auto latest = std::ranges::find(kept_, reference.layers.front().surface, TargetOf);
  const std::shared_ptr<const Snapshot> earlier = latest == kept_.end() ? nullptr : *latest;
  lock.unlock();
  return std::make_shared<const Snapshot>(frame, reference, earlier.get());
}

}  // namespace backseat::capture
