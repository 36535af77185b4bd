#include "input-service/focus/focus_keeper.h"

#include <algorithm>
#include <utility>

namespace backseat {
namespace {

// How long a window manager may take to follow a gesture.
constexpr Duration kGestureLasts = std::chrono::seconds(1);
// How long an app may take to bring up what a link or a command has asked it for.
constexpr Duration kRequestLasts = std::chrono::seconds(3);
// Nobody finds a window in a switcher sooner than this after it has appeared.
constexpr Duration kNewFor = std::chrono::milliseconds(500);

bool IsOrDescendsFrom(const SeatView& view, const WindowFacts& window, uint64_t ancestor) {
  return IdOf(window) == ancestor || DescendsFrom(view.windows, window.window(), ancestor);
}

bool AreKin(const SeatView& view, const WindowFacts& a, const WindowFacts& b) {
  return IsOrDescendsFrom(view, a, IdOf(b)) || IsOrDescendsFrom(view, b, IdOf(a));
}

bool IsOrShowsDialog(const SeatView& view, const WindowFacts& window) {
  return std::ranges::any_of(view.windows, [&](const WindowFacts& other) {
    return other.on_screen() && IsOrdinary(other) &&
           (other.dialog() || other.window().owner_id() != 0) &&
           IsOrDescendsFrom(view, other, IdOf(window));
  });
}

}  // namespace

FocusKeeper::FocusKeeper(const SeatView& view) {
  NoteArrivals(view, Instant());
  MoveHome(view);
}

void FocusKeeper::Note(const Gesture& gesture, Instant now) { gestures_.push_back({gesture, now}); }

FocusKeeper::Verdict FocusKeeper::Judge(const SeatView& view, const Targets& targets, Instant now) {
  std::erase_if(gestures_, [&](const TimedGesture& old) { return now - old.at > kRequestLasts; });
  NoteArrivals(view, now);
  if (const WindowFacts* home = view.Find(home_); home == nullptr || !home->on_screen())
    MoveHome(view);

  Verdict verdict;
  if (const WindowFacts* focused = view.Find(view.focused); focused && IdOf(*focused) != home_) {
    // With focus that follows the pointer, pointing is choosing.
    const bool pointed_at = IdOf(*focused) == view.under_pointer && !IsNew(*focused, now) &&
                            IsOrdinary(*focused) && !HasRisen(view, *focused);
    if (home_ != 0 && !pointed_at && !IsChosen(view, targets, *focused, now)) {
      verdict.took_focus = Blame(view, targets, *focused);
    }
    if (verdict.took_focus == 0 && !IsPopup(*focused)) MoveHome(view);
  }

  std::set<uint64_t> above;
  bool before_home = home_ != 0;
  for (const WindowFacts& window : view.windows) {
    before_home = before_home && IdOf(window) != home_;
    const uint64_t target = Blame(view, targets, window);
    if (target != 0) verdict.suspects[IdOf(window)] = target;
    if (!before_home || !window.on_screen() || !IsOrdinary(window)) continue;
    if (target == 0 || above_.contains(IdOf(window)) || IsChosen(view, targets, window, now)) {
      above.insert(IdOf(window));
    } else {
      verdict.rose.insert(target);
    }
  }
  above_ = std::move(above);
  verdict.home = home_;
  verdict.at_home =
      !verdict.intruded() && home_ != 0 && view.focused == home_ && !view.manager_disagrees;
  return verdict;
}

void FocusKeeper::NoteArrivals(const SeatView& view, Instant now) {
  std::map<uint64_t, Instant> arrivals;
  for (const WindowFacts& window : view.windows) {
    if (!window.on_screen() && !window.minimized()) continue;
    const auto known = arrivals_.find(IdOf(window));
    arrivals[IdOf(window)] = known == arrivals_.end() ? now : known->second;
  }
  arrivals_ = std::move(arrivals);
}

void FocusKeeper::MoveHome(const SeatView& view) {
  const WindowFacts* focused = view.Find(view.focused);
  home_ = focused && focused->on_screen() && IsOrdinary(*focused) ? IdOf(*focused) : 0;
  above_.clear();
  for (const WindowFacts& window : view.windows) {
    if (IdOf(window) == home_) break;
    if (window.on_screen()) above_.insert(IdOf(window));
  }
}

uint64_t FocusKeeper::Blame(const SeatView& view, const Targets& targets,
                            const WindowFacts& window) const {
  const WindowFacts* home = view.Find(home_);
  if (home != nullptr && AreKin(view, window, *home)) return 0;
  if (targets.contains(IdOf(window))) return IdOf(window);
  uint64_t of_same_app = 0;
  for (const auto& [id, target] : targets) {
    if (IsOrDescendsFrom(view, window, id)) return id;
    // A person who works in the same app opens windows of it too.
    if (window.app_id() != target.app || (home != nullptr && home->app_id() == target.app))
      continue;
    if (of_same_app == 0 || !target.stale) of_same_app = id;
  }
  return of_same_app;
}

bool FocusKeeper::IsChosen(const SeatView& view, const Targets& targets, const WindowFacts& window,
                           Instant now) const {
  if (IsAimedAt(view, window, now)) return true;
  // A link or a command of the person's can bring up any window of a running app.
  const auto blamed = targets.find(Blame(view, targets, window));
  return blamed != targets.end() && blamed->second.stale && !gestures_.empty() &&
         !IsOrShowsDialog(view, window);
}

bool FocusKeeper::IsAimedAt(const SeatView& view, const WindowFacts& window, Instant now) const {
  return std::ranges::any_of(gestures_, [&](const TimedGesture& recent) {
    if (recent.gesture.kind == Gesture::Kind::kCommand || now - recent.at > kGestureLasts) {
      return false;
    }
    const WindowFacts* aim = view.Find(recent.gesture.window);
    if (aim != nullptr && aim->layer() != WindowFacts::LAYER_FURNITURE) {
      // A window brings its dialogs along, and a dialog its owner.
      return IdOf(*aim) != home_ && AreKin(view, window, *aim);
    }
    // A shortcut, a panel or the desktop's menu can lead to any window that was there.
    return !IsNew(window, now) && arrivals_.at(IdOf(window)) <= recent.at &&
           std::ranges::none_of(view.windows, [&](const WindowFacts& other) {
             return other.on_screen() && IsNew(other, now) &&
                    IsOrDescendsFrom(view, other, IdOf(window));
           });
  });
}

bool FocusKeeper::IsNew(const WindowFacts& window, Instant now) const {
  const auto arrival = arrivals_.find(IdOf(window));
  return arrival == arrivals_.end() || now - arrival->second < kNewFor;
}

bool FocusKeeper::HasRisen(const SeatView& view, const WindowFacts& window) const {
  return &window < view.Find(home_) && !above_.contains(IdOf(window));
}

}  // namespace backseat
