#include "wayland-proxy/seat/text_inputs.h"

namespace backseat::proxy {

struct TextInputs::Input : State {
  // Where the compositor has its focus, and where the app believes it to be.
  Ref<Surface> real;
  Ref<Surface> shown;
  bool next_enabled = false;
  bool enabled = false;
  uint32_t commits = 0;
};

TextInputs::TextInputs(Relay& relay, PersonListener& listener) : relay_(relay) {
  const wl_interface& type = zwp_text_input_v3_interface;
  relay_.OnRequest(zwp_text_input_manager_v3_interface, "get_text_input", [this](Call& call) {
    Living(inputs_);
    inputs_.emplace_back(call[0].As<Input>());
    if (is_agents_) Show(*call[0].As<Input>(), agents_focus_.get());
  });
  for (const bool on : {true, false}) {
    relay_.OnRequest(type, on ? "enable" : "disable",
                     [on](Call& call) { call.Self<Input>().next_enabled = on; });
    relay_.OnEvent(type, on ? "enter" : "leave", [this, on](Call& call) {
      call.dropped = true;
      auto& input = call.Self<Input>();
      input.real = on ? call[0].As<Surface>() : nullptr;
      if (!is_agents_) Show(input, input.real.get());
    });
  }
  relay_.OnRequest(wl_surface_interface, "destroy", [this](Call& call) {
    for (Input* input : Living(inputs_)) {
      if (input->shown.get() == &call.Self<Surface>()) Show(*input, nullptr);
    }
  });
  relay_.OnRequest(type, "commit", [](Call& call) {
    auto& input = call.Self<Input>();
    input.enabled = input.next_enabled;
    ++input.commits;
  });
  for (const char* name : {"preedit_string", "commit_string"}) {
    relay_.OnEvent(type, name, [this, &listener](Call& call) {
      if (!call[0].text.empty()) listener.OnPerson();
      call.dropped = is_agents_;
    });
  }
  relay_.OnEvent(type, "delete_surrounding_text",
                 [&listener](Call& /*call*/) { listener.OnPerson(); });
  relay_.OnEvent(type, "done", [this](Call& call) { call.dropped = is_agents_; });
}

void TextInputs::Show(Input& input, Surface* surface) {
  if (input.shown.get() == surface) return;
  relay_.Tell(*input.object, "leave", {input.shown.get()});
  input.shown = surface;
  input.enabled = false;
  relay_.Tell(*input.object, "enter", {surface});
}

void TextInputs::Focus(Surface& surface) {
  is_agents_ = true;
  agents_focus_ = &surface;
  for (Input* input : Living(inputs_)) Show(*input, &surface);
}

void TextInputs::HandBack() {
  is_agents_ = false;
  for (Input* input : Living(inputs_)) {
    // The app enables its field only as it hears of an entry, and the compositor may have missed
    // that.
    Show(*input, nullptr);
    Show(*input, input->real.get());
  }
}

bool TextInputs::IsEnabled() {
  return is_agents_ && std::ranges::any_of(Living(inputs_), &Input::enabled);
}

void TextInputs::Commit(const std::string& text) {
  for (const Input* input : Living(inputs_)) {
    if (!is_agents_ || !input->enabled) continue;
    relay_.Tell(*input->object, "commit_string", {text});
    relay_.Tell(*input->object, "done", {input->commits});
  }
}

}  // namespace backseat::proxy
