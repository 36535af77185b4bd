#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>

#include "absl/strings/str_cat.h"
#include "common/linux/proc.h"
#include "common/os/unique_fd.h"
#include "common/os/unix_listener.h"

namespace backseat {
namespace {

// SO_PEERPIDFD, of Linux 6.5.
constexpr int kPeerPidfd = 77;

// Then its pid may be another's by now. False where the kernel cannot tell.
bool HasEnded(int socket) {
  int handle = -1;
  socklen_t size = sizeof(handle);
  if (getsockopt(socket, SOL_SOCKET, kPeerPidfd, &handle, &size) != 0) return errno != ENOPROTOOPT;
  const UniqueFd process(handle);
  pollfd end{process.get(), POLLIN, 0};
  return poll(&end, 1, 0) != 0;
}

}  // namespace

absl::Status CheckPeerIsThisUser(int socket) {
  ucred peer{};
  socklen_t size = sizeof(peer);
  if (getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &size) != 0) {
    return absl::ErrnoToStatus(errno, "cannot identify the peer");
  }
  if (peer.uid != geteuid()) {
    return absl::PermissionDeniedError(absl::StrCat("the peer runs as user ", peer.uid));
  }
  // A peer from outside this container has no pid here, and is none of its apps.
  if (peer.pid == 0 || !(MayBeConfined(peer.pid) || HasEnded(socket))) return absl::OkStatus();
  return absl::PermissionDeniedError(
      "the peer is a confined app of a private desktop, or has ended");
}

// Linux signs no programs. The grant on each call is what shows the coordinator.
absl::Status CheckPeerIsCoordinator(int socket) { return CheckPeerIsThisUser(socket); }

}  // namespace backseat
