#include "capture-service/macos/listed_facts.h"

#include "capture-service/service/displays.h"
#include "common/macos/attachments.h"

namespace backseat::capture {

ipc::v1::WindowFacts FactsOf(const window_list::ListedWindow& window,
                             std::span<const window_list::ListedWindow> windows,
                             std::span<const v1::Display> displays) {
  using window_list::Role;
  const Role role = window_list::RoleOf(windows, window);
  const window_list::ListedWindow* owner = window_list::OwnerOf(windows, window);
  const bool modal =
      window_list::IsVisible(window) && (role == Role::kModalPanel || role == Role::kSheet);

  ipc::v1::WindowFacts facts;
  v1::Window& described = *facts.mutable_window();
  described.set_id(window.id);
  described.set_pid(window.pid);
  described.set_process_generation(window.process_generation);
  described.set_app(window.app);
  described.set_executable(window.executable);
  described.set_title(window.title);
  *described.mutable_bounds() = window.bounds.ToProto();
  described.set_owner_id(owner != nullptr ? owner->id : 0);
  described.set_modal(modal);

  // A dialog is a window to choose, whatever its level. A popover is only a part of one.
  int32_t layer = modal ? 0 : window.layer;
  if (role == Role::kPopover && layer == 0) layer = 1;
  const v1::Display* display = DisplayHolding(displays, window.bounds);
  facts.set_layer(layer);
  facts.set_alpha(window.alpha);
  facts.set_shareable(window.shareable);
  facts.set_on_screen(window.shown && display != nullptr);
  facts.set_ours(window.ours);
  if (display == nullptr && !displays.empty()) display = &displays.front();
  if (display != nullptr) facts.set_display_id(display->id());
  return facts;
}

}  // namespace backseat::capture
