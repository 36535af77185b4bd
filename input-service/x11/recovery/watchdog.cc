// The watchdog: one process for each display, outside the server's process group, which sees to it
// that the person's apps and devices work whatever becomes of the input services.

#include <sys/prctl.h>
#include <xcb/xcbext.h>
#include <xcb/xtest.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <utility>

#include "common/base/status_macros.h"
#include "common/os/main_loop.h"
#include "common/x11/property.h"
#include "input-service/focus/seat.h"
#include "input-service/x11/devices/key_relay.h"
#include "input-service/x11/devices/real_keyboard.h"
#include "input-service/x11/devices/xtest_device.h"
#include "input-service/x11/focus/decoy.h"
#include "input-service/x11/focus/key_trap.h"
#include "input-service/x11/focus/menus.h"
#include "input-service/x11/recovery/watchdog_link.h"
#include "input-service/x11/routes/channel_sink.h"
#include "input-service/x11/routes/input_holes.h"
#include "input-service/x11/screen_queries.h"
#include "input-service/x11/toolkit.h"
#include "input-service/x11/x11_backend.h"

namespace backseat::x11 {
namespace {

// Nothing announces that a process was suspended. Any event is also a reason to look.
constexpr Duration kLookEvery = std::chrono::milliseconds(200);
// A service that is suspended for less keeps its batch.
constexpr Duration kCutOffAfter = std::chrono::seconds(1);
// A killed service that is started again within this time finds the seats as they were.
constexpr Duration kAwaitRestartFor = std::chrono::seconds(2);
// An app crashes if a device is gone by the time that it hears of its arrival.
constexpr Duration kShortestSeatLife = std::chrono::seconds(1);
// While the seats stay for an app's sake, this often it is looked for.
constexpr Duration kLookForAppEvery = std::chrono::seconds(1);

std::optional<Stroke> RealPressOf(const Note& note) {
  const std::optional<NotedPress> press = NotedPress::From(note);
  return press && press->route == Route::kForeground ? std::optional(press->stroke) : std::nullopt;
}

// Those of a service's notes that the person would notice.
std::vector<Note> ReadBurdens(const std::string& path) {
  std::error_code unknown;
  if (!std::filesystem::is_regular_file(path, unknown)) return {};
  const auto file = RecoveryNotes::Open(path);
  std::vector<Note> notes = file.ok() ? (*file)->left_behind() : std::vector<Note>();
  std::erase_if(notes, [](const Note& note) {
    return !InputHoles::IsAbout(note) && note.kind != "modifier" && note.kind != "locks" &&
           !RealPressOf(note);
  });
  return notes;
}

class Watchdog {
 public:
  // `x` is served even during another client's server grab, and `plain` is not.
  Watchdog(const Connection& x, const Connection& plain, xcb_window_t window)
      : x_(x), plain_(plain), window_(window), never_shown_(CreateInputWindow(x)), relay_(x) {
    FindServices();
  }

  // Returns once no service and no virtual seat is left.
  void Run() {
    while (!services_.empty() || SystemClock().Now() < EndsAt() || !TryToEnd()) {
      for (auto& [marker, service] : services_) Watch(service);
      xcb_flush(x_.get());
      // Such as the news of a keymap, which every client gets.
      HandleEvents(plain_, [](const auto&) {});
      if (HandleEvents(x_, [this](const auto& event) { Handle(event); })) continue;
      x_.ExitIfLost();
      AwaitEvents(x_, services_.empty() ? EndsAt() : SystemClock().Now() + kLookEvery);
    }
  }

 private:
  // One second of it. The service may have run for a moment unseen, so each starts afresh.
  struct Suspension {
    Instant since;
    // A request on `plain_`.
    unsigned question = 0;
    // At each look. Whose a grab is cannot be told, and a running batch has traps of its own.
    bool device_grabbed = true;
  };
  struct Service {
    Process process;
    std::string notes_path;
    std::optional<Suspension> suspension;
  };

  void Handle(const xcb_generic_event_t& event) {
    relay_.Handle(event);
    const auto* message = As<xcb_client_message_event_t>(event, XCB_CLIENT_MESSAGE);
    const auto* gone = As<xcb_destroy_notify_event_t>(event, XCB_DESTROY_NOTIFY);
    if (message != nullptr && message->window == window_) {
      FindServices();
      if (message->type == x_.Atom(kServiceStopped)) restart_by_ = {};
    } else if (gone != nullptr && services_.contains(gone->window)) {
      FindServices();
    }
    xcb_flush(x_.get());
  }

  void FindServices() {
    // Before the scan: a service that it does not find has not yet written notes of its own.
    std::map<std::string, std::vector<Note>> orphaned;
    for (const auto& [marker, service] : services_) {
      orphaned[service.notes_path] = ReadBurdens(service.notes_path);
    }
    std::map<xcb_window_t, Service> gone = std::exchange(services_, {});
    for (const TopLevel& window : ScanTopLevels(x_)) {
      if (!IsServiceMarker(window)) continue;
      const auto known = gone.find(window.id);
      if (known != gone.end() && known->second.process == window.process) {
        services_.insert(gone.extract(known));
      } else {
        const Property notes(x_, window.id, kNotesProperty);
        services_[window.id] = {window.process, std::string(notes.bytes()), {}};
      }
      orphaned.erase(services_[window.id].notes_path);
    }
    if (orphaned.empty()) return;
    restart_by_ = SystemClock().Now() + kAwaitRestartFor;
    for (const auto& [path, notes] : orphaned) Mend(notes);
    FreeApps();
  }

