#pragma once

#include <condition_variable>
#include <cstdint>
#include <deque>
#include <map>
#include <mutex>
#include <optional>
#include <span>

#include "capture-service/backend.h"
#include "common/base/cancellation.h"
#include "common/base/clock.h"

namespace backseat::capture {

// What waiting for a change needs of the world.
class ChangeSignal {
 public:
  virtual ~ChangeSignal() = default;

  // Take one before a read, and no later change can slip between the read and the wait.
  virtual uint64_t Bookmark() = 0;
  // Waits until one of `surfaces` has been painted, or the layout has changed, since `bookmark`,
  // but at least until `earliest`. False if `deadline` or a cancel came first.
  virtual bool Await(std::span<const SurfaceId> surfaces, uint64_t bookmark, Instant earliest,
                     Instant deadline, const Cancellation& cancellation) = 0;
  // Bounds all that was painted in the surface since `bookmark`, and maybe more.
  virtual PixelRect PaintedSince(SurfaceId surface, uint64_t bookmark) = 0;
  // Await without any wait.
  bool ChangedSince(std::span<const SurfaceId> surfaces, uint64_t bookmark) {
    return Await(surfaces, bookmark, Instant(), Instant(), {});
  }
};

// Hands the platform's reports to the threads that wait for them. Thread-safe.
class ChangeFeed final : public ChangeListener, public ChangeSignal {
 public:
  struct Due {
    SurfaceId surface;
    // Empty if the surface has gone.
    PixelRect whole;
    // Bounds all that was painted since the surface was last due.
    PixelRect painted;
    // It went in the meantime, so its id may now name another window.
    bool was_gone = false;
  };

  void OnPainted(SurfaceId surface, const PixelRect& whole, const PixelRect& area) override;
  void OnGone(SurfaceId surface) override;
  void OnLayoutChanged() override;

  uint64_t Bookmark() override;
  bool Await(std::span<const SurfaceId> surfaces, uint64_t bookmark, Instant earliest,
             Instant deadline, const Cancellation& cancellation) override;
  PixelRect PaintedSince(SurfaceId surface, uint64_t bookmark) override;

  // Waits for a surface that is worth sampling; nothing after Close. The more of a surface is
  // painted, the less often it is due, which bounds what watching a video costs.
  std::optional<Due> NextDue();
  void Close();

 private:
  struct Paint {
    uint64_t report = 0;
    PixelRect area;
  };
  struct Surface {
    // The oldest first, which stands for all before it too.
    std::deque<Paint> paints;
    PixelRect whole;
    PixelRect painted;
    bool pending = false;
    bool was_gone = false;
    Instant rests_until;
  };

  void Report(SurfaceId id, const PixelRect& whole, const PixelRect& area);

  std::mutex mutex_;
  std::condition_variable reported_;
  std::condition_variable became_pending_;
  std::map<SurfaceId, Surface> surfaces_;
  uint64_t reports_ = 0;
  uint64_t last_layout_report_ = 0;
  bool closed_ = false;
};

}  // namespace backseat::capture
