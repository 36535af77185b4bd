#include "input-service/dispatch/held_input.h"

#include <algorithm>
#include <utility>

namespace backseat {

using Kind = Event::Kind;

HeldInput::HeldInput(WindowSystem& system, ipc::v1::Target target)
    : system_(system), target_(std::move(target)) {}

HeldInput::~HeldInput() {
  if (!holding()) return;
  // A real button must come up even when its window is gone.
  const TargetState state = system_.Look(target_).value_or(TargetState{});
  for (const Down& down : std::vector(down_.rbegin(), down_.rend())) {
    Event release = down.press;
    release.kind = release.IsKey() ? Kind::kKeyUp : Kind::kButtonUp;
    release.point = pointer_.value_or(release.point);
    std::span<const Event> burst(&release, 1);
    Send(down.route, burst, state, NeverHalt);
  }
}

bool HeldInput::HoldsBy(Route route) const {
  return std::ranges::count(down_, route, &Down::route) > 0;
}

std::optional<Route> HeldInput::RouteOfHeld(const v1::Action& action) const {
  if (action.has_key_up()) {
    const absl::StatusOr<Key> key = ParseKey(action.key_up().key());
    const auto down = key.ok() ? FindDown({.kind = Kind::kKeyUp, .key = *key}) : down_.end();
    if (down != down_.end()) return down->route;
  } else if (action.has_move() || action.has_button_up() || action.has_button_down() ||
             action.has_click() || action.has_drag()) {
    for (const Down& down : down_) {
      if (down.press.IsPointer()) return down.route;
    }
  }
  return std::nullopt;
}

bool HeldInput::IsIdle(const Event& event) const {
  const bool presses = event.kind == Kind::kButtonDown || event.kind == Kind::kKeyDown;
  return (presses || event.IsRelease()) && presses == (FindDown(event) != down_.end());
}

bool HeldInput::HoldsButton() const {
  return std::ranges::any_of(down_, &Event::IsPointer, &Down::press);
}

bool HeldInput::HoldsKey() const { return std::ranges::any_of(down_, &Event::IsKey, &Down::press); }

ModifierSet HeldInput::held_modifiers() const {
  ModifierSet held;
  for (const Down& down : down_) {
    const auto* modifier = std::get_if<Modifier>(&down.press.key);
    if (modifier != nullptr && down.press.IsKey()) held.Add(*modifier);
  }
  return held;
}

std::vector<Event> HeldInput::WithHeldModifiers(std::span<const Event> events) const {
  const ModifierSet held = held_modifiers();
  std::vector<Event> modified(events.begin(), events.end());
  for (Event& event : modified) {
    if (event.kind != Kind::kKeyTap) event.modifiers.Add(held);
  }
  return modified;
}

EventSink& HeldInput::sink(Route route) {
  std::unique_ptr<EventSink>& sink = sinks_[route];
  if (!sink) sink = system_.OpenSink(route, target_);
  return *sink;
}

std::optional<Halt> HeldInput::Send(Route route, std::span<const Event>& events,
                                    const TargetState& state, const HaltCheck& must_halt) {
  const std::vector<Event> modified = WithHeldModifiers(events);
  std::span<const Event> burst(modified);
  EventSink& out = sink(route);
  RETURN_IF_HALTED(out.BeginBurst(burst, state, must_halt));
  std::optional<Halt> halt;
  for (size_t i = 0; i < burst.size(); ++i) {
    halt = must_halt();
    if (halt) break;
    if (!IsIdle(burst[i])) {
      out.Send(i);
      Record(route, events.front());
    }
    events = events.subspan(1);
  }
  out.EndBurst();
  return halt;
}

std::vector<HeldInput::Down>::const_iterator HeldInput::FindDown(const Event& event) const {
  return std::ranges::find_if(down_, [&](const Down& down) {
    if (down.press.IsKey() != event.IsKey()) return false;
    return event.IsKey() ? down.press.key == event.key : down.press.button == event.button;
  });
}

void HeldInput::Record(Route route, const Event& event) {
  if (event.IsPointer()) pointer_ = event.point;
  if (event.IsRelease()) down_.erase(FindDown(event));
  if (event.kind == Kind::kButtonDown || event.kind == Kind::kKeyDown) {
    down_.push_back({route, event});
  }
}

}  // namespace backseat
