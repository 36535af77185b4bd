#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>

#include "capture-service/macos/surface_stream.h"

namespace backseat::capture {

// The streams of the surfaces that were read lately. Each costs the system memory and shows the
// person that the screen is being shared, so none stays without need. Thread-safe.
class StreamPool {
 public:
  static constexpr size_t kMostStreams = 12;
  static constexpr Duration kIdleLifetime = std::chrono::minutes(1);

  StreamPool(const Clock& clock, Screen& screen, ChangeListener& listener, Duration patience)
      : clock_(clock), screen_(screen), listener_(listener), patience_(patience) {}

  // As SurfaceStream's.
  absl::StatusOr<Pixels> Picture(const Subject& subject);
  std::optional<Pixels> Latest(SurfaceId surface) const;

  // Absent if there is no stream.
  std::optional<Instant> LastRead() const;
  // Ends the streams that are idle or whose surface is gone, and has the blind ones report.
  void Tend(const std::function<bool(SurfaceId)>& exists);

 private:
  struct Entry {
    // A reader may keep it for a moment after it has left the pool.
    std::shared_ptr<SurfaceStream> stream;
    Instant last_read;
  };
  using Entries = std::map<SurfaceId, Entry>;

  std::shared_ptr<SurfaceStream> Use(SurfaceId surface);
  Entries::iterator End(Entries::iterator entry);

  const Clock& clock_;
  Screen& screen_;
  ChangeListener& listener_;
  const Duration patience_;
  mutable std::mutex mutex_;
  Entries entries_;
};

}  // namespace backseat::capture
