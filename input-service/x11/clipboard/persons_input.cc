#include "input-service/x11/clipboard/persons_input.h"

#include <xcb/xinput.h>
#include <xkbcommon/xkbcommon-keysyms.h>

#include <algorithm>
#include <span>
#include <utility>

#include "input-service/x11/devices/virtual_seat.h"
#include "input-service/x11/devices/xtest_device.h"

namespace backseat::x11 {
namespace {

// A menu, a submenu and an item.
constexpr int kPicksInMenu = 3;

}  // namespace

void PersonsInputReader::Listen(bool on) {
  if (std::exchange(listening_, on) == on) return;
  constexpr uint32_t kButtons =
      XCB_INPUT_XI_EVENT_MASK_RAW_BUTTON_PRESS | XCB_INPUT_XI_EVENT_MASK_RAW_BUTTON_RELEASE;
  constexpr uint32_t kKeys =
      XCB_INPUT_XI_EVENT_MASK_RAW_KEY_PRESS | XCB_INPUT_XI_EVENT_MASK_RAW_KEY_RELEASE;
  SelectInputEvents(x_, x_.root(), kPersonsPointer, on ? kButtons : 0);
  SelectInputEvents(x_, x_.root(), kPersonsKeyboard, on ? kKeys : 0);
  xcb_flush(x_.get());
  controls_down_.clear();
  shifts_down_.clear();
  picks_left_ = 0;
  is_typing_ = true;
}

std::optional<PersonsInputReader::Input> PersonsInputReader::Read(
    const xcb_generic_event_t& event) {
  if (event.response_type != XCB_GE_GENERIC) return std::nullopt;
  const auto& raw = reinterpret_cast<const xcb_input_raw_key_press_event_t&>(event);
  const auto key = static_cast<xcb_keycode_t>(raw.detail);
  if (raw.event_type == XCB_INPUT_RAW_KEY_RELEASE) {
    controls_down_.erase(key);
    shifts_down_.erase(key);
    return std::nullopt;
  }
  if (raw.event_type == XCB_INPUT_RAW_KEY_PRESS) {
    const std::optional<PersonsInput> kind = ReadKeyPress(key);
    if (!kind) return std::nullopt;
    is_typing_ = kind == PersonsInput::kTyping;
    const auto focus = x_.Await(xcb_get_input_focus_reply, xcb_get_input_focus(x_.get()));
    if (focus && focus->focus > XCB_INPUT_FOCUS_POINTER_ROOT) {
      return Input{*kind, focus->focus, raw.time};
    }
    return Input{*kind, WindowsUnderPointer().back(), raw.time};
  }
  // The higher ones are the wheel.
  if (raw.detail > XCB_BUTTON_INDEX_3) return std::nullopt;
  is_typing_ = false;
  const std::vector<xcb_window_t> windows = WindowsUnderPointer();
  const auto top =
      x_.Await(xcb_get_window_attributes_reply, xcb_get_window_attributes(x_.get(), windows[0]));
  // Some window managers' frames have the mark of a popup too.
  const bool in_menu = top && top->override_redirect != 0 &&
                       x_.ClientOf(windows.front()) == x_.ClientOf(windows.back());
  picks_left_ = in_menu || raw.detail == XCB_BUTTON_INDEX_3 ? kPicksInMenu : 0;
  return Input{in_menu ? PersonsInput::kInMenu : PersonsInput::kClick, windows.back(), raw.time};
}

std::optional<PersonsInput> PersonsInputReader::ReadKeyPress(xcb_keycode_t key) {
  const auto row =
      x_.Await(xcb_get_keyboard_mapping_reply, xcb_get_keyboard_mapping(x_.get(), key, 1));
  if (!row) return std::nullopt;
  const std::span<const xcb_keysym_t> keysyms(xcb_get_keyboard_mapping_keysyms(row.get()),
                                              row->keysyms_per_keycode);
  const auto is = [&](xcb_keysym_t one) { return std::ranges::count(keysyms, one) > 0; };
  if (is(XKB_KEY_Control_L) || is(XKB_KEY_Control_R)) controls_down_.insert(key);
  if (is(XKB_KEY_Shift_L) || is(XKB_KEY_Shift_R)) shifts_down_.insert(key);
  const bool control = !controls_down_.empty();
  const bool shift = !shifts_down_.empty();
  const bool insert = is(XKB_KEY_Insert) || is(XKB_KEY_KP_Insert);
  // Emacs has Y and W for it.
  if ((control && (is(XKB_KEY_v) || is(XKB_KEY_y))) || (shift && insert)) {
    return PersonsInput::kPasteKeys;
  }
  if ((control && (is(XKB_KEY_c) || is(XKB_KEY_x) || is(XKB_KEY_w) || insert)) ||
      (shift && is(XKB_KEY_Delete))) {
    return PersonsInput::kCopyKeys;
  }
  if (is(XKB_KEY_Alt_L) || is(XKB_KEY_Alt_R) || is(XKB_KEY_F10) || is(XKB_KEY_Menu)) {
    picks_left_ = kPicksInMenu;
    return PersonsInput::kOtherKey;
  }
  // Alt+Tab opens no menu.
  if (is(XKB_KEY_Escape) || is(XKB_KEY_Tab)) picks_left_ = 0;
  if (picks_left_ == 0) {
    const bool presses = is(XKB_KEY_space) || is(XKB_KEY_Return) || is(XKB_KEY_KP_Enter);
    const bool commands = control || is(XKB_KEY_Tab) || is(XKB_KEY_XF86Copy) ||
                          is(XKB_KEY_XF86Cut) || std::ranges::any_of(keysyms, [](auto one) {
                            return one >= XKB_KEY_F1 && one <= XKB_KEY_F35;
                          });
    return commands || (presses && !is_typing_) ? PersonsInput::kOtherKey : PersonsInput::kTyping;
  }
  if (!is(XKB_KEY_Up) && !is(XKB_KEY_Down) && !is(XKB_KEY_Left) && !is(XKB_KEY_Right)) {
    --picks_left_;
  }
  return PersonsInput::kInMenu;
}

std::vector<xcb_window_t> PersonsInputReader::WindowsUnderPointer() const {
  std::vector<xcb_window_t> windows;
  for (xcb_window_t window = x_.root();; window = windows.back()) {
    const auto pointer = x_.Await(xcb_query_pointer_reply, xcb_query_pointer(x_.get(), window));
    if (!pointer || pointer->child == XCB_NONE) break;
    windows.push_back(pointer->child);
  }
  if (windows.empty()) windows.push_back(x_.root());
  return windows;
}

}  // namespace backseat::x11
