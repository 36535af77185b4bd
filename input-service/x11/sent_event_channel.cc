#include "input-service/x11/sent_event_channel.h"

#include <thread>

#include "input-service/x11/screen_queries.h"

namespace backseat::x11 {
namespace {

constexpr uint8_t kSameScreen = 2;

// Only buttons 1 to 5 have a bit in an event's state.
uint16_t ButtonState(uint32_t buttons) { return static_cast<uint16_t>((buttons & 0x3eU) << 7U); }

bool IsWheel(const Stroke& stroke) { return stroke.detail >= 4 && stroke.detail <= 7; }

// The fields that key, button, motion and crossing events have in common.
template <typename XEvent>
XEvent PlacedEvent(uint8_t type, xcb_window_t root, xcb_window_t window, xcb_point_t origin,
                   xcb_point_t point) {
  XEvent event{};
  event.response_type = type;
  event.root = root;
  event.event = window;
  event.root_x = point.x;
  event.root_y = point.y;
  event.event_x = static_cast<int16_t>(point.x - origin.x);
  event.event_y = static_cast<int16_t>(point.y - origin.y);
  return event;
}

}  // namespace

void PretendFocus(const Connection& x, xcb_window_t window, const TargetState& state) {
  // A menu takes any news of the focus as a reason to close.
  if (HasOpenMenu(state)) return;
  xcb_focus_in_event_t event{};
  event.response_type = XCB_FOCUS_IN;
  event.detail = XCB_NOTIFY_DETAIL_NONLINEAR;
  event.event = window;
  event.mode = XCB_NOTIFY_MODE_NORMAL;
  SendEvent(x, window, event);
}

std::optional<Halt> SentEventChannel::Vet(const std::function<std::vector<Stroke>()>& /*strokes*/,
                                          const TargetState& /*state*/) {
  return std::nullopt;
}

void SentEventChannel::Prepare(const TargetState& state) { PretendFocus(x_, target_, state); }

std::optional<Halt> SentEventChannel::Begin(const Burst& burst, const HaltCheck& /*must_halt*/) {
  const Toolkit toolkit = burst.state.toolkit;
  has_widget_windows_ = toolkit == Toolkit::kUnknown || toolkit == Toolkit::kAthena;
  merges_notches_ = toolkit == Toolkit::kChromium;
  keys_ = {
      target_,
      {static_cast<int16_t>(burst.state.bounds.x), static_cast<int16_t>(burst.state.bounds.y)}};
  return std::nullopt;
}

void SentEventChannel::Send(const Stroke& stroke) {
  if (stroke.IsKey()) {
    const uint16_t own = stroke.IsRelease() ? stroke.sets : 0;
    Post(keys_, stroke, entered_.window == XCB_NONE ? keys_.origin : point_, stroke.state | own);
    return;
  }
  Approach(stroke);
  const uint32_t bit = 1U << stroke.detail;
  if (stroke.IsRelease()) buttons_ |= bit;
  if (stroke.IsPress() && !IsWheel(stroke)) {
    // Chromium takes two presses with one time for the same press.
    while (barriers_.ServerTime() == last_press_) {
      std::this_thread::sleep_for(std::chrono::microseconds(250));
    }
  }
  const bool kept_apart = merges_notches_ && IsWheel(stroke);
  if (kept_apart && stroke.IsPress()) wheel_lock_ ^= XCB_MOD_MASK_2;
  Post(entered_, stroke, stroke.point, stroke.state | (kept_apart ? wheel_lock_ : 0));
  if (stroke.IsPress()) {
    buttons_ |= bit;
    last_press_ = barriers_.ServerTime();
  }
  if (stroke.IsRelease()) buttons_ &= ~bit;
}

void SentEventChannel::End(std::span<const Stroke> /*down*/) { x_.Sync(); }

// While a button is down all goes to the window that got the press, as it does for a real one,
// but for what is on a menu that the press has opened.
void SentEventChannel::Approach(const Stroke& stroke) {
  point_ = stroke.point;
  const bool enters_popup = stroke.window != target_ && stroke.window != entered_top_level_;
  const bool arrives = stroke.type == XCB_MOTION_NOTIFY && (buttons_ == 0 || enters_popup);
  if (!arrives && entered_.window != XCB_NONE) return;
  entered_top_level_ = stroke.window;
  const Receiver next = ReceiverOf(stroke.window, stroke.point);
  if (entered_.window != XCB_NONE && entered_.window != next.window)
    Cross(XCB_LEAVE_NOTIFY, stroke);
  entered_ = next;
  // GTK 3 drops most input without this, and the person's pointer may have left meanwhile.
  Cross(XCB_ENTER_NOTIFY, stroke);
}

SentEventChannel::Receiver SentEventChannel::ReceiverOf(xcb_window_t window,
                                                        xcb_point_t point) const {
  Receiver receiver{window, {}};
  for (xcb_window_t next = window; next != XCB_NONE;) {
    const auto asked = xcb_get_window_attributes(x_.get(), next);
    const auto inside =
        x_.Await(xcb_translate_coordinates_reply,
                 xcb_translate_coordinates(x_.get(), x_.root(), next, point.x, point.y));
    const auto attributes = x_.Await(xcb_get_window_attributes_reply, asked);
    if (!inside || !attributes) break;
    if (next == window || (attributes->all_event_masks & XCB_EVENT_MASK_BUTTON_PRESS) != 0) {
      receiver = {next,
                  {static_cast<int16_t>(point.x - inside->dst_x),
                   static_cast<int16_t>(point.y - inside->dst_y)}};
    }
    next = has_widget_windows_ ? inside->child : XCB_NONE;
  }
  return receiver;
}

void SentEventChannel::Cross(uint8_t type, const Stroke& stroke) {
  auto event = PlacedEvent<xcb_enter_notify_event_t>(type, x_.root(), entered_.window,
                                                     entered_.origin, stroke.point);
  event.detail = XCB_NOTIFY_DETAIL_NONLINEAR;
  event.time = barriers_.ServerTime();
  event.state = stroke.state;
  event.mode = XCB_NOTIFY_MODE_NORMAL;
  event.same_screen_focus = kSameScreen;
  SendEvent(x_, entered_.window, event);
}

void SentEventChannel::Post(const Receiver& to, const Stroke& stroke, xcb_point_t point,
                            uint16_t state) {
  auto event =
      PlacedEvent<xcb_button_press_event_t>(stroke.type, x_.root(), to.window, to.origin, point);
  event.detail = stroke.detail;
  event.time = barriers_.ServerTime();
  event.state = state | ButtonState(buttons_);
  event.same_screen = 1;
  SendEvent(x_, to.window, event);
}

}  // namespace backseat::x11
