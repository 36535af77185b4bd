#pragma once

#include <functional>
#include <map>

#include "wayland-proxy/relay/serials.h"
#include "wayland-proxy/scene/positioner.h"
#include "wayland-proxy/scene/surfaces.h"
#include "wayland-proxy/scene/window.h"

namespace backseat::proxy {

// One connection's windows and popups. It keeps from the compositor those that would take the
// person's focus, and stands in for it towards them.
class Shell {
 public:
  // What the shell needs of the rest of the proxy.
  class Host {
   public:
    virtual ~Host() = default;
    virtual uint64_t NewId() = 0;
    // Whether what the app does now may be an agent's doing.
    virtual bool IsDriven() const = 0;
    // Whether a top-level that opens now is to be withheld.
    virtual bool WithholdsWindow() = 0;
    // `area` counts from the layer's top left.
    virtual void OnPainted(uint64_t layer, const Box& area) = 0;
    virtual void OnChanged() = 0;
  };

  Shell(Relay& relay, Serials& serials, const Clock& clock, Host& host);

  // The open top-levels, the newest first.
  std::vector<Window*> Windows();
  // Of a top-level with its popups, from back to front.
  std::vector<Layer> Layers(Window& window);
  // The open popups that take all of the app's input.
  std::vector<Window*> Menus();
  bool HasWithheld();
  // Whether a window or popup has just been made, and is yet to be drawn.
  bool IsOpening();

  // The app takes this window for the active one, whichever the compositor says. Null ends that.
  void PretendActive(Window* window);
  // False while the compositor decides its size.
  bool Resize(Window& window, const Box& size);
  void Close(Window& window);
  // Gives the compositor all that was withheld.
  void Reveal();
  // A menu that was revealed has no grab, so the compositor would leave it open.
  void DismissRevealedMenus();

  // `done` is called once the app has read all that came before.
  void Ping(Window& window, std::function<void()> done);

  Surfaces& surfaces() { return surfaces_; }

 private:
  void HookRoles();
  void HookTopLevels();
  void HookDecorations();
  void HookPopups();
  void HookConfigures();
  void HookOutputs();
  void OnRole(const wl_interface& type, bool is_request, const char* name,
              std::function<void(Call&, Window&)> hook);

  void BeginRole(Window& window, const ObjectPtr& role);
  // Makes its xdg_surface at the compositor.
  void Introduce(Window& window);
  void EndRole(Window& window);
  bool OnCommit(Surface& surface);
  bool OnEmptyCommit(Window& window);
  void OnPainted(Surface& surface, std::optional<Box> area);

  static bool IsFloating(const Window& window);
  void TellStates(Window& window);
  void EndConfigure(Window& window, std::optional<uint32_t> real_serial);
  // Sends a configure of the proxy's own.
  void Configure(Window& window);
  void Place(Window& popup, const Positioner& rules);
  void Show(Window& window);
  void Adopt();
  void MakePopup(Window& popup);

  Relay& relay_;
  Serials& serials_;
  const Clock& clock_;
  Host& host_;
  Surfaces surfaces_;
  // The oldest first.
  std::vector<Ref<Window>> windows_;
  Ref<Window> pretended_;
  bool pretends_ = false;
  // The size of an output, in units.
  Box screen_{0, 0, 1920, 1080};
  std::deque<std::pair<uint32_t, std::function<void()>>> pings_;
};

// The window of an xdg_toplevel or an xdg_popup, or null.
Window* WindowOfRole(const ObjectPtr& role);

}  // namespace backseat::proxy
