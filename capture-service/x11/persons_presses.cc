#include "capture-service/x11/persons_presses.h"

#include <xcb/xinput.h>

namespace backseat::capture {
namespace {

// The server's first master pointer, which every real mouse is attached to.
constexpr xcb_input_device_id_t kPersonsPointer = 2;

}  // namespace

void ListenToPresses(const x11::Connection& x) {
  // Before version 2.1, raw events stop during a grab.
  x.Await(xcb_input_xi_query_version_reply, xcb_input_xi_query_version(x.get(), 2, 2));
  const struct {
    xcb_input_event_mask_t head;
    uint32_t events;
  } mask{{kPersonsPointer, 1}, XCB_INPUT_XI_EVENT_MASK_RAW_BUTTON_PRESS};
  xcb_input_xi_select_events(x.get(), x.root(), 1, &mask.head);
}

bool TakePress(const x11::Connection& x, const xcb_generic_event_t& event, Presence& presence) {
  if (event.response_type != XCB_GE_GENERIC) return false;
  // The higher ones are the wheel.
  if (reinterpret_cast<const xcb_input_raw_button_press_event_t&>(event).detail >
      XCB_BUTTON_INDEX_3) {
    return true;
  }
  if (const auto pointer = x.Await(xcb_query_pointer_reply, xcb_query_pointer(x.get(), x.root()))) {
    presence.NotePress({1.0 * pointer->root_x, 1.0 * pointer->root_y});
  }
  return true;
}

}  // namespace backseat::capture
