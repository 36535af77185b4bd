#include "input-service/x11/routes/pretended_focus.h"

#include <xcb/xinput.h>

#include <algorithm>
#include <ranges>
#include <utility>

#include "common/x11/popups.h"
#include "common/x11/property.h"
#include "common/x11/top_levels.h"
#include "input-service/dispatch/target_checks.h"
#include "input-service/x11/devices/virtual_seat.h"
#include "input-service/x11/devices/xtest_device.h"
#include "input-service/x11/focus/key_trap.h"
#include "input-service/x11/screen_queries.h"

namespace backseat::x11 {
namespace {

// The person's keys may be waiting all this time, but the app would not read them sooner.
constexpr Duration kPatienceForPretence = std::chrono::seconds(3);
// A browser opens its menu well after it has read the click.
constexpr Duration kMenuOpensWithin = std::chrono::milliseconds(1500);
constexpr Duration kLongestReservation = std::chrono::milliseconds(400);
// Of the press that opened it, in pixels.
constexpr double kMenuReach = 8;

bool Expire(std::optional<Instant>& timer) {
  if (!timer || *timer > SystemClock().Now()) return false;
  timer.reset();
  return true;
}

void SendFocusEvent(const Connection& x, uint8_t type, xcb_window_t window) {
  xcb_focus_in_event_t event{};
  event.response_type = type;
  event.detail = XCB_NOTIFY_DETAIL_NONLINEAR;
  event.event = window;
  event.mode = XCB_NOTIFY_MODE_NORMAL;
  SendEvent(x, window, event);
}

}  // namespace

void PretendFocus(const Connection& x, xcb_window_t window, const TargetState& state) {
  // A menu takes any news of the focus as a reason to close.
  if (!HasOpenMenu(state)) SendFocusEvent(x, XCB_FOCUS_IN, window);
}

PretendedFocus::PretendedFocus(std::unique_ptr<Connection> x, Barriers& barriers,
                               PressEscape press_escape)
    : x_(std::move(x)),
      barriers_(barriers),
      press_escape_(std::move(press_escape)),
      timer_([this](const std::stop_token& stop) { RunTimers(stop); }),
      reader_(*x_, [this](const xcb_generic_event_t& event) { Handle(event); }) {
  const uint32_t mask = XCB_EVENT_MASK_PROPERTY_CHANGE | XCB_EVENT_MASK_SUBSTRUCTURE_NOTIFY;
  xcb_change_window_attributes(x_->get(), x_->root(), XCB_CW_EVENT_MASK, &mask);
  xcb_flush(x_->get());
}

xcb_window_t PretendedFocus::FocusedWindowOfApp(xcb_window_t window) const {
  const auto focus = x_->Await(xcb_get_input_focus_reply, xcb_get_input_focus(x_->get()));
  xcb_window_t top = XCB_NONE;
  for (xcb_window_t next = focus ? focus->focus : XCB_NONE;
       x_->ClientOf(next) == x_->ClientOf(window);) {
    top = next;
    const auto tree = x_->Await(xcb_query_tree_reply, xcb_query_tree(x_->get(), next));
    if (!tree) return XCB_NONE;
    next = tree->parent;
  }
  return top;
}

xcb_window_t PretendedFocus::RivalOf(xcb_window_t window) const {
  const xcb_window_t focused = FocusedWindowOfApp(window);
  // The target's own menus are no person's place of work.
  const bool managed = focused != XCB_NONE && Property(*x_, focused, "WM_STATE").exists();
  return managed && focused != window ? focused : XCB_NONE;
}

void PretendedFocus::Tell(xcb_window_t window, const TargetState& state) {
  Pretence& pretence = apps_[x_->ClientOf(window)];
  const xcb_window_t rival = RivalOf(window);
  const bool renews = pretence.stale || pretence.window != window;
  const bool tells_rival = rival != XCB_NONE && (renews || pretence.rival != rival);
  SetRival(pretence, rival);
  // The news may close a menu, but without it the keys would go to the rival.
  if (!HasOpenMenu(state) || tells_rival) {
    // A toolkit passes over the news that a window has the focus if it believes so already.
    // But Qt answers news for the owner of a modal dialog by activating the dialog.
    if (renews && pretence.window != XCB_NONE &&
        !Property(*x_, window, XCB_ATOM_WM_TRANSIENT_FOR).Contains(pretence.window))
      SendFocusEvent(*x_, XCB_FOCUS_OUT, pretence.window);
    if (tells_rival) SendFocusEvent(*x_, XCB_FOCUS_OUT, rival);
    SendFocusEvent(*x_, XCB_FOCUS_IN, window);
  }
  pretence.window = window;
  pretence.stale = false;
}

void PretendedFocus::SetRival(Pretence& pretence, xcb_window_t rival) {
  if (pretence.rival == rival) return;
  if (pretence.rival != XCB_NONE) UntrapKeys(*x_, pretence.rival);
  if (rival != XCB_NONE) TrapKeys(*x_, rival);
  pretence.rival = rival;
}

void PretendedFocus::Confess(Pretence& pretence) {
  if (pretence.key_waits && std::exchange(pretence.opened_menu, false) &&
      CloseMenus(*x_, barriers_, pretence.acted, press_escape_)) {
    for (Claim* claim : claims_)
      claim->lost_menu_ |= claim->target_.window == pretence.acted.window;
    if (QuirksOf(pretence.acted.toolkit).shares_focus) pretence.window = pretence.acted.window;
  }
  if (pretence.window != XCB_NONE) {
    const ServerGrab alone(*x_);
    if (const xcb_window_t rival = RivalOf(pretence.window); rival != XCB_NONE) {
      SendFocusEvent(*x_, XCB_FOCUS_OUT, std::exchange(pretence.window, XCB_NONE));
      SendFocusEvent(*x_, XCB_FOCUS_IN, rival);
    }
  }
  SetRival(pretence, XCB_NONE);
  if (std::exchange(pretence.key_waits, false)) ReleaseTrappedKeys(*x_);
  x_->Sync();
}

bool PretendedFocus::IsClaimed(const Pretence& pretence) const {
  return std::ranges::any_of(claims_, [&](const Claim* claim) {
    return claim->has_pretended_ &&
           x_->ClientOf(claim->target_.window) == x_->ClientOf(pretence.acted.window);
  });
}

void PretendedFocus::Review(Pretence& pretence) {
  const xcb_window_t window = pretence.acted.window;
  pretence.opened_menu = pretence.opened_menu && !MenusOf(*x_, ScanTopLevels(*x_), window).empty();
  const xcb_window_t rival = RivalOf(window);
  if (pretence.opened_menu && rival != XCB_NONE) {
    SetRival(pretence, rival);
  } else if (!IsClaimed(pretence) && (!pretence.lingers_until || rival != pretence.rival)) {
    Confess(pretence);
  }
  x_->Sync();
}

void PretendedFocus::NotePopup(xcb_window_t popup, Pretence& pretence) {
  if (!IsClaimed(pretence) && !pretence.lingers_until) return;
  const std::vector<TopLevel> windows = ScanTopLevels(*x_);
  const TopLevel* menu = FindTopLevel(windows, popup);
  if (menu == nullptr || !IsOpenPopup(*menu) || !TakesInput(*x_, popup)) return;
  // Chromium names no owner, and the nearest window may be one of the person's that covers ours.
  const bool at_press = pretence.press && Gap(menu->bounds, {pretence.press->x, pretence.press->y,
                                                             1, 1}) < kMenuReach;
  if (at_press || SystemClock().Now() > last_touch_ + kMenuOpensWithin) {
    AdoptPopup(*x_, popup, pretence.acted.window);
  }
  pretence.opened_menu = true;
  Review(pretence);
}

void PretendedFocus::RunTimers(const std::stop_token& stop) {
  const auto next = [this] {
    Instant first = Instant::max();
    for (const Pretence& pretence : std::views::values(apps_)) {
      first = std::min(
          {first, pretence.lingers_until.value_or(first), pretence.reserved_until.value_or(first)});
    }
    return first;
  };
  std::unique_lock lock(mutex_);
  while (!stop.stop_requested()) {
    const Instant due = next();
    timers_changed_.wait_until(lock, stop, due, [&] { return next() != due; });
    for (Pretence& pretence : std::views::values(apps_)) {
      if (Expire(pretence.reserved_until) && pretence.key_waits && !pretence.pinned)
        Confess(pretence);
      if (Expire(pretence.lingers_until)) Review(pretence);
    }
    ListenToPerson();
  }
  for (Pretence& pretence : std::views::values(apps_)) Confess(pretence);
}

void PretendedFocus::ListenToPerson() {
  const bool on = !claims_.empty() || std::ranges::any_of(apps_, [](const auto& app) {
    return app.second.lingers_until.has_value();
  });
  if (std::exchange(listening_, on) == on) return;
  SelectInputEvents(*x_, x_->root(), kPersonsPointer,
                    on ? XCB_INPUT_XI_EVENT_MASK_RAW_BUTTON_PRESS : 0);
  SelectInputEvents(*x_, x_->root(), kPersonsKeyboard,
                    on ? XCB_INPUT_XI_EVENT_MASK_RAW_KEY_PRESS : 0);
  xcb_flush(x_->get());
}

// Of the person's input, nothing is kept but its time and the window that it went to.
void PretendedFocus::NoteTouch(bool click) {
  xcb_window_t frame = XCB_NONE;
  if (!click) {
    frame = FocusedFrame(*x_);
  } else if (const auto pointer =
                 x_->Await(xcb_query_pointer_reply, xcb_query_pointer(x_->get(), x_->root()))) {
    frame = pointer->child;
  }
  last_touch_ = SystemClock().Now();
  if (frame == XCB_NONE) return;
  for (Claim* claim : claims_) claim->intruded_ |= FrameOf(*x_, claim->target_.window) == frame;
  for (auto& [client, pretence] : apps_) {
    if (!click || pretence.rival == XCB_NONE || FrameOf(*x_, pretence.rival) != frame) continue;
    pretence.stale = true;
    pretence.lingers_until.reset();
    Review(pretence);
  }
}

void PretendedFocus::Handle(const xcb_generic_event_t& event) {
  const std::scoped_lock lock(mutex_);
  if (const auto* changed = As<xcb_property_notify_event_t>(event, XCB_PROPERTY_NOTIFY)) {
    if (apps_.empty() || changed->atom != x_->Atom("_NET_ACTIVE_WINDOW")) return;
    const xcb_window_t active = Property(*x_, x_->root(), changed->atom).ValueOr(XCB_NONE);
    const auto app = apps_.find(x_->ClientOf(active));
    if (app != apps_.end() && app->second.window != active) app->second.stale = true;
    for (Pretence& pretence : std::views::values(apps_)) {
      if (pretence.opened_menu || pretence.rival != XCB_NONE) Review(pretence);
    }
  } else if (const auto* shown = As<xcb_map_notify_event_t>(event, XCB_MAP_NOTIFY)) {
    const auto app = apps_.find(x_->ClientOf(shown->window));
    if (app != apps_.end() && shown->override_redirect != 0) NotePopup(shown->window, app->second);
  } else if (const auto* hidden = As<xcb_unmap_notify_event_t>(event, XCB_UNMAP_NOTIFY)) {
    const auto app = apps_.find(x_->ClientOf(hidden->window));
    if (app != apps_.end() && app->second.opened_menu) Review(app->second);
  }
  const auto* input = As<xcb_input_key_press_event_t>(event, XCB_GE_GENERIC);
  if (input == nullptr) return;
  if (input->event_type != XCB_INPUT_KEY_PRESS) {
    const bool click = input->event_type == XCB_INPUT_RAW_BUTTON_PRESS;
    // The wheel moves no focus.
    if (!click || input->detail <= XCB_BUTTON_INDEX_3) NoteTouch(click);
    return;
  }
  Pretence& pretence = apps_[x_->ClientOf(input->event)];
  pretence.key_waits = true;
  if (!pretence.pinned && !pretence.reserved_until) Confess(pretence);
}

PretendedFocus::Claim::Claim(PretendedFocus& focus, Reader target)
    : focus_(focus), target_(target), lock_(focus.mutex_) {
  focus_.claims_.insert(this);
  focus_.ListenToPerson();
  lock_.unlock();
}

PretendedFocus::Claim::~Claim() {
  lock_.lock();
  focus_.claims_.erase(this);
  if (has_pretended_) {
    focus_.apps_[x().ClientOf(target_.window)].lingers_until =
        SystemClock().Now() + kMenuOpensWithin;
    focus_.timers_changed_.notify_all();
  }
  focus_.ListenToPerson();
}

void PretendedFocus::Claim::Pretend(const TargetState& state) {
  const std::scoped_lock lock(focus_.mutex_);
  // What they did there before this step is for the checks of the focus to judge.
  intruded_ = false;
  has_pretended_ = true;
  target_.toolkit = ToolkitOf(state);
  Pretence& pretence = focus_.apps_[x().ClientOf(target_.window)];
  if (std::exchange(pretence.acted, target_).window != target_.window) pretence.press.reset();
  if (QuirksOf(ToolkitOf(state)).shares_focus) {
    const ServerGrab alone(x());
    focus_.Tell(target_.window, state);
    if (pretence.rival != XCB_NONE && !pretence.reserved_until) {
      pretence.reserved_until = SystemClock().Now() + kLongestReservation;
      focus_.timers_changed_.notify_all();
    }
  } else if (QuirksOf(ToolkitOf(state)).heeds_sent_focus) {
    PretendFocus(x(), target_.window, state);
  }
  x().Sync();
}

std::optional<Halt> PretendedFocus::Claim::CheckAlone(const Burst& burst) {
  const std::scoped_lock lock(focus_.mutex_);
  if (OnlyReleases(burst.strokes)) return std::nullopt;
  if (std::exchange(lost_menu_, false)) {
    return Halt{v1::REASON_PERSON_ACTIVE,
                "the person has typed in another window of this app, so the menu was closed; "
                "observe again, and go on later"};
  }
  const auto press = std::ranges::find(burst.strokes, XCB_BUTTON_PRESS, &Stroke::type);
  if (press != burst.strokes.end()) {
    focus_.apps_[x().ClientOf(target_.window)].press = {1.0 * press->point.x, 1.0 * press->point.y};
  }
  if (!intruded_ || !burst.strokes.front().IsKey()) return std::nullopt;
  return Halt{v1::REASON_PERSON_ACTIVE,
              "the person has clicked or typed in this window, so the keys would mix with theirs; "
              "observe again, and go on later"};
}

std::optional<Halt> PretendedFocus::Claim::BeginBurst(const Burst& burst,
                                                      const HaltCheck& must_halt) {
  // The grab also keeps news of the real keyboard's state from coming between ours and the keys.
  const X11Quirks quirks = QuirksOf(ToolkitOf(burst.state));
  if (!quirks.shares_focus || (burst.state.app_windows.empty() && !quirks.follows_xkb_state)) {
    return std::nullopt;
  }
  const xcb_window_t window = target_.window;
  while (true) {
    lock_.lock();
    grab_.emplace(x());
    Pretence& pretence = focus_.apps_[x().ClientOf(window)];
    const bool holds =
        pretence.window == window && !pretence.stale && pretence.rival == focus_.RivalOf(window);
    // Also if it seems to hold, since a click of the person's may be yet to be heard of.
    if (!holds || (pretence.rival != XCB_NONE && burst.strokes.front().IsKey())) {
      focus_.Tell(window, burst.state);
    }
    if (holds || OnlyReleases(burst.strokes)) return std::nullopt;
    pretence.pinned = true;
    grab_.reset();
    x().Sync();
    lock_.unlock();
    const AppResponse reading =
        focus_.barriers_.AwaitApp(target_, kPatienceForPretence, Duration::zero(), must_halt);
    std::optional<Halt> halt = reading == AppResponse::kUnresponsive ? AppHangs() : must_halt();
    if (halt) {
      lock_.lock();
      EndBurst();
      return halt;
    }
  }
}

void PretendedFocus::Claim::EndBurst() {
  if (!lock_.owns_lock()) return;
  grab_.reset();
  Pretence& pretence = focus_.apps_[x().ClientOf(target_.window)];
  pretence.pinned = false;
  pretence.reserved_until.reset();
  if (pretence.key_waits) focus_.Confess(pretence);
  lock_.unlock();
}

}  // namespace backseat::x11
