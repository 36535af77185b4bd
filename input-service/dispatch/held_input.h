#pragma once

#include <map>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "input-service/dispatch/window_system.h"

namespace backseat {

// Everything that is sent to one target goes through its HeldInput, the one owner of the buttons
// and keys that are down. It lives for a batch, or for a chain of them while something is held, and
// its end lets everything up.
class HeldInput {
 public:
  HeldInput(WindowSystem& system, ipc::v1::Target target);
  HeldInput(const HeldInput&) = delete;
  HeldInput& operator=(const HeldInput&) = delete;
  ~HeldInput();

  const ipc::v1::Target& target() const { return target_; }
  bool holding() const { return !down_.empty(); }
  bool HoldsBy(Route route) const;
  bool HoldsKey() const;
  bool HoldsButton() const;
  ModifierSet held_modifiers() const;
  // Absent until a pointer event was sent.
  std::optional<DesktopPoint> pointer() const { return pointer_; }

  // The route that `action` has to take because it carries or releases something that is down.
  std::optional<Route> RouteOfHeld(const v1::Action& action) const;
  // Whether `event` would press what is down, or release what is up. Send passes over these.
  bool IsIdle(const Event& event) const;

  // As Send would send them.
  std::vector<Event> WithHeldModifiers(std::span<const Event> events) const;
  EventSink& sink(Route route);

  // Sends the first of `events` as one burst, with the held modifiers added, and drops from
  // `events` those that it dealt with. None may be a pacing event.
  std::optional<Halt> Send(Route route, std::span<const Event>& events, const TargetState& state,
                           const HaltCheck& must_halt);

 private:
  struct Down {
    Route route;
    Event press;
  };

  std::vector<Down>::const_iterator FindDown(const Event& event) const;
  void Record(Route route, const Event& event);

  WindowSystem& system_;
  const ipc::v1::Target target_;
  std::map<Route, std::unique_ptr<EventSink>> sinks_;
  // In the order of pressing.
  std::vector<Down> down_;
  std::optional<DesktopPoint> pointer_;
};

}  // namespace backseat
