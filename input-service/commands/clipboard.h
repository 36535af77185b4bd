#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "input-service/commands/clipboard_rules.h"
#include "input-service/step.h"

namespace backseat {

// So that a reply stays under gRPC's default limit. The longest text that can be written fits.
inline constexpr size_t kLongestClipboardText = 4'000'000;
// All formats together, of a clipboard that is to be put back.
inline constexpr size_t kLargestSavedClipboard = size_t{256} << 20U;
// A caller's own copy gives way to a later one of the person's once it has been unused this long.
inline constexpr Duration kOwnCopyLasts = std::chrono::minutes(10);

inline absl::Status ClipboardTooLarge() {
  return absl::ResourceExhaustedError("the clipboard holds too much");
}
inline absl::Status ClipboardUnanswered() {
  return absl::DeadlineExceededError("the app that holds the clipboard does not answer");
}
inline absl::Status ClipboardOvertaken() {
  return absl::AbortedError("an app has copied something in the same moment; try again");
}

// An app that pastes gets our text. Where the platform can tell readers apart, that goes on after
// the end; elsewhere the end puts the person's clipboard back, unless they have copied meanwhile.
class ClipboardLoan {
 public:
  virtual ~ClipboardLoan() = default;

  // When the app was last given the text, or a part of it.
  virtual std::optional<Instant> LastRead() const = 0;
  // The app is still at work, and so may be yet to read the text for the paste itself.
  virtual bool IsBorrowerBusy() const { return false; }
  // Chromium can fall asleep between two reads of one paste, until any event comes.
  virtual void WakeBorrower() {}
  // Otherwise that read may have been another app's, such as a clipboard manager's.
  virtual bool KnowsReader() const { return true; }
  // The paste may not be over: lets the app have the text for `longest` after the end, or more.
  virtual void Linger(Duration longest) = 0;
};

// The desktop's clipboard, and one of its own for each caller that has copied in the background.
// ReadText, WriteText and Lend are called by one thread at a time, the rest at any time.
//
// The app that copied holds the content, so it can take long to get: DEADLINE_EXCEEDED if that app
// does not answer, RESOURCE_EXHAUSTED over the limit, CANCELLED once `must_halt` says so.
// PERMISSION_DENIED is for content that the rules withhold.
class Clipboard {
 public:
  virtual ~Clipboard() = default;

  // Valid UTF-8: of the caller's own clipboard, or else the desktop's.
  virtual absl::StatusOr<std::optional<std::string>> ReadText(
      const ipc::v1::ClipboardRights& rights, const HaltCheck& must_halt) = 0;
  // To the desktop's, which becomes the caller's again.
  virtual absl::Status WriteText(const std::string& text, const ipc::v1::ClipboardRights& rights,
                                 const HaltCheck& must_halt) = 0;
  // Saves every format first; after an error nothing has changed. Where the platform can tell
  // readers apart, only the app of `borrower` gets the text.
  virtual absl::StatusOr<std::unique_ptr<ClipboardLoan>> Lend(const std::string& text,
                                                              const v1::Window& borrower,
                                                              const ipc::v1::Batch& request,
                                                              const HaltCheck& must_halt) = 0;

  // Sees to it that a step of this use can paste only what the caller may, and that a copy by it
  // can be undone. After an error the step must not be sent.
  virtual absl::Status Prepare(const ClipboardUse& use, const ipc::v1::Batch& request,
                               const HaltCheck& must_halt) = 0;
  // Just before a step's first event. False if the person has begun to paste since Prepare, so that
  // the step must not be sent.
  virtual bool StartEvents(const ipc::v1::Batch& /*request*/) { return true; }
  // Follows each step, prepared or not.
  virtual void EndStep(const ipc::v1::Batch& /*request*/, StepEnd /*end*/) {}
  // Whether the caller may paste the primary selection, where there is such a thing.
  virtual bool MayPasteSelection(const ipc::v1::Batch& /*request*/,
                                 const HaltCheck& /*must_halt*/) {
    return true;
  }
  // Meanwhile the real devices' events are the batch's, and not the person's.
  virtual void NoteSeat(const ipc::v1::Batch& /*request*/, bool /*taken*/) {}
  virtual void EndBatch(const ipc::v1::Batch& request) = 0;
  // Waits a moment for a copy that is being undone.
  virtual std::vector<v1::Disturbance> Disturbances(const std::string& /*dispatch_id*/) {
    return {};
  }

  // The keys with which this app pastes from the clipboard, if it has any. `in_terminal` says that
  // the focus is known to be in a terminal.
  virtual std::optional<std::string> PasteChord(const std::string& app, bool in_terminal) const = 0;
};

}  // namespace backseat
