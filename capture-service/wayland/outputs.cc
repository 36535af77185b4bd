#include "capture-service/wayland/outputs.h"

#include <poll.h>

#include "common/base/status_macros.h"
#include "common/model/geometry.h"
#include "common/wayland/launch.h"
#include "common/wayland/places.h"

namespace backseat::capture {

absl::StatusOr<std::unique_ptr<Outputs>> Outputs::Open() {
  RETURN_IF_ERROR(wayland::CheckCompositor());
  wl_display* display = wl_display_connect(wayland::CompositorSocket().c_str());
  if (display == nullptr) return absl::ErrnoToStatus(errno, "cannot connect to the compositor");
  std::unique_ptr<Outputs> outputs(new Outputs(display));
  outputs->Listen(outputs->registry_, nullptr);
  // For the globals, and then for what is said of each output.
  wl_display_roundtrip(display);
  wl_display_roundtrip(display);
  return outputs;
}

Outputs::~Outputs() {
  std::ranges::for_each(outputs_, Drop);
  if (places_ != nullptr) zxdg_output_manager_v1_destroy(places_);
  wl_registry_destroy(registry_);
  wl_display_disconnect(display_);
}

void Outputs::Listen(void* object, void* data) {
  wl_proxy_add_dispatcher(static_cast<wl_proxy*>(object), Dispatch, this, data);
}

void Outputs::Drop(Output& output) {
  if (output.place != nullptr) zxdg_output_v1_destroy(output.place);
  wl_output_destroy(output.output);
}

int Outputs::Dispatch(const void* self, void* target, uint32_t /*opcode*/,
                      const wl_message* message, wl_argument* args) {
  auto& outputs = *static_cast<Outputs*>(const_cast<void*>(self));
  auto* output = static_cast<Output*>(wl_proxy_get_user_data(static_cast<wl_proxy*>(target)));
  const std::string_view name = message->name;
  if (name == "global") {
    outputs.OnGlobal(args[0].u, args[1].s);
  } else if (name == "global_remove") {
    outputs.outputs_.remove_if([&](Output& one) {
      if (one.display.id() == args[0].u) Drop(one);
      return one.display.id() == args[0].u;
    });
  } else if (name == "mode" && (args[0].u & WL_OUTPUT_MODE_CURRENT) != 0) {
    output->longer_edge = std::max(args[1].i, args[2].i);
  } else if (name == "scale") {
    output->whole_scale = args[0].i;
  } else if (name == "logical_position") {
    output->display.mutable_bounds()->set_x(args[0].i);
    output->display.mutable_bounds()->set_y(args[1].i);
  } else if (name == "logical_size") {
    output->display.mutable_bounds()->set_width(args[0].i);
    output->display.mutable_bounds()->set_height(args[1].i);
  }
  return 0;
}

void Outputs::OnGlobal(uint32_t name, std::string_view type) {
  if (type == zxdg_output_manager_v1_interface.name) {
    places_ = static_cast<zxdg_output_manager_v1*>(
        wl_registry_bind(registry_, name, &zxdg_output_manager_v1_interface, 1));
  } else if (type == wl_output_interface.name) {
    Output& output = outputs_.emplace_back();
    output.display.set_id(name);
    output.output =
        static_cast<wl_output*>(wl_registry_bind(registry_, name, &wl_output_interface, 2));
    Listen(output.output, &output);
  }
  for (Output& output : outputs_) {
    if (places_ == nullptr || output.place != nullptr) continue;
    output.place = zxdg_output_manager_v1_get_xdg_output(places_, output.output);
    Listen(output.place, &output);
  }
}

std::vector<v1::Display> Outputs::Read() {
  const std::scoped_lock lock(mutex_);
  pollfd readable{wl_display_get_fd(display_), POLLIN, 0};
  while (poll(&readable, 1, 0) > 0) {
    if (wl_display_dispatch(display_) < 0) {
      spdlog::error("lost the connection to the Wayland compositor");
      spdlog::default_logger()->flush();
      std::_Exit(1);
    }
  }
  wl_display_flush(display_);
  std::vector<v1::Display> displays;
  for (const Output& output : outputs_) {
    const v1::Rect& bounds = output.display.bounds();
    if (bounds.width() <= 0) continue;
    v1::Display& display = displays.emplace_back(output.display);
    display.set_scale(output.longer_edge / std::max(bounds.width(), bounds.height()));
    // Without fractional scaling, Mutter counts in pixels here.
    if (const double scale = output.whole_scale; display.scale() == 1 && scale > 1) {
      *display.mutable_bounds() = DesktopRect{bounds.x() / scale, bounds.y() / scale,
                                              bounds.width() / scale, bounds.height() / scale}
                                      .ToProto();
      display.set_scale(scale);
    }
    display.set_main(displays.size() == 1);
  }
  return displays;
}

}  // namespace backseat::capture
