#pragma once

#include <set>

#include "wayland-proxy/scene/shell.h"
#include "wayland-proxy/seat/devices.h"
#include "wayland-proxy/seat/drag.h"

namespace backseat::proxy {

// An app has one pointer, which is the person's or the agent's at any moment. This follows the
// person's while the app has the agent's, so that it can give it back as it is by then.
class Pointer {
 public:
  Pointer(Relay& relay, Serials& serials, Shell& shell, Selection& clipboard, const Clock& clock,
          PersonListener& listener);

  // `point` counts from the window's top left.
  void Move(Window& window, Point point);
  void Press(uint32_t button);
  void Release(uint32_t button);
  void Turn(const v1::Wheel& wheel);
  // Lets up the agent's buttons first.
  void HandBack();

  bool agent_holds() const { return !buttons_.empty(); }
  bool person_holds() const { return !real_.buttons.empty(); }
  // Where the person's pointer is, if it is in that window.
  std::optional<Point> PersonIn(Window& window);

 private:
  void HookMoves();
  void HookPresses();
  // The person's pointer has only moved: that ends a hover of the agent's, but nothing more.
  void YieldIfIdle();
  void Show(Surface* surface, uint32_t serial, int32_t x, int32_t y);
  void Tell(std::string_view event, const Args& args);

  Relay& relay_;
  Serials& serials_;
  Shell& shell_;
  const Clock& clock_;
  PersonListener& listener_;
  Devices devices_;
  Drag drag_;

  struct {
    Ref<Surface> surface;
    uint32_t enter_serial = 0;
    wl_fixed_t x = 0;
    wl_fixed_t y = 0;
    std::set<uint32_t> buttons;
  } real_;

  bool is_agents_ = false;
  // The rest counts only then. The surface that the app believes the pointer to be in.
  Ref<Surface> shown_;
  Ref<Window> window_;
  Point point_;
  std::set<uint32_t> buttons_;
};

}  // namespace backseat::proxy
