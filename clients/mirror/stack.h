#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <vector>

#include "clients/mirror/layout.h"
#include "clients/mirror/spring.h"
#include "common/base/clock.h"

namespace backseat::mirror {

// What the person's pointer did on a tile.
struct PointerEvent {
  enum class Kind : uint8_t { kPress, kMotion, kRelease };

  Kind kind = Kind::kMotion;
  DesktopPoint point;
  // By the window system's clock, which a busy process does not distort.
  Duration stamp = {};
};

// One part of one tile.
struct Spot {
  uint64_t tile = 0;
  Part part = Part::kBody;

  bool operator==(const Spot&) const = default;
};

struct PlacedTile {
  uint64_t id = 0;
  DesktopRect rect;
};

// The tiles' motion, and the person's gestures on them. It knows nothing of what they show.
class Stack {
 public:
  Stack(double edge, Corner corner) : edge_(edge), anchor_{0, corner} {}

  // The stack is carried along at once. When its host is gone, it goes to another.
  void SetStage(Stage stage);
  // A new tile becomes the lead.
  void Put(uint64_t id, Size window);
  void Remove(uint64_t id);

  // Nothing: the pointer cannot be on a tile, and any gesture ends.
  void Hover(std::optional<DesktopPoint> pointer);
  // Gives the control that the event has clicked.
  std::optional<Spot> Handle(const PointerEvent& event);
  void Advance(Duration elapsed);

  // Front to back. Empty while the host is not shown.
  std::vector<PlacedTile> Tiles() const;
  // A gesture keeps what it began on.
  std::optional<Spot> hovered() const { return hovered_; }
  bool dragged() const { return gesture_ && gesture_->dragging; }
  bool resizing() const { return gesture_ && gesture_->spot.part == Part::kGrip; }
  bool moving() const;
  double edge() const { return edge_; }
  Anchor anchor() const { return anchor_; }

 private:
  struct Tile {
    uint64_t id = 0;
    Size window;
    DesktopRect slot;
    // From the slot, so that whatever moves the slot carries the tile.
    Motion x;
    Motion y;

    DesktopRect Rect() const;
  };

  struct Gesture {
    Spot spot;
    DesktopPoint start;
    double starting_edge = 0;
    // How far the tile was from its slot when it was caught.
    DesktopPoint caught_at;
    bool dragging = false;
    // The latest ones, and never none.
    std::deque<PointerEvent> samples;
  };

  enum class Shift : uint8_t { kAtOnce, kGlide };

  void Arrange(Shift shift);
  std::optional<Spot> SpotAt(DesktopPoint point) const;
  void Press(const PointerEvent& event);
  void Move(const PointerEvent& event);
  std::optional<Spot> Release();
  void Throw();
  // Where every tile is pulled to, from its slot.
  DesktopPoint Pull() const;

  Stage stage_;
  double edge_;
  Anchor anchor_;
  // The lead first.
  std::vector<Tile> tiles_;
  std::optional<Spot> hovered_;
  std::optional<Gesture> gesture_;
};

}  // namespace backseat::mirror
