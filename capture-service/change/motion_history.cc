#include "capture-service/change/motion_history.h"

#include <cmath>

#include "capture-service/change/caret.h"

namespace backseat::capture {
namespace {

// A clock that ticks each second is an animation; anything slower is a series of changes.
constexpr uint32_t kLongestGapMs = 1500;
// A busy machine stalls even a fast animation for this long.
constexpr uint32_t kStallMs = 500;
// A fast animation that is later than this has most likely ended.
constexpr uint32_t kOverdueMs = 150;
// More than a clock reaches that is drawn in two strokes, and less than a spinner of four phases.
constexpr float kRacingRate = 3.5F;

}  // namespace

void MotionHistory::Cell::Note(uint32_t now) {
  const uint32_t gap = now - last_change;
  if (changes > 0 && gap == 0) return;
  if (changes == 0 || gap > kLongestGapMs) {
    *this = {.last_change = now, .pace = 0, .changes = 1, .rate = 1};
    return;
  }
  last_change = now;
  rate = (rate * std::exp(static_cast<float>(gap) / -1000)) + 1;
  last_gap = static_cast<uint8_t>(gap / 10);
  pace = static_cast<uint16_t>(std::max(gap, pace * 7U / 8));
  if (changes < static_cast<uint8_t>(Level::kAnimating)) ++changes;
}

bool MotionHistory::Cell::Reaches(Level level, uint32_t now) const {
  return changes >= static_cast<uint8_t>(level) &&
         now - last_change <= std::clamp(pace * 3U, kStallMs, kLongestGapMs);
}

uint32_t MotionHistory::NowMs() const {
  return static_cast<uint32_t>(clock_.Now().time_since_epoch() / std::chrono::milliseconds(1));
}

void MotionHistory::Record(SurfaceId surface, const PixelRect& whole,
                           std::span<const PixelRect> changes) {
  // A caret that counted as an animation would excuse what is typed beside it.
  const std::vector<PixelRect> motion = WithoutCarets(changes);
  const std::scoped_lock lock(mutex_);
  const uint32_t now = NowMs();
  std::erase_if(tracks_, [&](const auto& entry) {
    const auto& [id, track] = entry;
    return now - track.last_change > kLongestGapMs ||
           (id == surface && track.grid.surface() != whole);
  });
  if (motion.empty()) return;
  Track& track = tracks_.try_emplace(surface, Track{CellGrid(whole), {}}).first->second;
  track.cells.resize(track.grid.size());
  track.last_change = now;
  for (const PixelRect& change : motion) {
    track.grid.ForEachCell(change, [&](int cell) { track.cells[cell].Note(now); });
  }
}

CellMask MotionHistory::Moving(SurfaceId surface, const PixelRect& whole, Level level) const {
  return CellsWhere(surface, whole,
                    [level](const Cell& cell, uint32_t now) { return cell.Reaches(level, now); });
}

CellMask MotionHistory::Running(SurfaceId surface, const PixelRect& whole) const {
  return CellsWhere(surface, whole, [](const Cell& cell, uint32_t now) {
    return cell.Reaches(Level::kStirring, now) &&
           now - cell.last_change <= kOverdueMs + (20U * cell.last_gap);
  });
}

CellMask MotionHistory::Racing(SurfaceId surface, const PixelRect& whole, bool or_paused) const {
  return CellsWhere(surface, whole, [or_paused](const Cell& cell, uint32_t now) {
    const uint32_t due = std::min(kOverdueMs + (10U * cell.last_gap), kStallMs);
    return cell.Reaches(Level::kAnimating, now) && cell.rate >= kRacingRate &&
           now - cell.last_change <= (or_paused ? kStallMs : due);
  });
}

CellMask MotionHistory::CellsWhere(
    SurfaceId surface, const PixelRect& whole,
    const std::function<bool(const Cell&, uint32_t now)>& holds) const {
  const std::scoped_lock lock(mutex_);
  CellMask mask(whole);
  const auto found = tracks_.find(surface);
  if (found == tracks_.end() || found->second.grid.surface() != whole) return mask;
  const Track& track = found->second;
  const uint32_t now = NowMs();
  for (int cell = 0; cell < track.grid.size(); ++cell) {
    if (holds(track.cells[cell], now)) mask.Add(track.grid.RectOf(cell).Grown(1));
  }
  return mask;
}

void MotionHistory::Discount(SurfaceId surface, std::span<const PixelRect> changes) {
  const std::scoped_lock lock(mutex_);
  const auto found = tracks_.find(surface);
  if (found == tracks_.end()) return;
  Track& track = found->second;
  const uint32_t now = NowMs();
  for (const PixelRect& change : changes) {
    track.grid.ForEachCell(change, [&](int cell) {
      if (!track.cells[cell].Reaches(Level::kAnimating, now)) track.cells[cell] = {};
    });
  }
}

void MotionHistory::Clear(SurfaceId surface, std::span<const PixelRect> areas) {
  const std::scoped_lock lock(mutex_);
  const auto found = tracks_.find(surface);
  if (found == tracks_.end()) return;
  Track& track = found->second;
  for (const PixelRect& area : areas) {
    track.grid.ForEachCell(area, [&](int cell) { track.cells[cell] = {}; });
  }
}

void MotionHistory::Forget(SurfaceId surface) {
  const std::scoped_lock lock(mutex_);
  tracks_.erase(surface);
}

}  // namespace backseat::capture
