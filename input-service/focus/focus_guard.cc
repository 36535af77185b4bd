#include "input-service/focus/focus_guard.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "common/model/action_traits.h"

namespace backseat {
namespace {

// An app may open a window long after the input that asked for it, as at the end of an export.
constexpr Duration kWatchAfterBatch = std::chrono::hours(1);
// For this long, whatever it does is taken for the batch's doing.
constexpr Duration kStaleAfterBatch = std::chrono::seconds(15);
// For this long its menus grab the stand-in. This is short because the app cannot tell where the
// person's pointer is meanwhile.
constexpr Duration kDivertAfterBatch = std::chrono::seconds(2);
constexpr Duration kRetryAfter = std::chrono::milliseconds(50);
// The person's keys may be waiting all this time.
constexpr Duration kGiveUpAfter = std::chrono::seconds(1);

// Apps open a context menu where they find the pointer, and not where the click says.
std::optional<DesktopPoint> ContextMenuPoint(const ipc::v1::Batch& request) {
  for (const v1::Action& action : request.actions()) {
    if (!action.has_show_context_menu() && action.click().button() != v1::BUTTON_RIGHT) continue;
    if (action.click().has_point()) {
      return ToDesktop(ImagePoint::From(action.click().point()), request.frame());
    }
    for (const ipc::v1::Node& node : request.elements()) {
      if (node.element().id() == ElementIdOf(action)) {
        return DesktopRect::From(node.element().bounds()).Center();
      }
    }
  }
  return std::nullopt;
}

}  // namespace

bool FocusGuard::Watch::IsStale(Instant now) const {
  return idle_since && !has_popup && now >= *idle_since + kStaleAfterBatch;
}

FocusGuard::FocusGuard(const Clock& clock, Seat& seat)
    : clock_(clock), seat_(seat), thread_([this] { Run(); }) {}

FocusGuard::~FocusGuard() {
  std::unique_lock lock(mutex_);
  stopping_ = true;
  lock.unlock();
  seat_.Wake();
  thread_.join();
}

void FocusGuard::Begin(const ipc::v1::Batch& request) {
  const std::scoped_lock lock(mutex_);
  const bool background = request.delivery() == v1::DELIVERY_BACKGROUND;
  // A grab may have begun without any news since the last batch.
  Step(/*always=*/std::ranges::all_of(std::views::values(watches_), [&](const Watch& watch) {
    return watch.IsStale(clock_.Now());
  }));
  if (background) Listen();
  if (!keeper_) return;
  const WindowFacts* target = view_.Find(request.target().window().id());
  if (!background) {
    // The caller wants this app in front now; on a display, any app.
    std::erase_if(watches_, [&](const auto& watch) {
      return !target || watch.second.app == target->app_id() ||
             watch.second.Counts(target->app_id());
    });
  } else if (target != nullptr) {
    watches_[IdOf(*target)] = {
        .app = target->app_id(),
        .dispatch_id = request.dispatch_id(),
        .idle_since = {},
        .presses = std::ranges::any_of(request.actions(), &v1::Action::has_button_down),
        .menu_point = ContextMenuPoint(request)};
    grabs_.NoteBatch(view_);
  }
  Keep(clock_.Now());
  seat_.Wake();
}

void FocusGuard::FollowPointer(const ipc::v1::Batch& request, DesktopPoint point) {
  const std::scoped_lock lock(mutex_);
  const auto found = watches_.find(request.target().window().id());
  // A menu would take the stand-in's moves for a hand's.
  if (found == watches_.end() || found->second.has_popup) return;
  // An app that holds the person's devices must let go of the same ones.
  if (!found->second.pointer && (view_.pointer_grabbed || view_.keyboard_grabbed)) return;
  if (std::exchange(found->second.pointer, point) != point) Keep(clock_.Now());
}

void FocusGuard::End(const ipc::v1::Batch& request) {
  const std::scoped_lock lock(mutex_);
  bool pointed = false;
  for (auto& [target, watch] : watches_) {
    if (watch.dispatch_id != request.dispatch_id()) continue;
    watch.idle_since = clock_.Now();
    // A grab may begin and end without any news.
    if (watch.presses || view_.pointer_grabbed) Look();
    pointed |= std::exchange(watch.pointer, std::nullopt).has_value();
  }
  if (pointed) Keep(clock_.Now());
  seat_.Wake();
}

void FocusGuard::WatchApps(const std::string& dispatch_id,
                           std::function<bool(int32_t pid)> counts) {
  const std::scoped_lock lock(mutex_);
  Listen();
  Watch& watch = watches_[--unused_id_];
  watch.app = unused_id_;
  watch.dispatch_id = dispatch_id;
  watch.counts = std::move(counts);
  Step(/*always=*/false);
  seat_.Wake();
}

void FocusGuard::Listen() {
  if (keeper_) return;
  seat_.Listen(true);
  Look();
  keeper_.emplace(view_);
}

void FocusGuard::Look() {
  const bool unjudged = view_.trap_had_focus;
  view_ = seat_.Look();
  view_.trap_had_focus |= unjudged;
}

void FocusGuard::WatchCountedWindows() {
  for (const auto& [id, watch] : watches_) {
    for (const WindowFacts& window : view_.windows) {
      if (!watch.counts || !IsOrdinary(window)) continue;
      const auto known = watches_.find(IdOf(window));
      // Of two batches, the one that still runs answers for the window.
      const bool taken = known != watches_.end() &&
                         (known->second.dispatch_id == watch.dispatch_id || watch.idle_since);
      if (taken || !watch.Counts(window.app_id())) continue;
      Watch& own = watches_[IdOf(window)] = watch;
      own.app = window.app_id();
      own.counts = nullptr;
    }
  }
}

std::vector<v1::Disturbance> FocusGuard::Disturbances(const std::string& dispatch_id) {
  std::unique_lock lock(mutex_);
  Step(/*always=*/false);
  seat_.Wake();
  stepped_.wait_for(lock, kGiveUpAfter, [this] { return !repair_; });
  return log_.Of(dispatch_id);
}

void FocusGuard::Run() {
  std::unique_lock lock(mutex_);
  while (!stopping_) {
    const std::optional<Instant> next = NextStep();
    const bool has_news = seat_.HasNews();
    // Callers get their turn even if the news never ends.
    lock.unlock();
    if (!has_news) seat_.Await(next);
    lock.lock();
    Step(/*always=*/next && clock_.Now() >= *next);
  }
}

void FocusGuard::Step(bool always) {
  const bool changed = seat_.TakeNews();
  if (!keeper_) {
    seat_.TakeGestures();
    seat_.ReleaseKeys();
    return;
  }
  if (changed || always) Look();
  const Instant now = clock_.Now();
  // After the look, so that the gesture behind what it shows is among them.
  for (const Gesture& gesture : seat_.TakeGestures()) {
    keeper_->Note(gesture, now);
    if (gesture.kind == Gesture::Kind::kClick || gesture.kind == Gesture::Kind::kShortcut) {
      grabs_.NoteGesture();
    }
    // On their way to another window, the focus and the manager disagree for a moment too.
    if (last_repair_ && gesture.kind != Gesture::Kind::kCommand &&
        gesture.window != last_repair_->home) {
      last_repair_.reset();
      if (gesture.kind == Gesture::Kind::kPick) repair_.reset();
    }
  }
  std::erase_if(watches_, [&](const auto& one) { return IsOver(one.first, one.second, now); });
  Keep(now);
  if (watches_.empty()) {
    keeper_.reset();
    seat_.Listen(false);
  }
  stepped_.notify_all();
}

bool FocusGuard::IsOver(uint64_t target, const Watch& watch, Instant now) const {
  // The id of a window that has gone may be given to another app's.
  const WindowFacts* window = view_.Find(target);
  if (window != nullptr && window->app_id() != watch.app) return true;
  if (!watch.IsStale(now) || repair_) return false;
  return seat_.Polls() || now >= *watch.idle_since + kWatchAfterBatch ||
         std::ranges::count(view_.windows, watch.app, &WindowFacts::app_id) == 0;
}

void FocusGuard::Keep(Instant now) {
  WatchCountedWindows();
  FocusKeeper::Targets targets;
  for (const auto& [target, watch] : watches_) targets[target] = {watch.app, watch.IsStale(now)};
  const FocusKeeper::Verdict verdict = keeper_->Judge(view_, targets, now);
  std::set<uint64_t> suspects;
  for (const auto& [window, target] : verdict.suspects) suspects.insert(window);
  seat_.TrapKeys(suspects);
  KeepFocus(verdict, now);
  KeepMenusAway(verdict, now);
  kept_at_ = now;
}

void FocusGuard::KeepFocus(const FocusKeeper::Verdict& verdict, Instant now) {
  Report(verdict.took_focus, v1::DISTURBANCE_KIND_FOCUS_TAKEN, now);
  for (const uint64_t target : verdict.rose) {
    Report(target, v1::DISTURBANCE_KIND_WINDOW_RAISED, now);
  }
  const auto begin_repair = [&](uint64_t target) {
    if (!repair_) last_repair_ = repair_ = {now, now, target, verdict.home};
  };
  if (verdict.intruded()) {
    begin_repair(verdict.rose.empty() ? verdict.took_focus : *verdict.rose.begin());
  }
  const bool had_focus = std::exchange(view_.trap_had_focus, false);
  const bool has_focus = verdict.home != 0 && view_.focused == verdict.home;
  if (last_repair_ && last_repair_->home == verdict.home &&
      now - last_repair_->began <= kGiveUpAfter) {
    // A window that was seen to rise may get the focus and lose it again between two looks, and the
    // window manager may lose track of the focus only after the repair.
    const bool lost_track = has_focus && view_.manager_disagrees && !repair_;
    if (had_focus || lost_track) {
      Report(last_repair_->target, v1::DISTURBANCE_KIND_FOCUS_TAKEN, now);
    }
    if (lost_track) begin_repair(last_repair_->target);
  }
  if (has_focus && !view_.manager_disagrees) log_.MarkRepaired(v1::DISTURBANCE_KIND_FOCUS_TAKEN);
  if (has_focus && !verdict.intruded()) log_.MarkRepaired(v1::DISTURBANCE_KIND_WINDOW_RAISED);

  if (repair_ && (verdict.at_home || verdict.home == 0 || watches_.empty())) {
    repair_.reset();
  } else if (repair_ && now - repair_->began > kGiveUpAfter) {
    repair_.reset();
    keeper_.emplace(view_);
  }
  if (!repair_) {
    log_.GiveUp(v1::DISTURBANCE_KIND_FOCUS_TAKEN);
    log_.GiveUp(v1::DISTURBANCE_KIND_WINDOW_RAISED);
  } else if (now >= repair_->next_try) {
    seat_.Activate(verdict.home);
    repair_->next_try = now + kRetryAfter;
  }
  // As soon as may be: the first of them is lost if the window that it waits at closes.
  if (!repair_ || has_focus) seat_.ReleaseKeys();
}

void FocusGuard::KeepMenusAway(const FocusKeeper::Verdict& verdict, Instant now) {
  const WindowFacts* home = view_.Find(verdict.home);
  std::map<uint64_t, uint64_t> menus;
  std::set<uint64_t> covered;
  for (const auto& [id, target] : verdict.suspects) {
    const WindowFacts* window = view_.Find(id);
    if (!window->on_screen() || !IsPopup(*window)) continue;
    // By now it is the person's, such as a tooltip or the menu of a tray icon.
    if (watches_.at(target).IsStale(now)) continue;
    menus[id] = target;
    // One that is in front of the person's window by right has its menus there too.
    if (home != nullptr && view_.Find(window->window().owner_id()) > home) covered.insert(id);
  }
  seat_.Tuck(covered, verdict.home);

  std::set<uint64_t> diverted;
  std::optional<DesktopPoint> stand_in;
  for (auto& [target, watch] : watches_) {
    const bool had_popup =
        std::exchange(watch.has_popup, std::ranges::count(std::views::values(menus), target) > 0);
    if (had_popup && watch.idle_since) watch.idle_since = now;
    const bool may_grab = !watch.idle_since || now < *watch.idle_since + kDivertAfterBatch;
    const bool shared = home != nullptr && home->app_id() == watch.app;
    if (!may_grab || watch.counts || (shared && !watch.pointer)) continue;
    diverted.insert(target);
    if (watch.has_popup && watch.idle_since) watch.menu_point.reset();
    // Beside it: a hole for the click would let the stand-in through too.
    if (watch.menu_point && !stand_in) stand_in = {watch.menu_point->x + 1, watch.menu_point->y};
    if (watch.pointer) stand_in = watch.pointer;
  }
  seat_.DivertGrabs(diverted);
  seat_.PlaceStandIn(stand_in);
  KeepDevices(menus, now);
}

void FocusGuard::KeepDevices(const std::map<uint64_t, uint64_t>& menus, Instant now) {
  GrabKeeper::Verdict verdict = grabs_.Judge(view_, menus);
  if (!verdict.to_free.empty()) {
    for (const uint64_t menu : verdict.to_free) seat_.EndGrabs(menu);
    Look();
    verdict = grabs_.Judge(view_, menus);
  }
  for (const auto& [target, watch] : watches_) {
    // An app may keep the pointer from a press to its release.
    if (watch.presses && watch.idle_since && !watch.IsStale(now) && menus.empty() &&
        grabs_.IsPointerGrabNew(view_)) {
      verdict.took_pointer = target;
    }
  }
  Report(verdict.took_pointer, v1::DISTURBANCE_KIND_POINTER_GRABBED, now);
  Report(verdict.took_keyboard, v1::DISTURBANCE_KIND_KEYBOARD_GRABBED, now);
  if (!view_.pointer_grabbed) log_.MarkRepaired(v1::DISTURBANCE_KIND_POINTER_GRABBED);
  if (!view_.keyboard_grabbed) log_.MarkRepaired(v1::DISTURBANCE_KIND_KEYBOARD_GRABBED);
}

void FocusGuard::Report(uint64_t target, v1::DisturbanceKind kind, Instant now) {
  const auto watch = watches_.find(target);
  if (watch != watches_.end()) log_.Add(watch->second.dispatch_id, kind, now);
}

std::optional<Instant> FocusGuard::NextStep() const {
  if (repair_) return repair_->next_try;
  std::optional<Instant> next;
  for (const auto& [target, watch] : watches_) {
    if (!watch.idle_since || watch.has_popup) continue;
    for (const Duration after : {kDivertAfterBatch, kStaleAfterBatch, kWatchAfterBatch}) {
      const Instant due = *watch.idle_since + after;
      if (due > kept_at_) next = std::min(due, next.value_or(due));
    }
  }
  return next;
}

}  // namespace backseat
