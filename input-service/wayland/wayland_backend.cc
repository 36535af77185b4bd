#include "input-service/wayland/wayland_backend.h"

#include "common/base/status_macros.h"
#include "common/wayland/launch.h"
#include "common/wayland/session/session.h"
#include "input-service/atspi/atspi.h"
#include "input-service/x11/x11_backend.h"

namespace backseat {
namespace {

absl::StatusOr<atspi::WindowShape> ShapeOfNative(wayland::Proxies& proxies, uint64_t id) {
  const std::optional<wayland::wire::Window> window = proxies.Find(id);
  if (!window) return absl::NotFoundError("the window has closed");
  const DesktopRect bounds = wayland::ToRect(window->bounds());
  atspi::WindowShape shape{.title = window->title(),
                           .client = wayland::ToRect(window->surface()),
                           .framed = bounds,
                           .content = bounds,
                           .has_position = false,
                           .density = window->scale()};
  for (const auto& popup : window->popups()) {
    shape.popups.push_back(wayland::ToRect(popup.surface()));
    shape.popup_contents.push_back(wayland::ToRect(popup.bounds()));
  }
  return shape;
}

}  // namespace

absl::StatusOr<InputBackend> ConnectInputToWayland() {
  RETURN_IF_ERROR(wayland::CheckCompositor());
  InputBackend of_x11;
  std::shared_ptr<x11::Connection> x;
  if (wayland::HasXwayland()) {
    ASSIGN_OR_RETURN(x, x11::Connection::Open());
    ASSIGN_OR_RETURN(of_x11.window_system, x11::ConnectToWindowSystem());
    ASSIGN_OR_RETURN(of_x11.seat, x11::ConnectToSeat());
    ASSIGN_OR_RETURN(of_x11.window_control, x11::ConnectToWindowControl());
    ASSIGN_OR_RETURN(of_x11.clipboard, x11::ConnectToClipboard());
  }
  const auto proxies = std::make_shared<wayland::Proxies>();
  InputBackend backend;
  backend.window_system = wayland::MakeWindowSystem(proxies, std::move(of_x11.window_system));
  backend.accessibility = atspi::MakeAccessibility([proxies, x](uint64_t id) {
    return wayland::IsNative(id) || !x ? ShapeOfNative(*proxies, id) : x11::ShapeOf(*x, id);
  });
  ASSIGN_OR_RETURN(backend.seat, wayland::MakeSeat(std::move(of_x11.seat)));
  backend.window_control = wayland::MakeWindowControl(proxies, std::move(of_x11.window_control));
  backend.launcher = wayland::MakeLauncher(proxies);
  backend.clipboard = wayland::MakeClipboard(proxies, std::move(of_x11.clipboard));
  backend.capabilities = {v1::CAPABILITY_BACKGROUND_INPUT, v1::CAPABILITY_ELEMENTS,
                          v1::CAPABILITY_WINDOW_COMMANDS,  v1::CAPABILITY_APPS,
                          v1::CAPABILITY_CLIPBOARD,        v1::CAPABILITY_FILE_CHOOSERS};
  return backend;
}

}  // namespace backseat
