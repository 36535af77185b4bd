#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>

#include "input-service/dispatch/recovery_notes.h"
#include "input-service/dispatch/window_system.h"
#include "input-service/macos/ax/ax_api.h"
#include "input-service/macos/quartz/session.h"

namespace backseat::quartz {

FocusRecord FocusRecordFor(uint32_t window, bool gained);
// Half of a click on no place in the window, which makes that its app's key window.
FocusRecord KeyRecordFor(uint32_t window, bool down);

// The frontmost ordinary window of the front app, or 0. A floating palette is in front without
// having the keys, so it counts only if the app shows nothing else.
uint32_t FrontWindow(Session& session);

// Whether `other` is the window, or one of its popups.
bool IsPartOf(uint64_t other, uint32_t window, const TargetState& state);

class LentFocus;

// What all sinks share.
struct Workbench {
  Session& session;
  ax::Api& ax;
  RecoveryNotes& notes;
  std::mutex mutex = {};
  // By window.
  std::map<uint32_t, std::weak_ptr<LentFocus>> loans = {};
};

// While this lives a background app believes that it is active, and the window is its key window.
// Otherwise an ordinary view swallows its first click, and menus are disabled. No window is raised.
// The front app is told nothing: if it heard that it had lost the focus, it would drop the person's
// keys.
class LentFocus {
 public:
  // One for each window. Null where the app is in front, or the system does not take the records.
  static std::shared_ptr<LentFocus> For(Workbench& bench, int32_t pid, uint32_t window,
                                        const TargetState& state);

  LentFocus(Workbench& bench, int32_t pid, uint32_t window, const TargetState& state);
  LentFocus(const LentFocus&) = delete;
  LentFocus& operator=(const LentFocus&) = delete;
  ~LentFocus();

  // The app gets a moment to read it, and to open a menu for it, before the loan ends.
  void NoteInput() { last_input_ = SystemClock().Now(); }

  // Ends the loan that a killed run left, if this note tells of one.
  static void Recover(Session& session, const Note& note);

 private:
  bool Focus(uint32_t window, bool by_click);

  Workbench& bench_;
  const int32_t pid_;
  const uint32_t window_;
  // The app's key window before, if that was another.
  uint32_t former_ = 0;
  bool is_taken_ = false;
  Instant last_input_;
};

}  // namespace backseat::quartz
