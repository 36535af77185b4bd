#pragma once

#include <poll.h>

#include <functional>
#include <optional>
#include <vector>

#include "common/base/clock.h"
#include "common/wayland/channel.h"

namespace backseat::proxy {

// One round of the proxy's loop: all parts say what they wait for, and then Run waits for any of
// it. No part may be destroyed in between.
class Poller {
 public:
  void Add(int fd, int events, std::function<void()> ready) {
    files_.push_back({fd, static_cast<int16_t>(events), 0});
    handlers_.push_back(std::move(ready));
  }

  // Writes what is queued, and calls `readable` when there is something to receive.
  void Add(wayland::Channel& channel, bool reads, std::function<void()> readable) {
    channel.Flush();
    if (channel.closed()) WakeAt(Instant());
    if (channel.queued() > 0) Add(channel.fd(), POLLOUT, [&channel] { channel.Flush(); });
    if (reads) Add(channel.fd(), POLLIN, std::move(readable));
  }

  void WakeAt(Instant time) { deadline_ = std::min(time, deadline_.value_or(time)); }

  void Run() {
    if (poll(files_.data(), files_.size(), PollTimeout(deadline_)) <= 0) return;
    for (size_t i = 0; i < files_.size(); ++i) {
      if (files_[i].revents != 0) handlers_[i]();
    }
  }

 private:
  std::vector<pollfd> files_;
  std::vector<std::function<void()>> handlers_;
  std::optional<Instant> deadline_;
};

}  // namespace backseat::proxy
