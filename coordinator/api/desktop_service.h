#pragma once

#include <filesystem>
#include <optional>

#include "coordinator/access/gatekeeper.h"
#include "coordinator/api/coordinator.h"
#include "coordinator/api/tls_port.h"
#include "coordinator/ops/fleet.h"

namespace backseat {

struct Serving {
  std::filesystem::path socket;
  const std::optional<TlsPort>& port;
  const Fleet& fleet;
  // Their health is the server's.
  Services services;
  // How long running actions may go on after a stop signal.
  Duration stop_grace;
};

// Serves the public API over gRPC until a stop signal.
absl::Status ServeDesktop(const Serving& serving, Gatekeeper& gatekeeper, Coordinator& coordinator);

}  // namespace backseat
