#include <algorithm>
#include <thread>

#include "common/macos/attachments.h"
#include "input-service/dispatch/target_checks.h"
#include "input-service/macos/ax/ax_queries.h"
#include "input-service/macos/quartz/borrowed_seat.h"
#include "input-service/macos/quartz/lent_focus.h"
#include "input-service/macos/quartz/post_sink.h"
#include "input-service/macos/quartz/quartz_desktop.h"
#include "input-service/macos/quartz/stand_in_sink.h"

namespace backseat::quartz {
namespace {

using window_list::ListedWindow;

// Apps hand their windows to the window server once a frame, and nothing tells of it.
constexpr Duration kFrameTime = std::chrono::milliseconds(17);
// An app that takes longer to answer had something to finish first.
constexpr Duration kIdleAnswerTime = std::chrono::milliseconds(30);

class QuartzWindowSystem final : public WindowSystem {
 public:
  QuartzWindowSystem(Session& session, ax::Api& ax, std::unique_ptr<RecoveryNotes> notes)
      : notes_(std::move(notes)), bench_{session, ax, *notes_} {
    // Taken over first, so that letting go of them clears the file.
    notes_->Set(this, notes_->left_behind());
    for (const Note& note : notes_->left_behind()) RecoverRelease(session, note);
    for (const Note& note : notes_->left_behind()) bench_.focus.Recover(note);
    notes_->Set(this, {});
  }

  std::optional<TargetState> Look(const ipc::v1::Target& target) override {
    return LookAt(bench_.session, target);
  }
  void AwaitNewWindows() override { std::this_thread::sleep_for(kFrameTime); }
  Rest AwaitRest(const v1::Window& window, Duration patience, const HaltCheck& must_halt) override {
    const Instant asked = SystemClock().Now();
    if (!ax::AwaitAnswer(bench_.ax, window.pid(), asked + patience, must_halt)) return Rest::kNever;
    if (SystemClock().Now() - asked <= kIdleAnswerTime) return Rest::kAtOnce;
    AwaitNewWindows();
    return Rest::kAfterWork;
  }
  uint64_t FocusedWindow() override { return FrontWindow(bench_.session); }
  std::unique_ptr<EventSink> OpenSink(Route route, const ipc::v1::Target& target) override {
    if (route == Route::kStandIn) return OpenStandInSink(bench_, target.window());
    return OpenPostSink(bench_, target, route == Route::kForeground);
  }

  std::unique_ptr<SeatLoan> WatchPerson(const ipc::v1::Target& /*target*/) override {
    return BorrowSeat(bench_.session, bench_.ax);
  }

 private:
  const std::unique_ptr<RecoveryNotes> notes_;
  Workbench bench_;
};

}  // namespace

std::unique_ptr<WindowSystem> MakeWindowSystem(Session& session, ax::Api& ax,
                                               std::unique_ptr<RecoveryNotes> notes) {
  return std::make_unique<QuartzWindowSystem>(session, ax, std::move(notes));
}

std::optional<TargetState> LookAt(Session& session, const ipc::v1::Target& target) {
  TargetState state;
  if (target.has_display()) {
    const std::vector<v1::Display> displays = session.Displays();
    const auto found = std::ranges::find(displays, target.display().id(), &v1::Display::id);
    if (found == displays.end()) return std::nullopt;
    state.bounds = DesktopRect::From(found->bounds());
    state.shows_denied = ShowsDenied(target, FactsOf(session.Windows(false)));
    return state;
  }
  std::vector<ListedWindow> windows = session.Windows(false);
  if (window_list::FindWindow(windows, target.window()) == nullptr) windows = session.Windows(true);
  const ListedWindow* window = window_list::FindWindow(windows, target.window());
  if (window == nullptr) return std::nullopt;
  state.bounds = window->bounds;
  state.shown = window->shown;
  state.blocked = BlockingDialog(FactsOf(windows), FactsOf(*window, windows).window()) != nullptr;
  state.quirks = QuirksOf(window->executable, session.MappedFiles(window->pid));
  for (const ListedWindow& part : window_list::AttachmentsOf(windows, *window)) {
    state.popups.push_back(
        {part.id, part.bounds, window_list::RoleOf(windows, part) != window_list::Role::kHint});
  }
  return state;
}

}  // namespace backseat::quartz
