#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "clients/cpp/connection.h"
#include "clients/mirror/panel.h"
#include "common/base/worker.h"

namespace backseat::mirror {

using Connect = std::function<absl::StatusOr<cli::Connection>()>;

// Hidden ones too. Nothing if the server has no such window.
absl::StatusOr<std::optional<v1::Window>> LookUp(const cli::Connection& server, uint64_t id,
                                                 const Cancellation& cancellation = {});

// The panel's side of the public API. It outlasts a restart of the server. Thread-safe, and only
// its destructor waits.
class Feed {
 public:
  // Runs a change to the panel. It is called on the feed's own threads.
  using Tell = std::function<void(const std::function<void(Panel&)>&)>;

  Feed(Connect connect, Pictures pictures, Tell tell);
  ~Feed();

  void Follow(const Wishes& wishes);
  void StopTheAgent();

 private:
  struct Follower {
    uint32_t max_edge = 0;
    std::unique_ptr<Worker> worker;
  };

  absl::StatusOr<cli::Connection> Server();
  void WatchEvents(const Worker& worker);
  void OnEvent(const cli::Connection& server, const v1::Event& event);
  void FollowWindow(const v1::Window& window, uint32_t max_edge, const Worker& worker);
  absl::Status StreamFrames(const cli::Connection& server, const v1::Window& window,
                            uint32_t max_edge, const Worker& worker);
  absl::Status ShowLastAction(const cli::Connection& server, const v1::Window& window,
                              const Worker& worker);

  const Connect connect_;
  const Pictures pictures_;
  const Tell tell_;

  std::mutex mutex_;
  // While the events come through it.
  std::optional<cli::Connection> server_;
  std::map<uint64_t, Follower> followers_;
  // Those that end by themselves.
  std::vector<std::unique_ptr<Worker>> errands_;
  std::unique_ptr<Worker> watcher_;
};

}  // namespace backseat::mirror
