#include "input-service/x11/focus/seat_events.h"

#include <xcb/xinput.h>
#include <xkbcommon/xkbcommon-keysyms.h>

#include "common/x11/events.h"
#include "input-service/x11/devices/virtual_seat.h"
#include "input-service/x11/devices/xkb_header.h"
#include "input-service/x11/devices/xtest_device.h"

namespace backseat::x11 {
namespace {

// The source of an activation that an app asks for by itself. Tools such as wmctrl name none.
constexpr uint32_t kFromApp = 1;

}  // namespace

SeatEvents::SeatEvents(const Connection& x, KeyTrap& trap)
    : x_(x), trap_(trap), xkb_event_(xcb_get_extension_data(x.get(), &xcb_xkb_id)->first_event) {
  constexpr uint16_t kNewKeyboard = XCB_XKB_EVENT_TYPE_NEW_KEYBOARD_NOTIFY;
  constexpr uint16_t kParts = XCB_XKB_MAP_PART_KEY_TYPES | XCB_XKB_MAP_PART_KEY_SYMS;
  xcb_xkb_select_events(x_.get(), kPersonsKeyboard, kNewKeyboard | XCB_XKB_EVENT_TYPE_MAP_NOTIFY,
                        /*clear=*/0, /*selectAll=*/kNewKeyboard, kParts, kParts, nullptr);
  xcb_flush(x_.get());
}

void SeatEvents::Listen(bool on) {
  const uint32_t changes =
      on ? XCB_EVENT_MASK_SUBSTRUCTURE_NOTIFY | XCB_EVENT_MASK_PROPERTY_CHANGE : 0;
  xcb_change_window_attributes(x_.get(), x_.root(), XCB_CW_EVENT_MASK, &changes);
  SelectInputEvents(x_, x_.root(), kPersonsPointer,
                    on ? XCB_INPUT_XI_EVENT_MASK_RAW_BUTTON_PRESS : 0);
  SelectInputEvents(
      x_, x_.root(), kPersonsKeyboard,
      on ? XCB_INPUT_XI_EVENT_MASK_RAW_KEY_PRESS | XCB_INPUT_XI_EVENT_MASK_RAW_KEY_RELEASE : 0);
  last_stacked_ = {};
  if (on) FindKeys();
  xcb_flush(x_.get());
}

void SeatEvents::FindKeys() {
  shortcut_keys_.clear();
  enter_keys_.clear();
  const xcb_setup_t& setup = *xcb_get_setup(x_.get());
  if (const auto keymap =
          x_.Await(xcb_get_keyboard_mapping_reply,
                   xcb_get_keyboard_mapping(x_.get(), setup.min_keycode,
                                            setup.max_keycode - setup.min_keycode + 1))) {
    const xcb_keysym_t* row = xcb_get_keyboard_mapping_keysyms(keymap.get());
    for (uint32_t key = setup.min_keycode; key <= setup.max_keycode; ++key) {
      if (*row == XKB_KEY_Return || *row == XKB_KEY_KP_Enter) enter_keys_.insert(key);
      row += keymap->keysyms_per_keycode;
    }
  }
  const auto map = x_.Await(xcb_get_modifier_mapping_reply, xcb_get_modifier_mapping(x_.get()));
  if (!map) return;
  const size_t width = map->keycodes_per_modifier;
  for (const size_t modifier : {XCB_MAP_INDEX_1, XCB_MAP_INDEX_4}) {
    const xcb_keycode_t* row = xcb_get_modifier_mapping_keycodes(map.get()) + (modifier * width);
    shortcut_keys_.insert(row, row + width);
  }
}

SeatEvents::News& SeatEvents::Read() {
  HandleEvents(x_, [this](const auto& event) { Handle(event); });
  x_.ExitIfLost();
  const KeyTrap::News trap = trap_.TakeNews();
  news_.key_trapped |= trap.key_trapped;
  news_.was_relieved |= trap.was_cut;
  news_.changed |= trap.key_trapped || trap.was_cut;
  return news_;
}

void SeatEvents::Handle(const xcb_generic_event_t& event) {
  switch (event.response_type & 0x7fU) {
    case XCB_GE_GENERIC: {
      const auto& input = As<xcb_input_raw_key_press_event_t>(event);
      if (input.event_type == XCB_INPUT_FOCUS_OUT) {
        news_.changed = true;
      } else {
        HandleInput(input.event_type, input.detail);
      }
      break;
    }
    case XCB_CREATE_NOTIFY:
      // It may be the first window of an app that was launched.
      news_.changed |= !As<xcb_create_notify_event_t>(event).override_redirect;
      break;
    case XCB_CLIENT_MESSAGE: {
      const auto& message = As<xcb_client_message_event_t>(event);
      if (message.type != x_.Atom("_NET_ACTIVE_WINDOW")) break;
      if (message.data.data32[0] == kFromPager) {
        news_.gestures.push_back({Gesture::Kind::kPick, message.window});
      } else if (message.data.data32[0] != kFromApp) {
        news_.gestures.push_back({Gesture::Kind::kCommand, 0});
      }
      break;
    }
    case XCB_CONFIGURE_NOTIFY: {
      const auto& moved = As<xcb_configure_notify_event_t>(event);
      // A window that is being dragged keeps its place in the order.
      const std::pair stacked(moved.window, moved.above_sibling);
      if (std::exchange(last_stacked_, stacked) == stacked && moved.override_redirect == 0) break;
      news_.changed |= moved.override_redirect == 0 || trap_.Has(moved.window);
      break;
    }
    case XCB_PROPERTY_NOTIFY:
      news_.changed |= As<xcb_property_notify_event_t>(event).atom == x_.Atom("_NET_ACTIVE_WINDOW");
      break;
    case XCB_ENTER_NOTIFY:
    case XCB_LEAVE_NOTIFY:
      news_.changed |= As<xcb_enter_notify_event_t>(event).mode != XCB_NOTIFY_MODE_NORMAL;
      break;
    // A window that got the focus before it was in the trap is only heard to lose it.
    case XCB_FOCUS_IN:
    case XCB_FOCUS_OUT: {
      const auto& focus = As<xcb_focus_in_event_t>(event);
      const bool real = focus.response_type == XCB_FOCUS_IN || focus.response_type == XCB_FOCUS_OUT;
      news_.trap_had_focus |= real && focus.detail != XCB_NOTIFY_DETAIL_POINTER;
      news_.changed = true;
      break;
    }
    case XCB_MAP_NOTIFY:
    case XCB_UNMAP_NOTIFY:
      news_.changed = true;
      break;
    default:
      news_.keymap_changed |= event.response_type == xkb_event_;
      break;
  }
}

// Of the person's keys, nothing is kept but that Alt, Super or Enter was among them.
void SeatEvents::HandleInput(uint16_t type, uint32_t detail) {
  if (type != XCB_INPUT_RAW_BUTTON_PRESS) {
    if (shortcut_keys_.contains(detail)) news_.gestures.push_back({Gesture::Kind::kShortcut, 0});
    if (enter_keys_.contains(detail)) news_.gestures.push_back({Gesture::Kind::kCommand, 0});
  } else if (const auto pointer =
                 x_.Await(xcb_query_pointer_reply, xcb_query_pointer(x_.get(), x_.root()))) {
    news_.gestures.push_back({Gesture::Kind::kClick, pointer->child});
  }
}

}  // namespace backseat::x11
