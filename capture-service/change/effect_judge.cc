#include "capture-service/change/effect_judge.h"

#include <algorithm>
#include <utility>

#include "capture-service/change/spots.h"

namespace backseat::capture {
namespace {

// Each takes up to 9 MB at 1080p.
constexpr size_t kMostTargets = 3;

using Level = MotionHistory::Level;

bool IsOver(std::optional<DesktopPoint> pointer, const PixelRect& spot,
            const Reference::Layer& layer, double scale) {
  return pointer && !PixelsUnder({pointer->x - 2, pointer->y - 2, 4, 4}, layer.bounds, scale)
                         .Intersection(spot)
                         .empty();
}

}  // namespace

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

std::shared_ptr<const Snapshot> EffectJudge::FindStart(const Reference& start) const {
  const std::scoped_lock lock(mutex_);
  for (const Action& action : actions_) {
    if (start.ShowsSameAs(action.start->reference)) return action.start;
  }
  return nullptr;
}

std::optional<DesktopPoint> EffectJudge::LastPointer(SurfaceId target) const {
  const std::scoped_lock lock(mutex_);
  for (const Action& action : actions_) {
    if (action.start->reference.layers.front().surface == target) return action.ending.pointer;
  }
  return std::nullopt;
}

std::optional<EffectJudge::Action> EffectJudge::NoteEnding(const Reference& start, Ending ending) {
  const std::scoped_lock lock(mutex_);
  for (Action& action : actions_) {
    if (!start.ShowsSameAs(action.start->reference)) continue;
    if (!ending.pointer) ending.pointer = action.earlier.pointer;
    action.ending = std::move(ending);
    return action;
  }
  return std::nullopt;
}

bool EffectJudge::IsIncidental(const Reference& start, const Ending& ending) {
  const std::optional<Action> action = NoteEnding(start, ending);
  const Snapshot& end = *ending.snapshot;
  if (!action || !start.HasLayoutOf(end.reference)) return false;
  const Snapshot* earlier = action->earlier.snapshot.get();
  bool incidental = true;
  for (size_t i = 0; i < start.layers.size(); ++i) {
    const Reference::Layer& layer = start.layers[i];
    const GreyPicture& before = action->start->layers[i];
    const GreyPicture& now = end.layers[i];
    const CellMask& running = action->running[i];
    const CellMask animating = history_.Moving(layer.surface, now.rect(), Level::kAnimating);
    const CellMask stirring = history_.Moving(layer.surface, now.rect(), Level::kStirring);
    // What was moving and never came to rest may be anywhere by now.
    const bool wanders = !ending.settled && running.Touches(now.rect());
    const auto is_incidental = [&](const PixelRect& spot) {
      // Of a spot that is much larger than the animation, most is something else.
      if (running.Touches(spot) && animating.ShareOf(spot) >= 0.5) return true;
      if (wanders && (running.Touches(spot) || stirring.Touches(spot))) return true;
      const SpotKind kind = JudgeSpot(before, now, spot, start.scale);
      if (kind != SpotKind::kFill) return kind == SpotKind::kDecoration;
      const std::optional<DesktopPoint>& was_at = action->earlier.pointer;
      const std::optional<DesktopPoint>& is_at = action->ending.pointer;
      const bool was_over = IsOver(was_at, spot, layer, start.scale);
      if (was_at != is_at) return was_over || IsOver(is_at, spot, layer, start.scale);
      // The pointer has stayed, but the app may have lost sight of it in between.
      return was_over && earlier != nullptr && start.HasLayoutOf(earlier->reference) &&
             earlier->layers[i].DifferenceIn(spot, now).empty();
    };
    const std::vector<PixelRect> changes =
        layer.fingerprint.Differences(end.reference.layers[i].fingerprint);
    std::vector<PixelRect> ended;
    for (const PixelRect& spot : FindSpots(before, now, changes)) {
      incidental = incidental && is_incidental(spot);
      if (ending.settled && !running.Touches(spot)) ended.push_back(spot);
    }
    // Or else a fade and the next few actions would add up to an animation.
    history_.Clear(layer.surface, ended);
  }
  return incidental;
}

}  // namespace backseat::capture
