#include "wayland-proxy/seat/pointer.h"

namespace backseat::proxy {
namespace {

// What a notch counts for in wl_pointer.axis. GTK divides by this.
constexpr int kUnitsPerNotch = 10;
constexpr size_t kPressesKept = 8;

std::optional<Placed> Find(const std::vector<Layer>& layers, const Surface* surface) {
  for (const Layer& layer : layers) {
    const auto found = std::ranges::find(layer.surfaces, surface, &Placed::surface);
    if (found != layer.surfaces.end()) return *found;
  }
  return std::nullopt;
}

}  // namespace

Pointer::Pointer(Relay& relay, Serials& serials, Shell& shell, Selection& clipboard,
                 const Clock& clock, PersonListener& listener)
    : relay_(relay),
      serials_(serials),
      shell_(shell),
      clock_(clock),
      listener_(listener),
      devices_(relay, WL_SEAT_CAPABILITY_POINTER, "get_pointer",
               [this](Object& /*added*/) {
                 if (is_agents_) Show(nullptr, 0, 0, 0);
               }),
      drag_(relay, serials, clipboard, clock, [this] {
        if (buttons_.empty() || !window_) return false;
        Show(nullptr, 0, 0, 0);
        Move(*window_.get(), point_);
        return true;
      }) {
  HookMoves();
  HookPresses();
}

void Pointer::HookMoves() {
  relay_.OnEvent(wl_pointer_interface, "enter", [this](Call& call) {
    YieldIfIdle();
    real_ = {call[1].As<Surface>(), call[0].word, call[2].integer(), call[3].integer(), {}};
    call.dropped = is_agents_;
  });
  relay_.OnEvent(wl_pointer_interface, "leave", [this](Call& call) {
    real_ = {};
    call.dropped = is_agents_;
  });
  relay_.OnRequest(wl_surface_interface, "destroy", [this](Call& call) {
    const Surface* surface = &call.Self<Surface>();
    if ((is_agents_ ? shown_ : real_.surface).get() == surface)
      Tell("leave", {serials_.Neutral(), surface});
    if (real_.surface.get() == surface) real_ = {};
  });
  relay_.OnEvent(wl_pointer_interface, "motion", [this](Call& call) {
    YieldIfIdle();
    real_.x = call[1].integer();
    real_.y = call[2].integer();
    call.dropped = is_agents_;
  });
  const auto drop_while_agents = [this](Call& call) { call.dropped = is_agents_; };
  relay_.OnEvent(wl_pointer_interface, "frame", drop_while_agents);
  relay_.OnEvent(wl_pointer_interface, "axis_stop", drop_while_agents);
  relay_.OnEvent(zwp_relative_pointer_v1_interface, "relative_motion", drop_while_agents);
}

void Pointer::HookPresses() {
  relay_.OnEvent(wl_pointer_interface, "button", [this](Call& call) {
    listener_.OnPerson();
    if (call[3].word == WL_POINTER_BUTTON_STATE_RELEASED) {
      real_.buttons.erase(call[2].word);
      return;
    }
    Window* window = RootOf(real_.surface.get());
    if (!real_.buttons.insert(call[2].word).second || window == nullptr) return;
    ++window->presses;
    window->pressed_at.push_back(PersonIn(*window).value_or(Point{}));
    if (window->pressed_at.size() > kPressesKept) window->pressed_at.pop_front();
  });
  const auto is_person = [this](Call& /*call*/) { listener_.OnPerson(); };
  for (const char* name : {"axis", "axis_source", "axis_discrete", "axis_value120"}) {
    relay_.OnEvent(wl_pointer_interface, name, is_person);
  }
  relay_.OnEvent(wl_touch_interface, "down", is_person);
  relay_.OnEvent(wl_touch_interface, "motion", is_person);
  relay_.OnEvent(zwp_tablet_tool_v2_interface, "down", is_person);
  relay_.OnEvent(zwp_tablet_tool_v2_interface, "pressure", is_person);
  relay_.OnEvent(zwp_pointer_gesture_pinch_v1_interface, "begin", is_person);
  relay_.OnEvent(zwp_pointer_gesture_swipe_v1_interface, "begin", is_person);
  relay_.OnEvent(wl_data_device_interface, "enter", is_person);
  relay_.OnEvent(wl_data_device_interface, "motion", is_person);
}

void Pointer::YieldIfIdle() {
  if (!agent_holds() && !listener_.IsVisited()) HandBack();
}

std::optional<Point> Pointer::PersonIn(Window& window) {
  if (!window.IsOpen() || RootOf(real_.surface.get()) != &window) return std::nullopt;
  const std::optional<Placed> placed = Find(shell_.Layers(window), real_.surface.get());
  if (!placed) return std::nullopt;
  return placed->box.origin() + Point{wl_fixed_to_int(real_.x), wl_fixed_to_int(real_.y)};
}

void Pointer::Tell(std::string_view event, const Args& args) {
  devices_.Tell(event, args);
  devices_.Tell("frame");
}

void Pointer::Show(Surface* surface, uint32_t serial, int32_t x, int32_t y) {
  if (shown_) Tell("leave", {serials_.Neutral(), shown_.get()});
  shown_ = surface;
  if (surface != nullptr) Tell("enter", {serial, surface, x, y});
}

void Pointer::Move(Window& window, Point point) {
  if (!window.IsOpen()) return;
  if (!std::exchange(is_agents_, true)) shown_ = real_.surface;
  window_ = &window;
  point_ = point;
  const std::vector<Layer> layers = shell_.Layers(window);
  // A surface keeps the pointer while a button is down, unless a menu has opened.
  std::optional<Placed> under;
  if (agent_holds() && shell_.Menus().empty()) under = Find(layers, shown_.get());
  if (!under) under = SurfaceAt(layers, point);
  const Placed target = under.value_or(Placed{window.surface.get(), layers.front().surface_box});
  const Point inside = point - target.box.origin();
  if (drag_.active()) {
    drag_.MoveTo(*target.surface, inside);
    return;
  }
  const int32_t x = wl_fixed_from_int(Tamed(inside.x));
  const int32_t y = wl_fixed_from_int(Tamed(inside.y));
  if (target.surface != shown_.get()) Show(target.surface, serials_.ForAgent(), x, y);
  Tell("motion", {MillisecondsOf(clock_), x, y});
}

void Pointer::Press(uint32_t button) {
  if (!is_agents_ || !buttons_.insert(button).second || drag_.active()) return;
  Tell("button", {serials_.ForAgent(), MillisecondsOf(clock_), button,
                  uint32_t{WL_POINTER_BUTTON_STATE_PRESSED}});
}

void Pointer::Release(uint32_t button) {
  if (buttons_.erase(button) == 0) return;
  if (drag_.active()) {
    if (!agent_holds()) drag_.Drop();
  } else if (shown_) {
    Tell("button", {serials_.ForAgent(), MillisecondsOf(clock_), button,
                    uint32_t{WL_POINTER_BUTTON_STATE_RELEASED}});
  }
  if (!shown_ && window_) Move(*window_.get(), point_);
}

void Pointer::Turn(const v1::Wheel& wheel) {
  if (!is_agents_ || drag_.active()) return;
  const uint32_t axis =
      wheel.x() != 0 ? WL_POINTER_AXIS_HORIZONTAL_SCROLL : WL_POINTER_AXIS_VERTICAL_SCROLL;
  const int count = std::clamp(wheel.x() != 0 ? wheel.x() : wheel.y(), -1000, 1000);
  devices_.Tell("axis_source", {uint32_t{WL_POINTER_AXIS_SOURCE_WHEEL}});
  for (const ObjectPtr& pointer : devices_.All()) {
    if (pointer->version >= WL_POINTER_AXIS_VALUE120_SINCE_VERSION) {
      relay_.Tell(*pointer, "axis_value120", {axis, 120 * count});
    } else {
      relay_.Tell(*pointer, "axis_discrete",
                  {axis, wheel.x() != 0 && wheel.counts_backwards() ? -count : count});
    }
  }
  Tell("axis", {MillisecondsOf(clock_), axis, wl_fixed_from_int(kUnitsPerNotch * count)});
}

void Pointer::HandBack() {
  if (!is_agents_) return;
  window_ = {};
  drag_.Cancel();
  while (agent_holds()) Release(*buttons_.begin());
  is_agents_ = false;
  Show(nullptr, 0, 0, 0);
  Show(real_.surface.get(), serials_.ForPerson(real_.enter_serial), real_.x, real_.y);
}

}  // namespace backseat::proxy
