#include "capture-service/change/motion_history.h"

#include <algorithm>
#include <optional>

#include "capture-service/change/caret.h"

namespace backseat::capture {
namespace {

// A clock that ticks each second is an animation; anything slower is a series of changes.
constexpr uint32_t kLongestGapMs = 1500;
// Longer than most agents think.
constexpr uint32_t kRememberedMs = 120'000;
// A busy machine stalls even a fast animation for this long.
constexpr uint32_t kStallMs = 500;
// A fast animation that is later than this has most likely ended.
constexpr uint32_t kOverdueMs = 150;
// For two gaps together: more than a spinner of four phases takes, and less than a clock.
constexpr uint32_t kQuickMs = 700;
constexpr uint32_t kPauseMs = 250;
// In pixels.
constexpr int kWidestLetter = 24;

uint16_t Capped(uint32_t ms) { return std::min<uint32_t>(ms, UINT16_MAX); }

}  // namespace

void MotionHistory::Cell::Note(uint32_t now) {
  const uint32_t gap = now - last_change;
  if (changes > 0 && gap == 0) return;
  if (gap > kPauseMs) pause = Capped(gap);
  burst = gap > kPauseMs ? 0 : Capped(burst + gap);
  if (changes == 0 || gap > kLongestGapMs) {
    *this = {.last_change = now, .pace = 0, .changes = 1, .burst = burst, .pause = pause};
    return;
  }
  last_change = now;
  earlier_gap = last_gap;
  last_gap = static_cast<uint8_t>(gap / 10);
  pace = static_cast<uint16_t>(std::max(gap, pace * 7U / 8));
  if (changes < static_cast<uint8_t>(Level::kAnimating)) ++changes;
}

bool MotionHistory::Cell::Reaches(Level level, uint32_t now) const {
  return changes >= static_cast<uint8_t>(level) &&
         now - last_change <= std::clamp(pace * 3U, kStallMs, kLongestGapMs);
}

bool MotionHistory::Cell::IsQuick(uint32_t now) const {
  return Reaches(Level::kAnimating, now) && 10U * (last_gap + earlier_gap) <= kQuickMs &&
         now - last_change <= kStallMs;
}

uint32_t MotionHistory::NowMs() const {
  return static_cast<uint32_t>(clock_.Now().time_since_epoch() / std::chrono::milliseconds(1));
}

void MotionHistory::Record(SurfaceId surface, const PixelRect& whole,
                           std::span<const PixelRect> changes) {
  // A caret that counted as an animation would excuse what is typed beside it.
  std::vector<PixelRect> motion(changes.begin(), changes.end());
  const std::vector<PixelRect> carets = TakeCarets(motion);
  const std::scoped_lock lock(mutex_);
  const uint32_t now = NowMs();
  std::erase_if(tracks_, [&](const auto& entry) {
    const auto& [id, track] = entry;
    return now - track.last_sample > kRememberedMs ||
           (id == surface && track.grid.surface() != whole);
  });
  if (changes.empty()) return;
  Track& track = tracks_.try_emplace(surface, Track{CellGrid(whole), {}}).first->second;
  track.cells.resize(track.grid.size());
  track.last_sample = now;
  if (!motion.empty()) track.last_change = now;
  track.carets.Note(carets, !motion.empty(), now);
  PixelRect all;
  for (const PixelRect& change : motion) {
    track.grid.ForEachCell(change, [&](int cell) { track.cells[cell].Note(now); });
    all = all.Union(change);
  }
  if (all.width <= kWidestLetter && all.height <= 2 * kWidestLetter) return;
  if (now - track.flow_ended > kLongestGapMs) track.flow_began = now;
  track.flow_ended = now;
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

CellMask MotionHistory::Quick(SurfaceId surface, const PixelRect& whole) const {
  return CellsWhere(surface, whole,
                    [](const Cell& cell, uint32_t now) { return cell.IsQuick(now); });
}

CellMask MotionHistory::Racing(SurfaceId surface, const PixelRect& whole, uint32_t since_ms) const {
  return CellsWhere(surface, whole, [since_ms](const Cell& cell, uint32_t now) {
    const uint32_t still = now - cell.last_change;
    const uint32_t gap = 10U * cell.last_gap;
    return cell.IsQuick(now) && still + gap < now - since_ms && still <= kOverdueMs + gap;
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
  if (now - track.last_change > kLongestGapMs) return mask;
  for (int cell = 0; cell < track.grid.size(); ++cell) {
    if (holds(track.cells[cell], now)) mask.Add(track.grid.RectOf(cell).Grown(1));
  }
  return mask;
}

bool MotionHistory::RestedSoonAfter(SurfaceId surface, const PixelRect& area, uint32_t since_ms,
                                    uint32_t span_ms) const {
  const std::scoped_lock lock(mutex_);
  const auto found = tracks_.find(surface);
  if (found == tracks_.end()) return false;
  const uint32_t age = NowMs() - since_ms;
  std::optional<uint32_t> latest;
  found->second.grid.ForEachCell(area, [&](int cell) {
    const uint32_t after = found->second.cells[cell].last_change - since_ms;
    if (after <= age) latest = std::max(latest.value_or(0), after);
  });
  return age <= span_ms || (latest && *latest <= span_ms);
}

std::optional<MotionHistory::Burst> MotionHistory::LastBurst(SurfaceId surface,
                                                             const PixelRect& area,
                                                             uint32_t since_ms) const {
  const std::scoped_lock lock(mutex_);
  const auto found = tracks_.find(surface);
  if (found == tracks_.end()) return std::nullopt;
  const uint32_t age = NowMs() - since_ms;
  std::optional<Burst> all;
  found->second.grid.ForEachCell(area, [&](int index) {
    const Cell& cell = found->second.cells[index];
    if (cell.last_change - since_ms > age) return;
    const int ended = static_cast<int>(cell.last_change - since_ms);
    const Burst one{ended - cell.burst, ended, ended - cell.burst - cell.pause};
    const Burst rest = all.value_or(one);
    all = {std::min(rest.began, one.began), std::max(rest.ended, one.ended),
           std::max(rest.earlier, one.earlier)};
  });
  return all;
}

bool MotionHistory::Flows(SurfaceId surface, uint32_t since_ms) const {
  const std::scoped_lock lock(mutex_);
  const auto found = tracks_.find(surface);
  const uint32_t now = NowMs();
  return found != tracks_.end() && now - found->second.flow_ended <= kLongestGapMs &&
         now - found->second.flow_began >= now - since_ms;
}

std::optional<CaretTrail::Move> MotionHistory::CaretMove(SurfaceId surface,
                                                         uint32_t since_ms) const {
  const std::scoped_lock lock(mutex_);
  const auto found = tracks_.find(surface);
  return found == tracks_.end() ? std::nullopt : found->second.carets.MoveSince(since_ms);
}

bool MotionHistory::HasBlinked(SurfaceId surface, const PixelRect& bar) const {
  const std::scoped_lock lock(mutex_);
  const auto found = tracks_.find(surface);
  return found != tracks_.end() && found->second.carets.HasBlinked(bar);
}

void MotionHistory::Discount(SurfaceId surface, std::span<const PixelRect> changes) {
  const std::scoped_lock lock(mutex_);
  const auto found = tracks_.find(surface);
  if (found == tracks_.end()) return;
  Track& track = found->second;
  const uint32_t now = NowMs();
  for (const PixelRect& change : changes) {
    track.grid.ForEachCell(change, [&](int cell) {
      if (!track.cells[cell].Reaches(Level::kAnimating, now)) track.cells[cell].changes = 0;
    });
  }
}

void MotionHistory::Clear(SurfaceId surface, std::span<const PixelRect> areas) {
  const std::scoped_lock lock(mutex_);
  const auto found = tracks_.find(surface);
  if (found == tracks_.end()) return;
  Track& track = found->second;
  for (const PixelRect& area : areas) {
    track.grid.ForEachCell(area, [&](int cell) { track.cells[cell].changes = 0; });
  }
}

void MotionHistory::Forget(SurfaceId surface) {
  const std::scoped_lock lock(mutex_);
  tracks_.erase(surface);
}

}  // namespace backseat::capture
