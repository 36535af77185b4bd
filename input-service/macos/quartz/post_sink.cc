#include "input-service/macos/quartz/post_sink.h"

#include <algorithm>
#include <thread>

#include "common/macos/bundles.h"
#include "input-service/dispatch/target_checks.h"
#include "input-service/macos/ax/ax_queries.h"
#include "input-service/macos/quartz/lent_focus.h"
#include "input-service/macos/quartz/post_planner.h"
#include "input-service/macos/quartz/quartz_desktop.h"

namespace backseat::quartz {
namespace {

using Kind = Event::Kind;
using window_list::ListedWindow;

constexpr const char* kRelease = "quartz-release";
constexpr Duration kQuestionTime = std::chrono::milliseconds(500);
constexpr Duration kActivationTime = std::chrono::seconds(2);
// The Dock has a clear window over the whole display, at this level.
constexpr int32_t kDockLayer = 20;

Instant QuestionDeadline() { return SystemClock().Now() + kQuestionTime; }

Halt NotInBackground(const std::string& why) {
  return {v1::REASON_BACKGROUND_UNAVAILABLE, why + "; use foreground delivery"};
}

Note NoteOf(int32_t pid, const Post& release) {
  const auto window = release.fields.find(kWindowField);
  return {kRelease,
          {pid, static_cast<int64_t>(release.type), release.code, UnitAt(release.location.x),
           UnitAt(release.location.y), window == release.fields.end() ? 0 : window->second}};
}

class PostSink final : public EventSink {
 public:
  PostSink(Workbench& bench, const ipc::v1::Target& target, bool foreground)
      : bench_(bench),
        pid_(target.window().pid()),
        window_(static_cast<uint32_t>(target.window().id())),
        foreground_(foreground),
        planner_(foreground ? 0 : window_) {}

  ~PostSink() override {
    LeaveFront();
    bench_.notes.Set(this, {});
  }

  std::optional<Halt> Vet(std::span<const Event> events, const TargetState& state) override {
    if (!bench_.session.MayPost()) {
      return Halt{v1::REASON_PERMISSION_MISSING, macos::kAccessibilityCure};
    }
    if (foreground_ && bench_.session.ScreenIsLocked()) return ScreenLocked();
    if (std::ranges::any_of(events, &Event::IsKey)) RETURN_IF_HALTED(VetKeys(events, state));
    if (window_ == 0) {
      for (const Event& event : events) RETURN_IF_HALTED(CheckNoPressOnOurs(event));
    }
    if (foreground_) return std::nullopt;
    if (state.quirks.id == kChromium && std::ranges::any_of(events, [](const Event& event) {
          return event.kind == Kind::kButtonDown && event.button == v1::BUTTON_RIGHT;
        })) {
      return NotInBackground("Chromium takes a background right click for a left one");
    }
    wants_loan_ = NeedsFocus(events);
    if (wants_loan_ && !bench_.session.CanSendFocus()) {
      return NotInBackground(
          "this macOS lacks the calls that background drags and web content need");
    }
    return std::nullopt;
  }

  void Prepare(const TargetState& /*state*/) override {
    if (foreground_) {
      wants_activation_ = window_ != 0;
    } else if (!wants_loan_ && planner_.Releases().empty()) {
      LeaveFront();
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
    if (foreground_ || wants_loan_) RETURN_IF_HALTED(TakeFront(must_halt));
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
    }
  }

  void EndBurst() override { NoteWhatIsDown(); }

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

  std::optional<Halt> VetKeys(std::span<const Event> events, const TargetState& state) {
    if (!foreground_ && state.quirks.id == kChromium) {
      return NotInBackground("Chromium drops keys that are posted to it");
    }
    if (!foreground_ && bench_.session.KeysAreSecured()) {
      return NotInBackground("secure input is on, as in a password field, and may swallow keys");
    }
    layout_ = bench_.session.Layout();
    for (const Event& event : events) {
      if (event.kind == Kind::kKeyDown && PostPlanner(0).Plan(event, state, layout_).empty()) {
        return Halt{v1::REASON_ACTION_UNAVAILABLE,
                    "this Mac's keyboard layout has no such key; choose another chord"};
      }
    }
    return std::nullopt;
  }

