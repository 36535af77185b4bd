#pragma once

#include <string>
#include <vector>

#include "common/os/process.h"
#include "common/os/unique_fd.h"

namespace backseat::wayland {

// A proxy that waits for its app.
struct StartedProxy {
  // What puts a program behind it.
  Environment environment;
  // The proxy waits for as long as this is open, which it is in no other program.
  UniqueFd leash;
};

struct ProxyOptions {
  // Every window is withheld until the app is shown.
  bool hidden = false;
  // If this hands over to a copy that is out of reach, the proxy says so where our errors go.
  std::string program = {};
  // The name of a program that takes the place of both services.
  std::string services = {};
  std::filesystem::path path = ServiceFile("backseat-proxy");
};

absl::StatusOr<StartedProxy> StartProxy(const ProxyOptions& options);

// WAYLAND_DISPLAY for a proxy's apps.
std::string DisplayName(int32_t proxy);

// FAILED_PRECONDITION unless the compositor answers.
absl::Status CheckCompositor();

}  // namespace backseat::wayland
