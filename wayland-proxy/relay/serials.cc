#include "wayland-proxy/relay/serials.h"

#include <array>

namespace backseat::proxy {
namespace {

constexpr size_t kSerialsKept = 16384;

struct SerialPlace {
  const wl_interface* type;
  const char* message;
  size_t index = 0;
};

constexpr auto kInEvents = std::to_array<SerialPlace>({
    {&wl_pointer_interface, "enter"},
    {&wl_pointer_interface, "leave"},
    {&wl_pointer_interface, "button"},
    {&wl_keyboard_interface, "enter"},
    {&wl_keyboard_interface, "leave"},
    {&wl_keyboard_interface, "key"},
    {&wl_keyboard_interface, "modifiers"},
    {&wl_touch_interface, "down"},
    {&wl_touch_interface, "up"},
    {&wl_data_device_interface, "enter"},
    {&xdg_wm_base_interface, "ping"},
    {&zwp_pointer_gesture_swipe_v1_interface, "begin"},
    {&zwp_pointer_gesture_swipe_v1_interface, "end"},
    {&zwp_pointer_gesture_pinch_v1_interface, "begin"},
    {&zwp_pointer_gesture_pinch_v1_interface, "end"},
    {&zwp_pointer_gesture_hold_v1_interface, "begin"},
    {&zwp_pointer_gesture_hold_v1_interface, "end"},
    {&zwp_tablet_tool_v2_interface, "proximity_in"},
    {&zwp_tablet_tool_v2_interface, "down"},
    {&zwp_tablet_tool_v2_interface, "button"},
});

constexpr auto kInRequests = std::to_array<SerialPlace>({
    {&wl_pointer_interface, "set_cursor"},
    {&wl_data_device_interface, "start_drag", 3},
    {&wl_data_device_interface, "set_selection", 1},
    {&wl_data_offer_interface, "accept"},
    {&xdg_wm_base_interface, "pong"},
    {&xdg_toplevel_interface, "move", 1},
    {&xdg_toplevel_interface, "resize", 1},
    {&xdg_toplevel_interface, "show_window_menu", 1},
    {&xdg_popup_interface, "grab", 1},
    {&xdg_activation_token_v1_interface, "set_serial"},
    {&zwp_primary_selection_device_v1_interface, "set_selection", 1},
    {&zwp_tablet_tool_v2_interface, "set_cursor"},
});

}  // namespace

uint32_t Serials::Add(Origin origin) {
  if (origins_.size() == kSerialsKept) origins_.pop_front();
  origins_.push_back(origin);
  return ++last_;
}

Serials::Origin Serials::Find(uint32_t serial) const {
  const uint32_t age = last_ - serial;
  return age < origins_.size() ? origins_[origins_.size() - 1 - age] : Origin{};
}

void Serials::Translate(Relay& relay) {
  for (const SerialPlace& place : kInEvents) {
    relay.OnEvent(*place.type, place.message,
                  [this](Call& call) { call[0] = ForPerson(call[0].word); });
  }
  for (const SerialPlace& place : kInRequests) {
    relay.OnRequest(*place.type, place.message, [this, index = place.index](Call& call) {
      call.dropped = IsAgents(call[index].word);
      call[index] = Find(call[index].word).real;
    });
  }
}

}  // namespace backseat::proxy
