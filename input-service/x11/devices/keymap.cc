#include "input-service/x11/devices/keymap.h"

#include <xkbcommon/xkbcommon-x11.h>

#include <algorithm>
#include <array>
#include <memory>
#include <utility>

namespace backseat::x11 {
namespace {

// Long enough for an app to have read its keys, and for the next text to find the same bindings.
constexpr Duration kBindingLifetime = std::chrono::seconds(3);

// An app that has read nothing for this long is not waited for any more.
constexpr Duration kLongestDebt = std::chrono::minutes(10);
// Toolkits take keycode 8 for no key at all.
constexpr int kFirstKeycode = 9;
// Our own keyboards have the server's keymap, whatever the core one is. There these two switch the
// video mode, and reach no app.
constexpr std::array kServersKeycodes = {249, 250};
// Up to the space bar, the keys that every keyboard has and every app knows.
constexpr int kLastTypewriterKeycode = 65;

// Plain, Shift, AltGr, both, and Num Lock.
constexpr std::array<uint16_t, 5> kLevelStates = {
    0, XCB_MOD_MASK_SHIFT, XCB_MOD_MASK_5, XCB_MOD_MASK_5 | XCB_MOD_MASK_SHIFT, XCB_MOD_MASK_2};

// Toolkits disagree about some of the old keysyms beyond Latin-1, but never about this form.
xcb_keysym_t UnicodeForm(xcb_keysym_t keysym) {
  const bool is_old_character = keysym > 0xff && keysym < 0xfd00;
  return is_old_character ? 0x1000000 + xkb_keysym_to_utf32(keysym) : keysym;
}

template <typename T>
using XkbOwned = std::unique_ptr<T, void (*)(T*)>;

}  // namespace

Keymap::Keymap(const Connection& x, RecoveryNotes& notes, const NoteSeal& seal)
    : x_(x), notes_(notes), seal_(seal), thread_([this] { UnbindWhenIdle(); }) {}

Keymap::~Keymap() {
  std::unique_lock lock(mutex_);
  stopping_ = true;
  for (const Debt& debt : debts_) Release(&debt);
  UnbindUnusedSince(Instant::max());
  lock.unlock();
  wake_.notify_all();
  thread_.join();
}

std::vector<KeyPosition> Keymap::Borrow(std::span<const xcb_keysym_t> keysyms, const void* user) {
  const std::scoped_lock lock(mutex_);
  Refresh();
  std::vector<KeyPosition> positions;
  std::map<xcb_keycode_t, Rebinding> changes;
  for (const xcb_keysym_t keysym : keysyms) {
    if (const auto found = layout_.find(keysym); found != layout_.end()) {
      positions.push_back(found->second);
      continue;
    }
    const std::optional<xcb_keycode_t> spare = SpareFor(UnicodeForm(keysym), user, changes);
    if (!spare) break;
    positions.push_back({*spare, 0});
  }
  if (!changes.empty()) {
    NoteBindings(changes);
    Rebind(x_, changes);
    wake_.notify_all();
  }
  return positions;
}

bool Keymap::HasBorrowed(const void* user) {
  const std::scoped_lock lock(mutex_);
  return std::ranges::any_of(spares_,
                             [&](const auto& it) { return it.second.users.contains(user); });
}

void Keymap::GiveBack(const void* user) {
  const std::scoped_lock lock(mutex_);
  Release(user);
}

void Keymap::GiveBackOnceRead(const void* user, std::function<bool()> has_read) {
  const std::scoped_lock lock(mutex_);
  const Debt& debt = debts_.emplace_back(Debt{std::move(has_read), SystemClock().Now()});
  for (auto& [keycode, spare] : spares_) {
    if (spare.users.erase(user) > 0) spare.users.insert(&debt);
  }
}

void Keymap::CollectDebts(std::unique_lock<std::mutex>& lock) {
  for (auto debt = debts_.begin(); debt != debts_.end();) {
    lock.unlock();
    const bool settled = SystemClock().Now() - debt->since > kLongestDebt || debt->has_read();
    lock.lock();
    if (settled) Release(&*debt);
    debt = settled ? debts_.erase(debt) : std::next(debt);
  }
}

void Keymap::Release(const void* user) {
  for (auto& [keycode, spare] : spares_) {
    if (spare.users.erase(user) > 0) spare.last_used = SystemClock().Now();
  }
}

std::optional<KeyPosition> Keymap::FindInLayout(xcb_keysym_t keysym) {
  const std::scoped_lock lock(mutex_);
  Refresh();
  const auto found = layout_.find(keysym);
  if (found == layout_.end()) return std::nullopt;
  return found->second;
}

void Keymap::Adopt(const Note& note) {
  // Pairs of a keycode and a keysym. Version 0.1.0 left each in a note of its own, in clear.
  std::vector<int64_t> pairs;
  if (note.kind == "bindings") pairs = NoteSeal::Open(x_, note.values);
  if (note.kind == "spare") pairs = note.values;
  const std::scoped_lock lock(mutex_);
  for (size_t i = 0; i + 1 < pairs.size(); i += 2) {
    const auto keycode = static_cast<xcb_keycode_t>(pairs[i]);
    if (pairs[i + 1] == 0 || spares_[keycode].keysym != 0) continue;
    spares_[keycode] = {static_cast<xcb_keysym_t>(pairs[i + 1]), {}, SystemClock().Now()};
    // Drops it again unless the server has it.
    Refresh();
  }
  if (pairs.empty()) return;
  NoteBindings();
  wake_.notify_all();
}

// Asking each time costs one round trip, and no change of layout can slip by.
void Keymap::Refresh() {
  const xcb_setup_t& setup = *xcb_get_setup(x_.get());
  const int first = std::max<int>(setup.min_keycode, kFirstKeycode);
  const int count = setup.max_keycode - first + 1;
  const auto reply =
      x_.Await(xcb_get_keyboard_mapping_reply, xcb_get_keyboard_mapping(x_.get(), first, count));
  if (!reply) return;
  const size_t width = reply->keysyms_per_keycode;
  const xcb_keysym_t* keysyms = xcb_get_keyboard_mapping_keysyms(reply.get());
  std::vector<xcb_keysym_t> table(keysyms, keysyms + (count * width));

  std::map<xcb_keycode_t, Spare> spares;
  for (int i = 0; i < count; ++i) {
    const auto keycode = static_cast<xcb_keycode_t>(first + i);
    const std::span<xcb_keysym_t> row = std::span(table).subspan(i * width, width);
    const auto known = spares_.find(keycode);
    if (known != spares_.end() && known->second.keysym != 0 && known->second.keysym == row[0]) {
      spares[keycode] = std::move(known->second);
      std::ranges::fill(row, 0);
    } else if (std::ranges::all_of(row, [](xcb_keysym_t keysym) { return keysym == 0; }) &&
               std::ranges::count(kServersKeycodes, keycode) == 0) {
      spares[keycode] = {};
    }
  }
  spares_ = std::move(spares);
  if (table == table_) return;
  table_ = std::move(table);
  ReadLayout();
}

// The core table does not say which state gives which column, so this asks XKB.
void Keymap::ReadLayout() {
  layout_.clear();
  const XkbOwned<xkb_context> context(xkb_context_new(XKB_CONTEXT_NO_DEFAULT_INCLUDES),
                                      xkb_context_unref);
  const XkbOwned<xkb_keymap> keymap(
      xkb_x11_keymap_new_from_device(context.get(), x_.get(),
                                     xkb_x11_get_core_keyboard_device_id(x_.get()),
                                     XKB_KEYMAP_COMPILE_NO_FLAGS),
      xkb_keymap_unref);
  if (!keymap) {
    table_.clear();
    return;
  }
  const XkbOwned<xkb_state> state(xkb_state_new(keymap.get()), xkb_state_unref);
  for (const int last : {kLastTypewriterKeycode, 255}) {
    for (const uint16_t level : kLevelStates) {
      xkb_state_update_mask(state.get(), level, 0, 0, 0, 0, 0);
      for (int code = kFirstKeycode; code <= last; ++code) {
        const auto keycode = static_cast<xcb_keycode_t>(code);
        if (spares_.contains(keycode)) continue;
        layout_.try_emplace(xkb_state_key_get_one_sym(state.get(), keycode),
                            KeyPosition{keycode, level});
      }
    }
  }
}

std::optional<xcb_keycode_t> Keymap::SpareFor(xcb_keysym_t keysym, const void* user,
                                              std::map<xcb_keycode_t, Rebinding>& changes) {
  auto chosen =
      std::ranges::find_if(spares_, [&](const auto& it) { return it.second.keysym == keysym; });
  if (chosen == spares_.end()) {
    std::vector<xcb_keycode_t> free;
    for (const auto& [keycode, spare] : spares_) {
      if (spare.users.empty()) free.push_back(keycode);
    }
    if (free.empty()) return std::nullopt;
    // In the order of their keycodes, the bindings would spell the text.
    if (xkb_keysym_to_utf32(keysym) != 0) std::ranges::shuffle(free, dice_);
    chosen = spares_.find(*std::ranges::min_element(
        free, {}, [this](xcb_keycode_t keycode) { return spares_.at(keycode).last_used; }));
    changes[chosen->first] = {std::exchange(chosen->second.keysym, keysym), keysym};
  }
  chosen->second.users.insert(user);
  return chosen->first;
}

void Keymap::NoteBindings(const std::map<xcb_keycode_t, Rebinding>& under_way) {
  std::vector<int64_t> pairs;
  for (const auto& [keycode, change] : under_way) {
    if (change.from != 0) pairs.insert(pairs.end(), {keycode, change.from});
  }
  for (const auto& [keycode, spare] : spares_) {
    if (spare.keysym != 0) pairs.insert(pairs.end(), {keycode, spare.keysym});
  }
  if (pairs.empty()) {
    notes_.Set(this, {});
    return;
  }
  // Room for two pairs each, so that the length does not tell how many letters there were.
  pairs.resize(4 * spares_.size());
  notes_.Set(this, {{"bindings", seal_.Seal(pairs)}});
}

void Keymap::UnbindUnusedSince(Instant time) {
  // A new layout may have taken a keycode over.
  Refresh();
  std::map<xcb_keycode_t, Rebinding> changes;
  for (auto& [keycode, spare] : spares_) {
    if (spare.keysym == 0 || !spare.users.empty() || spare.last_used > time) continue;
    changes[keycode] = {spare.keysym, 0};
    spare = {};
  }
  Rebind(x_, changes);
  NoteBindings();
}

void Keymap::UnbindWhenIdle() {
  const auto any_bound = [this] {
    return std::ranges::any_of(spares_, [](const auto& it) { return it.second.keysym != 0; });
  };
  std::unique_lock lock(mutex_);
  while (true) {
    wake_.wait(lock, [&] { return stopping_ || any_bound(); });
    if (wake_.wait_for(lock, kBindingLifetime / 3, [this] { return stopping_; })) return;
    CollectDebts(lock);
    UnbindUnusedSince(SystemClock().Now() - kBindingLifetime);
  }
}

}  // namespace backseat::x11
