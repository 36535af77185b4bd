#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <thread>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "common/os/unique_fd.h"

namespace backseat {

// Who may use a unix socket. Each platform defines these.

// OK if the other end of a unix socket runs as this user, and is no confined app.
absl::Status CheckPeerIsThisUser(int socket);

// The same, and where programs are signed, only if the peer has the coordinator's signature.
absl::Status CheckPeerIsCoordinator(int socket);

using PeerCheck = absl::Status (*)(int socket);

// A unix socket of mode 0600 that lets in only the peers that pass a check. gRPC's own
// listener can neither check a peer nor set the mode before it listens.
class UnixListener {
 public:
  // Takes a connected, non-blocking descriptor. Runs on the listener's thread.
  using Accept = std::function<void(UniqueFd)>;

  // Replaces a socket that is already at `path`, so hold a lock on it first.
  static absl::StatusOr<std::unique_ptr<UnixListener>> Start(const std::filesystem::path& path,
                                                             PeerCheck check, Accept accept);
  // Stops listening and removes the socket.
  ~UnixListener();

 private:
  UnixListener() = default;
  void Run(PeerCheck check, const Accept& accept);

  std::filesystem::path path_;
  UniqueFd socket_;
  // Closing `stop_` wakes the thread through `stopped_`.
  UniqueFd stop_;
  UniqueFd stopped_;
  std::thread thread_;
};

// An error unless `path` fits in a socket's address.
absl::Status CheckSocketPath(const std::filesystem::path& path);

}  // namespace backseat
