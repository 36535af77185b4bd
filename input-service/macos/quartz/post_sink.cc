#include "input-service/macos/quartz/post_sink.h"

#include <algorithm>
#include <thread>

#include "common/macos/attachments.h"
#include "common/macos/bundles.h"
#include "input-service/dispatch/target_checks.h"
#include "input-service/macos/ax/ax_queries.h"
#include "input-service/macos/quartz/post_planner.h"
#include "input-service/macos/quartz/quartz_desktop.h"

namespace backseat::quartz {
namespace {

using Kind = Event::Kind;
using ax::QuestionDeadline;
using window_list::ListedWindow;

constexpr const char* kRelease = "quartz-release";
constexpr Duration kActivationTime = std::chrono::seconds(2);
// The Dock has a clear window over the whole display, at this level.
constexpr int32_t kDockLayer = 20;
constexpr uint16_t kCommandKey = 55;

Halt NotInBackground(const std::string& why) {
  return {v1::REASON_BACKGROUND_UNAVAILABLE, why + "; use auto or foreground delivery"};
}

Note NoteOf(int32_t pid, Post release) {
  return {kRelease,
          {pid, static_cast<int64_t>(release.type), release.code, UnitAt(release.location.x),
           UnitAt(release.location.y), release.fields[kWindowField],
           release.fields[kEventNumberField]}};
}

bool IsPress(const Event& event) { return event.kind == Kind::kButtonDown; }

class PostSink final : public EventSink {
 public:
  PostSink(Workbench& bench, const ipc::v1::Target& target, bool foreground)
      : bench_(bench),
        pid_(target.window().pid()),
        window_(static_cast<uint32_t>(target.window().id())),
        foreground_(foreground),
        planner_(destination(), foreground ? 0 : window_,
                 bench.session.ReadDevices().clicks_so_far) {}

  ~PostSink() override { bench_.notes.Set(this, {}); }

  std::optional<Halt> Vet(std::span<const Event> events, const TargetState& state) override {
    if (!bench_.session.MayPost()) {
      return Halt{v1::REASON_PERMISSION_MISSING, macos::kAccessibilityCure};
    }
    if (foreground_ && bench_.session.ScreenIsLocked()) return ScreenLocked();
    state_ = state;
    if (!foreground_) RETURN_IF_HALTED(VetBackground(events));
    if (std::ranges::any_of(events, &Event::IsKey)) RETURN_IF_HALTED(VetLayout(events));
    if (window_ == 0) {
      for (const Event& event : events) RETURN_IF_HALTED(CheckNoPressOnOurs(event));
    }
    return std::nullopt;
  }

  void Prepare(const TargetState& state) override {
    if (foreground_) {
      wants_activation_ = window_ != 0;
    } else if (state.quirks.id != 0 && !loan_) {
      loan_ = bench_.focus.Lend(pid_, window_, state);
    }
  }

  std::optional<Halt> BeginBurst(std::span<const Event>& burst, const TargetState& state,
                                 const HaltCheck& must_halt) override {
    // A burst ends before each press, whose long wait and checks then come first.
    const auto press = std::ranges::find(burst.subspan(1), Kind::kButtonDown, &Event::kind);
    burst = {burst.begin(), press};
    burst_ = burst;
    state_ = state;
    if (std::ranges::all_of(burst, &Event::IsRelease)) return std::nullopt;
    if (foreground_ && bench_.session.ScreenIsLocked()) return ScreenLocked();
    if (std::exchange(wants_activation_, false)) RETURN_IF_HALTED(TakeFront(must_halt));
    RETURN_IF_HALTED(window_ != 0 ? CheckDestination(burst) : CheckNoPressOnOurs(burst.front()));
    const std::vector<Post> first = PostPlanner(planner_).Plan(burst.front(), state, layout_);
    if (first.empty()) return std::nullopt;
    return SleepUnlessHalted(last_post_ + first.front().delay - SystemClock().Now(), must_halt);
  }

  void Send(size_t index) override {
    const Event& event = burst_[index];
    const std::vector<Post> posts = planner_.Plan(event, state_, layout_);
    if (event.kind == Kind::kButtonDown || event.kind == Kind::kKeyDown) NoteWhatIsDown();
    for (const Post& post : posts) {
      std::this_thread::sleep_until(last_post_ + post.delay);
      bench_.session.Send(destination(), post);
      last_post_ = SystemClock().Now();
      flags_ = post.flags;
    }
    if (loan_) loan_->NoteInput();
  }

