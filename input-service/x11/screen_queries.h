#pragma once

#include <array>
#include <cstring>
#include <string>
#include <vector>

#include "common/base/clock.h"
#include "common/x11/connection.h"
#include "common/x11/screen.h"

// Small questions to the X server. Each costs a round trip or a few.
namespace backseat::x11 {

// The child of the root that a pointer at `point` would be in, or None.
xcb_window_t FrameAt(const Connection& x, xcb_point_t point);

// The child of the root that the person's keys go to, or None.
xcb_window_t FocusedFrame(const Connection& x);

bool IsViewable(const Connection& x, xcb_window_t window);

// A window of one pixel that takes input, shows nothing and is not yet mapped.
xcb_window_t CreateInputWindow(const Connection& x, uint32_t event_mask = 0);
void SetTitle(const Connection& x, xcb_window_t window, const std::string& ascii);

// Sends a message of format 32 to the window manager.
void AskWindowManager(const Connection& x, xcb_window_t window, const std::string& type,
                      const std::vector<uint32_t>& data);
bool WindowManagerSupports(const Connection& x, const std::string& hint);

// SendEvent reads 32 bytes, whatever the size of the event's struct.
template <typename XEvent>
void SendEvent(const Connection& x, xcb_window_t to, const XEvent& event, uint32_t mask = 0) {
  std::array<char, 32> bytes{};
  std::memcpy(bytes.data(), &event, sizeof(event));
  xcb_send_event(x.get(), 0, to, mask, bytes.data());
}

// That of the desktop's XSETTINGS, or 0 if it sets none.
Duration DoubleClickSetting(const Connection& x);

}  // namespace backseat::x11
