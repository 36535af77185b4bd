#include "input-service/x11/routes/borrowed_seat.h"

#include <xcb/screensaver.h>
#include <xcb/xinput.h>

#include <algorithm>

#include "common/x11/events.h"
#include "input-service/x11/devices/virtual_seat.h"
#include "input-service/x11/devices/xtest_device.h"
#include "input-service/x11/focus/key_trap.h"

namespace backseat::x11 {
namespace {

// The devices behind the person's that XTEST drives.
constexpr uint16_t kXtestPointer = 4;
constexpr uint16_t kXtestKeyboard = 5;
constexpr uint16_t kAnyButtonDown = XCB_BUTTON_MASK_1 | XCB_BUTTON_MASK_2 | XCB_BUTTON_MASK_3;
// The server's clock and ours do not tick together.
constexpr Duration kClockSlack = std::chrono::milliseconds(3);

// When any device last made an event, ours included; now if the server does not tell.
Instant LastInput(const Connection& x) {
  const Instant now = SystemClock().Now();
  if (xcb_get_extension_data(x.get(), &xcb_screensaver_id)->present == 0) return now;
  const auto saver =
      x.Await(xcb_screensaver_query_info_reply, xcb_screensaver_query_info(x.get(), x.root()));
  return SystemClock().Now() - std::chrono::milliseconds(saver ? saver->ms_since_user_input : 0);
}

}  // namespace

BorrowedSeat::BorrowedSeat(RealSeat& seat, Barriers& barriers, xcb_window_t target)
    : seat_(seat), x_(*seat.x), barriers_(barriers), target_(target) {
  const std::scoped_lock turn(seat_.turn);
  seat_.loan = this;
  SelectRawEvents(true);
  ReadPointer();
  touches_ = {};
  idle_since_ = LastInput(x_);
  if (idle_since_ <= seat_.given_back + kClockSlack) idle_since_ = Instant();
}

BorrowedSeat::~BorrowedSeat() {
  const std::scoped_lock turn(seat_.turn);
  seat_.loan = nullptr;
  SelectRawEvents(false);
  SyncAndDropEvents(x_);
}

// A master device holds its raw events back while a grab freezes it, so those behind it are heard.
void BorrowedSeat::SelectRawEvents(bool on) const {
  constexpr uint32_t kTouches = XCB_INPUT_XI_EVENT_MASK_RAW_KEY_PRESS |
                                XCB_INPUT_XI_EVENT_MASK_RAW_BUTTON_PRESS |
                                XCB_INPUT_XI_EVENT_MASK_RAW_MOTION;
  const auto reply = x_.Await(xcb_input_xi_query_device_reply,
                              xcb_input_xi_query_device(x_.get(), XCB_INPUT_DEVICE_ALL));
  for (auto it = xcb_input_xi_query_device_infos_iterator(reply.get()); it.rem > 0;
       xcb_input_xi_device_info_next(&it)) {
    const bool persons =
        it.data->type >= XCB_INPUT_DEVICE_TYPE_SLAVE_POINTER &&
        (it.data->attachment == kPersonsPointer || it.data->attachment == kPersonsKeyboard);
    if (persons) SelectInputEvents(x_, x_.root(), it.data->deviceid, on ? kTouches : 0);
  }
}

void BorrowedSeat::ReadEvents() {
  HandleEvents(x_, [this](const xcb_generic_event_t& event) {
    const auto* raw = As<xcb_input_raw_key_press_event_t>(event, XCB_GE_GENERIC);
    if (raw == nullptr ||
        (own_input_ && (raw->deviceid == kXtestPointer || raw->deviceid == kXtestKeyboard))) {
      return;
    }
    touches_.key |= raw->event_type == XCB_INPUT_RAW_KEY_PRESS;
    touches_.click |= raw->event_type == XCB_INPUT_RAW_BUTTON_PRESS;
    touches_.move |= raw->event_type == XCB_INPUT_RAW_MOTION;
  });
}

bool BorrowedSeat::ReadPointer() {
  const auto pointer = x_.Await(xcb_query_pointer_reply, xcb_query_pointer(x_.get(), x_.root()));
  ReadEvents();
  if (!pointer) return true;
  pointer_ = {pointer->root_x, pointer->root_y};
  touches_.move |= known_places_.emplace(pointer_.x, pointer_.y).second;
  return (pointer->mask & kAnyButtonDown) == 0;
}

Duration BorrowedSeat::IdleTime() {
  const std::scoped_lock lock(mutex_);
  const auto keys = x_.Await(xcb_query_keymap_reply, xcb_query_keymap(x_.get()));
  const bool holds_key = std::ranges::any_of(keys->keys, [](uint8_t bits) { return bits != 0; });
  const bool holds_button = !ReadPointer();
  known_places_ = {{pointer_.x, pointer_.y}};
  const Instant now = SystemClock().Now();
  if (std::exchange(touches_, {}).any() || holds_key || holds_button) idle_since_ = now;
  return now - idle_since_;
}

void BorrowedSeat::Begin() {
  const std::scoped_lock lock(mutex_);
  home_ = pointer_;
  order_.emplace(x_, barriers_);
  if (target_ != XCB_NONE) TrapKeys(x_, target_);
  x_.Sync();
}

bool BorrowedSeat::Touched() {
  const std::scoped_lock lock(mutex_);
  if (own_input_) {
    ReadEvents();
  } else {
    ReadPointer();
  }
  return touches_.any();
}

void BorrowedSeat::BeginOwnInput() {
  const std::scoped_lock lock(mutex_);
  if (order_ && target_ != XCB_NONE) UntrapKeys(x_, target_);
  ReadPointer();
  own_input_ = true;
}

void BorrowedSeat::NoteOwnMove(xcb_point_t point) {
  const std::scoped_lock lock(mutex_);
  known_places_.emplace(point.x, point.y);
}

void BorrowedSeat::EndOwnInput() {
  const std::scoped_lock lock(mutex_);
  if (order_ && target_ != XCB_NONE) TrapKeys(x_, target_);
  x_.Sync();
  ReadEvents();
  own_input_ = false;
}

bool BorrowedSeat::End() {
  const std::scoped_lock turn(seat_.turn);
  // First, since the focus may follow the pointer.
  if (Touched(); !touches_.move && !touches_.click) {
    const ServerGrab alone(x_);
    BeginOwnInput();
    NoteOwnMove(home_);
    FakeMotion(x_, home_);
    EndOwnInput();
  }
  const Instant moved = SystemClock().Now();
  // With a click they have chosen a window themselves.
  const bool has_focus = touches_.click || (order_ && order_->Restore());
  if (target_ != XCB_NONE) UntrapKeys(x_, target_);
  ReleaseTrappedKeys(x_);
  if (!Touched()) seat_.given_back = moved;
  order_.reset();
  return has_focus;
}

}  // namespace backseat::x11
