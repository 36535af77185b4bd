#include <algorithm>
#include <array>

#include "absl/strings/ascii.h"
#include "common/base/status_macros.h"
#include "common/x11/property.h"
#include "input-service/commands/clipboard.h"
#include "input-service/commands/read_back.h"
#include "input-service/x11/clipboard/clipboard_keeper.h"
#include "input-service/x11/devices/xtest_device.h"
#include "input-service/x11/x11_backend.h"

namespace backseat::x11 {
namespace {

constexpr Duration kPatienceForWine = std::chrono::seconds(3);
constexpr Duration kPatienceForTurn = std::chrono::seconds(1);

bool CanPaste(const ClipboardUse& use) { return use.presses || use.may_press; }

class X11Loan final : public ClipboardLoan {
 public:
  X11Loan(ClipboardSwitch& board, AppKey app, std::shared_ptr<ClipboardTurns::Loan> loan)
      : board_(board), app_(app), loan_(std::move(loan)) {}
  X11Loan(const X11Loan&) = delete;
  X11Loan& operator=(const X11Loan&) = delete;
  ~X11Loan() override {
    const auto lock = board_.TakeLock();
    loan_->open = false;
    loan_->finished = loan_->last_read && !lingers_;
  }

  std::optional<Instant> LastRead() const override {
    const auto lock = board_.TakeLock();
    return loan_->last_read;
  }
  bool IsBorrowerBusy() const override { return IsBusy(board_.x(), loan_->pid); }
  void WakeBorrower() override {
    const auto lock = board_.TakeLock();
    board_.Nudge(app_);
  }
  void Linger(Duration /*longest*/) override { lingers_ = true; }

 private:
  ClipboardSwitch& board_;
  const AppKey app_;
  const std::shared_ptr<ClipboardTurns::Loan> loan_;
  bool lingers_ = false;
};

class X11Clipboard final : public Clipboard {
 public:
  X11Clipboard(std::unique_ptr<Connection> owning, std::unique_ptr<Connection> reading,
               std::unique_ptr<Connection> reading_primary)
      : board_(std::move(owning)),
        keeper_(board_, std::move(reading)),
        primary_(std::move(reading_primary), "PRIMARY") {}

  absl::StatusOr<std::optional<std::string>> ReadText(const ipc::v1::ClipboardRights& rights,
                                                      const HaltCheck& must_halt) override {
    AwaitCopy(rights, must_halt);
    auto text = keeper_.ReadText(rights, must_halt);
    const bool may_be_empty = absl::IsPermissionDenied(text.status()) && rights.may_read();
    if (!may_be_empty || !keeper_.DropIfEmpty(rights, must_halt).ok()) return text;
    return keeper_.ReadText(rights, must_halt);
  }

  absl::Status WriteText(const std::string& text, const ipc::v1::ClipboardRights& rights,
                         const HaltCheck& must_halt) override {
    AwaitCopy(rights, must_halt);
    return keeper_.Replace(ContentOf(board_.x(), text), rights.caller(), must_halt);
  }

  absl::StatusOr<std::unique_ptr<ClipboardLoan>> Lend(const std::string& text,
                                                      const v1::Window& borrower,
                                                      const ipc::v1::Batch& request,
                                                      const HaltCheck& must_halt) override {
    const AppKeys::App app = AwaitApp(borrower, /*pastes=*/true, must_halt);
    AwaitCopy(request.clipboard(), must_halt);
    RETURN_IF_ERROR(keeper_.DropIfEmpty(request.clipboard(), must_halt));
    RETURN_IF_ERROR(keeper_.Hold(request.clipboard(), must_halt));
    auto loan = std::make_shared<ClipboardTurns::Loan>();
    loan->text = text;
    loan->pid = borrower.pid();
    auto lock = board_.Sync();
    if (!board_.IsHeld() || !board_.Claim()) return ClipboardOvertaken();
    Admit({.reaches_app = true, .presses = true, .pastes = true}, request, app);
    board_.turns.Lend(app.key, loan);
    lock.unlock();
    AwaitWine(app, must_halt);
    if (app.wine_reader != 0) {
      // What Wine has read so far, it read to learn of the formats.
      lock.lock();
      loan->last_read.reset();
      lock.unlock();
    }
    return std::make_unique<X11Loan>(board_, app.key, std::move(loan));
  }