  // A drag, a button that stays down, or a press on web content.
  bool NeedsFocus(std::span<const Event> events) const {
    const auto press = std::ranges::find(events, Kind::kButtonDown, &Event::kind);
    if (press == events.end()) return false;
    const bool clicks = press + 1 != events.end() && press[1].kind == Kind::kButtonUp;
    return !clicks || ax::IsWebContentAt(bench_.ax, pid_, press->point, QuestionDeadline());
  }

  std::optional<Halt> TakeFront(const HaltCheck& must_halt) {
    const int32_t me = pid_ == 0 ? -1 : pid_;
    // A process's other sink may have it already, for a button that is held.
    while (!has_front_ && bench_.front_user != me) {
      int32_t nobody = 0;
      has_front_ = bench_.front_user.compare_exchange_strong(nobody, me);
      if (!has_front_) RETURN_IF_HALTED(SleepUnlessHalted(kHaltCheckInterval, must_halt));
    }
    if (wants_loan_ && !loan_) loan_.emplace(bench_.session, bench_.notes, pid_, window_);
    if (!std::exchange(wants_activation_, false)) return std::nullopt;
    const Instant give_up = SystemClock().Now() + kActivationTime;
    // CheckDestination tells whether it worked.
    ax::Activate(bench_.ax, pid_, window_, give_up).IgnoreError();
    while (!IsOurs(FrontWindow(bench_.session)) && SystemClock().Now() < give_up) {
      RETURN_IF_HALTED(SleepUnlessHalted(kHaltCheckInterval, must_halt));
    }
    return std::nullopt;
  }

  void LeaveFront() {
    // The app is to read the last event while it still thinks itself active.
    if (loan_) std::this_thread::sleep_until(last_post_ + kPressTime);
    loan_.reset();
    if (std::exchange(has_front_, false)) bench_.front_user = 0;
  }

  bool IsOurs(uint64_t window) const {
    return window == window_ || std::ranges::count(state_.popups, window, &Popup::id) > 0;
  }

  std::optional<Halt> CheckDestination(std::span<const Event> burst) {
    if (std::ranges::any_of(burst, &Event::IsKey)) return CheckKeyWindow();
    if (!foreground_ || !planner_.Releases().empty()) return std::nullopt;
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

  bool wants_loan_ = false;
  bool wants_activation_ = false;
  bool has_front_ = false;
  std::optional<LentFocus> loan_;

  std::span<const Event> burst_;
  TargetState state_;
};

}  // namespace

std::unique_ptr<EventSink> OpenPostSink(Workbench& bench, const ipc::v1::Target& target,
                                        bool foreground) {
  return std::make_unique<PostSink>(bench, target, foreground);
}

void RecoverRelease(Session& session, const Note& note) {
  if (note.kind != kRelease || note.values.size() != 6) return;
  const std::vector<int64_t>& values = note.values;
  const auto pid = static_cast<int32_t>(values[0]);
  // A pid that has no window any more may be another program's by now.
  if (pid != 0 && std::ranges::count(session.Windows(true), pid, &ListedWindow::pid) == 0) return;
  Post release{.type = static_cast<Type>(values[1]),
               .code = static_cast<uint16_t>(values[2]),
               .location = {static_cast<double>(values[3]), static_cast<double>(values[4])}};
  if (values[5] != 0) {
    release.fields = {
        {kClickStateField, 1}, {kWindowField, values[5]}, {kRoutingField, kRoutingValue}};
  }
  session.Send(pid, release);
}

}  // namespace backseat::quartz
