#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "common/wayland/session/proxy_link.h"
#include "input-service/step.h"

namespace backseat::wayland {

// The input service's side of the session's proxies. Thread-safe.
class Proxies {
 public:
  // Absent if that proxy is stopped.
  std::optional<wire::Reply> Call(int32_t proxy, wire::Request request);
  // Empty once it has ended. While it is stopped, its last.
  wire::Listing List(int32_t proxy);
  std::map<int32_t, wire::Listing> ListAll();

  // Absent once it has closed.
  std::optional<wire::Window> Find(uint64_t window);

 private:
  struct Shared {
    explicit Shared(int32_t proxy) : link(proxy, Role::kEvents) {}

    std::mutex mutex;
    ProxyLink link;
    // Under the mutex of all.
    wire::Listing listing;
  };

  std::mutex mutex_;
  std::map<int32_t, std::shared_ptr<Shared>> links_;
};

// A request of that kind about a window, such as About(id, &wire::Request::mutable_close).
template <typename Kind>
wire::Request About(uint64_t window, Kind* (wire::Request::*kind)()) {
  wire::Request request;
  request.set_window(window);
  (request.*kind)();
  return request;
}

// For an answer that depends on the app. Absent after `patience`, a halt, or the proxy's end.
std::optional<wire::Reply> AskApp(ProxyLink& link, wire::Request request, Duration patience,
                                  const HaltCheck& must_halt);

Halt PersonIsThere();

// Absent if it was done. `if_unable` is the message for FAILURE_UNABLE.
std::optional<Halt> HaltFor(const ProxyLink* link, const std::optional<wire::Reply>& reply,
                            const char* if_unable = "");

}  // namespace backseat::wayland