  absl::Status Prepare(const ClipboardUse& use, const ipc::v1::Batch& request,
                       const HaltCheck& must_halt) override {
    const ipc::v1::ClipboardRights& rights = request.clipboard();
    // The person may copy or paste meanwhile.
    for (bool may_retry = true;; may_retry = false) {
      const AppKeys::App app = AwaitApp(request.target().window(), use.pastes, must_halt);
      if (use.pastes) AwaitCopy(rights, must_halt);
      if (use.pastes_primary) RETURN_IF_ERROR(CheckPrimary(app, rights, must_halt));
      auto lock = board_.TakeLock();
      board_.NoteStep(app.key, request, use);
      const bool was_ours = board_.IsOurs();
      const uint64_t claims = board_.clipboard.claims;
      lock.unlock();
      if (const absl::Status ready = Arrange(use, request, app, must_halt); CanPaste(use)) {
        RETURN_IF_ERROR(ready);
      }
      lock = board_.Sync();
      if (use.presses && may_retry &&
          (board_.clipboard.claims != claims ||
           board_.turns.IsPersonPasting(app.key, SystemClock().Now()))) {
        continue;
      }
      Admit(use, request, app);
      const bool claimed = board_.Refresh(app.key) || (board_.IsOurs() && !was_ours);
      lock.unlock();
      if (claimed) AwaitWine(app, must_halt);
      return absl::OkStatus();
    }
  }

  bool StartEvents(const ipc::v1::Batch& request) override {
    const auto lock = board_.Sync();
    return std::ranges::none_of(
        board_.turns.StartEvents(request.dispatch_id(), SystemClock().Now()),
        [&](const ClipboardTurns::Turn* turn) { return board_.NeedsOwnView(*turn); });
  }

  void EndStep(const ipc::v1::Batch& request, StepEnd end) override {
    // Input of the person's from before the end must not be taken for later.
    const auto lock = board_.Sync();
    board_.turns.EndStep(request.dispatch_id(), end, SystemClock().Now());
    board_.PublishOwing();
  }

  bool MayPasteSelection(const ipc::v1::Batch& request, const HaltCheck& must_halt) override {
    const AppKeys::App app = AwaitApp(request.target().window(), /*pastes=*/false, must_halt);
    return CheckPrimary(app, request.clipboard(), must_halt).ok();
  }

  void NoteSeat(const ipc::v1::Batch& request, bool taken) override {
    if (!taken && request.delivery() == v1::DELIVERY_BACKGROUND) return;
    const auto lock = board_.Sync();
    if (taken) {
      board_.on_seat.insert(request.dispatch_id());
    } else {
      board_.on_seat.erase(request.dispatch_id());
    }
  }

  void EndBatch(const ipc::v1::Batch& request) override {
    NoteSeat(request, /*taken=*/false);
    const auto lock = board_.TakeLock();
    board_.turns.EndBatch(request.dispatch_id(), SystemClock().Now());
  }

  std::vector<v1::Disturbance> Disturbances(const std::string& dispatch_id) override {
    auto lock = board_.Sync();
    board_.changed.wait_for(lock, kPatienceForTurn, [&] {
      return !board_.intruder || board_.intruder->dispatch_id != dispatch_id;
    });
    return board_.Reports(dispatch_id);
  }

  std::optional<std::string> PasteChord(const std::string& app, bool in_terminal) const override {
    return LinuxPasteChord(app, in_terminal);
  }

 private:
  // Under the board's lock, once nothing stands in the step's way.
  void Admit(const ClipboardUse& use, const ipc::v1::Batch& request, const AppKeys::App& app) {
    board_.NoteStep(app.key, request, use);
    board_.turns.BeginStep(app.key, use, app.lags, board_.IsOurs(), SystemClock().Now());
    board_.PublishOwing();
  }

  // Every app if there is no window. A paste that has begun in it goes first.
  AppKeys::App AwaitApp(const v1::Window& window, bool pastes, const HaltCheck& must_halt) {
    AppKeys::App app;
    AwaitEffect(kPatienceForTurn, must_halt, [&] {
      const auto lock = board_.Sync();
      if (window.id() != 0) app = board_.apps.Of(static_cast<xcb_window_t>(window.id()));
      const Instant now = SystemClock().Now();
      return !board_.turns.IsPersonPasting(app.key, now) &&
             !(pastes && board_.turns.AwaitsRead(app.key, now));
    });
    return app;
  }

  // The app may be yet to act on the caller's copy key.
  void AwaitCopy(const ipc::v1::ClipboardRights& rights, const HaltCheck& must_halt) {
    AwaitEffect(kPatienceForTurn, must_halt, [&] {
      const auto lock = board_.Sync();
      return !board_.turns.AwaitsCopy(rights.caller(), SystemClock().Now());
    });
  }

  // Wine pastes what it last heard of, and hears of it in another process.
  void AwaitWine(const AppKeys::App& app, const HaltCheck& must_halt) {
    const auto has_asked = [&] {
      const auto lock = board_.TakeLock();
      return board_.HasAsked(app.key);
    };
    if (app.wine_reader == 0 || !AwaitEffect(kPatienceForWine, must_halt, has_asked)) return;
    // That process looks idle while it waits for Wine's server, so only an answer tells.
    auto lock = board_.TakeLock();
    const uint32_t echo = board_.AskForEcho(app.key);
    lock.unlock();
    AwaitEffect(kPatienceForWine, must_halt, [&] {
      const auto held = board_.TakeLock();
      return board_.HasEchoed(echo);
    });
  }

