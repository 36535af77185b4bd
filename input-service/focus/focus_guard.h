#pragma once

#include <condition_variable>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "backseat/ipc/v1/input.pb.h"
#include "input-service/focus/disturbance_log.h"
#include "input-service/focus/fair_mutex.h"
#include "input-service/focus/focus_keeper.h"
#include "input-service/focus/grab_keeper.h"
#include "input-service/focus/seat.h"

namespace backseat {

// Watches the person's seat during a background batch and for an hour after it, gives back what
// the app takes, and keeps account. Idle otherwise. Thread-safe.
class FocusGuard {
 public:
  FocusGuard(const Clock& clock, Seat& seat);
  ~FocusGuard();

  // Call these before a batch's first event and after its last.
  void Begin(const ipc::v1::Batch& request);
  void End(const ipc::v1::Batch& request);
  // Call before a running batch's pointer events. Apps ask where the pointer is, and grab it at a
  // press, so until the batch ends the app finds the stand-in at `point`.
  void FollowPointer(const ipc::v1::Batch& request, DesktopPoint point);
  // For a running batch that has no target: watches every window, now and later, of the processes
  // that `counts` is true of.
  void WatchApps(const std::string& dispatch_id, std::function<bool(int32_t pid)> counts);

  // Waits for a repair that is under way.
  std::vector<v1::Disturbance> Disturbances(const std::string& dispatch_id);

 private:
  struct Watch {
    uint64_t app = 0;
    // The target's latest batch, which answers for what happens.
    std::string dispatch_id;
    // When that batch ended or, if later, the target last had a popup open.
    std::optional<Instant> idle_since;
    bool has_popup = false;
    // That batch may leave a button down.
    bool presses = false;
    // Where it asks for a context menu, until one has opened.
    std::optional<DesktopPoint> menu_point;
    // Where that batch has the pointer, while it runs.
    std::optional<DesktopPoint> pointer = {};
    // Set for a watch from WatchApps, whose target is no window.
    std::function<bool(int32_t pid)> counts = nullptr;

    bool IsStale(Instant now) const;
    bool Counts(uint64_t other_app) const {
      return counts && other_app <= INT32_MAX && counts(static_cast<int32_t>(other_app));
    }
  };
  struct Repair {
    Instant began;
    Instant next_try;
    uint64_t target = 0;
    uint64_t home = 0;
  };

  void Listen();
  void Look();
  // Gives the windows that a watch from WatchApps counts watches of their own.
  void WatchCountedWindows();
  void Run();
  // Looks at the seat if there is news or `always`, and acts on what it sees.
  void Step(bool always);
  bool IsOver(uint64_t target, const Watch& watch, Instant now) const;
  void Keep(Instant now);
  void KeepFocus(const FocusKeeper::Verdict& verdict, Instant now);
  void KeepMenusAway(const FocusKeeper::Verdict& verdict, Instant now);
  void KeepDevices(const std::map<uint64_t, uint64_t>& menus, Instant now);
  void Report(uint64_t target, v1::DisturbanceKind kind, Instant now);
  std::optional<Instant> NextStep() const;

  const Clock& clock_;
  Seat& seat_;

  FairMutex mutex_;
  std::condition_variable_any stepped_;
  bool stopping_ = false;
  // By target.
  std::map<uint64_t, Watch> watches_;
  // Counts down, through numbers that no window or app has.
  uint64_t unused_id_ = UINT64_MAX;
  // Present while the seat is listened to.
  std::optional<FocusKeeper> keeper_;
  GrabKeeper grabs_;
  SeatView view_;
  Instant kept_at_;
  std::optional<Repair> repair_;
  // Also once it has ended, until the person heads for another window.
  std::optional<Repair> last_repair_;
  DisturbanceLog log_;
  std::thread thread_;
};

}  // namespace backseat
