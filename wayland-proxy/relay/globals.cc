#include "wayland-proxy/relay/globals.h"

#include <array>
#include <map>

#include "wayland-proxy/relay/relay.h"

namespace backseat::proxy {
namespace {

constexpr auto kGlobals = std::to_array<Global>({
    {&wl_compositor_interface, 5},
    {&wl_data_device_manager_interface, 3},
    {&wl_output_interface, 4},
    {&wl_seat_interface, 8},
    {&wl_shm_interface, 1},
    {&wl_subcompositor_interface, 1},
    // With version 6, a compositor tells an app that is covered to stop drawing.
    {&xdg_wm_base_interface, 5},
    {&xdg_activation_v1_interface, 1},
    {&xdg_wm_dialog_v1_interface, 1, /*always=*/true},
    {&gtk_shell1_interface, 4, /*always=*/true},
    {&wp_fractional_scale_manager_v1_interface, 1},
    // GTK 4.24 crashes without it.
    {&wp_presentation_interface, 1},
    {&wp_viewporter_interface, 1},
    {&zwp_idle_inhibit_manager_v1_interface, 1},
    {&zwp_keyboard_shortcuts_inhibit_manager_v1_interface, 1},
    {&zwp_pointer_constraints_v1_interface, 1},
    {&zwp_pointer_gestures_v1_interface, 3},
    {&zwp_primary_selection_device_manager_v1_interface, 1},
    {&zwp_relative_pointer_manager_v1_interface, 1},
    {&zwp_tablet_manager_v2_interface, 1},
    {&zwp_text_input_manager_v3_interface, 1, /*always=*/true},
    {&zxdg_decoration_manager_v1_interface, 1},
    {&zxdg_exporter_v1_interface, 1},
    {&zxdg_exporter_v2_interface, 1},
    {&zxdg_importer_v1_interface, 1},
    {&zxdg_importer_v2_interface, 1},
    {&zxdg_output_manager_v1_interface, 3},
});

// Compositors count theirs up from 1.
constexpr uint32_t kFirstOwnName = 0xfff00000;

struct Registry : State {
  std::map<uint32_t, const Global*> offered;
};

void OfferTheRest(Relay& relay, Registry& registry) {
  uint32_t name = kFirstOwnName;
  for (const Global& global : kGlobals) {
    const auto is_it = [&](const auto& offer) { return offer.second == &global; };
    if (!global.always || std::ranges::any_of(registry.offered, is_it)) continue;
    relay.Tell(*registry.object, "global", {name++, std::string(global.type->name), 1U});
  }
}

}  // namespace

std::span<const Global> KnownGlobals() { return kGlobals; }

const Global* FindGlobal(std::string_view name) {
  const auto* found =
      std::ranges::find_if(kGlobals, [&](const Global& one) { return one.type->name == name; });
  return found == kGlobals.end() ? nullptr : found;
}

void FilterGlobals(Relay& relay) {
  relay.OnRequest(wl_display_interface, "get_registry", [&relay](Call& call) {
    call.dropped = true;
    relay.Ask(call.target, "get_registry", call.args);
    // The answer comes behind the compositor's globals, and before the end of the app's own wait.
    relay.Ask(call.target, "sync",
              {Relay::Callback([&relay, registry = Ref(call[0].As<Registry>())] {
                if (registry) OfferTheRest(relay, *registry.get());
              })});
  });
  relay.OnEvent(wl_registry_interface, "global", [](Call& call) {
    const Global* global = FindGlobal(call[1].text);
    call.dropped = global == nullptr;
    if (call.dropped) return;
    call.Self<Registry>().offered[call[0].word] = global;
    call[2].word = std::min(call[2].word, global->Version());
  });
  relay.OnEvent(wl_registry_interface, "global_remove", [](Call& call) {
    call.dropped = call.Self<Registry>().offered.erase(call[0].word) == 0;
  });
  relay.OnRequest(wl_registry_interface, "bind", [&relay](Call& call) {
    call.dropped = call[0].word >= kFirstOwnName;
    if (call.dropped && !FindGlobal(call[1].text)->always)
      relay.Fail("that global is not on offer");
  });
}

}  // namespace backseat::proxy
