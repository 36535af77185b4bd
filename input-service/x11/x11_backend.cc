#include "input-service/x11/x11_backend.h"

#include "common/base/status_macros.h"
#include "common/x11/popups.h"
#include "common/x11/property.h"
#include "input-service/atspi/atspi.h"

namespace backseat {
namespace x11 {
namespace {

using atspi::WindowShape;

// `margins` is a property of left, right, top and bottom.
DesktopRect WithMargins(const DesktopRect& rect, const Property& margins, double sign) {
  const std::span<const uint32_t> by = margins.values();
  if (by.size() != 4) return rect;
  return {rect.x - (sign * by[0]), rect.y - (sign * by[2]), rect.width + (sign * (by[0] + by[1])),
          rect.height + (sign * (by[2] + by[3]))};
}

}  // namespace

absl::StatusOr<WindowShape> ShapeOf(const Connection& x, xcb_window_t id) {
  const Property frame(x, id, "_NET_FRAME_EXTENTS");
  const Property shadow(x, id, "_GTK_FRAME_EXTENTS");
  const std::vector<TopLevel> windows = ScanTopLevels(x);
  const TopLevel* window = FindTopLevel(windows, id);
  if (window == nullptr) return absl::NotFoundError("the window has closed");
  WindowShape shape{.title = window->title,
                    .client = window->bounds,
                    .framed = WithMargins(window->bounds, frame, 1),
                    .content = WithMargins(window->bounds, shadow, -1)};
  for (const TopLevel& popup : PopupsOf(windows, *window)) shape.popups.push_back(popup.bounds);
  return shape;
}

}  // namespace x11

absl::StatusOr<InputBackend> ConnectInputToX11() {
  InputBackend backend;
  ASSIGN_OR_RETURN(backend.window_system, x11::ConnectToWindowSystem());
  ASSIGN_OR_RETURN(const std::shared_ptr<x11::Connection> x, x11::Connection::Open());
  backend.accessibility =
      atspi::MakeAccessibility([x](uint64_t id) { return x11::ShapeOf(*x, id); });
  ASSIGN_OR_RETURN(backend.seat, x11::ConnectToSeat());
  ASSIGN_OR_RETURN(backend.window_control, x11::ConnectToWindowControl());
  ASSIGN_OR_RETURN(backend.launcher, x11::MakeLauncher());
  ASSIGN_OR_RETURN(backend.clipboard, x11::ConnectToClipboard());
  backend.capabilities = {v1::CAPABILITY_BACKGROUND_INPUT,  v1::CAPABILITY_FOREGROUND_INPUT,
                          v1::CAPABILITY_BORROWED_INPUT,    v1::CAPABILITY_ELEMENTS,
                          v1::CAPABILITY_WINDOW_COMMANDS,   v1::CAPABILITY_APPS,
                          v1::CAPABILITY_CLIPBOARD,         v1::CAPABILITY_WINDOW_PLACES,
                          v1::CAPABILITY_DESKTOP_CLIPBOARD, v1::CAPABILITY_FILE_CHOOSERS};
  return backend;
}

std::optional<int> RunX11Helper(const std::vector<std::string>& command_line) {
  const std::optional<int> code = x11::RunWatchdogIfAsked(command_line);
  return code ? code : x11::RunClipboardHeirIfAsked(command_line);
}

}  // namespace backseat
