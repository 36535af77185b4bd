#include "capture-service/change/change_kinds.h"

#include <algorithm>
#include <cstdlib>
#include <iterator>
#include <optional>
#include <vector>

#include "capture-service/change/glyphs.h"
#include "capture-service/change/new_marks.h"

namespace backseat::capture {
namespace {

using ipc::v1::ChangeKind;

// So many outlines and texts at once are the look of a window that has gained or lost the focus.
constexpr int kRestyled = 8;

// Each has gained what `fill` has lost, or the other way round.
std::vector<Fill> CounterpartsOf(const Fill& fill, std::span<const Fill> all) {
  const auto gives = [](const Fill& a, const Fill& b) {
    return a.thin == b.thin && a.strong == b.strong && a.darker && b.lighter &&
           std::abs(a.rect.height - b.rect.height) <= a.rect.height / 4;
  };
  std::vector<Fill> found;
  std::ranges::copy_if(all, std::back_inserter(found),
                       [&](const Fill& other) { return gives(fill, other) || gives(other, fill); });
  return found;
}

ChangeKind KindOfThin(const Fill& fill, std::span<const Fill> others, const LayerFacts& facts) {
  const auto is_hovered = [&](const Fill& one) { return facts.IsHovered(one); };
  // A click that marks another choice also gives the window the focus.
  const bool moved = !others.empty() &&
                     !(is_hovered(fill) && std::ranges::all_of(others, is_hovered)) &&
                     fill.rect.height <= Spot::kTallestHighlight * 2 * facts.observed.scale;
  const bool switched = facts.IsPressed(fill) && fill.rect.height <= Spot::kTallestHighlight;
  if (moved) return ipc::v1::CHANGE_KIND_RECOLOURED;
  if (is_hovered(fill) || (facts.Refocused() && !switched)) return ipc::v1::CHANGE_KIND_SLIGHT;
  if (!fill.ring) return ipc::v1::CHANGE_KIND_RECOLOURED;
  // Qt takes its ring away only a moment after the focus has gone.
  return fill.bolder ? ipc::v1::CHANGE_KIND_RING_CAME : ipc::v1::CHANGE_KIND_SLIGHT;
}

ChangeKind KindOfFace(const Fill& fill, std::span<const Fill> others, const LayerFacts& facts) {
  const DesktopRect face = facts.OnDesktop(fill.rect);
  const bool control = std::max(face.width, face.height) > Spot::kLargestCheckbox;
  for (const Fill& other : control ? others : others.first(0)) {
    // In a menu the highlight follows the pointer.
    if (facts.IsUnderAgentsMove(fill) || facts.IsUnderAgentsMove(other))
      return ipc::v1::CHANGE_KIND_SLIGHT;
    // Keys may have moved a selection under the pointer, so only a tint passes.
    if (fill.strong || !(facts.Refocused() || (facts.IsHovered(fill) && facts.IsHovered(other)))) {
      return ipc::v1::CHANGE_KIND_SELECTION;
    }
  }
  const bool fits = face.height <= Spot::kTallestHighlight;
  if (fits && facts.IsPressed(fill)) return ipc::v1::CHANGE_KIND_CONTENT;
  // A selection or an accent turns grey while its window lacks the focus.
  const bool explained =
      !fill.other_hue && (facts.Refocused() || (control && facts.IsHovered(fill)));
  return !fill.strong || (explained && fits) ? ipc::v1::CHANGE_KIND_SLIGHT
                                             : ipc::v1::CHANGE_KIND_CONTENT;
}

constexpr int kLongestHoverMs = 350;
constexpr int kShortestFadeMs = 100;
// Before and after the observation. The history hears of a change a little late.
constexpr int kNewNoteMs = 2500;
constexpr int kLateNoteMs = 100;

std::optional<MotionHistory::Burst> LastBurstIn(const Spot& spot, const LayerFacts& facts) {
  return facts.history.LastBurst(facts.layer.surface, spot.rect(), facts.observed.motion_time);
}

}  // namespace

ChangeKind KindOfFill(const Fill& fill, std::span<const Fill> all, const LayerFacts& facts) {
  if (!fill.thin) return KindOfFace(fill, CounterpartsOf(fill, all), facts);
  const auto is_clear = [](const Fill& one) { return one.thin && one.strong; };
  if (!fill.strong || std::ranges::count_if(all, is_clear) >= kRestyled)
    return ipc::v1::CHANGE_KIND_SLIGHT;
  return KindOfThin(fill, CounterpartsOf(fill, all), facts);
}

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