  void EndBurst() override {
    // The system takes the flags of the last real event for the state of the keyboard.
    if (foreground_ && planner_.Releases().empty() && std::exchange(flags_, 0) != 0) {
      bench_.session.Send(0, {.type = Type::kFlagsChanged, .code = kCommandKey});
    }
    NoteWhatIsDown();
  }

  // An answer shows that the app runs, but not that it has read our events.
  AppResponse AwaitApp(Duration patience, const HaltCheck& must_halt) override {
    // An app that tracks a pressed button may answer nothing until it comes up.
    if (pid_ == 0 || !planner_.Releases().empty()) return AppResponse::kCannotTell;
    const bool answers =
        ax::AwaitAnswer(bench_.ax, pid_, SystemClock().Now() + patience, must_halt);
    return answers ? AppResponse::kCannotTell : AppResponse::kUnresponsive;
  }

 private:
  int32_t destination() const { return foreground_ ? 0 : pid_; }

  // Refuses what no source shows to arrive.
  std::optional<Halt> VetBackground(std::span<const Event> events) const {
    Session& session = bench_.session;
    const std::vector<ListedWindow> windows = session.Windows(false);
    for (const ListedWindow& window : windows) {
      if (!IsOurs(window.id)) continue;
      const bool is_sheet = window_list::RoleOf(windows, window) == window_list::Role::kSheet;
      if (ax::IsFilePanel(bench_.ax, pid_, window.id, QuestionDeadline()).value_or(is_sheet))
        return NotInBackground("an Open or Save panel takes no background events");
    }
    if (planner_.Releases().empty() &&
        std::ranges::all_of(
            events,
            [](const Event& event) { return event.kind == Kind::kMove || event.IsPacing(); }) &&
        !events.empty())
      return NotInBackground("apps show a hover only under the real pointer");
    const bool is_chromium = state_.quirks.id == kChromium;
    for (const Event& event : events) {
      if (event.IsKey() && event.modifiers.Has(Modifier::kCommand))
        return NotInBackground(
            "a background app's menus do not see Command shortcuts, and no item of them can stand "
            "in for this one");
      if (event.IsKey() && is_chromium && !session.CanAuthenticate())
        return NotInBackground(
            "Chromium drops background keys without a call that this macOS lacks");
      if (IsPress(event) && is_chromium && event.button != v1::BUTTON_LEFT)
        return NotInBackground("Chromium takes any background click for a left one");
    }
    const auto press = std::ranges::find_if(events, IsPress);
    if (press == events.end()) return std::nullopt;
    if (!session.CanSendFocus())
      return NotInBackground("this macOS lacks the calls that background clicks need");
    const bool clicks = press + 1 != events.end() && press[1].kind == Kind::kButtonUp;
    if (!clicks && ax::StartsDragAndDrop(bench_.ax, pid_, press->point, QuestionDeadline())) {
      return NotInBackground("a drag from there would be dropped under the person's pointer");
    }
    return CheckPersonIsElsewhere();
  }

  // A click makes the window its app's key window, and that would take the person's keys.
  std::optional<Halt> CheckPersonIsElsewhere() const {
    if (bench_.session.FrontPid() != pid_ || IsOurs(FrontWindow(bench_.session)))
      return std::nullopt;
    return NotInBackground("the person is in another window of this app");
  }

  std::optional<Halt> VetLayout(std::span<const Event> events) {
    layout_ = bench_.session.Layout();
    for (const Event& event : events) {
      if (event.kind == Kind::kKeyDown && PostPlanner(0, 0).Plan(event, state_, layout_).empty()) {
        return Halt{v1::REASON_ACTION_UNAVAILABLE,
                    "this Mac's keyboard layout has no such key; choose another chord"};
      }
    }
    return std::nullopt;
  }

  std::optional<Halt> TakeFront(const HaltCheck& must_halt) {
    const Instant give_up = SystemClock().Now() + kActivationTime;
    // CheckDestination tells whether it worked.
    ax::Activate(bench_.ax, pid_, window_, give_up).IgnoreError();
    while (!IsOurs(FrontWindow(bench_.session)) && SystemClock().Now() < give_up) {
      RETURN_IF_HALTED(SleepUnlessHalted(kHaltCheckInterval, must_halt));
    }
    return std::nullopt;
  }

