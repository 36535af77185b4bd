#include "common/wayland/launch.h"

#include <absl/strings/str_cat.h>
#include <fcntl.h>
#include <sys/wait.h>

#include <array>

#include "common/base/status_macros.h"
#include "common/os/files.h"
#include "common/wayland/channel.h"
#include "common/wayland/places.h"

namespace backseat::wayland {
namespace {

absl::StatusOr<std::array<UniqueFd, 2>> MakePipe() {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) return absl::ErrnoToStatus(errno, "cannot make a pipe");
  return std::array{UniqueFd(ends[0]), UniqueFd(ends[1])};
}

Environment EnvironmentBehind(const std::string& display) {
  Environment environment{{"WAYLAND_DISPLAY", display}, {"WAYLAND_SOCKET", std::nullopt}};
  // Some toolkits would take Xwayland, or offer their elements only if a server is running already.
  // What the person has set stays.
  for (const auto& [name, value] : std::initializer_list<std::pair<const char*, const char*>>{
           {"XDG_SESSION_TYPE", "wayland"},
           {"QT_QPA_PLATFORM", "wayland;xcb"},
           {"MOZ_ENABLE_WAYLAND", "1"},
           {"ELECTRON_OZONE_PLATFORM_HINT", "auto"},
           {"ACCESSIBILITY_ENABLED", "1"},
           {"GNOME_ACCESSIBILITY", "1"},
           {"QT_LINUX_ACCESSIBILITY_ALWAYS_ON", "1"}}) {
    if (EnvironmentVariable(name).empty()) environment[name] = value;
  }
  return environment;
}

}  // namespace

absl::Status CheckCompositor() {
  if (ConnectTo(CompositorSocket()).ok()) return absl::OkStatus();
  return absl::FailedPreconditionError(absl::StrCat(
      "no Wayland compositor answers at ", CompositorSocket().string(),
      "; check WAYLAND_DISPLAY and XDG_RUNTIME_DIR, or run `backseat serve --headless`"));
}

std::string DisplayName(int32_t proxy) {
  const std::filesystem::path socket = AppSocket(proxy);
  // Flatpak passes on only a bare name.
  return socket.parent_path() == EnvironmentVariable("XDG_RUNTIME_DIR") ? socket.filename()
                                                                        : socket;
}

absl::StatusOr<StartedProxy> StartProxy(const ProxyOptions& options) {
  RETURN_IF_ERROR(CheckCompositor());
  ASSIGN_OR_RETURN(auto leash, MakePipe());
  ASSIGN_OR_RETURN(auto answer, MakePipe());
  std::vector<std::string> words{options.path};
  if (options.hidden) words.emplace_back("--hidden");
  if (!options.program.empty()) words.push_back("--program=" + options.program);
  if (!options.services.empty()) words.push_back("--services=" + options.services);
  ASSIGN_OR_RETURN(const pid_t starter,
                   Spawn({.words = std::move(words),
                          .environment = {{"WAYLAND_DISPLAY", CompositorSocket()}},
                          .streams = {leash[0].get(), answer[1].get(), -1}}));
  answer[1] = UniqueFd();
  waitpid(starter, nullptr, 0);
  std::string line(4096, '\0');
  line.resize(
      std::max<ssize_t>(0, TEMP_FAILURE_RETRY(read(answer[0].get(), line.data(), line.size()))));
  if (!line.ends_with('\n')) {
    return absl::FailedPreconditionError("the Wayland proxy did not start: " + line);
  }
  line.pop_back();
  Environment environment = EnvironmentBehind(line);
  // With a token, the app would ask to be shown.
  for (const char* name : {"XDG_ACTIVATION_TOKEN", "DESKTOP_STARTUP_ID"}) {
    if (options.hidden) environment[name] = std::nullopt;
  }
  return StartedProxy{std::move(environment), std::move(leash[1])};
}

}  // namespace backseat::wayland
