#include "capture-service/change/change_feed.h"

#include <thread>

namespace backseat::capture {
namespace {

constexpr Duration kShortestRest = std::chrono::milliseconds(30);
// About thirty times what a pixel costs to sample.
constexpr Duration kRestPerPixel = std::chrono::nanoseconds(40);
constexpr size_t kPaintsKept = 256;

}  // namespace

void ChangeFeed::Report(SurfaceId id, const PixelRect& whole, const PixelRect& area) {
  const std::scoped_lock lock(mutex_);
  Surface& surface = surfaces_[id];
  std::deque<Paint>& paints = surface.paints;
  paints.push_back({++reports_, area});
  if (paints.size() > kPaintsKept) {
    paints[1].area = paints[1].area.Union(paints[0].area);
    paints.pop_front();
  }
  surface.whole = whole;
  surface.was_gone = surface.was_gone || whole.empty();
  surface.painted = surface.painted.Union(area);
  if (!std::exchange(surface.pending, true)) became_pending_.notify_one();
  reported_.notify_all();
}

void ChangeFeed::OnPainted(SurfaceId surface, const PixelRect& whole, const PixelRect& area) {
  Report(surface, whole, area);
}

void ChangeFeed::OnGone(SurfaceId surface) {
  Report(surface, {}, {});
  OnLayoutChanged();
}

void ChangeFeed::OnLayoutChanged() {
  const std::scoped_lock lock(mutex_);
  last_layout_report_ = ++reports_;
  reported_.notify_all();
}

uint64_t ChangeFeed::Bookmark() {
  const std::scoped_lock lock(mutex_);
  return reports_;
}

bool ChangeFeed::Await(std::span<const SurfaceId> surfaces, uint64_t bookmark, Instant earliest,
                       Instant deadline, const Cancellation& cancellation) {
  std::this_thread::sleep_until(std::min(earliest, deadline));
  const auto painted = [&](SurfaceId id) {
    const auto found = surfaces_.find(id);
    return found != surfaces_.end() && found->second.paints.back().report > bookmark;
  };
  std::unique_lock lock(mutex_);
  return cancellation.Wait(
      reported_, lock,
      [&] { return last_layout_report_ > bookmark || std::ranges::any_of(surfaces, painted); },
      deadline);
}

PixelRect ChangeFeed::PaintedSince(SurfaceId surface, uint64_t bookmark) {
  const std::scoped_lock lock(mutex_);
  PixelRect area;
  const auto found = surfaces_.find(surface);
  if (found == surfaces_.end()) return area;
  for (const Paint& paint : found->second.paints) {
    if (paint.report > bookmark) area = area.Union(paint.area);
  }
  return area;
}

std::optional<ChangeFeed::Due> ChangeFeed::NextDue() {
  std::unique_lock lock(mutex_);
  while (!closed_) {
    const auto next = std::ranges::min_element(surfaces_, {}, [](const auto& entry) {
      return entry.second.pending ? entry.second.rests_until : Instant::max();
    });
    if (next == surfaces_.end() || !next->second.pending) {
      became_pending_.wait(lock);
      continue;
    }
    Surface& surface = next->second;
    const Instant now = SystemClock().Now();
    if (now < surface.rests_until) {
      became_pending_.wait_until(lock, surface.rests_until);
      continue;
    }
    const Due due{next->first, surface.whole, std::exchange(surface.painted, {}),
                  std::exchange(surface.was_gone, false)};
    surface.pending = false;
    surface.rests_until =
        now + kShortestRest + (kRestPerPixel * due.painted.width * due.painted.height);
    if (due.whole.empty()) surfaces_.erase(next);
    return due;
  }
  return std::nullopt;
}

void ChangeFeed::Close() {
  const std::scoped_lock lock(mutex_);
  closed_ = true;
  became_pending_.notify_all();
}

}  // namespace backseat::capture
