#include "capture-service/change/comparison.h"

#include <ranges>

#include "capture-service/change/caret.h"

namespace backseat::capture {
namespace {

bool SameSurfaceAndSize(const Reference::Layer& a, const Reference::Layer& b) {
  return a.surface == b.surface && a.fingerprint.rect() == b.fingerprint.rect();
}

}  // namespace

bool Comparison::PixelsChanged(const Reference::Layer& before, const Reference::Layer& now) const {
  std::vector<PixelRect> changes = before.fingerprint.Differences(now.fingerprint);
  const Reference::Layer* observed = observed_.Find(now.surface);
  if (!changes.empty() && observed != nullptr && SameSurfaceAndSize(*observed, now)) {
    const CellMask animating =
        history_.Moving(now.surface, now.fingerprint.rect(), MotionHistory::Level::kAnimating);
    std::erase_if(changes, [&](const PixelRect& change) {
      return observed->stirring.Covers(change) && animating.Covers(change);
    });
  }
  return !changes.empty() && !IsCaret(changes, observed_.scale);
}

bool Comparison::Changed(const Reference& before, const Reference& now) const {
  const auto same = [&](const Reference::Layer& a, const Reference::Layer& b) {
    return SameSurfaceAndSize(a, b) && a.bounds == b.bounds && !PixelsChanged(a, b);
  };
  return before.app_windows != now.app_windows ||
         !std::ranges::equal(before.layers, now.layers, same);
}

void Comparison::Discount(const Reference& now) const {
  for (const Reference::Layer& layer : now.layers) {
    const Reference::Layer* observed = observed_.Find(layer.surface);
    if (observed == nullptr || !SameSurfaceAndSize(*observed, layer)) continue;
    history_.Discount(layer.surface, observed->fingerprint.Differences(layer.fingerprint));
  }
}

}  // namespace backseat::capture
