#pragma once

#include "coordinator/access/call.h"
#include "coordinator/watch/events/event_hub.h"
#include "coordinator/watch/open_streams.h"
#include "coordinator/windows/services.h"

namespace backseat {

// False for an action on an app that the policy hides from the caller.
bool MayHearOf(const Caller& caller, const v1::ActionEvent& action);

// The whole of a WatchEvents call.
absl::Status WatchEvents(const Services& services, const Clock& clock, EventHub& hub,
                         OpenStreams& open, const Call& call,
                         const Sink<v1::WatchEventsResponse>& sink);

}  // namespace backseat
