#pragma once

#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "clients/cli/client_flags.h"
#include "common/state/journal/receipt.h"

namespace backseat::console {

// The server, or the desktops behind a fleet's address. The name "" is the server's. Thread-safe.
class Desktops {
 public:
  explicit Desktops(cli::ClientFlags client) : client_(std::move(client)) {}

  // Empty unless there is a fleet to choose from.
  absl::StatusOr<std::vector<std::string>> Names() const;

  // A new connection, since one to a socket does not outlive its server.
  absl::StatusOr<cli::Connection> Open(const std::string& name);
  // The last that was opened, if there is one.
  absl::StatusOr<cli::Connection> Reach(const std::string& name);

  absl::StatusOr<KeyRing> KeysOf(const cli::Connection& server) const;

 private:
  const cli::ClientFlags client_;
  std::mutex mutex_;
  std::map<std::string, cli::Connection> opened_;
};

}  // namespace backseat::console
