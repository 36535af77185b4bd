#pragma once

#include <map>
#include <mutex>
#include <set>

#include "backseat/proxy/v1/proxy.pb.h"
#include "common/base/clock.h"
#include "common/model/windows.h"
#include "common/wayland/channel.h"
#include "common/wayland/places.h"

namespace backseat::wayland {

namespace wire = ::backseat::proxy::v1;

// A proxy answers at once whatever does not depend on its app.
inline constexpr Duration kPatienceForProxy = std::chrono::seconds(2);

// A service's connection to one proxy. Used by one thread at a time.
class ProxyLink {
 public:
  // It is closed if that proxy has ended.
  ProxyLink(int32_t proxy, Role role);

  bool closed() const { return channel_.closed(); }
  int fd() const { return channel_.fd(); }

  // Absent if the proxy has ended, or has not answered in time. After that, calls fail at once
  // until it has caught up.
  std::optional<wire::Reply> Call(wire::Request request, const SharedFd& file = nullptr);

  // Whether the proxy has said so, unasked. Never waits.
  bool PersonHasCome() { return person_has_come_ || Await(0, Instant()); }

  // The two halves of a call, for an answer that may take long.
  uint64_t Send(wire::Request request, const SharedFd& file = nullptr);
  std::optional<wire::Reply> Await(uint64_t number, Instant deadline);

 private:
  Channel channel_;
  uint64_t last_number_ = 0;
  bool person_has_come_ = false;
  std::optional<uint64_t> unanswered_;
};

// The proxies that have a socket for that role.
std::set<int32_t> ListProxies(Role role);

inline DesktopRect ToRect(const wire::Box& box) {
  return {1.0 * box.x(), 1.0 * box.y(), 1.0 * box.width(), 1.0 * box.height()};
}

// Null if there is none, or it is another process's.
const wire::Window* FindListed(const wire::Listing& listing, const v1::Window& identity);

// The windows, each behind its popups. They are on no display yet.
std::vector<WindowFacts> FactsOf(const wire::Listing& listing);

}  // namespace backseat::wayland
