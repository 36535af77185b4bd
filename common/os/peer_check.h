#pragma once

#include "absl/status/status.h"

// Who may use a unix socket. Each platform defines these.
namespace backseat {

// OK if the other end of a unix socket runs as this user, and is no confined app.
absl::Status CheckPeerIsThisUser(int socket);

// The same, and where programs are signed, only if the peer has the coordinator's signature.
absl::Status CheckPeerIsCoordinator(int socket);

using PeerCheck = absl::Status (*)(int socket);

}  // namespace backseat
