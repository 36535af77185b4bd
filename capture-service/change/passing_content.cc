#include "capture-service/change/passing_content.h"

#include <algorithm>
#include <optional>

#include "capture-service/change/glyphs.h"
#include "capture-service/change/new_marks.h"

namespace backseat::capture {
namespace {

constexpr int kLongestHoverMs = 350;
constexpr int kShortestFadeMs = 100;
// Before and after the observation. The history hears of a change a little late.
constexpr int kNewNoteMs = 2500;
constexpr int kLateNoteMs = 100;

std::optional<MotionHistory::Burst> LastBurstIn(const Spot& spot, const LayerFacts& facts) {
  return facts.history.LastBurst(facts.layer.surface, spot.rect(), facts.observed.motion_time);
}

}  // namespace

bool IsRevealedByHover(const Spot& spot, const SpotLook& look, const LayerFacts& facts) {
  const auto is_hover = [&](const Fill& fill) {
    return fill.rect == spot.rect() && !fill.strong && facts.IsCrossed(fill);
  };
  if (spot.height() > Spot::kTallestHighlight || std::ranges::none_of(look.fills, is_hover))
    return false;
  const std::optional<MotionHistory::Burst> burst = LastBurstIn(spot, facts);
  if (!burst || burst->earlier > 0 || burst->ended - burst->began > kLongestHoverMs) {
    return false;
  }
  int width = 0;
  for (const PixelRect& area : facts.AreasOf(NewMarks(spot), [](const auto&) { return true; })) {
    width += area.width;
  }
  return 2 * width <= spot.rect().width;
}

bool HasFaded(const Spot& spot, const LayerFacts& facts) {
  if (spot.height() > Spot::kTallestHighlight / 2) return false;
  const std::optional<MotionHistory::Burst> burst = LastBurstIn(spot, facts);
  return burst && burst->ended - burst->began >= kShortestFadeMs && burst->earlier >= -kNewNoteMs &&
         burst->earlier <= kLateNoteMs && IsBlankNow(spot);
}

}  // namespace backseat::capture
