#include "wayland-proxy/scene/relations.h"

#include <absl/strings/str_cat.h>

namespace backseat::proxy {
namespace {

// What an app gets in place of a token while it is driven. Any proxy knows it.
constexpr const char* kAgentsToken = "backseat-agent";

// How the handles of withheld windows begin.
constexpr const char* kOwnHandle = "backseat-window-";
constexpr size_t kMostExported = 4096;

// An object that speaks of a window, or of the surface that is going to be one.
struct About : State {
  Ref<Surface> surface;

  Window* window() const { return surface ? surface->window.get() : nullptr; }
};

}  // namespace

Relations::Relations(Relay& relay, Shell::Host& host, Exported& exported, Summoned summoned)
    : relay_(relay), host_(host), exported_(exported), summoned_(std::move(summoned)) {
  HookModality();
  HookOwners(zxdg_exporter_v1_interface, zxdg_importer_v1_interface);
  HookOwners(zxdg_exporter_v2_interface, zxdg_importer_v2_interface);
  HookActivation();
}

void Relations::HookModality() {
  relay_.OnRequest(wl_registry_interface, "bind", [this](Call& call) {
    const wl_interface* type = call[3].object->type;
    tells_modality_ |= type == &gtk_shell1_interface || type == &xdg_wm_dialog_v1_interface;
  });
  relay_.OnRequest(gtk_shell1_interface, "get_gtk_surface",
                   [](Call& call) { call[0].As<About>()->surface = call[1].As<Surface>(); });
  relay_.OnRequest(gtk_surface1_interface, "set_dbus_properties", [](Call& call) {
    if (const Window* window = call.Self<About>().window()) call.backlog = window->backlog;
  });
  relay_.OnRequest(xdg_wm_dialog_v1_interface, "get_xdg_dialog", [](Call& call) {
    if (const Window* window = WindowOfRole(call[1].object)) {
      call[0].As<About>()->surface = window->surface;
    }
  });
  for (const wl_interface* type : {&gtk_surface1_interface, &xdg_dialog_v1_interface}) {
    for (const bool modal : {true, false}) {
      relay_.OnRequest(*type, modal ? "set_modal" : "unset_modal", [this, modal](Call& call) {
        Window* window = call.Self<About>().window();
        if (window == nullptr) return;
        window->modal = modal;
        call.backlog = window->backlog;
        host_.OnChanged();
      });
    }
  }
}

// Chromium's file chooser is GTK's, on a connection of its own. Both versions have the same shapes.
void Relations::HookOwners(const wl_interface& exporter, const wl_interface& importer) {
  const wl_message& exports = exporter.methods[ZXDG_EXPORTER_V1_EXPORT];
  const wl_message& imports = importer.methods[ZXDG_IMPORTER_V1_IMPORT];
  relay_.OnRequest(exporter, exports.name, [this](Call& call) {
    About& about = *call[0].As<About>();
    about.surface = call[1].As<Surface>();
    call.dropped = about.window() != nullptr && about.window()->backlog;
    if (!call.dropped) return;
    const std::string handle = absl::StrCat(kOwnHandle, host_.NewId());
    Export(handle, about.window());
    relay_.Tell(*about.object, "handle", {handle});
  });
  relay_.OnEvent(*exports.types[0], "handle",
                 [this](Call& call) { Export(call[0].text, call.Self<About>().window()); });
  relay_.OnRequest(importer, imports.name, [this](Call& call) {
    call.dropped = call[1].text.starts_with(kOwnHandle);
    const auto found = exported_.find(call[1].text);
    if (found != exported_.end() && found->second) {
      call[0].As<About>()->surface = found->second->surface;
    }
  });
  relay_.OnRequest(*imports.types[0], "set_parent_of", [this](Call& call) {
    Window* child = call[0].As<Surface>()->window.get();
    if (child == nullptr || child->IsPopup()) return;
    child->parent = call.Self<About>().window();
    child->has_foreign_owner = true;
    call.backlog = child->backlog;
    host_.OnChanged();
  });
}

void Relations::Export(const std::string& handle, Window* window) {
  std::erase_if(exported_, [](const auto& entry) { return !entry.second; });
  if (exported_.size() < kMostExported) exported_[handle] = window;
}

void Relations::HookActivation() {
  relay_.OnRequest(xdg_activation_token_v1_interface, "commit", [this](Call& call) {
    call.dropped = host_.IsDriven();
    if (call.dropped) relay_.Tell(call.target, "done", {std::string(kAgentsToken)});
  });
  // Any other token comes from something that the person did, such as a click on a link.
  relay_.OnRequest(xdg_activation_v1_interface, "activate", [this](Call& call) {
    const std::string& token = call[0].text;
    call.dropped = token == kAgentsToken || (token.empty() && host_.IsDriven());
    if (call.dropped || host_.IsDriven()) summoned_(/*by_agent=*/call.dropped);
  });
  for (const char* name : {"present", "request_focus"}) {
    relay_.OnRequest(gtk_surface1_interface, name,
                     [this](Call& call) { call.dropped = host_.IsDriven(); });
  }
}

}  // namespace backseat::proxy