  bool IsOurs(uint64_t window) const { return IsPartOf(window, window_, state_); }

  std::optional<Halt> CheckDestination(std::span<const Event> burst) {
    if (std::ranges::any_of(burst, &Event::IsKey)) return CheckKeyWindow();
    if (!planner_.Releases().empty() || (!foreground_ && !IsPress(burst.front())))
      return std::nullopt;
    if (!foreground_) {
      if (loan_ || bench_.session.FrontPid() == pid_) return CheckPersonIsElsewhere();
      return NotInBackground(
          "the app could not be told that it is active, and would swallow the click");
    }
    for (const ListedWindow& window : bench_.session.Windows(false)) {
      if (!window.bounds.Contains(burst.front().point)) continue;
      if (IsOurs(window.id)) return std::nullopt;
      if (Covers(window)) break;
    }
    return Halt{v1::REASON_FOCUS_CHANGED, "another window covers the point; observe again"};
  }

  // The mirror lets clicks through until the pointer has rested on it, so its bounds count.
  std::optional<Halt> CheckNoPressOnOurs(const Event& event) {
    if (event.kind != Kind::kButtonDown) return std::nullopt;
    for (const ListedWindow& window : bench_.session.Windows(false)) {
      if (!window.bounds.Contains(event.point)) continue;
      if (window.ours) return PressOnMirror();
      if (Covers(window)) break;
    }
    return std::nullopt;
  }

  static bool Covers(const ListedWindow& window) {
    return window.alpha > 0 && window.layer != kDockLayer &&
           window.layer < window_list::kDraggingLayer;
  }

  // Keys go to the process's key window, whichever that is.
  std::optional<Halt> CheckKeyWindow() {
    const std::optional<uint32_t> key = ax::KeyWindowOf(bench_.ax, pid_, QuestionDeadline());
    const bool ours =
        key ? IsOurs(*key)
            : std::ranges::none_of(bench_.session.Windows(false), [&](const ListedWindow& other) {
                return other.pid == pid_ && other.layer == window_list::kNormalLayer &&
                       !IsOurs(other.id);
              });
    if (!foreground_) {
      if (ours) return std::nullopt;
      return NotInBackground("the app sends its keys to another of its windows");
    }
    if (ours && bench_.session.FrontPid() == pid_) return std::nullopt;
    return Halt{v1::REASON_FOCUS_CHANGED, "the keyboard went to another window; observe again"};
  }

  void NoteWhatIsDown() {
    std::vector<Note> notes;
    for (const Post& release : planner_.Releases()) notes.push_back(NoteOf(destination(), release));
    bench_.notes.Set(this, std::move(notes));
  }

  Workbench& bench_;
  // Both 0 for a display.
  const int32_t pid_;
  const uint32_t window_;
  const bool foreground_;
  PostPlanner planner_;
  KeyLayout layout_;
  Instant last_post_;
  uint64_t flags_ = 0;

  bool wants_activation_ = false;
  std::unique_ptr<FocusLender::Share> loan_;

  std::span<const Event> burst_;
  TargetState state_;
};

}  // namespace

std::unique_ptr<EventSink> OpenPostSink(Workbench& bench, const ipc::v1::Target& target,
                                        bool foreground) {
  return std::make_unique<PostSink>(bench, target, foreground);
}

void RecoverRelease(Session& session, const Note& note) {
  if (note.kind != kRelease || note.values.size() != 7) return;
  const std::vector<int64_t>& values = note.values;
  const auto pid = static_cast<int32_t>(values[0]);
  // A pid that has no window any more may be another program's by now.
  if (pid != 0 && std::ranges::count(session.Windows(true), pid, &ListedWindow::pid) == 0) return;
  Post release{.type = static_cast<Type>(values[1]),
               .code = static_cast<uint16_t>(values[2]),
               .location = {static_cast<double>(values[3]), static_cast<double>(values[4])}};
  if (!release.IsKey()) release.fields = {{kEventNumberField, values[6]}, {kClickStateField, 1}};
  if (values[5] != 0) Address(release, pid, values[5]);
  session.Send(pid, release);
}

}  // namespace backseat::quartz
