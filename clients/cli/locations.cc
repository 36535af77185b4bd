#include "clients/cli/locations.h"

#include <algorithm>
#include <cstdlib>

#include "absl/strings/ascii.h"
#include "clients/cli/values.h"
#include "common/base/status_macros.h"
#include "common/os/unix_listener.h"
#include "common/state/state_dir.h"

namespace backseat::cli {
namespace {

using std::filesystem::path;

absl::StatusOr<path> DefaultSocket() {
  if (const path runtime = EnvironmentVariable("XDG_RUNTIME_DIR"); runtime.is_absolute()) {
    return runtime / "backseat/backseat.sock";
  }
  ASSIGN_OR_RETURN(const path state_dir, DefaultStateDir());
  return state_dir / state_layout::kRun / "backseat.sock";
}

}  // namespace

// The XDG specification says to ignore relative paths.
absl::StatusOr<path> DefaultStateDir() {
  if (const path state = EnvironmentVariable("XDG_STATE_HOME"); state.is_absolute()) {
    return state / "backseat";
  }
  if (const path home = EnvironmentVariable("HOME"); home.is_absolute()) {
    return home / ".local/state/backseat";
  }
  return absl::InvalidArgumentError("HOME is not set; set it, or give --socket and --state-dir");
}

void Locations::AddSocketFlag(Command command) {
  command.Value("--socket", "PATH",
                "Default: $BACKSEAT_SOCKET, or $XDG_RUNTIME_DIR/backseat/backseat.sock",
                Then(ParsePath, [this](const std::string& socket) {
                  socket_ = socket;
                  socket_is_given_ = true;
                }));
}

void Locations::AddRemoteFlags(Command command) {
  command.Value("--settings", "FILE",
                "A remote server, as `backseat authorize` printed it. Default: $BACKSEAT_SETTINGS",
                Into(ParsePath, &settings_));
  command.Value("--address", "HOST:PORT",
                "A remote server's address. Default: $BACKSEAT_ADDRESS, or that of the settings",
                Into(ParseName, &address_));
  command.Value("--desktop", "NAME",
                "One desktop of a fleet. Default: $BACKSEAT_DESKTOP, or that of the settings",
                Into(ParseName, &desktop_));
}

absl::StatusOr<std::optional<Settings>> Locations::Remote() const {
  if (socket_is_given_ && !(settings_.empty() && address_.empty())) {
    return absl::InvalidArgumentError("give either --socket, or --settings and --address");
  }
  const std::string file = settings_.empty() ? EnvironmentVariable("BACKSEAT_SETTINGS") : settings_;
  const bool has_address = !address_.empty() || !EnvironmentVariable("BACKSEAT_ADDRESS").empty();
  const bool names_server = !file.empty() || has_address;
  if (socket_is_given_ || !names_server) {
    if (!desktop_.empty()) {
      return absl::InvalidArgumentError("--desktop is for a fleet; give its --settings too");
    }
    if (!names_server) RETURN_IF_ERROR(Settings::CheckNoneInEnvironment());
    return std::optional<Settings>();
  }
  if (!std::ranges::all_of(desktop_, absl::ascii_isgraph)) {
    return absl::InvalidArgumentError("--desktop takes a name from `backseat desktops`");
  }
  ASSIGN_OR_RETURN(Settings settings, Settings::Load(file, address_));
  if (!desktop_.empty()) settings.desktop = desktop_;
  return std::optional(std::move(settings));
}

void Locations::AddStateDirFlag(Command command) {
  command.Value("--state-dir", "DIR", "Default: $BACKSEAT_STATE_DIR, or $XDG_STATE_HOME/backseat",
                Into(ParsePath, &state_dir_));
}

absl::StatusOr<path> Locations::Socket() const {
  ASSIGN_OR_RETURN(path socket,
                   socket_.empty() ? DefaultSocket() : std::filesystem::absolute(socket_));
  RETURN_IF_ERROR(CheckSocketPath(socket));
  return socket;
}

absl::StatusOr<path> Locations::StateDir() const {
  return state_dir_.empty() ? DefaultStateDir() : std::filesystem::absolute(state_dir_);
}

}  // namespace backseat::cli
