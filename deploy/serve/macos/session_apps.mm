#include "deploy/serve/session_apps.h"

namespace backseat::cli {

bool AppsNeedProxy() { return false; }

absl::Status EnterSession(const std::string& /*program*/, bool /*hidden*/) {
  return absl::OkStatus();
}

void AddAlwaysCommand(CommandLine& /*line*/) {}

}  // namespace backseat::cli
