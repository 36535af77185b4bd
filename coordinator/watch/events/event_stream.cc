#include "coordinator/watch/events/event_stream.h"

#include <algorithm>

#include "common/base/worker.h"
#include "coordinator/windows/layout_watch.h"
#include "coordinator/windows/window_selector.h"

namespace backseat {
namespace {

constexpr Duration kPauseAfterFailure = std::chrono::milliseconds(500);

// Each watcher has its own list, because the policy shows each its own desktop. The list outlasts
// a failure, so what changed while the capture service was down is told afterwards.
void ReportWindows(const Services& services, const Clock& clock, const Caller& caller,
                   std::vector<v1::Window> known, EventQueue& queue, const Worker& worker) {
  LayoutWatch layout(services.capture);
  while (worker.wanted()) {
    const absl::StatusOr<WindowList> list =
        layout.Next(caller, {.cancellation = worker.dismissal()});
    if (!list.ok()) {
      worker.Sleep(kPauseAfterFailure);
      continue;
    }
    std::vector<v1::Window> listed = ListWindows(*list, {}, false);
    for (v1::Event& event : WindowEvents(known, listed)) {
      *event.mutable_time() = ToProto(clock.WallNow());
      queue.Push(std::make_shared<const v1::Event>(std::move(event)));
    }
    known = std::move(listed);
  }
}

}  // namespace

std::vector<v1::Event> WindowEvents(const std::vector<v1::Window>& before,
                                    const std::vector<v1::Window>& after) {
  const auto lacks = [](const std::vector<v1::Window>& list, const v1::Window& window) {
    return std::ranges::none_of(list, [&](const auto& each) { return SameIdentity(each, window); });
  };
  std::vector<v1::Event> events;
  for (const v1::Window& window : before) {
    if (lacks(after, window)) *events.emplace_back().mutable_window_disappeared() = window;
  }
  for (const v1::Window& window : after) {
    if (lacks(before, window)) *events.emplace_back().mutable_window_appeared() = window;
  }
  return events;
}

bool MayHearOf(const Caller& caller, const v1::ActionEvent& action) {
  if (action.has_window()) return caller.MaySee(action.window(), action.caller());
  // On a display, and without a lease, there is no telling which app it concerns.
  return !caller.apps().HasLists() || action.caller() == caller.name();
}

absl::Status WatchEvents(const Services& services, const Clock& clock, EventHub& hub,
                         OpenStreams& open, const Call& call,
                         const Sink<v1::WatchEventsResponse>& sink) {
  ASSIGN_OR_RETURN(const OpenStreams::Place place, open.Enter(call.caller.name()));
  ASSIGN_OR_RETURN(const WindowList list, services.ListWindows(call.caller));
  const std::shared_ptr<EventQueue> queue =
      hub.Watch([caller = call.caller](const auto& action) { return MayHearOf(caller, action); });
  const Worker windows([&](const Worker& worker) {
    ReportWindows(services, clock, call.caller, ListWindows(list, {}, false), *queue, worker);
  });
  const Cancellation ended = Cancellation::AnyOf({call.hung_up, open.closing()});
  while (!call.hung_up.cancelled()) {
    if (open.closed()) return absl::UnavailableError("the server is stopping");
    const std::optional<v1::WatchEventsResponse> next = queue->Pop(std::chrono::hours(1), ended);
    if (next && !sink(*next)) break;
  }
  return absl::CancelledError("the caller has gone");
}

}  // namespace backseat
