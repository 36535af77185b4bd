#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "common/x11/connection.h"
#include "input-service/commands/clipboard_turns.h"

namespace backseat::x11 {

// If `pid` is an app in Wine: the process that reads the X clipboard for all apps of its prefix.
std::optional<int32_t> WineClipboardProcess(const Connection& x, int32_t pid);

// Which app a window is of, as the selections see it. Not thread-safe.
class AppKeys {
 public:
  struct App {
    AppKey key = kEveryApp;
    // The process that reads the clipboard for it, if it runs in Wine.
    int32_t wine_reader = 0;
    // While it owns the clipboard, a new copy in it is announced to nobody.
    bool copies_in_silence = false;
    // Where there is no primary selection, it pastes what a terminal last left on the root window.
    bool reads_cut_buffer = true;
    // It passes input on to a page or another thread, which may act on it at any later time.
    bool lags = false;
    // It reads the text at a paste key for itself, before the page that is to paste has the key.
    bool glances = false;
  };

  explicit AppKeys(const Connection& x) : x_(x) {}

  App Of(xcb_window_t window);
  static bool HasEnded(AppKey app);

 private:
  const Connection& x_;
  // By the key of the window's own process.
  std::map<AppKey, App> known_;
};

// A window of Backseat's that holds an app's content names that app in this property.
inline constexpr const char* kOriginProperty = "_BACKSEAT_ORIGIN";
void SetOrigin(const Connection& x, xcb_window_t holder, const std::vector<AppIdentity>& apps);
// The apps whose content this owner of a selection holds.
std::vector<AppIdentity> OriginOf(const Connection& x, xcb_window_t owner);

}  // namespace backseat::x11
