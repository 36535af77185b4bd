#include "deploy/serve/session_apps.h"

#include "common/base/status_macros.h"
#include "common/wayland/launch.h"
#include "common/wayland/session/session.h"

namespace backseat::cli {

bool AppsNeedProxy() { return wayland::InSession(); }

absl::Status EnterSession(const std::string& program, bool hidden) {
  if (!AppsNeedProxy()) return absl::OkStatus();
  ASSIGN_OR_RETURN(wayland::StartedProxy proxy, wayland::StartProxy({hidden, program}));
  ChangeEnvironment(proxy.environment);
  // It closes as this process becomes the app.
  proxy.leash.Release();
  return absl::OkStatus();
}

}  // namespace backseat::cli
