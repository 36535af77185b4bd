#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "common/base/clock.h"
#include "input-service/commands/clipboard_rules.h"

namespace backseat {

// Equal for all windows of one app, and never used again for another.
using AppKey = uint64_t;
// What a batch on a display acts on.
inline constexpr AppKey kEveryApp = 0;

// The person's input, as far as it bears on the clipboard.
// kInMenu is a click in a menu, or a key soon after one that opens a menu. kTyping is a key that
// seems only to write or edit text.
enum class PersonsInput : uint8_t { kPasteKeys, kCopyKeys, kInMenu, kClick, kOtherKey, kTyping };

// Tells for whom an app pastes or copies: for the caller that last gave it input, or for the
// person. An app may act on input at any later time, so only the person's own input gives it back
// to them, and only if it owes the caller no paste. A request to paste does not say which event
// caused it, so one that could be either's is nobody's. Not thread-safe.
class ClipboardTurns {
 public:
  // The text of a `paste`.
  struct Loan {
    std::string text;
    // The process that got the keys.
    int32_t pid = 0;
    std::optional<Instant> last_read = {};
    // The step still runs.
    bool open = true;
    // The app read the text and came to rest.
    bool finished = false;
  };
  // A caller's hold on an app.
  struct Turn {
    ipc::v1::ClipboardRights rights;
    std::string dispatch_id;
    bool shares_copies = false;
    std::shared_ptr<Loan> loan;

    // The step that has been let through and still runs.
    struct Step {
      ClipboardUse use;
      // The app passes input on, as to a page, so that its having read it says nothing.
      bool app_lags = false;
      // It is counted in `owed`.
      bool is_owed = false;
      // Nothing of it has reached the app yet.
      bool waits = false;
    };
    std::optional<Step> step;
    Instant last_step;
    Instant last_press;
    // When the last press has had its effect, as a rule, and when at the latest.
    Instant acted;
    Instant surely_acted;
    // Absent while the batch runs.
    std::optional<Instant> ended;

    // Pastes that the app was sent, and has not read.
    int owed = 0;
    // Each is the end of a time. An owed paste is first expected, and then only possible.
    Instant expected_until;
    Instant possible_until;
    // A step may turn out to have been a paste.
    Instant doubted_until;
    Instant awaits_copy_until;
    Instant person_pastes_until;
    Instant nobody_pastes_until;
    Instant person_copies_until;
    // Each is the person's latest.
    Instant pasted;
    Instant commanded;
    Instant typed;
    Instant touched;

    bool IsPressing() const { return step && step->use.presses; }
    bool ExpectsPaste(Instant now) const { return owed > 0 && now < expected_until; }
    bool MayOwePaste(Instant now) const {
      return now < doubted_until || (owed > 0 && now < possible_until);
    }
    bool MayYetPaste(Instant now) const {
      return IsPressing() || now < surely_acted || MayOwePaste(now) || (loan && !loan->finished);
    }
  };

  bool empty() const { return turns_.empty(); }

  // `has_copy` says that the caller has a clipboard of its own.
  void NoteStep(AppKey app, const ipc::v1::Batch& request, const ClipboardUse& use, bool has_copy,
                Instant now);
  // These two follow NoteStep for that app. `sees_reads` says that NoteRead will be called.
  void BeginStep(AppKey app, const ClipboardUse& use, bool app_lags, bool sees_reads, Instant now);
  void Lend(AppKey app, std::shared_ptr<Loan> loan) { turns_.at(app).loan = std::move(loan); }
  // The caller has a newer clipboard than the texts of its pastes.
  void EndLoans(const std::string& caller);
  // The turns in which the person has begun to paste while a press waited.
  std::vector<const Turn*> StartEvents(const std::string& dispatch_id, Instant now);
  void EndStep(const std::string& dispatch_id, StepEnd end, Instant now);
  void EndBatch(const std::string& dispatch_id, Instant now);
  void NoteInput(AppKey app, PersonsInput input, Instant now);
  // The app was given some content.
  void NoteRead(AppKey app, Instant now);
  void ForgetIf(const std::function<bool(AppKey)>& has_ended, Instant now);

  // Each is null if the app does it for the person.
  const Turn* Paster(AppKey app, Instant now);
  const Turn* Selector(AppKey app, Instant now);
  // Call once for each copy.
  const Turn* TakeCopier(AppKey app, Instant now);

  // Those whose apps may be about to paste or copy, so that a new copy of the person's matters.
  std::vector<Turn> Alert(const std::function<bool(int32_t pid)>& is_busy, Instant now) const;
  // A step would take over a paste that the person has just begun in this app.
  bool IsPersonPasting(AppKey app, Instant now);
  // A further paste would leave it unknown which of the two a read is for.
  bool AwaitsRead(AppKey app, Instant now);
  // Those with a step under way or a paste owed.
  std::vector<AppKey> Owing(Instant now) const;
  bool AwaitsCopy(const std::string& caller, Instant now) const;

 private:
  Turn* Find(AppKey app, Instant now);

  std::map<AppKey, Turn> turns_;
};

}  // namespace backseat
