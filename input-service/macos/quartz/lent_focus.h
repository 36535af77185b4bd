#pragma once

#include <cstdint>

#include "input-service/dispatch/recovery_notes.h"
#include "input-service/macos/quartz/session.h"

namespace backseat::quartz {

FocusRecord FocusRecordFor(uint32_t window, bool gained);

// The frontmost ordinary window of the front app, or 0. A floating palette is in front without
// having the keys, so it counts only if the app shows nothing else.
uint32_t FrontWindow(Session& session);

// While this lives a background app believes that it is active, which drags and web content need.
// No window is raised, and the person's keys still go to the front app.
class LentFocus {
 public:
  LentFocus(Session& session, RecoveryNotes& notes, int32_t pid, uint32_t window);
  LentFocus(const LentFocus&) = delete;
  LentFocus& operator=(const LentFocus&) = delete;
  ~LentFocus();

  // Ends the loan that a killed run left, if this note tells of one.
  static void Recover(Session& session, const Note& note);

 private:
  Session& session_;
  RecoveryNotes& notes_;
  const int32_t pid_;
  const uint32_t window_;
};

}  // namespace backseat::quartz
