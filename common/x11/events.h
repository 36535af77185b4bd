#pragma once

#include <atomic>
#include <functional>
#include <optional>
#include <thread>

#include "common/base/clock.h"
#include "common/x11/connection.h"

namespace backseat::x11 {

using EventHandler = std::function<void(const xcb_generic_event_t&)>;

template <typename XEvent>
const XEvent& As(const xcb_generic_event_t& event) {
  return reinterpret_cast<const XEvent&>(event);
}

// Null unless the event is of that type.
template <typename XEvent>
const XEvent* As(const xcb_generic_event_t& event, unsigned type) {
  return (event.response_type & 0x7fU) == type ? &As<XEvent>(event) : nullptr;
}

// Handles the events that have come, without waiting. False if there was none.
bool HandleEvents(const Connection& x, const EventHandler& handle);
// Call it after HandleEvents. Waits for more of them, or for one of `files` to be readable. False
// at the deadline.
bool AwaitEvents(const Connection& x, std::optional<Instant> deadline,
                 std::initializer_list<int> files = {});

// Handles all of a connection's events on a thread of its own, so other threads may make requests
// on it. Declare it after all that the handler uses.
class EventReader {
 public:
  EventReader(const Connection& x, EventHandler handle);
  EventReader(const EventReader&) = delete;
  EventReader& operator=(const EventReader&) = delete;
  ~EventReader();

 private:
  const Connection& x_;
  std::atomic<bool> stopping_ = false;
  std::thread thread_;
};

}  // namespace backseat::x11
