#include "coordinator/watch/events/action_events.h"

#include "common/model/action_traits.h"
#include "common/state/journal/receipt.h"

namespace backseat {
namespace {

std::vector<DesktopPoint> PlacesOf(const v1::Action& action, const Lease& lease) {
  std::vector<DesktopPoint> places;
  for (const ImagePoint point : PointsOf(action)) {
    places.push_back(ToDesktop(point, lease.info->frame));
  }
  const std::optional<std::string> id = ElementIdOf(action);
  if (!id || !lease.content) return places;
  for (const ipc::v1::Node& node : lease.content->nodes) {
    const auto bounds = DesktopRect::From(node.element().bounds());
    if (node.element().id() == *id && !bounds.empty()) places.push_back(bounds.Center());
  }
  return places;
}

// Pressed steps in a row are one drag, so each release is a step of its own.
void AddPointerSteps(const Lease& lease, v1::ActionEvent& event) {
  std::optional<DesktopPoint> last;
  bool held = false;
  const auto add = [&](DesktopPoint place, bool pressed) {
    v1::PointerStep& step = *event.add_pointer();
    *step.mutable_point() = place.ToProto();
    step.set_pressed(pressed);
    last = place;
  };
  for (const v1::RecordedAction& recorded : event.actions()) {
    const v1::Action& action = recorded.action();
    const bool releases = action.has_click() || action.has_drag() || action.has_button_up() ||
                          action.has_perform_action() || action.has_show_context_menu();
    std::vector<DesktopPoint> places = PlacesOf(action, lease);
    if (places.empty() && last && (action.has_button_down() || action.has_button_up())) {
      places.push_back(*last);
    }
    held = held || action.has_button_down();
    for (const DesktopPoint place : places) add(place, held || releases);
    if (releases && !places.empty()) add(places.back(), false);
    held = held && !action.has_button_up();
  }
}

v1::ActionEvent Describe(const v1::ActionStatement& statement, const Lease* lease) {
  v1::ActionEvent event;
  event.set_caller(statement.caller());
  event.set_request_id(statement.request_id());
  event.set_operation(statement.operation().kind());
  *event.mutable_actions() = statement.actions();
  // With the digest, a watcher could test a guess at the text by typing it.
  for (v1::RecordedAction& action : *event.mutable_actions()) action.clear_text_hmac();
  if (lease == nullptr) return event;
  const ObservationInfo& seen = *lease->info;
  if (seen.target.has_window()) *event.mutable_window() = seen.target.window();
  *event.mutable_frame() = seen.frame;
  AddPointerSteps(*lease, event);
  return event;
}

}  // namespace

v1::Event ActionStarted(const v1::ActionStatement& statement, const Lease* lease) {
  v1::Event event;
  *event.mutable_action_started() = Describe(statement, lease);
  return event;
}

v1::Event ActionEnded(const v1::ActionStatement& statement, const Lease* lease,
                      const v1::ActionResult& result) {
  // Or else anyone could end a watcher's stream with a refused batch that is too large for it.
  v1::ActionStatement bounded = statement;
  BindResult(result, bounded);
  OmitUnstarted(bounded);
  v1::Event event;
  *event.mutable_action_ended() = Describe(bounded, lease);
  event.mutable_action_ended()->set_outcome(result.outcome());
  event.mutable_action_ended()->set_reason(result.reason());
  return event;
}

}  // namespace backseat
