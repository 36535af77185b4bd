#pragma once

#include "common/base/cancellation.h"
#include "common/base/clock.h"
#include "coordinator/access/caller.h"
#include "coordinator/act/asks/ask_table.h"
#include "coordinator/act/process_queue.h"
#include "coordinator/act/stop/stop_switch.h"
#include "coordinator/act/stop/takeover_switch.h"
#include "coordinator/journal/journal.h"
#include "coordinator/journal/secret_store.h"
#include "coordinator/leases/lease_table.h"
#include "coordinator/leases/session_table.h"
#include "coordinator/observe/observer.h"
#include "coordinator/watch/events/event_hub.h"
#include "coordinator/windows/services.h"

namespace backseat {

// What every action works with.
struct ActionTools {
  Services services;
  LeaseTable& leases;
  ProcessQueue& queue;
  Journal& journal;
  Observer& observer;
  const StopSwitch& stop;
  TakeoverSwitch& takeover;
  AskTable& asks;
  SecretStore& secrets;
  EventHub& events;
  SessionTable& sessions;
  const Clock& clock;
  // Nobody sits at it.
  bool private_desktop = false;
  bool has_approvers = false;
};

// What all parts of one request work with. Each of these outlives them.
struct ActionScope {
  const ActionTools& tools;
  const Caller& caller;
  const SessionUse& session;
  const Cancellation& cancellation;
};

}  // namespace backseat
