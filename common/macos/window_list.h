#pragma once

#include <vector>

#include "backseat/v1/window.pb.h"
#include "common/macos/listed_window.h"

// Both need no permission, and may be called on any thread.
namespace backseat::macos {

enum class WindowScope : uint8_t {
  // Several times cheaper.
  kShown,
  kAll,
};

// Front to back, as of now. Empty outside a login session.
std::vector<window_list::ListedWindow> ReadWindows(WindowScope scope);

// The main one first.
std::vector<v1::Display> ReadDisplays();

// Also while another user, or the login window, has the console.
bool ScreenIsLocked();

}  // namespace backseat::macos
