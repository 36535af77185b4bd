#include "capture-service/change/snapshots.h"

#include <algorithm>
#include <utility>

namespace backseat::capture {

Snapshot::Snapshot(const Frame& frame, Reference reference) : reference(std::move(reference)) {
  for (const Layer& layer : frame.layers) layers.emplace_back(layer.pixels);
}

size_t Snapshot::bytes() const {
  size_t sum = 0;
  for (const GreyPicture& layer : layers) sum += layer.bytes();
  return sum;
}

void RecentSnapshots::Keep(std::shared_ptr<const Snapshot> snapshot) {
  const SurfaceId target = snapshot->reference.layers.front().surface;
  size_t bytes = snapshot->bytes();
  size_t of_target = 1;
  const std::scoped_lock lock(mutex_);
  kept_.remove_if([&](const auto& older) {
    if (older->reference.layers.front().surface == target && ++of_target > kMostForTarget) {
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

}  // namespace backseat::capture
