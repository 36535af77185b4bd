#pragma once

#include <vector>

#include "backseat/v1/event.pb.h"
#include "coordinator/access/caller.h"
#include "coordinator/watch/events/event_hub.h"
#include "coordinator/watch/open_streams.h"
#include "coordinator/windows/services.h"
#include "coordinator/windows/window_filter.h"

namespace backseat {

// What leads from one list of windows to the next: first those that went. The events have no time.
std::vector<v1::Event> WindowEvents(const std::vector<v1::Window>& before,
                                    const std::vector<v1::Window>& after);

// False for an action on an app that the policy hides from the caller.
bool MayHearOf(const Caller& caller, const v1::ActionEvent& action);

// The whole of a WatchEvents call.
absl::Status WatchEvents(const Services& services, const Clock& clock, EventHub& hub,
                         OpenStreams& open, const Call& call,
                         const Sink<v1::WatchEventsResponse>& sink);

}  // namespace backseat
