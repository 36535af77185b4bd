#pragma once

#include <string>

#include "wayland-proxy/scene/surface.h"
#include "wayland-proxy/seat/devices.h"

namespace backseat::proxy {

// The app's side of an input method. It follows the keyboard, so while that is the agent's, the
// proxy is the input method.
class TextInputs {
 public:
  TextInputs(Relay& relay, PersonListener& listener);

  void Focus(Surface& surface);
  void HandBack();

  // Whether a field has the focus, and asks for text.
  bool IsEnabled();
  void Commit(const std::string& text);

 private:
  struct Input;

  void Show(Input& input, Surface* surface);

  Relay& relay_;
  std::vector<Ref<Input>> inputs_;
  bool is_agents_ = false;
  Ref<Surface> agents_focus_;
};

}  // namespace backseat::proxy
