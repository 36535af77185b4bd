#pragma once

#include <condition_variable>
#include <cstdint>
#include <functional>
#include <list>
#include <map>
#include <mutex>
#include <optional>
#include <random>
#include <set>
#include <span>
#include <thread>
#include <vector>

#include "common/base/clock.h"
#include "common/x11/connection.h"
#include "input-service/dispatch/recovery_notes.h"
#include "input-service/x11/devices/key_binding.h"
#include "input-service/x11/recovery/note_seal.h"

namespace backseat::x11 {

// The key and the state that give a keysym, in the keymap's first group.
struct KeyPosition {
  xcb_keycode_t keycode = 0;
  uint16_t state = 0;
};

// The core keymap, which is the one that apps read on every route. What it lacks is bound to spare
// keycodes for a while. Thread-safe.
class Keymap {
 public:
  // The connection must have the XKB extension set up.
  Keymap(const Connection& x, RecoveryNotes& notes, const NoteSeal& seal);
  Keymap(const Keymap&) = delete;
  Keymap& operator=(const Keymap&) = delete;
  ~Keymap();

  // Positions for as many of the first `keysyms` as the spare keycodes allow. Apps read the keymap
  // late, so the spares that are used stay as they are until `user` gives them back.
  std::vector<KeyPosition> Borrow(std::span<const xcb_keysym_t> keysyms, const void* user);
  bool HasBorrowed(const void* user);
  void GiveBack(const void* user);

  // For a user whose app may be yet to read the keys. `has_read` is asked about once a second, by
  // another thread.
  void GiveBackOnceRead(const void* user, std::function<bool()> has_read);
  // Absent unless the layout itself has the keysym.
  std::optional<KeyPosition> FindInLayout(xcb_keysym_t keysym);

  // Takes over the bindings that a killed run noted, so that they end as our own do.
  void Adopt(const Note& note);

 private:
  struct Spare {
    // 0 while unbound.
    xcb_keysym_t keysym = 0;
    std::set<const void*> users;
    Instant last_used;
  };

  struct Debt {
    std::function<bool()> has_read;
    Instant since;
  };

  void Release(const void* user);
  void CollectDebts(std::unique_lock<std::mutex>& lock);
  void Refresh();
  void ReadLayout();
  std::optional<xcb_keycode_t> SpareFor(xcb_keysym_t keysym, const void* user,
                                        std::map<xcb_keycode_t, Rebinding>& changes);
  // A kill may find a key with its old keysym or its new one, so both are noted.
  void NoteBindings(const std::map<xcb_keycode_t, Rebinding>& under_way = {});
  void UnbindUnusedSince(Instant time);
  void UnbindWhenIdle();

  const Connection& x_;
  RecoveryNotes& notes_;
  const NoteSeal& seal_;

  std::mutex mutex_;
  // The server's table with the spares left out; layout_ is read again when it changes.
  std::vector<xcb_keysym_t> table_;
  std::map<xcb_keysym_t, KeyPosition> layout_;
  std::map<xcb_keycode_t, Spare> spares_;
  // Each is a user by its address.
  std::list<Debt> debts_;
  std::mt19937 dice_{std::random_device()()};
  bool stopping_ = false;
  std::condition_variable wake_;
  std::thread thread_;
};

}  // namespace backseat::x11
