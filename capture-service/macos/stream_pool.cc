#include "capture-service/macos/stream_pool.h"

#include <algorithm>

namespace backseat::capture {

absl::StatusOr<Pixels> StreamPool::Picture(const Subject& subject) {
  return Use(subject.surface)->Picture(subject);
}

std::optional<Pixels> StreamPool::Latest(SurfaceId surface) const {
  const std::scoped_lock lock(mutex_);
  const auto found = entries_.find(surface);
  return found == entries_.end() ? std::nullopt : found->second.stream->Latest();
}

std::optional<Instant> StreamPool::LastRead() const {
  const std::scoped_lock lock(mutex_);
  std::optional<Instant> last;
  for (const auto& [surface, entry] : entries_) {
    if (!last || entry.last_read > *last) last = entry.last_read;
  }
  return last;
}

void StreamPool::Tend(const std::function<bool(SurfaceId)>& exists) {
  const std::scoped_lock lock(mutex_);
  for (auto each = entries_.begin(); each != entries_.end();) {
    const Entry& entry = each->second;
    if (entry.stream->refusing()) {
      ++each;
    } else if (!exists(each->first) || clock_.Now() - entry.last_read >= kIdleLifetime) {
      each = End(each);
    } else {
      entry.stream->ReportIfBlind();
      ++each;
    }
  }
}

std::shared_ptr<SurfaceStream> StreamPool::Use(SurfaceId surface) {
  const std::scoped_lock lock(mutex_);
  if (!entries_.contains(surface) && entries_.size() >= kMostStreams) {
    const auto oldest = std::ranges::min_element(entries_, {}, [](const auto& each) {
      return each.second.stream->refusing() ? Instant::max() : each.second.last_read;
    });
    if (!oldest->second.stream->refusing()) End(oldest);
  }
  Entry& entry = entries_[surface];
  if (!entry.stream) {
    entry.stream = std::make_shared<SurfaceStream>(clock_, screen_, listener_, surface, patience_);
  }
  entry.last_read = clock_.Now();
  return entry.stream;
}

StreamPool::Entries::iterator StreamPool::End(Entries::iterator entry) {
  const SurfaceId surface = entry->first;
  const auto next = entries_.erase(entry);
  // Whoever still waits for the surface to change reads it again, and so gets a new stream.
  listener_.OnGone(surface);
  return next;
}

}  // namespace backseat::capture
