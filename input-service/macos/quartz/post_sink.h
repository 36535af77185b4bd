#pragma once

#include <atomic>
#include <memory>

#include "input-service/dispatch/recovery_notes.h"
#include "input-service/dispatch/window_system.h"
#include "input-service/macos/ax/ax_api.h"
#include "input-service/macos/quartz/session.h"

namespace backseat::quartz {

// What all sinks share.
struct Workbench {
  Session& session;
  ax::Api& ax;
  RecoveryNotes& notes;
  // The one process for which the front app's place is being used, by a loan of the focus or by
  // foreground input; -1 for a display, and 0 for none.
  std::atomic<int32_t> front_user = 0;
};

// Posts to the window's process, or with `foreground` as the real pointer and keyboard.
std::unique_ptr<EventSink> OpenPostSink(Workbench& bench, const ipc::v1::Target& target,
                                        bool foreground);

// Lets up the button or key that a killed run left down, if this note tells of one.
void RecoverRelease(Session& session, const Note& note);

}  // namespace backseat::quartz
