#include "common/x11/screen.h"

#include <xcb/randr.h>

#include <algorithm>
#include <array>
#include <filesystem>

#include "absl/strings/ascii.h"
#include "common/x11/property.h"

namespace backseat::x11 {
namespace {

// XSecureLock leaves a pixel free all round, so that a compositor goes on drawing.
constexpr double kMargin = 1;

constexpr std::array kLockers = {"alock", "i3lock", "slock", "xlock", "xsecurelock", "xtrlock"};

bool IsLocker(const std::string& name) {
  return std::ranges::count(kLockers, absl::AsciiStrToLower(name)) > 0;
}

bool Fills(const DesktopRect& window, const DesktopRect& monitor) {
  const DesktopRect part = window.Intersection(monitor);
  return part.width >= monitor.width - (2 * kMargin) &&
         part.height >= monitor.height - (2 * kMargin);
}

}  // namespace

std::vector<DesktopRect> MonitorBounds(const Connection& x) {
  std::vector<DesktopRect> bounds;
  if (const auto reply = x.Await(xcb_randr_get_monitors_reply,
                                 xcb_randr_get_monitors(x.get(), x.root(), /*get_active=*/1))) {
    for (auto it = xcb_randr_get_monitors_monitors_iterator(reply.get()); it.rem > 0;
         xcb_randr_monitor_info_next(&it)) {
      bounds.push_back(
          {1.0 * it.data->x, 1.0 * it.data->y, 1.0 * it.data->width, 1.0 * it.data->height});
    }
  }
  if (bounds.empty()) {
    const auto root = x.Await(xcb_get_geometry_reply, xcb_get_geometry(x.get(), x.root()));
    bounds.push_back({0, 0, 1.0 * root->width, 1.0 * root->height});
  }
  return bounds;
}

bool IsXwayland(const Connection& x) {
  constexpr std::string_view kName = "XWAYLAND";
  const auto extension =
      x.Await(xcb_query_extension_reply, xcb_query_extension(x.get(), kName.size(), kName.data()));
  if (extension && extension->present != 0) return true;
  // Before version 23 it has no such extension, and names its outputs so.
  const xcb_query_extension_reply_t* randr = xcb_get_extension_data(x.get(), &xcb_randr_id);
  if (randr == nullptr || randr->present == 0) return false;
  const auto screen = x.Await(xcb_randr_get_screen_resources_current_reply,
                              xcb_randr_get_screen_resources_current(x.get(), x.root()));
  if (!screen || screen->num_outputs == 0) return false;
  const xcb_randr_output_t first = *xcb_randr_get_screen_resources_current_outputs(screen.get());
  const auto output = x.Await(xcb_randr_get_output_info_reply,
                              xcb_randr_get_output_info(x.get(), first, XCB_CURRENT_TIME));
  if (!output) return false;
  const auto* name = reinterpret_cast<const char*>(xcb_randr_get_output_info_name(output.get()));
  return std::string_view(name, output->name_len).starts_with(kName);
}

bool HasLockerWindow(std::span<const TopLevel> windows, std::span<const DesktopRect> monitors) {
  const TopLevel* front = nullptr;
  for (const TopLevel& window : windows) {
    if (!window.shown || window.ours) continue;
    if (front == nullptr && !window.input_only) front = &window;
    if (!window.override_redirect) continue;
    const auto is_filled = [&](const DesktopRect& each) { return Fills(window.bounds, each); };
    // Its prompt may be a window of its own.
    const bool leads = front != nullptr && front->x_client == window.x_client;
    if (leads && !window.input_only && std::ranges::any_of(monitors, is_filled)) return true;
    // Some name no class, and some are no longer the process that connected.
    if (IsLocker(window.app.empty()
                     ? std::filesystem::path(ExecutableOf(window.process.pid)).filename().string()
                     : window.app)) {
      return true;
    }
  }
  return false;
}

// A grab on a window that is not shown always fails, and the way it fails tells.
bool IsKeyboardGrabbed(const Connection& x, xcb_window_t never_shown) {
  const auto grab =
      x.Await(xcb_grab_keyboard_reply, xcb_grab_keyboard(x.get(), 0, never_shown, XCB_CURRENT_TIME,
                                                         XCB_GRAB_MODE_ASYNC, XCB_GRAB_MODE_ASYNC));
  return grab && grab->status == XCB_GRAB_STATUS_ALREADY_GRABBED;
}

bool LockerHearsEveryKeyboard(const Connection& x) {
  return Property(x, x.root(), "_SCREENSAVER_STATUS").ValueOr(XCB_NONE) == x.Atom("LOCK");
}

}  // namespace backseat::x11
