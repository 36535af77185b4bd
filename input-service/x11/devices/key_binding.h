#pragma once

#include <map>

#include "common/x11/connection.h"

namespace backseat::x11 {

// 0 stands for a key that has no keysym.
struct Rebinding {
  xcb_keysym_t from = 0;
  xcb_keysym_t to = 0;
};

// Gives each keycode one keysym, in the core keyboard and in each device behind it where the key
// has `from`. Returns once that is done.
//
// Every app and the window manager reload the keymap at each request that changes it, and the core
// request can change scattered keys only one by one. So this makes one XKB request a device.
void Rebind(const Connection& x, const std::map<xcb_keycode_t, Rebinding>& keys);

// Gives the decoy keyboard, if there is one, the core keyboard's keymap: an app that has been given
// the decoy reads the keymap there. Rebind does this too.
void CopyKeymapToDecoy(const Connection& x);

}  // namespace backseat::x11
