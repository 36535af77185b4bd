#pragma once

#include <functional>
#include <map>

#include "wayland-proxy/scene/shell.h"

namespace backseat::proxy {

// What one connection says of its windows outside xdg-shell: which are modal, which belong to
// another connection's, and which want the focus.
class Relations {
 public:
  // By their handles, the windows of all connections that may own another's.
  using Exported = std::map<std::string, Ref<Window>>;
  // Is told when the app is asked for from outside, as by its icon.
  using Summoned = std::function<void(bool by_agent)>;

  Relations(Relay& relay, Shell::Host& host, Exported& exported, Summoned summoned);

  // Where the toolkit has no way to say, every dialog is taken for modal.
  bool IsModal(const Window& window) const {
    return tells_modality_ ? window.modal : static_cast<bool>(window.parent);
  }

 private:
  void HookModality();
  void HookOwners(const wl_interface& exporter, const wl_interface& importer);
  void HookActivation();
  void Export(const std::string& handle, Window* window);

  Relay& relay_;
  Shell::Host& host_;
  Exported& exported_;
  const Summoned summoned_;
  bool tells_modality_ = false;
};

}  // namespace backseat::proxy
