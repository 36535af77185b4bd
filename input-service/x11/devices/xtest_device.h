#pragma once

#include <memory>
#include <span>

#include "common/x11/connection.h"
#include "input-service/x11/routes/channel.h"

// What the channels that make real events have in common. XTEST drives the connection's own
// master pointer and keyboard.
namespace backseat::x11 {

// No keyboard has this key.
inline constexpr xcb_keycode_t kNoKey = 8;

// With XTEST, XKB, XInput 2, Shape and RandR ready for use.
absl::StatusOr<std::unique_ptr<Connection>> OpenInputConnection();

// A key or a button.
void FakeInput(const Connection& x, uint8_t type, uint8_t detail);
void FakeMotion(const Connection& x, xcb_point_t point);

void SetLocks(const Connection& x, uint16_t keyboard, uint8_t modifiers, uint8_t group);

// Nothing reads these connections' events, so they would pile up.
void SyncAndDropEvents(const Connection& x);

// A real pointer cannot go where no monitor is.
bool AllOnMonitors(const Connection& x, std::span<const Stroke> strokes);

// Replaces this connection's choice of the device's XInput 2 events on the window.
void SelectInputEvents(const Connection& x, xcb_window_t window, uint16_t device, uint32_t events);

// Asks for none of the device's events. Returns the status of the grab.
uint8_t GrabDevice(const Connection& x, uint16_t device, xcb_window_t window, xcb_cursor_t cursor);
// By another client. `never_shown` is any window that is not mapped.
bool IsDeviceGrabbed(const Connection& x, uint16_t device, xcb_window_t never_shown);

}  // namespace backseat::x11
