#pragma once

#include <functional>
#include <thread>

#include "common/x11/connection.h"
#include "input-service/x11/screen_queries.h"

namespace backseat::x11 {

// Hands all of a connection's events to a function, on a thread of its own. Declare it after all
// that the function uses.
class EventReader {
 public:
  EventReader(const Connection& x, std::function<void(const xcb_generic_event_t&)> handle)
      : x_(x),
        last_words_(CreateInputWindow(x, XCB_EVENT_MASK_STRUCTURE_NOTIFY)),
        thread_([this, handle = std::move(handle)] {
          while (const Owned<xcb_generic_event_t> event{xcb_wait_for_event(x_.get())}) {
            const auto* gone = As<xcb_destroy_notify_event_t>(*event, XCB_DESTROY_NOTIFY);
            if (gone != nullptr && gone->window == last_words_) return;
            handle(*event);
            xcb_flush(x_.get());
          }
          x_.ExitIfLost();
        }) {}
  EventReader(const EventReader&) = delete;
  EventReader& operator=(const EventReader&) = delete;
  ~EventReader() {
    xcb_destroy_window(x_.get(), last_words_);
    xcb_flush(x_.get());
    thread_.join();
  }

  // Null unless the event is of that type.
  template <typename XEvent>
  static const XEvent* As(const xcb_generic_event_t& event, unsigned type) {
    return (event.response_type & 0x7fU) == type ? reinterpret_cast<const XEvent*>(&event)
                                                 : nullptr;
  }

 private:
  const Connection& x_;
  // Its end tells the thread to return.
  const xcb_window_t last_words_;
  std::thread thread_;
};

}  // namespace backseat::x11
