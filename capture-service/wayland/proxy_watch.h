#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <mutex>

#include "capture-service/backend.h"
#include "common/base/worker.h"
#include "common/linux/wakeup.h"
#include "common/wayland/session/proxy_link.h"
#include "common/wayland/shared_memory.h"

namespace backseat::capture {

// The windows behind the session's proxies: finds each proxy as it starts, and tells the listener
// what is drawn there. Thread-safe.
class ProxyWatch {
 public:
  explicit ProxyWatch(ChangeListener& listener);
  ProxyWatch(const ProxyWatch&) = delete;
  ProxyWatch& operator=(const ProxyWatch&) = delete;
  ~ProxyWatch();

  // As FrameSource::CatchUp.
  uint64_t CatchUp();
  // As of the last CatchUp. The newest comes first.
  std::vector<WindowFacts> Windows();

  Presence SensePresence(uint64_t window);
  absl::StatusOr<Frame> Read(const v1::Window& window);
  absl::StatusOr<Pixels> Sample(uint64_t layer, const PixelRect& area);

 private:
  struct Picture {
    wayland::wire::Box bounds;
    double scale = 1;
    bool is_popup = false;

    PixelRect whole() const;
  };
  struct Proxy {
    explicit Proxy(int32_t id) : link(id, wayland::Role::kPixels) {}

    const wayland::SharedFd doorbell =
        wayland::Share(UniqueFd(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)));
    // For all that follows.
    std::mutex mutex;
    wayland::ProxyLink link;
    wayland::wire::Listing listing;
    // A listing came too late, and its paints with it.
    bool has_missed = false;
    // The listing, without what the person's pointer does.
    std::string layout;
    std::vector<WindowFacts> facts;
    // Of its windows and popups.
    std::map<uint64_t, Picture> pictures;
  };
  using Segment = std::unique_ptr<wayland::SharedMemory>;

  // Connects to the new ones, and forgets those that have ended.
  std::vector<std::shared_ptr<Proxy>> Proxies();
  std::shared_ptr<Proxy> Find(uint64_t window);
  // These two need the proxy's mutex.
  void Refresh(Proxy& proxy);
  absl::StatusOr<Pixels> ReadPixels(Proxy& proxy, uint64_t layer, const PixelRect& area);
  Segment Borrow(size_t bytes);
  void GiveBack(Segment segment);
  void Listen(const Worker& worker);

  ChangeListener& listener_;
  std::atomic<uint64_t> version_ = 0;
  std::mutex mutex_;
  std::map<int32_t, std::shared_ptr<Proxy>> proxies_;
  std::mutex segments_mutex_;
  // The least recently used first.
  std::vector<Segment> idle_;
  Wakeup wakeup_;
  Worker worker_{[this](const Worker& worker) { Listen(worker); }};
};

}  // namespace backseat::capture
