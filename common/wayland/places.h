#pragma once

#include <absl/strings/string_view.h>

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

// Where a session's compositor and its proxies are found, and how their windows are numbered.
namespace backseat::wayland {

// The socket that the environment names. For a program behind a proxy, it is still the
// compositor's.
std::filesystem::path CompositorSocket();

// A proxy is known by its pid. Its apps connect to this socket: the compositor's, such as
// wayland-0, with -backseat-PID added.
std::filesystem::path AppSocket(int32_t proxy);

// Each proxy has a socket for each service, in one folder for the session, such as
// wayland-0-backseat/PID.pixels and PID.events. Each takes only the same user's program of that
// service's name. Grants are checked by the services, and not again by the proxy.
enum class Role : uint8_t { kPixels, kEvents };
std::filesystem::path ProxyFolder();
std::filesystem::path ServiceSocket(int32_t proxy, Role role);
// The proxy, if `file` is such a socket.
std::optional<int32_t> ProxyAt(const std::filesystem::path& file, Role role);

// Removes the sockets of a proxy that has ended.
void RemoveSockets(int32_t proxy);

// Ids lie above all of X11's, and within what a double holds exactly. `number` is never 0 for a
// window; with 0, the id stands for a process that is out of reach.
inline constexpr uint64_t kFirstWindowId = uint64_t{1} << 32U;
inline constexpr uint64_t kNumbersPerProxy = uint64_t{1} << 20U;

constexpr uint64_t WindowId(int32_t proxy, uint64_t number) {
  return kFirstWindowId + (proxy * kNumbersPerProxy) + number;
}

constexpr bool IsNative(uint64_t window) { return window >= kFirstWindowId; }

constexpr int32_t ProxyOf(uint64_t window) {
  return static_cast<int32_t>((window - kFirstWindowId) / kNumbersPerProxy);
}

}  // namespace backseat::wayland
