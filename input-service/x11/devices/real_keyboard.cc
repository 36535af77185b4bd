#include "input-service/x11/devices/real_keyboard.h"

#include <xcb/record.h>
#include <xcb/xinput.h>

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "input-service/x11/devices/xkb_header.h"
#include "input-service/x11/devices/xtest_device.h"
#include "input-service/x11/recovery/noted_press.h"

namespace backseat::x11 {
namespace {

// Apps may watch these keys themselves, so they are really pressed. Other bits are locked.
constexpr uint16_t kPressedBits =
    XCB_MOD_MASK_SHIFT | XCB_MOD_MASK_CONTROL | XCB_MOD_MASK_1 | XCB_MOD_MASK_4;
constexpr uint8_t kNumLock = XCB_MOD_MASK_2;
// Pressing these again would toggle them.
constexpr uint16_t kLockBits = XCB_MOD_MASK_LOCK | kNumLock;

bool Has(uint16_t mask, size_t bit) { return ((mask >> bit) & 1U) != 0; }

// Categories of recorded data.
constexpr uint8_t kFromServer = 0;
constexpr uint8_t kEndOfData = 5;
constexpr size_t kEventBytes = 32;

bool HoldsKeyPress(std::span<const uint8_t> events) {
  for (; events.size() >= kEventBytes; events = events.subspan(kEventBytes)) {
    const auto& event = *reinterpret_cast<const xcb_ge_generic_event_t*>(events.data());
    const bool generic = event.response_type == XCB_GE_GENERIC;
    if (generic ? event.event_type == XCB_INPUT_KEY_PRESS : event.response_type == XCB_KEY_PRESS) {
      return true;
    }
  }
  return false;
}

}  // namespace

void RealKeyboard::SetAside(bool locks_too) {
  const auto asked = xcb_query_keymap(x_.get());
  const auto map = x_.Await(xcb_get_modifier_mapping_reply, xcb_get_modifier_mapping(x_.get()));
  const auto down = x_.Await(xcb_query_keymap_reply, asked);
  const size_t width = map->keycodes_per_modifier;
  const std::span<const xcb_keycode_t> rows(xcb_get_modifier_mapping_keycodes(map.get()),
                                            8 * width);
  for (size_t bit = 0; bit < 8 && width > 0; ++bit) {
    const std::span<const xcb_keycode_t> row = rows.subspan(bit * width, width);
    if (!Has(pressed_, bit)) modifier_keys_[bit] = row[0];
    if (Has(kLockBits, bit)) continue;
    for (const xcb_keycode_t keycode : row) {
      const bool ours = Has(pressed_, bit) && keycode == modifier_keys_[bit];
      if (Has(down->keys[keycode / 8], keycode % 8) && !ours) lifted_.push_back(keycode);
    }
  }
  if (locks_too) persons_ = ours_ = ReadLocks();
  NoteChanges(kPressedBits);
  for (const xcb_keycode_t keycode : lifted_) FakeInput(x_, XCB_KEY_RELEASE, keycode);
}

void RealKeyboard::SetState(uint16_t state) {
  if (persons_) {
    const Locks needed{
        static_cast<uint8_t>((state & ~kPressedBits) | (persons_->modifiers & kNumLock)), 0};
    if (std::exchange(ours_, needed) != needed) {
      SetLocks(x_, XCB_XKB_ID_USE_CORE_KBD, needed.modifiers, needed.group);
    }
  }
  PressModifiers(state);
}

void RealKeyboard::PutBack(uint16_t kept) {
  PressModifiers(kept);
  if (persons_) {
    // A lock key that was pressed meanwhile, by us or the person, still toggles its lock.
    const Locks now = ReadLocks();
    const auto modifiers =
        static_cast<uint8_t>(persons_->modifiers ^ now.modifiers ^ ours_.modifiers);
    if (now != Locks{modifiers, persons_->group}) {
      SetLocks(x_, XCB_XKB_ID_USE_CORE_KBD, modifiers, persons_->group);
    }
    persons_.reset();
  }
  for (const xcb_keycode_t keycode : std::exchange(lifted_, {}))
    FakeInput(x_, XCB_KEY_PRESS, keycode);
  x_.Sync();
  NoteChanges(pressed_);
}

RealKeyboard::Locks RealKeyboard::ReadLocks() const {
  const auto state =
      x_.Await(xcb_xkb_get_state_reply, xcb_xkb_get_state(x_.get(), XCB_XKB_ID_USE_CORE_KBD));
  return state ? Locks{state->lockedMods, state->lockedGroup} : Locks{};
}

void RealKeyboard::PressModifiers(uint16_t wanted) {
  wanted &= kPressedBits;
  for (const bool press : {false, true}) {
    for (size_t bit = 0; bit < 8; ++bit) {
      if (Has(wanted, bit) != press || Has(pressed_, bit) == press) continue;
      FakeInput(x_, press ? XCB_KEY_PRESS : XCB_KEY_RELEASE, modifier_keys_[bit]);
    }
  }
  pressed_ = wanted;
}

void RealKeyboard::NoteChanges(uint16_t pressed) {
  std::vector<Note> notes;
  for (size_t bit = 0; bit < 8; ++bit) {
    if (Has(pressed, bit)) notes.push_back({"modifier", {modifier_keys_[bit]}});
  }
  if (persons_) notes.push_back({"locks", {persons_->modifiers, persons_->group}});
  notes_.Set(this, std::move(notes));
}

void RealKeyboard::Mend(const Connection& x, const Note& note) {
  const std::vector<int64_t>& v = note.values;
  if (note.kind == "modifier" && v.size() == 1) {
    FakeInput(x, XCB_KEY_RELEASE, static_cast<uint8_t>(v[0]));
  } else if (note.kind == "locks" && v.size() == 2) {
    SetLocks(x, XCB_XKB_ID_USE_CORE_KBD, static_cast<uint8_t>(v[0]), static_cast<uint8_t>(v[1]));
  }
  for (const NotedPress& press : NotedPress::AllFrom(x, note)) {
    if (press.route != Route::kForeground || !press.stroke.IsKey()) continue;
    FakeInput(x, XCB_KEY_RELEASE, press.stroke.detail);
  }
}

bool RealKeysReachAppOf(const Connection& x, xcb_window_t window,
                        const std::function<void()>& tap) {
  const auto opened = Connection::Open({&xcb_record_id});
  if (!opened.ok()) return false;
  const Connection& data = **opened;
  xcb_record_range_t presses{};
  presses.delivered_events = {XCB_KEY_PRESS, XCB_KEY_PRESS};
  xcb_record_range_t generic{};
  generic.delivered_events = {XCB_GE_GENERIC, XCB_GE_GENERIC};
  const std::array ranges = {presses, generic};
  const xcb_record_context_t context = xcb_generate_id(data.get());
  if (!data.Succeeded(xcb_record_create_context_checked(data.get(), context, 0, 1, ranges.size(),
                                                        &window, ranges.data()))) {
    return false;
  }
  const auto recording = xcb_record_enable_context(data.get(), context);
  if (!data.Await(xcb_record_enable_context_reply, recording)) return false;
  tap();
  xcb_record_disable_context(x.get(), context);
  x.Sync();
  bool reached = false;
  while (const auto reply = data.Await(xcb_record_enable_context_reply, recording)) {
    if (reply->category == kEndOfData) break;
    if (reply->category != kFromServer) continue;
    const std::span<const uint8_t> bytes(xcb_record_enable_context_data(reply.get()),
                                         size_t{reply->length} * 4);
    reached |= HoldsKeyPress(bytes);
  }
  return reached;
}

}  // namespace backseat::x11
