#include <xkbcommon/xkbcommon-keysyms.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <map>
#include <mutex>
#include <utility>

#include "absl/strings/str_cat.h"
#include "common/base/status_macros.h"
#include "common/x11/popups.h"
#include "common/x11/property.h"
#include "common/x11/top_levels.h"
#include "input-service/dispatch/target_checks.h"
#include "input-service/linux/thread_states.h"
#include "input-service/x11/devices/xtest_device.h"
#include "input-service/x11/recovery/watchdog_link.h"
#include "input-service/x11/routes/app_menus.h"
#include "input-service/x11/routes/barriers.h"
#include "input-service/x11/routes/borrowed_seat.h"
#include "input-service/x11/routes/channel_sink.h"
#include "input-service/x11/routes/foreground_channel.h"
#include "input-service/x11/routes/sent_event_channel.h"
#include "input-service/x11/routes/virtual_channel.h"
#include "input-service/x11/screen_queries.h"
#include "input-service/x11/toolkit.h"
#include "input-service/x11/x11_backend.h"

namespace backseat::x11 {
namespace {

// The toolkits of this many windows are remembered.
constexpr size_t kToolkitsKept = 256;
// An app that takes longer to answer a ping had something to finish first.
constexpr Duration kIdleAnswerTime = std::chrono::milliseconds(30);

// The run that left the notes, if they are about this server. An atom lasts as long as the X
// server, so one that names the run tells.
std::optional<int64_t> RunOnThisServer(const Connection& x, const std::vector<Note>& notes) {
  const auto run = std::ranges::find(notes, "run", &Note::kind);
  if (run == notes.end() || run->values.empty()) return std::nullopt;
  const std::string name = RunAtomName(run->values[0]);
  const auto atom = x.Await(xcb_intern_atom_reply,
                            xcb_intern_atom(x.get(), /*only_if_exists=*/1,
                                            static_cast<uint16_t>(name.size()), name.data()));
  return atom && atom->atom != XCB_ATOM_NONE ? std::optional(run->values[0]) : std::nullopt;
}

class X11WindowSystem final : public WindowSystem {
 public:
  X11WindowSystem(std::unique_ptr<Connection> x, std::unique_ptr<Connection> seat,
                  std::unique_ptr<Connection> sender, std::unique_ptr<Connection> link,
                  std::unique_ptr<RecoveryNotes> notes)
      : watchdog_(std::move(link)),
        x_(std::move(x)),
        notes_(std::move(notes)),
        seal_(*x_, SystemClock().WallNow().time_since_epoch().count()),
        barriers_(*x_),
        keymap_(*x_, *notes_, seal_),
        focus_(std::move(sender), barriers_, [this](Reader app) { SendEscape(app); }) {
    real_seat_.never_shown = CreateInputWindow(*seat);
    real_seat_.x = std::move(seat);
    virtual_seats_.xinput_only.AdoptExisting();
    virtual_seats_.core_too.AdoptExisting();
    const std::optional<int64_t> last_run = RunOnThisServer(*x_, notes_->left_behind());
    if (last_run) Recover();
    notes_->Set(this, {{"run", {seal_.run()}}});
    if (last_run) NoteSeal::Discard(*x_, *last_run);
  }

  std::optional<TargetState> Look(const ipc::v1::Target& target) override {
    if (target.has_display()) {
      TargetState state = LookAtDisplay(target.display());
      state.shows_denied = ShowsDenied(target, FactsOf(ScanTopLevels(*x_)));
      return state;
    }
    const std::vector<TopLevel> windows = ScanTopLevels(*x_);
    const v1::Window& observed = target.window();
    const auto window = std::ranges::find(windows, observed.id(), &TopLevel::id);
    if (window == windows.end() ||
        window->process != Process{observed.pid(), observed.process_generation()}) {
      return std::nullopt;
    }
    return StateOf(windows, *window);
  }

  void AwaitNewWindows() override { barriers_.AwaitWindowManager(); }

