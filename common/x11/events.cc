#include "common/x11/events.h"

#include <poll.h>

#include <vector>

#include "common/base/clock.h"

namespace backseat::x11 {

bool HandleEvents(const Connection& x, const EventHandler& handle) {
  bool any = false;
  while (const Owned<xcb_generic_event_t> event{xcb_poll_for_event(x.get())}) {
    any = true;
    handle(*event);
  }
  return any;
}

bool AwaitEvents(const Connection& x, std::optional<Instant> deadline,
                 std::initializer_list<int> files) {
  std::vector<pollfd> sources{{xcb_get_file_descriptor(x.get()), POLLIN, 0}};
  for (const int file : files) sources.push_back({file, POLLIN, 0});
  return poll(sources.data(), sources.size(), PollTimeout(deadline)) != 0;
}

EventReader::EventReader(const Connection& x, EventHandler handle)
    : x_(x), thread_([this, handle = std::move(handle)] {
        while (const Owned<xcb_generic_event_t> event{xcb_wait_for_event(x_.get())}) {
          if (stopping_) return;
          handle(*event);
          xcb_flush(x_.get());
        }
        x_.ExitIfLost();
      }) {}

EventReader::~EventReader() {
  stopping_ = true;
  // The error that this draws wakes the thread.
  xcb_destroy_window(x_.get(), XCB_NONE);
  xcb_flush(x_.get());
  thread_.join();
}

}  // namespace backseat::x11
