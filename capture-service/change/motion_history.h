#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "capture-service/change/caret.h"
#include "capture-service/change/cell_mask.h"
#include "capture-service/image/frame.h"
#include "common/base/clock.h"

namespace backseat::capture {

// Remembers how often each cell of each surface has changed lately, to tell an animation from a
// single change. Thread-safe.
class MotionHistory {
 public:
  // How many changes in a row it takes. An area is excused if it was stirring at the observation,
  // and has proved to be animating by the time that this matters.
  enum class Level : uint8_t { kStirring = 2, kAnimating = 4 };

  // Changes with no pause between them, as those of one fade. In milliseconds after a given time.
  struct Burst {
    int began = 0;
    int ended = 0;
    // The change before them.
    int earlier = 0;
  };

  explicit MotionHistory(const Clock& clock) : clock_(clock) {}

  // `changes` are the differences between two samples in a row of a surface of size `whole`.
  void Record(SurfaceId surface, const PixelRect& whole, std::span<const PixelRect> changes);

  // The cells that are still changing at their pace, and their neighbours.
  CellMask Moving(SurfaceId surface, const PixelRect& whole, Level level) const;

  // Those that are not overdue for their next change, as they soon are once a fade has ended.
  CellMask Running(SurfaceId surface, const PixelRect& whole) const;

  // Those that have just changed several times in a second, as no clock does.
  CellMask Quick(SurfaceId surface, const PixelRect& whole) const;
  // Those of them that have changed twice since then, and are not overdue, as no fade goes on to.
  CellMask Racing(SurfaceId surface, const PixelRect& whole, uint32_t since_ms) const;

  // Whether all that has been drawn in `area` since then was drawn within `span_ms` of it.
  bool RestedSoonAfter(SurfaceId surface, const PixelRect& area, uint32_t since_ms,
                       uint32_t span_ms) const;

  // Spans the latest one of each cell in `area` that has changed since then.
  std::optional<Burst> LastBurst(SurfaceId surface, const PixelRect& area, uint32_t since_ms) const;

  // Whether more than a letter at a time was being drawn then, and has been without a pause since.
  bool Flows(SurfaceId surface, uint32_t since_ms) const;

  // As in CaretTrail.
  std::optional<CaretTrail::Move> CaretMove(SurfaceId surface, uint32_t since_ms) const;
  bool HasBlinked(SurfaceId surface, const PixelRect& bar) const;

  // It wraps.
  uint32_t NowMs() const;

  // Forgets changes that are explained, so that an agent that works one control again and again
  // does not make an animation of it. Cells that are animating already stay so.
  void Discount(SurfaceId surface, std::span<const PixelRect> changes);

  // Forgets those of animating cells too.
  void Clear(SurfaceId surface, std::span<const PixelRect> areas);

  void Forget(SurfaceId surface);

 private:
  struct Cell {
    // In milliseconds; it wraps.
    uint32_t last_change = 0;
    // The longest recent gap between changes, in milliseconds.
    uint16_t pace = 0;
    uint8_t changes = 0;
    // The latest gap, in hundredths of a second.
    uint8_t last_gap = 0;
    // The one before it.
    uint8_t earlier_gap = 0;
    // The length of the latest burst and of the pause before it, in milliseconds and at most 65 s.
    uint16_t burst = 0;
    uint16_t pause = 0;

    void Note(uint32_t now);
    bool Reaches(Level level, uint32_t now) const;
    bool IsQuick(uint32_t now) const;
  };

  struct Track {
    CellGrid grid;
    std::vector<Cell> cells;
    uint32_t last_change = 0;
    // A caret's change counts too.
    uint32_t last_sample = 0;
    CaretTrail carets = {};
    // The first and the last of the latest run of wide changes.
    uint32_t flow_began = 0;
    uint32_t flow_ended = 0;
  };

  CellMask CellsWhere(SurfaceId surface, const PixelRect& whole,
                      const std::function<bool(const Cell&, uint32_t now)>& holds) const;

  const Clock& clock_;
  mutable std::mutex mutex_;
  std::map<SurfaceId, Track> tracks_;
};

}  // namespace backseat::capture