  Rest AwaitRest(const v1::Window& window, Duration patience, const HaltCheck& must_halt) override {
    const Instant start = SystemClock().Now();
    const Rest rest = x11::AwaitRest(*x_, window.pid(), Threads::kMain, patience, must_halt);
    if (rest == Rest::kNever) return rest;
    // An app also sleeps in the middle of its work, while it waits for another process.
    const Instant asked = SystemClock().Now();
    const Reader reader{static_cast<xcb_window_t>(window.id()), window.pid()};
    if (barriers_.AwaitApp(reader, start + patience - asked, Duration::zero(), must_halt) ==
        AppResponse::kUnresponsive) {
      return Rest::kNever;
    }
    const bool slow = SystemClock().Now() - asked > kIdleAnswerTime;
    barriers_.AwaitWindowManager();
    return slow ? Rest::kAfterWork : rest;
  }

  bool HasDrawn(const v1::Window& window, const HaltCheck& must_halt) override {
    constexpr Duration kPatience = std::chrono::milliseconds(6);
    const auto sleeps = [&] {
      return x11::AwaitRest(*x_, window.pid(), Threads::kMain, kPatience, must_halt) !=
                 Rest::kNever &&
             SleepsSoundly(window.pid());
    };
    const Reader reader{static_cast<xcb_window_t>(window.id()), window.pid()};
    // With this, an app sleeps between two frames until the compositor has shown the first. The
    // answer to the ping comes behind all that the app has drawn.
    return sleeps() && !WindowManagerSupports(*x_, "_NET_WM_FRAME_DRAWN") &&
           barriers_.AwaitApp(reader, kPatience, Duration::zero(), must_halt) ==
               AppResponse::kDone &&
           sleeps();
  }

  uint64_t FocusedWindow() override {
    const xcb_window_t frame = FocusedFrame(*x_);
    const std::vector<TopLevel> windows = ScanTopLevels(*x_);
    const auto focused = std::ranges::find(windows, frame, &TopLevel::frame);
    return focused == windows.end() ? 0 : focused->id;
  }

  std::unique_ptr<EventSink> OpenSink(Route route, const ipc::v1::Target& target) override {
    const auto window = static_cast<xcb_window_t>(target.window().id());
    return std::make_unique<ChannelSink>(
        SinkContext{*x_, barriers_, keymap_, *notes_, seal_, focus_, drag_holes_taken_}, route,
        Reader{window, target.window().pid()}, OpenChannel(route, window));
  }

  std::unique_ptr<SeatLoan> WatchPerson(const ipc::v1::Target& target) override {
    return std::make_unique<BorrowedSeat>(real_seat_, barriers_,
                                          static_cast<xcb_window_t>(target.window().id()));
  }

  Duration DoubleClickTime() override {
    return std::max(WindowSystem::DoubleClickTime(), DoubleClickSetting(*x_));
  }

 private:
  std::unique_ptr<Channel> OpenChannel(Route route, xcb_window_t window) {
    if (route == Route::kSentEvent)
      return std::make_unique<SentEventChannel>(focus_.x(), barriers_, window);
    if (route == Route::kForeground) {
      return std::make_unique<ForegroundChannel>(*x_, real_seat_, barriers_, *notes_, window);
    }
    return std::make_unique<VirtualChannel>(*x_, virtual_seats_, *notes_, route, window);
  }

  // Any other bounds than the observed ones say that the display has changed.
  TargetState LookAtDisplay(const v1::Display& display) const {
    const std::vector<DesktopRect> monitors = MonitorBounds(*x_);
    const auto same = std::ranges::find(monitors, DesktopRect::From(display.bounds()));
    TargetState state;
    if (same != monitors.end()) state.bounds = *same;
    return state;
  }

  TargetState StateOf(const std::vector<TopLevel>& windows, const TopLevel& window) {
    TargetState state;
    state.bounds = window.bounds;
    state.shown = window.shown;
    state.quirks = QuirksOf(RememberedToolkit(window));
    for (const TopLevel& popup : PopupsOf(windows, window)) {
      state.popups.push_back({popup.id, popup.bounds, TakesInput(*x_, popup.id)});
    }
    state.blocked = std::ranges::any_of(windows, &TopLevel::modal) &&
                    BlockingDialog(FactsOf(windows), FactsOf(window, windows).window()) != nullptr;
    for (const TopLevel& other : windows) {
      if (&other == &window || !other.shown || other.IsPopup() || !SameApp(other, window)) continue;
      state.app_windows.push_back(other.id);
      if (other.transient_for == window.id) state.dialogs.push_back(other.id);
      state.menu_elsewhere |=
          !MenusOf(*x_, windows, other.id).empty() && FocusedFrame(*x_) == other.frame;
    }
    return state;
  }

