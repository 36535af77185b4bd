#include "capture-service/x11/facts.h"

#include <xcb/randr.h>

#include "capture-service/service/displays.h"
#include "common/x11/popups.h"

namespace backseat::capture {
namespace {

v1::Display MakeDisplay(uint32_t id, const DesktopRect& bounds) {
  v1::Display display;
  display.set_id(id);
  *display.mutable_bounds() = bounds.ToProto();
  display.set_scale(1);
  return display;
}

xcb_window_t OwnerOf(const x11::TopLevel& window, std::span<const x11::TopLevel> windows) {
  const x11::TopLevel* owner = window.IsPopup() ? x11::OwnerOfPopup(windows, window)
                                                : x11::FindTopLevel(windows, window.transient_for);
  return owner != nullptr ? owner->id : xcb_window_t{XCB_NONE};
}

}  // namespace

std::vector<v1::Display> ReadDisplays(const x11::Connection& x) {
  const auto monitors_cookie = xcb_randr_get_monitors(x.get(), x.root(), 1);
  const auto root = x.Await(xcb_get_geometry_reply, xcb_get_geometry(x.get(), x.root()));
  const auto monitors = x.Await(xcb_randr_get_monitors_reply, monitors_cookie);
  const DesktopRect screen{0, 0, 1.0 * root->width, 1.0 * root->height};

  std::vector<v1::Display> displays;
  if (monitors) {
    for (auto each = xcb_randr_get_monitors_monitors_iterator(monitors.get()); each.rem > 0;
         xcb_randr_monitor_info_next(&each)) {
      const xcb_randr_monitor_info_t& monitor = *each.data;
      const DesktopRect bounds = screen.Intersection(
          {1.0 * monitor.x, 1.0 * monitor.y, 1.0 * monitor.width, 1.0 * monitor.height});
      if (bounds.empty()) continue;
      // A monitor has no number but the atom of its name.
      displays.insert(monitor.primary != 0 ? displays.begin() : displays.end(),
                      MakeDisplay(monitor.name, bounds));
    }
  }
  // With every output off, windows still have their pixels.
  if (displays.empty()) displays.push_back(MakeDisplay(x.root(), screen));
  displays.front().set_main(true);
  return displays;
}

ipc::v1::WindowFacts FactsOf(const x11::TopLevel& window, std::span<const x11::TopLevel> windows,
                             std::span<const v1::Display> displays) {
  ipc::v1::WindowFacts facts;
  v1::Window& described = *facts.mutable_window();
  described.set_id(window.id);
  described.set_pid(window.process.pid);
  described.set_process_generation(window.process.generation);
  described.set_app(window.app);
  described.set_executable(window.executable);
  described.set_title(window.title);
  *described.mutable_bounds() = window.bounds.ToProto();
  described.set_owner_id(OwnerOf(window, windows));
  described.set_modal(window.modal);

  const v1::Display* display = DisplayHolding(displays, window.bounds);
  // The mirror's windows are ordered with a normal one, though no window manager has them.
  const bool floats = window.IsPopup() && !window.ours;
  facts.set_layer(floats || window.type == x11::WindowType::kFurniture ? 1 : 0);
  facts.set_alpha(window.opacity);
  facts.set_shareable(!window.input_only);
  facts.set_on_screen(window.shown && display != nullptr);
  facts.set_ours(window.ours);
  facts.set_display_id(display != nullptr ? display->id() : displays.front().id());
  return facts;
}

}  // namespace backseat::capture
