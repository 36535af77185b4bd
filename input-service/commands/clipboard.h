#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "input-service/halt_check.h"

namespace backseat {

// So that a reply stays under gRPC's default limit. The longest text that can be written fits.
inline constexpr size_t kLongestClipboardText = 4'000'000;
// All formats together, of a clipboard that is to be put back after a paste.
inline constexpr size_t kLargestSavedClipboard = size_t{256} << 20U;

inline absl::Status ClipboardTooLarge() {
  return absl::ResourceExhaustedError("it holds too much");
}
inline absl::Status ClipboardOvertaken() {
  return absl::AbortedError("an app has copied something in the same moment; try again");
}

// While it lives, an app that pastes gets our text. Its end puts the person's clipboard back,
// unless they have copied something else meanwhile.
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
  // Lets the app have the text for up to `longest` after the end.
  virtual void Linger(Duration longest) = 0;
};

// The person's clipboard. Used by one thread at a time.
//
// The app that copied holds the content, so it can take long to get: DEADLINE_EXCEEDED if that app
// does not answer, RESOURCE_EXHAUSTED over the limit, CANCELLED once `must_halt` says so.
class Clipboard {
 public:
  virtual ~Clipboard() = default;

  // Valid UTF-8.
  virtual absl::StatusOr<std::optional<std::string>> ReadText(const HaltCheck& must_halt) = 0;
  virtual absl::Status WriteText(const std::string& text) = 0;
  // Saves every format first; after an error nothing has changed. Where the platform can tell
  // readers apart, only the process `borrower` gets the text.
  virtual absl::StatusOr<std::unique_ptr<ClipboardLoan>> Lend(const std::string& text,
                                                              int32_t borrower,
                                                              const HaltCheck& must_halt) = 0;
  // The keys with which this app pastes from the clipboard, if it has any. `in_terminal` says that
  // the focus is known to be in a terminal.
  virtual std::optional<std::string> PasteChord(const std::string& app, bool in_terminal) const = 0;
};

// Each platform defines this.
absl::StatusOr<std::unique_ptr<Clipboard>> ConnectToClipboard();

}  // namespace backseat