  Toolkit RememberedToolkit(const TopLevel& window) {
    const std::tuple key(window.id, window.process.pid, window.process.generation);
    const std::scoped_lock lock(mutex_);
    if (const auto known = toolkits_.find(key); known != toolkits_.end()) return known->second;
    if (toolkits_.size() >= kToolkitsKept) toolkits_.clear();
    return toolkits_[key] = ToolkitOfWindow(*x_, window.id, window.process.pid);
  }

  void SendEscape(Reader app) {
    const std::optional<KeyPosition> key = keymap_.FindInLayout(XKB_KEY_Escape);
    const std::vector<TopLevel> windows = ScanTopLevels(*x_);
    const TopLevel* window = FindTopLevel(windows, app.window);
    if (!key || window == nullptr) return;
    const Stroke press{.type = XCB_KEY_PRESS, .detail = key->keycode, .window = app.window};
    const std::array strokes{press, press.Released()};
    v1::Action action;
    action.mutable_press_key()->set_chord("Escape");
    const TargetState state = StateOf(windows, *window);
    const std::unique_ptr<Channel> channel = OpenChannel(
        ProvenRoute(QuirksOf(app.toolkit), action).value_or(Route::kSentEvent), app.window);
    if (channel->Begin({strokes, {}, state}, NeverHalt)) return;
    for (const Stroke& stroke : strokes) channel->Send(stroke);
    channel->End({});
  }

  void Recover() {
    for (const Note& note : notes_->left_behind()) {
      InputHoles::Mend(*x_, note);
      RealKeyboard::Mend(*x_, note);
    }
    x_->Sync();
    for (const Note& note : notes_->left_behind()) {
      keymap_.Adopt(note);
      for (const NotedPress& press : NotedPress::AllFrom(*x_, note)) Release(press);
    }
  }

  void Release(const NotedPress& press) {
    const Stroke release = press.stroke.Released();
    const std::vector<TopLevel> windows = ScanTopLevels(*x_);
    const TopLevel* window = FindTopLevel(windows, press.reader.window);
    TargetState state;
    state.quirks = QuirksOf(press.toolkit);
    if (window != nullptr) state.bounds = window->bounds;
    if (press.route == Route::kSentEvent && window == nullptr) return;

    for (VirtualSeatPool* pool : {&virtual_seats_.xinput_only, &virtual_seats_.core_too}) {
      pool->FindHolder(x_->ClientOf(press.reader.window), press.stroke);
    }
    const std::unique_ptr<Channel> channel = OpenChannel(press.route, press.reader.window);
    if (!channel->Begin({{&release, 1}, {&press.stroke, 1}, state}, NeverHalt)) {
      channel->Send(release);
      channel->End({});
    }
  }

  WatchdogLink watchdog_;
  const std::unique_ptr<Connection> x_;
  const std::unique_ptr<RecoveryNotes> notes_;
  const NoteSeal seal_;
  Barriers barriers_;
  Keymap keymap_;
  RealSeat real_seat_;
  VirtualSeats virtual_seats_;
  PretendedFocus focus_;
  std::atomic<bool> drag_holes_taken_ = false;

  std::mutex mutex_;
  std::map<std::tuple<xcb_window_t, int32_t, uint64_t>, Toolkit> toolkits_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<WindowSystem>> ConnectToWindowSystem() {
  ASSIGN_OR_RETURN(auto x, OpenInputConnection());
  ASSIGN_OR_RETURN(auto seat, OpenInputConnection());
  ASSIGN_OR_RETURN(auto link, OpenInputConnection());
  ASSIGN_OR_RETURN(auto sender, OpenInputConnection());
  ASSIGN_OR_RETURN(auto notes, RecoveryNotes::Open(kRecoveryNotesFile));
  return std::make_unique<X11WindowSystem>(std::move(x), std::move(seat), std::move(sender),
                                           std::move(link), std::move(notes));
}

}  // namespace backseat::x11