  // Only an owner can choose who gets what, so the clipboard becomes ours if the app must not get
  // what the person would. Otherwise it stays with their app, and is only saved.
  absl::Status Arrange(const ClipboardUse& use, const ipc::v1::Batch& request,
                       const AppKeys::App& app, const HaltCheck& must_halt) {
    const ipc::v1::ClipboardRights& rights = request.clipboard();
    const bool keeps = !SharesCopies(request);
    RETURN_IF_ERROR(keeper_.Settle(must_halt));
    keeper_.SaveInPassing(must_halt);
    auto lock = board_.TakeLock();
    if (CanPaste(use) && board_.desktop.inspected) {
      lock.unlock();
      RETURN_IF_ERROR(keeper_.DropIfEmpty(rights, must_halt));
      lock.lock();
    }
    const ClipboardTurns::Turn* turn = board_.turns.Paster(app.key, SystemClock().Now());
    const ClipboardSwitch::OwnCopy* own = board_.OwnCopyOf(rights.caller());
    if (use.pastes && own != nullptr && (turn == nullptr || !turn->loan)) {
      RETURN_IF_ERROR(own->content.status());
    }
    const bool is_withheld =
        own == nullptr && turn != nullptr && !turn->loan && board_.NeedsOwnView(*turn);
    if (use.pastes && is_withheld && !use.pastes_primary) {
      return CheckReadable(board_.desktop.origin, rights);
    }
    if (board_.IsHeld()) return absl::OkStatus();
    const bool may_paste =
        board_.clipboard.window == XCB_NONE || MayPaste(board_.desktop.origin, rights);
    const bool needs_view = turn == nullptr || board_.NeedsOwnView(*turn);
    const bool hides_copy = keeps && app.copies_in_silence && board_.clipboard.app == app.key;
    const bool is_inspected = board_.desktop.inspected;
    const bool is_at_hand = board_.desktop.saved_at && !board_.desktop.contested;
    lock.unlock();
    const bool must_hold =
        (!may_paste && CanPaste(use)) || (needs_view && use.pastes) || (hides_copy && use.presses);
    if (must_hold) return keeper_.Hold(rights, must_halt);
    if (needs_view && is_at_hand && keeper_.Hold(rights, must_halt).ok()) return absl::OkStatus();
    if ((use.copies && keeps) || (use.pastes && !is_inspected)) {
      RETURN_IF_ERROR(keeper_.Save(rights, must_halt));
    }
    return absl::OkStatus();
  }

  // Taking the primary selection would deselect the person's text, so the step is refused instead.
  absl::Status CheckPrimary(const AppKeys::App& app, const ipc::v1::ClipboardRights& rights,
                            const HaltCheck& must_halt) {
    auto lock = board_.Sync();
    const xcb_window_t owner = board_.primary.window;
    if (board_.primary_author == rights.caller()) return absl::OkStatus();
    lock.unlock();
    if (owner == XCB_NONE) {
      const Property left(board_.x(), board_.x().root(), XCB_ATOM_CUT_BUFFER0, /*max_bytes=*/0);
      if (!app.reads_cut_buffer || !left.exists()) return absl::OkStatus();
      return CheckReadable({.apps = {}, .apps_unknown = true, .author = ""}, rights);
    }
    ClipboardOrigin origin{.apps = OriginOf(board_.x(), owner), .author = ""};
    if (!rights.may_read()) return CheckReadable(origin, rights);
    const std::scoped_lock turn(primary_turn_);
    ASSIGN_OR_RETURN(const auto targets, primary_.ReadTargets(must_halt));
    origin.secret = primary_.MarksSecret(targets);
    const absl::Status readable = CheckReadable(origin, rights);
    if (CheckKeepable(origin, rights).ok()) return readable;
    // A password manager clears this selection too. xterm would go on to the cut buffer.
    const bool is_empty =
        !app.reads_cut_buffer && primary_.AreEmpty(targets, must_halt).value_or(false);
    return is_empty ? absl::OkStatus() : readable;
  }

  ClipboardSwitch board_;
  ClipboardKeeper keeper_;
  std::mutex primary_turn_;
  SelectionReader primary_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Clipboard>> ConnectToClipboard() {
  ASSIGN_OR_RETURN(auto owning, OpenInputConnection());
  ASSIGN_OR_RETURN(auto reading, Connection::Open());
  ASSIGN_OR_RETURN(auto reading_primary, Connection::Open());
  return std::make_unique<X11Clipboard>(std::move(owning), std::move(reading),
                                        std::move(reading_primary));
}

}  // namespace backseat::x11
