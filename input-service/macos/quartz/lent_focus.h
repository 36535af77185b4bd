#pragma once

#include <condition_variable>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <thread>

#include "input-service/dispatch/recovery_notes.h"
#include "input-service/dispatch/window_system.h"
#include "input-service/macos/ax/ax_api.h"
#include "input-service/macos/quartz/session.h"

namespace backseat::quartz {

FocusRecord FocusRecordFor(uint32_t window, bool gained);
// A press on no place in the window, which makes that its app's key window. With no release after
// it, it can work no control.
FocusRecord KeyRecordFor(uint32_t window);

// The frontmost ordinary window of the front app, or 0. A floating palette is in front without
// having the keys, so it counts only if the app shows nothing else.
uint32_t FrontWindow(Session& session);

// Whether `other` is the window, or one of its popups.
bool IsPartOf(uint64_t other, uint32_t window, const TargetState& state);

// Makes a background app believe that it is active, and that a window is its key window. Otherwise
// an ordinary view swallows its first click, and menus are disabled. No window is raised. The front
// app is told nothing: if it heard that it had lost the focus, it would drop the person's keys.
// Thread-safe.
class FocusLender {
 public:
  // Keeps the loan going.
  class Share {
   public:
    Share(FocusLender& lender, uint32_t window) : lender_(lender), window_(window) {}
    Share(const Share&) = delete;
    Share& operator=(const Share&) = delete;
    ~Share();

    // The app gets a moment to read it, and to open a menu for it, before the loan ends.
    void NoteInput() { last_input_ = SystemClock().Now(); }

   private:
    FocusLender& lender_;
    const uint32_t window_;
    Instant last_input_;
  };

  FocusLender(Session& session, ax::Api& ax, RecoveryNotes& notes);
  FocusLender(const FocusLender&) = delete;
  FocusLender& operator=(const FocusLender&) = delete;
  ~FocusLender();

  // Null where the app is in front, or the system does not take the records. The loan outlasts its
  // shares for as long as a popup that has opened meanwhile stays open, which its end would close.
  std::unique_ptr<Share> Lend(int32_t pid, uint32_t window, const TargetState& state);
  // Ends the loan that a killed run left, if this note tells of one.
  void Recover(const Note& note);

 private:
  struct Loan {
    int32_t pid = 0;
    // The app's key window before, if that was another.
    uint32_t former = 0;
    std::vector<uint32_t> earlier_popups = {};
    int shares = 0;
  };

  bool Focus(int32_t pid, uint32_t window, bool by_press);
  void End(uint32_t window, const Loan& loan);
  void EndThoseThatAreOver();
  void Watch();

  Session& session_;
  ax::Api& ax_;
  RecoveryNotes& notes_;
  std::mutex mutex_;
  std::condition_variable changed_;
  bool stopping_ = false;
  // By window.
  std::map<uint32_t, Loan> loans_;
  std::thread watcher_;
};

// What all sinks share.
struct Workbench {
  Session& session;
  ax::Api& ax;
  RecoveryNotes& notes;
  FocusLender focus{session, ax, notes};
};

}  // namespace backseat::quartz
