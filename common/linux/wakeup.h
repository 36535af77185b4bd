#pragma once

#include <poll.h>
#include <sys/eventfd.h>

#include "common/os/unique_fd.h"

namespace backseat {

// Lets one thread end another's poll.
class Wakeup {
 public:
  int fd() const { return fd_.get(); }
  void Signal() const { eventfd_write(fd(), 1); }
  // True if there was a signal.
  bool Clear() const {
    eventfd_t count = 0;
    return eventfd_read(fd(), &count) == 0;
  }
  // A negative time has no end.
  void Wait(int milliseconds) const {
    pollfd readable{fd(), POLLIN, 0};
    poll(&readable, 1, milliseconds);
  }

 private:
  UniqueFd fd_{eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)};
};

}  // namespace backseat
