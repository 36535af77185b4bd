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

bool IsOrDescendsFrom(const SeatView& view, const SeatWindow& window, uint64_t ancestor) {
  const SeatWindow* link = &window;
  // The count ends a chain that loops.
  for (size_t hops = 0; link != nullptr && hops <= view.windows.size(); ++hops) {
    if (link->id == ancestor) return true;
    link = view.Find(link->owner);
  }
  return false;
}

bool AreKin(const SeatView& view, const SeatWindow& a, const SeatWindow& b) {
  return IsOrDescendsFrom(view, a, b.id) || IsOrDescendsFrom(view, b, a.id);
}

bool IsOrShowsDialog(const SeatView& view, const SeatWindow& window) {
  return std::ranges::any_of(view.windows, [&](const SeatWindow& other) {
    return other.shown && other.kind == SeatWindow::Kind::kWindow &&
           (other.dialog || other.owner != 0) && IsOrDescendsFrom(view, other, window.id);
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
  if (const SeatWindow* home = view.Find(home_); home == nullptr || !home->shown) MoveHome(view);

  Verdict verdict;
  if (const SeatWindow* focused = view.Find(view.focused); focused && focused->id != home_) {
    // With focus that follows the pointer, pointing is choosing.
    const bool pointed_at = focused->id == view.under_pointer && !IsNew(*focused, now) &&
                            focused->kind == SeatWindow::Kind::kWindow && !HasRisen(view, *focused);
    if (home_ != 0 && !pointed_at && !IsChosen(view, targets, *focused, now)) {
      verdict.took_focus = Blame(view, targets, *focused);
    }
    if (verdict.took_focus == 0 && focused->kind != SeatWindow::Kind::kPopup) MoveHome(view);
  }

  std::set<uint64_t> above;
  bool before_home = home_ != 0;
  for (const SeatWindow& window : view.windows) {
    before_home = before_home && window.id != home_;
    const uint64_t target = Blame(view, targets, window);
    if (target != 0) verdict.suspects[window.id] = target;
    if (!before_home || !window.shown || window.kind != SeatWindow::Kind::kWindow) continue;
    if (target == 0 || above_.contains(window.id) || IsChosen(view, targets, window, now)) {
      above.insert(window.id);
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
  for (const SeatWindow& window : view.windows) {
    if (!window.shown && !window.put_away) continue;
    const auto known = arrivals_.find(window.id);
    arrivals[window.id] = known == arrivals_.end() ? now : known->second;
  }
  arrivals_ = std::move(arrivals);
}

void FocusKeeper::MoveHome(const SeatView& view) {
  const SeatWindow* focused = view.Find(view.focused);
  home_ = focused && focused->shown && focused->kind == SeatWindow::Kind::kWindow ? focused->id : 0;
  above_.clear();
  for (const SeatWindow& window : view.windows) {
    if (window.id == home_) break;
    if (window.shown) above_.insert(window.id);
  }
}

uint64_t FocusKeeper::Blame(const SeatView& view, const Targets& targets,
                            const SeatWindow& window) const {
  const SeatWindow* home = view.Find(home_);
  if (home != nullptr && AreKin(view, window, *home)) return 0;
  if (targets.contains(window.id)) return window.id;
  uint64_t of_same_app = 0;
  for (const auto& [id, target] : targets) {
    if (IsOrDescendsFrom(view, window, id)) return id;
    // A person who works in the same app opens windows of it too.
    if (window.app != target.app || (home != nullptr && home->app == target.app)) continue;
    if (of_same_app == 0 || !target.stale) of_same_app = id;
  }
  return of_same_app;
}

bool FocusKeeper::IsChosen(const SeatView& view, const Targets& targets, const SeatWindow& window,
                           Instant now) const {
  if (IsAimedAt(view, window, now)) return true;
  // A link or a command of the person's can bring up any window of a running app.
  const auto blamed = targets.find(Blame(view, targets, window));
  return blamed != targets.end() && blamed->second.stale && !gestures_.empty() &&
         !IsOrShowsDialog(view, window);
}

bool FocusKeeper::IsAimedAt(const SeatView& view, const SeatWindow& window, Instant now) const {
  return std::ranges::any_of(gestures_, [&](const TimedGesture& recent) {
    if (recent.gesture.kind == Gesture::Kind::kCommand || now - recent.at > kGestureLasts) {
      return false;
    }
    const SeatWindow* aim = view.Find(recent.gesture.window);
    if (aim != nullptr && aim->kind != SeatWindow::Kind::kFurniture) {
      // A window brings its dialogs along, and a dialog its owner.
      return aim->id != home_ && AreKin(view, window, *aim);
    }
    // A shortcut, a panel or the desktop's menu can lead to any window that was there.
    return !IsNew(window, now) && arrivals_.at(window.id) <= recent.at &&
           std::ranges::none_of(view.windows, [&](const SeatWindow& other) {
             return other.shown && IsNew(other, now) && IsOrDescendsFrom(view, other, window.id);
           });
  });
}

bool FocusKeeper::IsNew(const SeatWindow& window, Instant now) const {
  const auto arrival = arrivals_.find(window.id);
  return arrival == arrivals_.end() || now - arrival->second < kNewFor;
}

bool FocusKeeper::HasRisen(const SeatView& view, const SeatWindow& window) const {
  return &window < view.Find(home_) && !above_.contains(window.id);
}

}  // namespace backseat
