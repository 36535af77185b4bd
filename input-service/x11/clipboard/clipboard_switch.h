#pragma once

#include <condition_variable>
#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string>

#include "common/x11/events.h"
#include "input-service/commands/clipboard_turns.h"
#include "input-service/x11/clipboard/app_keys.h"
#include "input-service/x11/clipboard/persons_input.h"
#include "input-service/x11/clipboard/selection_owner.h"

namespace backseat::x11 {

// Follows who owns the selections and for whom, and while the clipboard is ours gives each app that
// asks its own view: a paste's text, a caller's own copy, the desktop's content, or nothing. It
// never waits for an app.
//
// All members are used under Lock or Sync.
class ClipboardSwitch {
 public:
  using Lock = std::unique_lock<std::mutex>;

  struct Owner {
    xcb_window_t window = XCB_NONE;
    AppKey app = kEveryApp;
    // Grows with each claim of another client's.
    uint64_t claims = 0;
    // Of the last claim, by the server's clock and by ours.
    xcb_timestamp_t time = XCB_CURRENT_TIME;
    Instant since;
  };
  // What the person gets when they paste.
  struct Desktop {
    // Grows when it is replaced.
    uint64_t id = 0;
    ClipboardOrigin origin;
    Instant copied_at;
    // Its formats are known, and with them whether it is secret.
    bool inspected = false;
    // When a step first waited for it.
    std::optional<Instant> wanted_at = {};
    SelectionContent saved = {};
    // Set if `saved` has every format.
    std::optional<Instant> saved_at = {};
    // The window that had the clipboard, if requests are passed on to it. Nothing need be saved
    // then.
    xcb_window_t source = XCB_NONE;
    // Its owner took it back from us at once, as some clipboard managers do.
    bool contested = false;
    // A target that its owner was asked for in vain, until it answers for that one.
    xcb_atom_t unanswered = XCB_ATOM_NONE;
  };
  // A background copy that has taken the place of the desktop's content.
  struct Intruder {
    ipc::v1::ClipboardRights rights;
    std::string dispatch_id;
    std::vector<AppIdentity> apps;
  };
  struct OwnCopy {
    // An error if it could not be had.
    absl::StatusOr<SelectionContent> content;
    Instant used_at;
  };

  explicit ClipboardSwitch(std::unique_ptr<Connection> x);

  const Connection& x() const { return *x_; }
  xcb_window_t window() const { return owner_.window(); }

  Lock TakeLock() { return Lock(mutex_); }
  // The same, once all that has happened on the server so far is known.
  Lock Sync();
  // Told of each change of the clipboard's owner. Users may tell it of their own changes.
  std::condition_variable changed;

  Owner clipboard;
  Desktop desktop;
  std::optional<Intruder> intruder;
  Owner primary;
  // The caller whose step made the primary selection, if any.
  std::string primary_author;
  ClipboardTurns turns;
  AppKeys apps;
  // The batches that have the real devices.
  std::set<std::string> on_seat;

  bool IsOurs() const { return clipboard.window == window(); }
  // It is ours, and needs no other app.
  bool IsHeld() const { return IsOurs() && desktop.source == XCB_NONE; }
  bool IsOwnerHung() const { return desktop.unanswered != XCB_ATOM_NONE && !IsHeld() && !intruder; }
  // Null if the caller goes by the desktop's content.
  OwnCopy* OwnCopyOf(const std::string& caller);
  void SetOwnCopy(const std::string& caller, std::optional<absl::StatusOr<SelectionContent>> copy);
  // Whether the app of this turn must not get what the person would.
  bool NeedsOwnView(const ClipboardTurns::Turn& turn);

  void NoteStep(AppKey app, const ipc::v1::Batch& request, const ClipboardUse& use);
  // Tells the heir which apps must not get the desktop's content from it.
  void PublishOwing();
  // Right after Sync. False if another client has claimed the clipboard since. Apps forget what
  // they have read.
  bool Claim();
  // Right after Sync: claims without reading anything, and makes the owner the source. False if the
  // owner would forget its content.
  bool ClaimAsProxy();
  // Claim, with no source from then on.
  bool ClaimWhole() {
    DropSource();
    return Claim();
  }
  // Right after Sync: claims again if the app may remember another view than it has now.
  bool Refresh(AppKey app);
  // Since the last claim.
  bool HasAsked(AppKey app) const { return served_.contains(app); }
  // Sends an event of no meaning to the app's window that last asked.
  void Nudge(AppKey app);
  // Asks that window for a selection that it does not own. Wine refuses that once it has dealt with
  // all earlier events, and from then on HasEchoed holds for the number that is returned.
  uint32_t AskForEcho(AppKey app);
  bool HasEchoed(uint32_t number) const { return last_echo_ >= number; }

  void Report(const std::string& dispatch_id, const std::string& message);
  std::vector<v1::Disturbance> Reports(const std::string& dispatch_id) const;

 private:
  struct Served {
    // Equal for equal views.
    const void* view = nullptr;
    xcb_window_t asker = XCB_NONE;
    // Since the last paste key.
    int requests = 0;
  };

  bool ClaimAt(xcb_timestamp_t time);
  // Tells the source, if there is one, that it has lost the clipboard.
  void DropSource();
  void Handle(const xcb_generic_event_t& event);
  void Answer(const xcb_selection_request_event_t& request);
  // The address of a Loan, an OwnCopy or the Desktop; null for nothing.
  const void* ViewOf(const ClipboardTurns::Turn* turn);
  // The same for a request that the app makes now.
  const void* ViewOfApp(AppKey app);
  void NotePasteKey(AppKey app);
  bool KeepsCallersPaste(const AppKeys::App& app);
  void NoteInput(const PersonsInputReader::Input& input);
  void NoteClipboardOwner(xcb_window_t owner, xcb_timestamp_t time);
  void NotePrimaryOwner(xcb_window_t owner, bool by_request);
  bool IsRelay(xcb_window_t window) const;

  const std::unique_ptr<Connection> x_;
  const uint8_t owner_event_;
  SelectionOwner owner_;
  PersonsInputReader input_;

  std::mutex mutex_;
  std::condition_variable synced_;
  uint64_t syncs_asked_ = 0;
  uint64_t syncs_done_ = 0;
  uint32_t echoes_asked_ = 0;
  uint32_t last_echo_ = 0;
  xcb_timestamp_t server_time_ = 0;
  // Of the source's own claim.
  xcb_timestamp_t source_time_ = 0;
  std::vector<AppKey> owing_;
  std::map<std::string, OwnCopy> own_copies_;
  std::map<AppKey, Served> served_;
  // A dispatch and a message, oldest first.
  std::deque<std::pair<std::string, std::string>> reports_;
  std::optional<EventReader> reader_;
};

}  // namespace backseat::x11