  void Mend(const std::vector<Note>& notes) {
    for (const Note& note : notes) {
      InputHoles::Mend(x_, note);
      RealKeyboard::Mend(x_, note);
      if (const std::optional<Stroke> press = RealPressOf(note)) {
        FakeInput(x_, press->Released().type, press->detail);
      }
    }
  }

  void FreeApps() {
    Decoy::TakeFromAll(x_);
    UntuckAll(x_);
  }

  void Watch(Service& service) {
    std::optional<Suspension>& suspension = service.suspension;
    if (!IsSuspended(service.process.pid)) {
      if (suspension) xcb_discard_reply(plain_.get(), suspension->question);
      suspension.reset();
      return;
    }
    if (!suspension) {
      Cut(service, KeyTrap::kTitle);
      FreeApps();
      suspension = {SystemClock().Now(), xcb_get_input_focus(plain_.get()).sequence};
      xcb_flush(plain_.get());
    }
    suspension->device_grabbed = suspension->device_grabbed && AnyDeviceIsGrabbed();
    if (SystemClock().Now() - suspension->since < kCutOffAfter) return;
    // Nobody else can end its grabs. It exits when it wakes, and its batch's outcome is unknown.
    if (!WasAnswered(suspension->question) || suspension->device_grabbed ||
        !ReadBurdens(service.notes_path).empty()) {
      Cut(service, std::nullopt);
    }
    suspension.reset();
  }

  bool AnyDeviceIsGrabbed() const {
    return IsDeviceGrabbed(x_, kPersonsPointer, never_shown_) ||
           IsDeviceGrabbed(x_, kPersonsKeyboard, never_shown_);
  }

  bool WasAnswered(unsigned question) const {
    void* reply = nullptr;
    const bool answered = xcb_poll_for_reply(plain_.get(), question, &reply, nullptr) != 0;
    const Owned<void> freed(reply);
    if (!answered) xcb_discard_reply(plain_.get(), question);
    return answered;
  }

  // Closes the service's connections that have made a window: with that title, or any.
  void Cut(const Service& service, const std::optional<std::string>& title) const {
    for (const TopLevel& window : ScanTopLevels(x_)) {
      if (!window.ours || window.process != service.process || Decoy::IsRest(window)) continue;
      if (!title || window.title == title) xcb_kill_client(x_.get(), window.id);
    }
  }

  Instant EndsAt() const {
    if (!relay_.has_seats()) return {};
    return std::max({restart_by_, kept_until_, relay_.devices_changed() + kShortestSeatLife});
  }

  bool KeepSeatsForApp() {
    if (!dependent_app_ || !CrashesWhenSeatGoes(MappedFiles(*dependent_app_))) {
      dependent_app_ = VirtualSeat::FindDependentApp(x_);
    }
    if (dependent_app_) kept_until_ = SystemClock().Now() + kLookForAppEvery;
    return dependent_app_.has_value();
  }

  // False if a service has started after all, or an app would not survive it.
  bool TryToEnd() {
    if (relay_.has_seats() && KeepSeatsForApp()) return false;
    Decoy::PrepareRemoval(x_);
    const ServerGrab alone(x_);
    FindServices();
    // Again, since an app may have started before the grab.
    dependent_app_.reset();
    if (!services_.empty() || KeepSeatsForApp()) return false;
    VirtualSeat::RemoveAll(x_);
    Decoy::FinishRemoval(x_);
    // Keys from before the removal are still to be relayed.
    HandleEvents(x_, [this](const auto& event) { Handle(event); });
    xcb_destroy_window(x_.get(), window_);
    x_.Sync();
    return true;
  }

  const Connection& x_;
  const Connection& plain_;
  const xcb_window_t window_;
  const xcb_window_t never_shown_;
  KeyRelay relay_;
  // By marker.
  std::map<xcb_window_t, Service> services_;
  Instant restart_by_;
  std::optional<int32_t> dependent_app_;
  Instant kept_until_;
};

absl::Status RunWatchdog() {
  ASSIGN_OR_RETURN(const auto x, OpenInputConnection());
  ASSIGN_OR_RETURN(const auto plain, Connection::Open());
  const xcb_window_t window = CreateInputWindow(*x);
  SetTitle(*x, window, kWatchdogName);
  const uint32_t changes = XCB_EVENT_MASK_SUBSTRUCTURE_NOTIFY | XCB_EVENT_MASK_PROPERTY_CHANGE;
  xcb_change_window_attributes(x->get(), x->root(), XCB_CW_EVENT_MASK, &changes);
  {
    const ServerGrab alone(*x);
    if (WatchdogWindow(*x) != XCB_NONE) return absl::OkStatus();
    xcb_set_selection_owner(x->get(), window, x->Atom(kWatchdogSelection), XCB_CURRENT_TIME);
  }
  xcb_test_grab_control(x->get(), /*impervious=*/1);
  Watchdog(*x, *plain, window).Run();
  return absl::OkStatus();
}

}  // namespace

// SIGINT and SIGTERM stay blocked: a signal to all of Backseat's processes stops the services, and
// this one ends once it has cleaned up after them.
std::optional<int> RunWatchdogIfAsked(const std::vector<std::string>& command_line) {
  if (command_line != std::vector<std::string>{kWatchdogName}) return std::nullopt;
  prctl(PR_SET_NAME, kWatchdogName);
  // Any other folder could not be unmounted.
  std::error_code ignored;
  std::filesystem::current_path("/", ignored);
  return ExitCodeFor(RunWatchdog());
}

}  // namespace backseat::x11
