#pragma once

#include <list>
#include <memory>
#include <mutex>
#include <vector>

#include "capture-service/change/grey_picture.h"
#include "capture-service/change/reference.h"

namespace backseat::capture {

// A target at one moment, in enough detail to tell what kind of change follows.
struct Snapshot {
  // `reference` is that of `frame`. What `earlier` shows too is not worked out or stored again.
  Snapshot(const Frame& frame, Reference reference, const Snapshot* earlier = nullptr);

  size_t bytes() const;

  Reference reference;
  // One for each of its layers.
  std::vector<GreyPicture> layers;
};

// The snapshots of the latest observations, within a bound on memory. Thread-safe.
class RecentSnapshots {
 public:
  static constexpr size_t kMostForTarget = 3;
  static constexpr size_t kMostBytes = 32 << 20;

  void Keep(std::shared_ptr<const Snapshot> snapshot);
  // One that shows the same, or null.
  std::shared_ptr<const Snapshot> Find(const Reference& reference);
  // A new one, which is not kept. It shares what it can with the latest of its target.
  std::shared_ptr<const Snapshot> Take(const Frame& frame, const Reference& reference);

 private:
  std::mutex mutex_;
  // The one that was used last comes first.
  std::list<std::shared_ptr<const Snapshot>> kept_;
};

}  // namespace backseat::capture
