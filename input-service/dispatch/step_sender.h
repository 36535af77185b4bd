#pragma once

#include <optional>
#include <span>
#include <vector>

#include "input-service/dispatch/batch.h"
#include "input-service/dispatch/keys/key_place.h"
#include "input-service/dispatch/planner.h"

namespace backseat {

// Carries the pointer and key actions of one batch to its target, each by the route that it picks.
class StepSender {
 public:
  // A route, and an action's events as paced for it.
  struct Course {
    Route route = Route::kForeground;
    std::vector<Event> events;
  };

  // All outlive this. `state` is the target as the batch last saw it.
  StepSender(const ipc::v1::Batch& request, const BatchTools& tools, KeyPlace& keys,
             const TargetState& state)
      : request_(request), tools_(tools), keys_(keys), state_(state) {}

  // Sends nothing. Halts unless a route that the batch may use carries the action.
  std::optional<Halt> Plan(const v1::Action& action, const PointMap& to_desktop, Course& course);
  // Waits until the course may begin: for the seat, and for the app to forget the last click.
  // `waited` says that the target must be looked at again.
  std::optional<Halt> AwaitStart(const Course& course, bool& waited);
  // Gives the window the focus or the pretence of it, and waits until its app has read that.
  std::optional<Halt> PrepareFor(const v1::Action& action, const Course& course);
  std::optional<Halt> Send(const v1::Action& action, const Course& course, StepOutcome& step);
  // As before events, for a call to the app.
  std::optional<Halt> PrepareForCall();

 private:
  std::optional<Halt> Fill(const v1::Action& action, const PointMap& to_desktop, Course& course);
  std::optional<Halt> Prepare(Route route);
  // Brings the window that a drag ends on to the front, behind the target.
  std::optional<Halt> PrepareDrop(const ipc::v1::Target& drop, DesktopPoint point);
  std::optional<Halt> AwaitApp(Route route);
  // It is no part of any step's count.
  std::optional<Halt> PressDelete(Route route);
  DesktopPoint PlaceForStandIn(Route route, std::span<const Event> burst) const;
  std::optional<Halt> Play(const Course& course, bool types, StepOutcome& step);
  int32_t app() const { return request_.target().window().pid(); }

  const ipc::v1::Batch& request_;
  const BatchTools& tools_;
  KeyPlace& keys_;
  const TargetState& state_;
  bool activated_ = false;
};

}  // namespace backseat
