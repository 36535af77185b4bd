#include "capture-service/change/comparison.h"

#include <ranges>

#include "capture-service/change/caret.h"

namespace backseat::capture {
namespace {

// In desktop units.
constexpr double kGuardWidth = 160;
constexpr double kGuardHeight = 48;

const Reference::Layer* Find(const Reference& reference, SurfaceId surface) {
  const auto found = std::ranges::find(reference.layers, surface, &Reference::Layer::surface);
  return found == reference.layers.end() ? nullptr : &*found;
}

// The popup that a click at `point` would land on, or else the target itself.
const Reference::Layer& LayerAt(const Reference& reference, DesktopPoint point) {
  for (size_t i = reference.layers.size() - 1; i > 0; --i) {
    if (reference.layers[i].bounds.Contains(point)) return reference.layers[i];
  }
  return reference.layers.front();
}

bool SameSurfaceAndSize(const Reference::Layer& a, const Reference::Layer& b) {
  return a.surface == b.surface && a.fingerprint.rect() == b.fingerprint.rect();
}

}  // namespace

bool Comparison::PixelsChanged(const Reference::Layer& before, const Reference::Layer& now,
                               const PixelRect& area) const {
  std::vector<PixelRect> changes = before.fingerprint.Differences(now.fingerprint);
  const Reference::Layer* observed = Find(observed_, now.surface);
  if (!changes.empty() && observed != nullptr && SameSurfaceAndSize(*observed, now)) {
    const CellMask animating =
        history_.Moving(now.surface, now.fingerprint.rect(), MotionHistory::Level::kAnimating);
    std::erase_if(changes, [&](const PixelRect& change) {
      const PixelRect inside = change.Intersection(area);
      return !inside.empty() && observed->stirring.Covers(inside) && animating.Covers(inside);
    });
  }
  // A caret that the area's edge cuts, where two tiles meet, is judged with its other piece.
  std::vector<PixelRect> touching;
  for (const PixelRect& change : changes) {
    if (!change.Intersection(area).empty()) touching.push_back(change);
  }
  if (touching.empty()) return false;
  const PixelRect seam = touching.front().Grown(2);
  for (const PixelRect& change : changes) {
    if (change.Intersection(area).empty() && !change.Intersection(seam).empty()) {
      touching.push_back(change);
    }
  }
  return !IsCaret(touching, observed_.scale);
}

bool Comparison::ChangedNear(DesktopPoint point, const Reference& now) const {
  // A move of the whole target is not a change of its content.
  const DesktopRect& was_at = observed_.layers.front().bounds;
  const DesktopRect& is_at = now.layers.front().bounds;
  const DesktopPoint moved{point.x + is_at.x - was_at.x, point.y + is_at.y - was_at.y};
  const Reference::Layer& before = LayerAt(observed_, point);
  const Reference::Layer& after = LayerAt(now, moved);
  if (!SameSurfaceAndSize(before, after)) return true;
  const auto around = [&](DesktopPoint center, const Reference::Layer& layer) {
    return PixelsUnder(
        {center.x - (kGuardWidth / 2), center.y - (kGuardHeight / 2), kGuardWidth, kGuardHeight},
        layer.bounds, observed_.scale);
  };
  const PixelRect area = around(point, before);
  return area != around(moved, after) || PixelsChanged(before, after, area);
}

bool Comparison::Changed(const Reference& before, const Reference& now) const {
  const auto same = [&](const Reference::Layer& a, const Reference::Layer& b) {
    return SameSurfaceAndSize(a, b) && a.bounds == b.bounds &&
           !PixelsChanged(a, b, b.fingerprint.rect());
  };
  return before.app_windows != now.app_windows ||
         !std::ranges::equal(before.layers, now.layers, same);
}

void Comparison::Discount(const Reference& now) const {
  for (const Reference::Layer& layer : now.layers) {
    const Reference::Layer* observed = Find(observed_, layer.surface);
    if (observed == nullptr || !SameSurfaceAndSize(*observed, layer)) continue;
    history_.Discount(layer.surface, observed->fingerprint.Differences(layer.fingerprint));
  }
}

}  // namespace backseat::capture
