#pragma once

#include <list>

#include "wayland-proxy/service_link.h"

namespace backseat::proxy {

// The connections of the apps and of the services, on one thread.
class Proxy {
 public:
  Proxy(const Clock& clock, int32_t id, bool hidden);

  // False if there are too many. The sockets are connected, and do not block.
  bool AddClient(UniqueFd app, UniqueFd compositor);
  bool AddService(wayland::Role role, UniqueFd socket);

  // Drops the connections that have closed, does what is due, and says what to wait for.
  void Watch(Poller& poller);

  bool has_clients() const { return !clients_.all.empty(); }
  bool has_had_window() const { return clients_.has_had_window; }

 private:
  void WatchForServer(Poller& poller);

  Clients clients_;
  std::list<ServiceLink> services_;
  bool was_served_ = false;
  std::optional<Instant> deserted_at_;
};

}  // namespace backseat::proxy
