#include "capture-service/change/animations.h"

#include <algorithm>

#include "capture-service/change/glyphs.h"
#include "capture-service/change/spots.h"

namespace backseat::capture {
namespace {

// In desktop units.
constexpr double kTallestLine = 64;

}  // namespace

Animations::Animations(const LayerFacts& facts, std::span<const PixelRect> differences,
                       const GreyPicture* before, const GreyPicture& now)
    : facts_(facts),
      animating_(
          facts.history.Moving(facts.layer.surface, now.rect(), MotionHistory::Level::kAnimating)) {
  if (animating_.bits().empty()) return;
  const auto spot_at = [&](const PixelRect& area) {
    return Spot(*before, now, area, facts.observed.scale);
  };
  // Dashes begin to march only after the action that selects, and so after its observation.
  const auto moves = [&](const PixelRect& rect) { return animating_.Covers(rect); };
  for (const PixelRect& area : facts.AreasOf(differences, moves)) {
    if (before != nullptr && IsOutlineAlone(spot_at(area))) marching_.push_back(area.Grown(2));
  }
  const std::vector<PixelRect> moving =
      facts.AreasOf(differences, [&](const PixelRect& rect) { return KeepsChanging(rect); });
  if (moving.empty()) return;
  const SurfaceId surface = facts.layer.surface;
  const CellMask racing = facts.history.Racing(surface, now.rect(), facts.observed.motion_time);
  const CellMask quick = facts.history.Quick(surface, now.rect());
  // Some cells of an animation change seldom, so its pace is that of its fastest.
  for (const PixelRect& area : moving) {
    if (Marches(area) || (before != nullptr && IsNumber(spot_at(area)))) continue;
    if (racing.Touches(area)) {
      areas_.push_back(area);
    } else {
      undecided_ |= quick.Touches(area);
    }
  }
}

bool Animations::IsNumber(const Spot& area) const {
  if (area.height() > kTallestLine) return false;
  const PixelRect around = area.rect().Grown(2).Intersection(area.now().rect());
  return std::ranges::any_of(
      FindSpots(area.before(), area.now(), {&around, 1}, kFaintestChange),
      [&](const PixelRect& spot) { return KeepsChanging(spot) && ShowsFigures(area.At(spot)); });
}

bool Animations::KeepsChanging(const PixelRect& rect) const {
  return facts_.layer.stirring.ShareOf(rect) >= 0.75 && animating_.ShareOf(rect) >= 0.75;
}

bool Animations::Explain(const PixelRect& difference) const {
  const auto covers = [&](const PixelRect& area) { return area.Covers(difference); };
  return std::ranges::any_of(areas_, covers) && KeepsChanging(difference);
}

bool Animations::Marches(const PixelRect& rect) const {
  const auto covers = [&](const PixelRect& area) { return area.Covers(rect); };
  return std::ranges::any_of(marching_, covers) && animating_.Touches(rect);
}

bool Animations::Ticks(const PixelRect& rect) const {
  // A carry reaches digits that have been standing still.
  return facts_.layer.stirring.Touches(rect) && animating_.Touches(rect);
}

}  // namespace backseat::capture
