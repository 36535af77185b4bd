#include "wayland-proxy/seat/keyboard.h"

#include <fcntl.h>
#include <sys/mman.h>

namespace backseat::proxy {
namespace {

// An entry this soon after a leave is a move between two windows of the app.
constexpr Duration kFocusMoves = std::chrono::milliseconds(100);

// The arguments of wl_keyboard.keymap.
Args KeymapFile(const std::string& text) {
  UniqueFd file(memfd_create("keymap", MFD_CLOEXEC));
  const size_t size = text.size() + 1;
  if (std::cmp_not_equal(pwrite(file.get(), text.c_str(), size, 0), size)) return {};
  return {uint32_t{WL_KEYBOARD_KEYMAP_FORMAT_XKB_V1}, wayland::Share(std::move(file)),
          static_cast<uint32_t>(size)};
}

}  // namespace

Keyboard::Keyboard(Relay& relay, Serials& serials, Shell& shell, const Clock& clock,
                   PersonListener& listener, std::function<void()> entering)
    : relay_(relay),
      serials_(serials),
      shell_(shell),
      clock_(clock),
      listener_(listener),
      entering_(std::move(entering)),
      devices_(relay, WL_SEAT_CAPABILITY_KEYBOARD, "get_keyboard",
               [this](Object& added) {
                 if (!is_agents_ || keymap_args_.empty()) return;
                 relay_.Tell(added, "keymap", keymap_args_);
                 relay_.Tell(added, "enter", {serials_.ForAgent(), shown_.get(), std::string()});
               }),
      text_(relay, listener) {
  HookFocus();
  HookKeys();
}

void Keyboard::HookFocus() {
  relay_.OnEvent(wl_keyboard_interface, "enter", [this](Call& call) {
    // As when the agent has closed the dialog that had the person's keyboard.
    const bool was_inside = real_.surface || clock_.Now() < real_.left_at + kFocusMoves;
    if (!was_inside) listener_.OnPerson();
    real_.surface = call[1].As<Surface>();
    real_.enter_serial = call[0].word;
    const std::vector<uint32_t> keys = FromArray(call[2].text);
    real_.keys = {keys.begin(), keys.end()};
    call.dropped = is_agents_;
    listener_.OnChanged();
  });
  relay_.OnEvent(wl_keyboard_interface, "leave", [this](Call& call) {
    NoteLeave();
    call.dropped = is_agents_;
  });
  // The compositor's leave would come too late to be passed on, and the app would repeat its key.
  relay_.OnRequest(wl_surface_interface, "destroy", [this](Call& call) {
    const Surface* surface = &call.Self<Surface>();
    if ((is_agents_ ? shown_ : real_.surface).get() == surface) {
      devices_.Tell("leave", {serials_.Neutral(), surface});
      keys_.clear();
    }
    if (real_.surface.get() == surface) NoteLeave();
  });
}

void Keyboard::NoteLeave() {
  real_.surface = {};
  real_.left_at = clock_.Now();
  real_.keys.clear();
  listener_.OnPersonLeft();
}

void Keyboard::HookKeys() {
  relay_.OnEvent(wl_keyboard_interface, "keymap", [this](Call& call) {
    real_.keymap = call.args;
    call.dropped = is_agents_;
  });
  relay_.OnEvent(wl_keyboard_interface, "modifiers", [this](Call& call) {
    real_.modifiers = call.args;
    call.dropped = is_agents_;
  });
  relay_.OnEvent(wl_keyboard_interface, "key", [this](Call& call) {
    listener_.OnPerson();
    if (call[3].word == WL_KEYBOARD_KEY_STATE_RELEASED) {
      real_.keys.erase(call[2].word);
    } else {
      real_.keys.insert(call[2].word);
    }
  });
}

void Keyboard::Enter(Surface* surface, uint32_t serial, const std::set<uint32_t>& keys) {
  shown_ = surface;
  devices_.Tell("enter", {serial, surface, ToArray({keys.begin(), keys.end()})});
}

void Keyboard::Focus(Window& window, const std::string& keymap) {
  if (!std::exchange(is_agents_, true)) shown_ = real_.surface;
  Surface& surface = *window.surface.get();
  const bool moves = RootOf(shown_.get()) != &window;
  if (moves) {
    ReleaseAll();
    devices_.Tell("leave", {serials_.Neutral(), shown_.get()});
    shown_ = {};
  }
  shell_.PretendActive(&window);
  if (keymap_.empty()) SetKeymap(keymap);
  if (!moves) {
    text_.Focus(*shown_.get());
    return;
  }
  entering_();
  Enter(&surface, serials_.ForAgent(), {});
  devices_.Tell("modifiers", {serials_.ForAgent(), modifiers_, 0, 0, 0});
  text_.Focus(surface);
}

void Keyboard::SetKeymap(const std::string& keymap) {
  if (!is_agents_ || keymap == keymap_) return;
  keymap_args_ = KeymapFile(keymap);
  if (keymap_args_.empty()) {
    relay_.Fail("there is no memory for a keymap");
    return;
  }
  keymap_ = keymap;
  devices_.Tell("keymap", keymap_args_);
  if (shown_) devices_.Tell("modifiers", {serials_.ForAgent(), modifiers_, 0, 0, 0});
}

void Keyboard::SetModifiers(uint32_t mask) {
  if (!is_agents_ || std::exchange(modifiers_, mask) == mask) return;
  devices_.Tell("modifiers", {serials_.ForAgent(), mask, 0, 0, 0});
}

void Keyboard::Press(uint32_t key) {
  if (!is_agents_ || !shown_ || !keys_.insert(key).second) return;
  devices_.Tell("key", {serials_.ForAgent(), MillisecondsOf(clock_), key,
                        uint32_t{WL_KEYBOARD_KEY_STATE_PRESSED}});
}

void Keyboard::Release(uint32_t key) {
  if (keys_.erase(key) == 0) return;
  devices_.Tell("key", {serials_.ForAgent(), MillisecondsOf(clock_), key,
                        uint32_t{WL_KEYBOARD_KEY_STATE_RELEASED}});
}

void Keyboard::ReleaseAll() {
  while (agent_holds()) Release(*keys_.begin());
  if (shown_) SetModifiers(0);
  modifiers_ = 0;
}

void Keyboard::HandBack() {
  if (!is_agents_) return;
  ReleaseAll();
  is_agents_ = false;
  keymap_.clear();
  const bool moves = shown_.get() != real_.surface.get();
  if (moves) devices_.Tell("leave", {serials_.Neutral(), shown_.get()});
  shell_.PretendActive(nullptr);
  if (!real_.keymap.empty()) devices_.Tell("keymap", real_.keymap);
  if (real_.surface) {
    if (moves) Enter(real_.surface.get(), serials_.ForPerson(real_.enter_serial), real_.keys);
    Args modifiers = real_.modifiers;
    modifiers[0] = serials_.Neutral();
    devices_.Tell("modifiers", modifiers);
  }
  text_.HandBack();
}

}  // namespace backseat::proxy
