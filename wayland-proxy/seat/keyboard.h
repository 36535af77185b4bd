#pragma once

#include <set>

#include "wayland-proxy/scene/shell.h"
#include "wayland-proxy/seat/text_inputs.h"

namespace backseat::proxy {

// As Pointer, for the keyboard. The agent's has its own keymap, modifiers and focus.
class Keyboard {
 public:
  // `entering` is called just before the agent's keyboard enters a window.
  Keyboard(Relay& relay, Serials& serials, Shell& shell, const Clock& clock,
           PersonListener& listener, std::function<void()> entering);

  void Focus(Window& window, const std::string& keymap);
  // These do nothing unless the app has the agent's keyboard.
  void SetKeymap(const std::string& keymap);
  void SetModifiers(uint32_t mask);
  void Press(uint32_t key);
  void Release(uint32_t key);
  void HandBack();

  TextInputs& text() { return text_; }
  bool is_agents() const { return is_agents_; }
  bool agent_holds() const { return !keys_.empty(); }
  bool person_holds() const { return !real_.keys.empty(); }
  // The top-level window that has the person's keyboard, or null.
  Window* PersonsWindow() const { return RootOf(real_.surface.get()); }

 private:
  void HookFocus();
  void HookKeys();
  void NoteLeave();
  void Enter(Surface* surface, uint32_t serial, const std::set<uint32_t>& keys);
  void ReleaseAll();

  Relay& relay_;
  Serials& serials_;
  Shell& shell_;
  const Clock& clock_;
  PersonListener& listener_;
  const std::function<void()> entering_;
  Devices devices_;
  TextInputs text_;

  struct {
    Ref<Surface> surface;
    Instant left_at;
    uint32_t enter_serial = 0;
    std::set<uint32_t> keys;
    // The arguments of the last of each.
    Args keymap;
    Args modifiers{0, 0, 0, 0, 0};
  } real_;

  bool is_agents_ = false;
  // The rest counts only then. The surface that the app believes to have the keyboard.
  Ref<Surface> shown_;
  std::string keymap_;
  Args keymap_args_;
  uint32_t modifiers_ = 0;
  std::set<uint32_t> keys_;
};

}  // namespace backseat::proxy
