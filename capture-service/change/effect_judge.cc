#include "capture-service/change/effect_judge.h"

#include <algorithm>
#include <utility>

#include "capture-service/change/spots.h"

namespace backseat::capture {
namespace {

// Each takes up to 6 MB at 1080p.
constexpr size_t kMostTargets = 3;

bool HaveSameLayout(const Reference& a, const Reference& b) {
  return a.app_windows == b.app_windows &&
         std::ranges::equal(a.layers, b.layers, [](const auto& one, const auto& other) {
           return one.surface == other.surface && one.bounds == other.bounds &&
                  one.fingerprint.rect() == other.fingerprint.rect();
         });
}

bool ShowSame(const Reference& a, const Reference& b) {
  return HaveSameLayout(a, b) &&
         std::ranges::equal(a.layers, b.layers, [](const auto& one, const auto& other) {
           return std::ranges::equal(one.fingerprint.tiles(), other.fingerprint.tiles());
         });
}

// An animation may have moved on a little, as the tip of a progress bar does.
bool IsAnimation(const PixelRect& spot, const CellMask& at_start, const CellMask& at_end,
                 double scale) {
  constexpr double kReach = 8;
  const PixelRect around = spot.Grown(static_cast<int>(kReach * scale));
  // Of a spot that is much larger than the animation, most is something else.
  return at_start.Touches(around) && at_end.ShareOf(spot) >= 0.5;
}

bool IsOver(std::optional<DesktopPoint> pointer, const PixelRect& spot,
            const Reference::Layer& layer, double scale) {
  return pointer && !PixelsUnder({pointer->x - 2, pointer->y - 2, 4, 4}, layer.bounds, scale)
                         .Intersection(spot)
                         .empty();
}

}  // namespace

Snapshot::Snapshot(const Frame& frame, Reference reference) : reference(std::move(reference)) {
  for (const Layer& layer : frame.layers) layers.emplace_back(layer.pixels);
}

void EffectJudge::NoteStart(std::shared_ptr<const Snapshot> snapshot) {
  std::vector<CellMask> running;
  for (const Reference::Layer& layer : snapshot->reference.layers) {
    running.push_back(history_.Running(layer.surface, layer.fingerprint.rect()));
  }
  const std::scoped_lock lock(mutex_);
  const auto last = std::ranges::find(
      actions_, snapshot->reference.layers.front().surface,
      [](const Action& action) { return action.start->reference.layers.front().surface; });
  Ending earlier;
  if (last != actions_.end()) {
    earlier = std::move(last->ending);
    actions_.erase(last);
  }
  actions_.push_front({std::move(snapshot), std::move(running), earlier, earlier});
  if (actions_.size() > kMostTargets) actions_.pop_back();
}

bool EffectJudge::Knows(const Reference& start) const {
  const std::scoped_lock lock(mutex_);
  return std::ranges::any_of(
      actions_, [&](const Action& action) { return ShowSame(action.start->reference, start); });
}

std::optional<EffectJudge::Action> EffectJudge::NoteEnding(const Reference& start, Ending ending) {
  const std::scoped_lock lock(mutex_);
  for (Action& action : actions_) {
    if (!ShowSame(action.start->reference, start)) continue;
    if (!ending.pointer) ending.pointer = action.earlier.pointer;
    action.ending = std::move(ending);
    return action;
  }
  return std::nullopt;
}

bool EffectJudge::IsIncidental(const Reference& start, const Ending& ending) {
  const std::optional<Action> action = NoteEnding(start, ending);
  const Snapshot& end = *ending.snapshot;
  if (!action || !HaveSameLayout(start, end.reference)) return false;
  const Snapshot* earlier = action->earlier.snapshot.get();
  for (size_t i = 0; i < start.layers.size(); ++i) {
    const Reference::Layer& layer = start.layers[i];
    const GreyPicture& before = action->start->layers[i];
    const GreyPicture& now = end.layers[i];
    const CellMask still_running = history_.Moving(layer.surface, now.rect(), MotionHistory::Level::kStirring);
    const auto is_incidental = [&](const PixelRect& spot) {
      if (IsAnimation(spot, action->running[i], still_running, start.scale)) return true;
      const SpotKind kind = JudgeSpot(before, now, spot, start.scale);
      if (kind != SpotKind::kFill) return kind == SpotKind::kDecoration;
      const bool was_over = IsOver(action->earlier.pointer, spot, layer, start.scale);
      if (was_over != IsOver(action->ending.pointer, spot, layer, start.scale)) return true;
      // The pointer has stayed, but the app may have lost sight of it in between.
      return was_over && earlier != nullptr && HaveSameLayout(earlier->reference, start) &&
             earlier->layers[i].DifferenceIn(spot, now).empty();
    };
    const std::vector<PixelRect> changes =
        layer.fingerprint.Differences(end.reference.layers[i].fingerprint);
    if (!std::ranges::all_of(FindSpots(before, now, changes), is_incidental)) return false;
  }
  return true;
}

}  // namespace backseat::capture
