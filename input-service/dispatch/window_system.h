#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "backseat/ipc/v1/target.pb.h"
#include "input-service/dispatch/route_choice.h"
#include "input-service/step.h"

namespace backseat {

struct Popup {
  uint64_t id = 0;
  DesktopRect bounds;
  // A tooltip or a drag's icon does not: events go to what is under it.
  bool takes_input = true;
};

// A target as it is now. A display has only bounds and `shows_denied`.
struct TargetState {
  DesktopRect bounds;
  bool shown = true;
  // The window's own, front to back.
  std::vector<Popup> popups;
  // A modal dialog of the window's is open.
  bool blocked = false;
  ToolkitQuirks quirks = {};
  // The app's other shown windows, popups aside, and those of them that belong to this one.
  std::vector<uint64_t> app_windows = {};
  std::vector<uint64_t> dialogs = {};
  // The one of them that has the keyboard has a menu open, which takes all of the app's input.
  bool menu_elsewhere = false;
  // For a display: an app that the target's filter denies is on the screen.
  bool shows_denied = false;
};

// Whether an app has read all that was sent to it.
enum class AppResponse : uint8_t { kDone, kCannotTell, kUnresponsive };

// How a wait for an app to have nothing left to do ended.
enum class Rest : uint8_t { kAtOnce, kAfterWork, kNever };

// One route to one target. Used by one thread at a time.
//
// Events go in bursts. A burst may hold something that others wait for, even the window system,
// so it is short, and between its beginning and its end only Send may be called. A burst of
// nothing but releases never halts.
class EventSink {
 public:
  virtual ~EventSink() = default;

  // Sends nothing. Halts if this route is known not to carry these events safely.
  virtual std::optional<Halt> Vet(std::span<const Event> events, const TargetState& state) = 0;
  // Whether the desktop would take one of these for itself, if a real device made it.
  virtual bool HasShortcut(std::span<const Event> /*events*/, const TargetState& /*state*/) {
    return false;
  }
  // Makes the app ready for events, as by telling it that it has the focus. This is not input.
  virtual void Prepare(const TargetState& state) = 0;

  // May shorten `burst`, but not to nothing. After a halt no burst is open.
  virtual std::optional<Halt> BeginBurst(std::span<const Event>& burst, const TargetState& state,
                                         const HaltCheck& must_halt) = 0;
  // `index` is the event's place in the burst. Some may be left out, but the order is kept.
  virtual void Send(size_t index) = 0;
  virtual void EndBurst() = 0;

  // Once after each step: why the app may or may not have taken it, if it has answered so.
  virtual std::optional<Halt> TakeDoubt() { return std::nullopt; }

  // Gives up with kCannotTell once `must_halt` says so.
  virtual AppResponse AwaitApp(Duration patience, const HaltCheck& must_halt) = 0;
};

// The person's pointer and keyboard, watched so that a batch may borrow them. Events that the
// foreground route makes are never taken for the person's.
class SeatLoan {
 public:
  virtual ~SeatLoan() = default;

  // For how long the person is known to have neither touched nor held anything.
  virtual Duration IdleTime() = 0;
  // Notes their focus, their order of windows and their pointer. From here on a key of theirs that
  // would go to the target waits for the end.
  virtual void Begin() = 0;
  // Since the beginning.
  virtual bool Touched() = 0;
  // While their keys could not be made to wait.
  virtual std::optional<Halt> WhyUnsafe() { return std::nullopt; }
  // Gives back what was noted, but for what the person has changed themselves. False if they do
  // not have the focus again.
  virtual bool End() = 0;
};

// A batch's work in an app that the person takes back simply by using it. Thread-safe.
class Visit {
 public:
  virtual ~Visit() = default;

  // Once they have, or if they were at work there from the start.
  virtual std::optional<Halt> WhyEnded() = 0;
};

// The input service's seam to the platform. Thread-safe.
class WindowSystem {
 public:
  virtual ~WindowSystem() = default;

  // Absent if the window or the display is gone, or the window is now another process's.
  virtual std::optional<TargetState> Look(const ipc::v1::Target& target) = 0;
  // Returns once the windows that apps have asked to show are there for Look to see.
  virtual void AwaitNewWindows() = 0;
  // Waits until the window's app has finished its work, and the windows that it opened are shown.
  virtual Rest AwaitRest(const v1::Window& window, Duration patience,
                         const HaltCheck& must_halt) = 0;
  // Whether the window's app has drawn all that it is going to until it hears of something new.
  // Answers within a few milliseconds, and false where that cannot be told.
  virtual bool HasDrawn(const v1::Window& /*window*/, const HaltCheck& /*must_halt*/) {
    return false;
  }
  // The window that has the person's keyboard, or 0.
  virtual uint64_t FocusedWindow() = 0;

  virtual std::unique_ptr<EventSink> OpenSink(Route route, const ipc::v1::Target& target) = 0;
  // One at a time. Null where the platform cannot tell the person's input from ours.
  virtual std::unique_ptr<SeatLoan> WatchPerson(const ipc::v1::Target& /*target*/) {
    return nullptr;
  }
  // May wait a moment for the person to pause. Null where the two do not share an app's devices.
  virtual std::unique_ptr<Visit> BeginVisit(const ipc::v1::Batch& /*request*/,
                                            const HaltCheck& /*must_halt*/) {
    return nullptr;
  }

  // The longest that apps let pass between the two clicks of a double click.
  virtual Duration DoubleClickTime() { return std::chrono::milliseconds(500); }
};

}  // namespace backseat
