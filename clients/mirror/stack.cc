#include "clients/mirror/stack.h"

#include <algorithm>
#include <cmath>

namespace backseat::mirror {
namespace {

// A press becomes a drag once the pointer has gone this far.
constexpr double kSlop = 4;
// A throw's velocity is taken over this long, and over no less than one sample of a common mouse.
constexpr Duration kThrowWindow = std::chrono::milliseconds(100);
constexpr Duration kShortestThrow = std::chrono::milliseconds(8);

double Seconds(Duration duration) { return std::chrono::duration<double>(duration).count(); }

}  // namespace

DesktopRect Stack::Tile::Rect() const {
  return {slot.x + x.position, slot.y + y.position, slot.width, slot.height};
}

void Stack::SetStage(Stage stage) {
  stage_ = std::move(stage);
  if (stage_.hosts.empty() || stage_.Find(anchor_.host) != nullptr) {
    Arrange(Shift::kAtOnce);
    return;
  }
  const auto shown = std::ranges::find(stage_.hosts, true, &Host::shown);
  anchor_.host = (shown == stage_.hosts.end() ? stage_.hosts.front() : *shown).id;
  Arrange(Shift::kGlide);
}

void Stack::Put(uint64_t id, Size window) {
  if (const auto known = std::ranges::find(tiles_, id, &Tile::id); known != tiles_.end()) {
    known->window = window;
    Arrange(Shift::kAtOnce);
    return;
  }
  tiles_.insert(tiles_.begin(), Tile{id, window, {}, {}, {}});
  Arrange(Shift::kGlide);
}

void Stack::Remove(uint64_t id) {
  if (hovered_ && hovered_->tile == id) Hover(std::nullopt);
  std::erase_if(tiles_, [id](const Tile& tile) { return tile.id == id; });
  Arrange(Shift::kGlide);
}

void Stack::Arrange(Shift shift) {
  const Host* host = stage_.Find(anchor_.host);
  if (host == nullptr) return;
  std::vector<Size> sizes;
  sizes.reserve(tiles_.size());
  for (const Tile& tile : tiles_) sizes.push_back(TileSize(tile.window, edge_));
  const std::vector<DesktopRect> slots = Slots(stage_, *host, anchor_.corner, sizes);
  for (size_t i = 0; i < tiles_.size(); ++i) {
    Tile& tile = tiles_[i];
    if (shift == Shift::kGlide && !tile.slot.empty()) {
      tile.x.position += tile.slot.x - slots[i].x;
      tile.y.position += tile.slot.y - slots[i].y;
    }
    tile.slot = slots[i];
  }
}

std::vector<PlacedTile> Stack::Tiles() const {
  const Host* host = stage_.Find(anchor_.host);
  if (host == nullptr || !host->shown) return {};
  std::vector<PlacedTile> placed;
  for (const Tile& tile : tiles_) {
    const bool raised = hovered_ && hovered_->tile == tile.id;
    placed.insert(raised ? placed.begin() : placed.end(), {tile.id, tile.Rect()});
  }
  return placed;
}

std::optional<Spot> Stack::SpotAt(DesktopPoint point) const {
  for (const auto& [id, rect] : Tiles()) {
    if (!rect.Contains(point)) continue;
    return Spot{id, PartAt({point.x - rect.x, point.y - rect.y}, {rect.width, rect.height},
                           anchor_.corner)};
  }
  return std::nullopt;
}

void Stack::Hover(std::optional<DesktopPoint> pointer) {
  if (!pointer || Tiles().empty()) gesture_.reset();
  if (!gesture_) hovered_ = pointer ? SpotAt(*pointer) : std::nullopt;
}

std::optional<Spot> Stack::Handle(const PointerEvent& event) {
  if (event.kind == PointerEvent::Kind::kPress) Press(event);
  if (!gesture_ || event.kind == PointerEvent::Kind::kPress) return std::nullopt;
  Move(event);
  if (event.kind == PointerEvent::Kind::kMotion) return std::nullopt;
  const std::optional<Spot> clicked = Release();
  gesture_.reset();
  return clicked;
}

void Stack::Press(const PointerEvent& event) {
  gesture_.reset();
  hovered_ = SpotAt(event.point);
  if (!hovered_) return;
  const Tile& tile = *std::ranges::find(tiles_, hovered_->tile, &Tile::id);
  gesture_ = {*hovered_, event.point, edge_, {tile.x.position, tile.y.position}, false, {event}};
}

void Stack::Move(const PointerEvent& event) {
  Gesture& gesture = *gesture_;
  std::erase_if(gesture.samples, [&](const PointerEvent& sample) {
    return sample.stamp > event.stamp || event.stamp - sample.stamp > kThrowWindow;
  });
  gesture.samples.push_back(event);
  const double down = event.point.y - gesture.start.y;
  if (resizing()) {
    edge_ = ResizedEdge(gesture.starting_edge, down, anchor_.corner);
    Arrange(Shift::kAtOnce);
  } else if (gesture.spot.part == Part::kBody) {
    gesture.dragging |= std::hypot(event.point.x - gesture.start.x, down) >= kSlop;
  }
}

std::optional<Spot> Stack::Release() {
  const Spot spot = gesture_->spot;
  if (dragged()) {
    Throw();
  } else if (spot.part == Part::kBody) {
    const auto clicked = std::ranges::find(tiles_, spot.tile, &Tile::id);
    std::rotate(tiles_.begin(), clicked, clicked + 1);
    Arrange(Shift::kGlide);
  } else if (!resizing() && SpotAt(gesture_->samples.back().point) == spot) {
    return spot;
  }
  return std::nullopt;
}

void Stack::Throw() {
  const Host* home = stage_.Find(anchor_.host);
  if (home == nullptr) return;
  const PointerEvent& first = gesture_->samples.front();
  const PointerEvent& last = gesture_->samples.back();
  const double seconds = Seconds(std::max(last.stamp - first.stamp, kShortestThrow));
  const Velocity velocity{(last.point.x - first.point.x) / seconds,
                          (last.point.y - first.point.y) / seconds};
  const DesktopPoint pull = Pull();
  DesktopRect lead = tiles_.front().slot;
  lead.x += pull.x;
  lead.y += pull.y;
  anchor_ = AnchorAfterThrow(stage_, *home, lead, velocity);
  Arrange(Shift::kGlide);
  for (int index = 0; Tile& tile : tiles_) {
    const Spring spring = SpringFor(index++, Gait::kSettling);
    tile.x = WithoutOvershoot(tile.x, 0, spring);
    tile.y = WithoutOvershoot(tile.y, 0, spring);
  }
}

DesktopPoint Stack::Pull() const {
  if (!dragged()) return {};
  DesktopRect column;
  for (const Tile& tile : tiles_) column = column.Union(tile.slot);
  const DesktopPoint pointer = gesture_->samples.back().point;
  DesktopRect pulled = column;
  pulled.x += gesture_->caught_at.x + pointer.x - gesture_->start.x;
  pulled.y += gesture_->caught_at.y + pointer.y - gesture_->start.y;
  pulled = stage_.KeepVisible(pulled, {pointer.x, pointer.y, 1, 1});
  return {pulled.x - column.x, pulled.y - column.y};
}

void Stack::Advance(Duration elapsed) {
  const DesktopPoint pull = Pull();
  // The tile in the hand leads a drag.
  const auto lead =
      dragged() ? std::ranges::find(tiles_, gesture_->spot.tile, &Tile::id) : tiles_.begin();
  for (auto tile = tiles_.begin(); tile != tiles_.end(); ++tile) {
    const Spring spring =
        SpringFor(static_cast<int>(tile - lead), dragged() ? Gait::kDragging : Gait::kSettling);
    tile->x = mirror::Advance(tile->x, pull.x, spring, Seconds(elapsed));
    tile->y = mirror::Advance(tile->y, pull.y, spring, Seconds(elapsed));
  }
}

bool Stack::moving() const {
  const DesktopPoint pull = Pull();
  return std::ranges::any_of(tiles_, [&](const Tile& tile) {
    return tile.x != Motion{pull.x, 0} || tile.y != Motion{pull.y, 0};
  });
}

}  // namespace backseat::mirror
