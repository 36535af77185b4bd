#include "input-service/x11/devices/xtest_device.h"

#include <xcb/damage.h>
#include <xcb/randr.h>
#include <xcb/shape.h>
#include <xcb/xfixes.h>
#include <xcb/xinput.h>
#include <xcb/xtest.h>

#include <algorithm>

#include "common/base/status_macros.h"
#include "input-service/x11/devices/xkb_header.h"
#include "input-service/x11/screen_queries.h"

namespace backseat::x11 {

absl::StatusOr<std::unique_ptr<Connection>> OpenInputConnection() {
  ASSIGN_OR_RETURN(std::unique_ptr<Connection> x,
                   Connection::Open({&xcb_test_id, &xcb_xkb_id, &xcb_input_id, &xcb_shape_id,
                                     &xcb_randr_id, &xcb_xfixes_id, &xcb_damage_id}));
  xcb_connection_t* c = x->get();
  xcb_discard_reply(c, xcb_xkb_use_extension(c, 1, 0).sequence);
  xcb_discard_reply(c, xcb_input_xi_query_version(c, 2, 2).sequence);
  xcb_discard_reply(c, xcb_randr_query_version(c, 1, 5).sequence);
  xcb_discard_reply(c, xcb_xfixes_query_version(c, 4, 0).sequence);
  xcb_discard_reply(c, xcb_damage_query_version(c, 1, 1).sequence);
  return x;
}

void FakeInput(const Connection& x, uint8_t type, uint8_t detail) {
  xcb_test_fake_input(x.get(), type, detail, XCB_CURRENT_TIME, XCB_NONE, 0, 0, 0);
}

void FakeMotion(const Connection& x, xcb_point_t point) {
  xcb_test_fake_input(x.get(), XCB_MOTION_NOTIFY, /*detail=*/0, XCB_CURRENT_TIME, x.root(), point.x,
                      point.y, 0);
}

void SetLocks(const Connection& x, uint16_t keyboard, uint8_t modifiers, uint8_t group) {
  xcb_xkb_latch_lock_state(x.get(), keyboard, 0xff, modifiers, /*lockGroup=*/1, group, 0, 0, 0);
}

void SelectInputEvents(const Connection& x, xcb_window_t window, uint16_t device, uint32_t events) {
  const struct {
    xcb_input_event_mask_t head;
    uint32_t events;
  } mask{{device, 1}, events};
  xcb_input_xi_select_events(x.get(), window, 1, &mask.head);
}

uint8_t GrabDevice(const Connection& x, uint16_t device, xcb_window_t window, xcb_cursor_t cursor) {
  const uint32_t no_events = 0;
  const auto reply =
      x.Await(xcb_input_xi_grab_device_reply,
              xcb_input_xi_grab_device(x.get(), window, XCB_CURRENT_TIME, cursor, device,
                                       XCB_INPUT_GRAB_MODE_22_ASYNC, XCB_INPUT_GRAB_MODE_22_ASYNC,
                                       /*owner_events=*/0, 1, &no_events));
  return reply ? reply->status : uint8_t{XCB_GRAB_STATUS_NOT_VIEWABLE};
}

// A grab on a window that is not shown always fails, and the way it fails is the answer.
bool IsDeviceGrabbed(const Connection& x, uint16_t device, xcb_window_t never_shown) {
  return GrabDevice(x, device, never_shown, XCB_NONE) == XCB_GRAB_STATUS_ALREADY_GRABBED;
}

void SyncAndDropEvents(const Connection& x) {
  x.Sync();
  while (Owned<xcb_generic_event_t>(xcb_poll_for_queued_event(x.get()))) {
  }
}

bool AllOnMonitors(const Connection& x, std::span<const Stroke> strokes) {
  const std::vector<DesktopRect> monitors = MonitorBounds(x);
  return std::ranges::all_of(strokes, [&](const Stroke& stroke) {
    return stroke.IsKey() || std::ranges::any_of(monitors, [&](const DesktopRect& monitor) {
             return monitor.Contains({1.0 * stroke.point.x, 1.0 * stroke.point.y});
           });
  });
}

}  // namespace backseat::x11
