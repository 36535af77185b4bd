#include "common/overlay/ghost_cursor.h"

#include <algorithm>
#include <cmath>

namespace backseat {
namespace {

// In seconds.
constexpr double kFadeIn = 0.12;
constexpr double kPress = 0.09;
constexpr double kAfterglow = 0.5;
// In units a second.
constexpr double kDragSpeed = 900;
// Where a ghost that was not to be seen sets out, from its first step.
constexpr GhostPoint kEntrance{48, 64};
// A drag's points that are closer than this to the one before are passed over.
constexpr double kLeastStride = 4;

double Seconds(Duration duration) { return std::chrono::duration<double>(duration).count(); }

double Distance(GhostPoint a, GhostPoint b) { return std::hypot(a.x - b.x, a.y - b.y); }

double TravelTime(const GhostStep& from, const GhostStep& to) {
  const double distance = Distance(from.point, to.point);
  if (distance == 0) return kPress;
  if (from.pressed) return distance / kDragSpeed;
  return std::min(0.12 + (distance / 4000), 0.26);
}

double Eased(double part) { return 1 - std::pow(1 - part, 3); }

}  // namespace

void GhostCursor::Follow(std::span<const GhostStep> steps, Instant now) {
  if (steps.empty()) return;
  const GhostPose pose = PoseAt(now);
  const GhostPoint first = steps.front().point;
  const GhostStep outset =
      pose.opacity > 0
          ? GhostStep{pose.tip, pose.pressed && arrivals_.back().step.pressed}
          : GhostStep{{first.x + kEntrance.x, first.y + kEntrance.y}, /*pressed=*/false};
  start_ = now;
  start_opacity_ = pose.opacity;
  arrivals_ = {{outset, 0}};
  for (size_t i = 0; i < steps.size(); ++i) {
    const Arrival last = arrivals_.back();
    const bool midway =
        last.step.pressed && steps[i].pressed && i + 1 < steps.size() && steps[i + 1].pressed;
    if (midway && Distance(last.step.point, steps[i].point) < kLeastStride) continue;
    arrivals_.push_back({steps[i], last.time + TravelTime(last.step, steps[i])});
  }
  const double haste = std::min(1.0, Seconds(kLongestPlay) / arrivals_.back().time);
  for (Arrival& arrival : arrivals_) arrival.time *= haste;
}

GhostPose GhostCursor::PoseAt(Instant now) const {
  if (arrivals_.empty()) return {};
  const double time = std::max(Seconds(now - start_), 0.0);
  const double fading = (time - arrivals_.back().time - Seconds(kLinger)) / Seconds(kFade);
  if (fading >= 1) return {};

  GhostPose pose;
  pose.opacity = std::min({start_opacity_ + (time / kFadeIn), 1 - fading, 1.0});
  const auto next = std::ranges::upper_bound(arrivals_, time, {}, &Arrival::time);
  const Arrival& last = *std::prev(next);
  pose.tip = last.step.point;
  pose.pressed = last.step.pressed;
  if (next != arrivals_.end()) {
    const double part = (time - last.time) / (next->time - last.time);
    const double way = pose.pressed ? part : Eased(part);
    pose.tip = {std::lerp(last.step.point.x, next->step.point.x, way),
                std::lerp(last.step.point.y, next->step.point.y, way)};
  }
  AddPresses(time, pose);
  return pose;
}

void GhostCursor::AddPresses(double time, GhostPose& pose) const {
  bool held = arrivals_.front().step.pressed;
  if (held) pose.trail = {arrivals_.front().step.point};
  double released = 0;
  for (const auto& [step, at] : std::span(arrivals_).subspan(1)) {
    if (at > time) break;
    if (step.pressed && !held) {
      pose.trail.clear();
      if (time - at < kAfterglow) pose.ripples.push_back({step.point, (time - at) / kAfterglow});
    }
    if (step.pressed || held) {
      if (pose.trail.empty() || pose.trail.back() != step.point) pose.trail.push_back(step.point);
      released = at;
    }
    held = step.pressed;
  }
  if (held && pose.trail.back() != pose.tip) pose.trail.push_back(pose.tip);
  pose.trail_opacity = held ? 1 : 1 - ((time - released) / kAfterglow);
  if (pose.trail.size() < 2 || pose.trail_opacity <= 0) {
    pose.trail.clear();
    pose.trail_opacity = 0;
  }
}

std::optional<Instant> GhostCursor::NextChange(Instant now) const {
  if (arrivals_.empty()) return std::nullopt;
  const auto after = [&](double seconds) {
    return start_ + std::chrono::ceil<Duration>(
                        std::chrono::duration<double>(arrivals_.back().time + seconds));
  };
  if (now < after(kAfterglow)) return now;
  if (now < after(Seconds(kLinger + kFade))) return std::max(now, after(Seconds(kLinger)));
  return std::nullopt;
}

}  // namespace backseat
