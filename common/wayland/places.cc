#include "common/wayland/places.h"

#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <unistd.h>

#include "common/os/process.h"

namespace backseat::wayland {
namespace {

constexpr const char* kMark = "-backseat";

const char* ExtensionOf(Role role) { return role == Role::kPixels ? ".pixels" : ".events"; }

}  // namespace

std::filesystem::path CompositorSocket() {
  const std::string set = EnvironmentVariable("WAYLAND_DISPLAY");
  const std::filesystem::path socket =
      std::filesystem::path(EnvironmentVariable("XDG_RUNTIME_DIR")) /
      (set.empty() ? "wayland-0" : set);
  const std::string name = socket.filename();
  return socket.parent_path() / name.substr(0, name.rfind(absl::StrCat(kMark, "-")));
}

std::filesystem::path AppSocket(int32_t proxy) {
  return absl::StrCat(ProxyFolder().string(), "-", proxy);
}

std::filesystem::path ProxyFolder() { return CompositorSocket().string() + kMark; }

std::filesystem::path ServiceSocket(int32_t proxy, Role role) {
  return ProxyFolder() / absl::StrCat(proxy, ExtensionOf(role));
}

std::optional<int32_t> ProxyAt(const std::filesystem::path& file, Role role) {
  int32_t proxy = 0;
  if (file.extension() != ExtensionOf(role) || !absl::SimpleAtoi(file.stem().string(), &proxy)) {
    return std::nullopt;
  }
  return proxy;
}

void RemoveSockets(int32_t proxy) {
  unlink(AppSocket(proxy).c_str());
  for (const Role role : {Role::kPixels, Role::kEvents}) unlink(ServiceSocket(proxy, role).c_str());
}

}  // namespace backseat::wayland
