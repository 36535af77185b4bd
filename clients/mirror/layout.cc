#include "clients/mirror/layout.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace backseat::mirror {
namespace {

constexpr Size kLeastTile{80, 56};
constexpr double kGap = 10;
// Of the host's height.
constexpr double kColumnShare = 0.6;
// How much of a follower always shows.
constexpr double kLeastPeek = 14;

constexpr double kThrowShare = 0.55;
constexpr double kThrowScale = 5000;
constexpr double kFarthestThrow = 0.45;
constexpr double kLeastSpeedToLeave = 120;

constexpr double kGripSide = 22;
constexpr double kControlSide = 24;
constexpr double kControlGap = 4;
constexpr double kControlInset = 6;

// The area in common, or else less than 0 by the distance between them.
double Closeness(const DesktopRect& a, const DesktopRect& b) {
  return a.Intersection(b).Area() - std::hypot(std::max({0.0, a.x - b.right(), b.x - a.right()}),
                                               std::max({0.0, a.y - b.bottom(), b.y - a.bottom()}));
}

}  // namespace

const Host* Stage::Find(uint64_t id) const {
  const auto found = std::ranges::find(hosts, id, &Host::id);
  return found == hosts.end() ? nullptr : &*found;
}

DesktopRect Stage::KeepVisible(DesktopRect rect, const DesktopRect& near) const {
  if (work_areas.empty()) return rect;
  const DesktopRect area = std::ranges::max(
      work_areas, {}, [&](const DesktopRect& each) { return Closeness(each, near); });
  rect.x = std::max(std::min(rect.x, area.right() - rect.width), area.x);
  rect.y = std::max(std::min(rect.y, area.bottom() - rect.height), area.y);
  return rect;
}

Size TileSize(Size window, double edge) {
  const double scale =
      std::clamp(edge, kLeastEdge, kGreatestEdge) / std::max({window.width, window.height, 1.0});
  return {std::max(std::round(window.width * scale), kLeastTile.width),
          std::max(std::round(window.height * scale), kLeastTile.height)};
}

double ResizedEdge(double starting_edge, double travel, Corner corner) {
  return std::clamp(starting_edge + (IsTop(corner) ? travel : -travel), kLeastEdge, kGreatestEdge);
}

std::vector<DesktopRect> Slots(const Stage& stage, const Host& host, Corner corner,
                               std::span<const Size> tiles) {
  if (tiles.empty()) return {};
  double wanted = 0;
  for (const Size& tile : tiles.subspan(1)) wanted += kGap + tile.height;
  const double room = (host.bounds.height * kColumnShare) - tiles.front().height;
  const double squeeze = wanted > 0 ? std::min(room / wanted, 1.0) : 1;

  std::vector<DesktopRect> slots;
  // From the anchor to the far edge of the column so far.
  double reach = 0;
  for (const Size& tile : tiles) {
    if (!slots.empty()) reach += std::max(std::round((kGap + tile.height) * squeeze), kLeastPeek);
    reach = std::max(reach, tile.height);
    const DesktopRect& bounds = host.bounds;
    slots.push_back(
        {IsLeft(corner) ? bounds.x + kInset : bounds.right() - kInset - tile.width,
         IsTop(corner) ? bounds.y + kInset + reach - tile.height : bounds.bottom() - kInset - reach,
         tile.width, tile.height});
  }
  // The column keeps its shape when the screen's edge holds the lead back. An anchor that is off
  // every display goes to the one that has most of the host.
  const DesktopRect lead = slots.front();
  const bool anchor_shows = std::ranges::any_of(
      stage.work_areas, [&](const DesktopRect& area) { return area.Contains(lead.Center()); });
  const DesktopRect& near = anchor_shows ? lead : host.bounds;
  const double lift = stage.KeepVisible(lead, near).y - lead.y;
  for (DesktopRect& slot : slots) {
    slot.y += lift;
    slot = stage.KeepVisible(slot, near);
  }
  return slots;
}

Anchor AnchorAfterThrow(const Stage& stage, const Host& home, const DesktopRect& lead,
                        Velocity velocity) {
  const double speed = std::hypot(velocity.x, velocity.y);
  const double strength = kThrowShare * speed;
  const Velocity heading =
      speed > 0 ? Velocity{velocity.x / speed, velocity.y / speed} : Velocity();
  const double flight = std::min(strength / kThrowScale, kFarthestThrow) *
                        std::hypot(home.bounds.width, home.bounds.height);
  const Size size{lead.width, lead.height};

  Anchor best;
  double best_score = std::numeric_limits<double>::infinity();
  const auto consider = [&](const Host& host) {
    using enum Corner;
    for (const Corner corner : {kTopLeft, kTopRight, kBottomLeft, kBottomRight}) {
      const DesktopRect slot = Slots(stage, host, corner, {&size, 1}).front();
      const double dx = slot.x - lead.x;
      const double dy = slot.y - lead.y;
      const double ahead = (heading.x * dx) + (heading.y * dy);
      const double score = std::hypot(dx - (heading.x * flight), dy - (heading.y * flight)) -
                           (ahead > 0 ? strength * ahead / std::hypot(dx, dy) : 0);
      if (score < best_score) {
        best = {host.id, corner};
        best_score = score;
      }
    }
  };
  consider(home);
  if (speed < kLeastSpeedToLeave) return best;
  for (const Host& host : stage.hosts) {
    if (host.shown && host.id != home.id) consider(host);
  }
  return best;
}

TileRect RectOf(Part part, Size tile, Corner corner) {
  if (part == Part::kBody) return {0, 0, tile.width, tile.height};
  if (part == Part::kGrip) {
    return {IsLeft(corner) ? tile.width - kGripSide : 0,
            IsTop(corner) ? tile.height - kGripSide : 0, kGripSide, kGripSide};
  }
  const double room = tile.width - kGripSide - kControlInset - (2 * kControlGap);
  const double side = std::min(std::floor(room / 3), kControlSide);
  const double row = (3 * side) + (2 * kControlGap);
  const double start = IsLeft(corner) ? kControlInset : tile.width - kControlInset - row;
  const int place = static_cast<int>(part) - static_cast<int>(Part::kStop);
  return {start + (place * (side + kControlGap)), kControlInset, side, side};
}

Part PartAt(TilePoint point, Size tile, Corner corner) {
  for (const Part part : {Part::kStop, Part::kHide, Part::kClose, Part::kGrip}) {
    if (RectOf(part, tile, corner).Contains(point)) return part;
  }
  return Part::kBody;
}

}  // namespace backseat::mirror
