#include "common/peer_check.h"

#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>

#include "absl/strings/str_cat.h"

namespace backseat {

absl::Status CheckPeerIsThisUser(int socket) {
  ucred peer{};
  socklen_t size = sizeof(peer);
  if (getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &size) != 0) {
    return absl::ErrnoToStatus(errno, "cannot identify the peer");
  }
  if (peer.uid == geteuid()) return absl::OkStatus();
  return absl::PermissionDeniedError(absl::StrCat("the peer runs as user ", peer.uid));
}

// Linux signs no programs. The grant on each call is what shows the coordinator.
absl::Status CheckPeerIsCoordinator(int socket) { return CheckPeerIsThisUser(socket); }

}  // namespace backseat
