#include "input-service/macos/commands/pasteboard.h"

#include <algorithm>
#include <atomic>
#include <future>
#include <map>
#include <mutex>

#include "common/base/status_macros.h"
#include "common/base/utf8.h"
#include "input-service/commands/read_back.h"
#include "input-service/macos/commands/spare_pasteboard.h"

namespace backseat::quartz {
namespace {

// The convention of nspasteboard.org: clipboard managers leave such an item alone.
constexpr const char* kTransientType = "org.nspasteboard.TransientType";
constexpr Duration kStaysAfterRead = std::chrono::seconds(1);
constexpr Duration kPatienceForCopy = std::chrono::milliseconds(500);

using Items = std::vector<Pasteboard::Item>;

struct Lent {
  std::vector<Pasteboard::Item> saved;
  std::unique_ptr<SpareCopy> spare;
  int64_t change_count = 0;
  // The epoch until it is read.
  std::shared_ptr<std::atomic<Instant>> read_at = std::make_shared<std::atomic<Instant>>();

  std::optional<Instant> ReadAt() const {
    const Instant at = *read_at;
    return at == Instant() ? std::nullopt : std::optional(at);
  }
};

std::optional<std::string> TextOf(const Items& items) {
  std::optional<std::string> text;
  for (const Pasteboard::Item& item : items) {
    const auto part = std::ranges::find(item, kTextType, &Pasteboard::Item::value_type::first);
    if (part != item.end()) text = (text ? *text + "\n" : "") + ToValidUtf8(part->second);
  }
  return text;
}

// macOS says neither who reads nor who copies. So what an app must get in place of the person's
// content is on the pasteboard for all, as briefly as can be, and one batch at a time has it.
class PasteboardClipboard final : public Clipboard {
 public:
  PasteboardClipboard(Pasteboard& pasteboard, Pasteboard& spare, Session& session)
      : pasteboard_(pasteboard), spare_(spare), session_(session) {
    // The pasteboards need the main thread, which may be this one.
    lingering_ = std::async(std::launch::async,
                            [this] { SpareCopy::Recover(spare_, pasteboard_, PersonsCommands()); });
  }
  ~PasteboardClipboard() override { EndLingering(); }

  absl::StatusOr<std::optional<std::string>> ReadText(const ipc::v1::ClipboardRights& rights,
                                                      const HaltCheck& must_halt) override {
    ASSIGN_OR_RETURN(const Lock lock, AwaitTurn("", must_halt));
    EndLingering();
    if (const OwnCopy* own = UseOwnCopy(rights.caller())) {
      RETURN_IF_ERROR(own->items.status());
      return TextOf(*own->items);
    }
    const auto types = pasteboard_.Types();
    if (!types.empty()) RETURN_IF_ERROR(CheckReadable(Origin(), rights));
    Items texts;
    for (size_t item = 0; item < types.size(); ++item) {
      if (auto text = pasteboard_.Data(item, kTextType)) {
        texts.push_back({{kTextType, *std::move(text)}});
      }
    }
    return TextOf(texts);
  }

  absl::Status WriteText(const std::string& text, const ipc::v1::ClipboardRights& rights,
                         const HaltCheck& must_halt) override {
    ASSIGN_OR_RETURN(const Lock lock, AwaitTurn("", must_halt));
    EndLingering();
    const std::optional<int64_t> count = pasteboard_.Replace({Pasteboard::Item{{kTextType, text}}});
    if (!count) return ClipboardOvertaken();
    author_ = rights.caller();
    authored_count_ = *count;
    own_copies_.erase(author_);
    return absl::OkStatus();
  }

  absl::StatusOr<std::unique_ptr<ClipboardLoan>> Lend(const std::string& text,
                                                      const v1::Window& /*borrower*/,
                                                      const ipc::v1::Batch& request,
                                                      const HaltCheck& must_halt) override {
    ASSIGN_OR_RETURN(const Lock lock, AwaitTurn(request.dispatch_id(), must_halt));
    EndAside();
    EndLingering();
    ASSIGN_OR_RETURN(Lent lent, SaveForPerson(request.clipboard(), /*replaces=*/true, must_halt));
    const auto promised =
        pasteboard_.Promise({{kTransientType, ""}}, [text, read_at = lent.read_at] {
          *read_at = SystemClock().Now();
          return text;
        });
    if (!promised) {
      pasteboard_.Replace(lent.saved);
      return ClipboardOvertaken();
    }
    lent.change_count = *promised;
    pasting_ = request.dispatch_id();
    last_caller_ = request.clipboard().caller();
    return std::make_unique<Loan>(*this, std::move(lent));
  }

  absl::Status Prepare(const ClipboardUse& use, const ipc::v1::Batch& request,
                       const HaltCheck& must_halt) override {
    if (!use.presses) return absl::OkStatus();
    const ipc::v1::ClipboardRights& rights = request.clipboard();
    ASSIGN_OR_RETURN(const Lock lock, AwaitTurn(request.dispatch_id(), must_halt));
    if (pasting_) return absl::OkStatus();
    const bool is_plain = !use.pastes && !use.copies;
    if (aside_ && !aside_->copies && is_plain &&
        pasteboard_.ChangeCount() == aside_->lent.change_count) {
      return absl::OkStatus();
    }
    EndAside();
    // The app may be yet to read what this caller has left there.
    if (is_plain && rights.may_read() && IsLingering() && last_caller_ == rights.caller()) {
      return absl::OkStatus();
    }
    EndLingering();
    last_caller_ = rights.caller();

    const ClipboardOrigin origin = Origin();
    const bool is_withheld = !pasteboard_.Types().empty() && !MayPaste(origin, rights);
    const OwnCopy* own = use.pastes ? UseOwnCopy(rights.caller()) : nullptr;
    if (own != nullptr) RETURN_IF_ERROR(own->items.status());
    if (use.pastes && own == nullptr && is_withheld) return CheckReadable(origin, rights);
    if (own == nullptr && !is_withheld && !use.copies) return absl::OkStatus();

    const bool replaces = own != nullptr || is_withheld;
    ASSIGN_OR_RETURN(Lent lent, SaveForPerson(rights, replaces, must_halt));
    if (replaces) {
      Items shown = own != nullptr ? *own->items : Items();
      if (!shown.empty()) shown.front().emplace_back(kTransientType, "");
      const std::optional<int64_t> count = pasteboard_.Replace(shown);
      if (!count) {
        pasteboard_.Replace(lent.saved);
        return ClipboardOvertaken();
      }
      lent.change_count = *count;
    }
    aside_ = {request.dispatch_id(), rights,           std::move(lent), replaces, use.copies,
              SharesCopies(request), PersonsCommands()};
    return absl::OkStatus();
  }

  void EndBatch(const ipc::v1::Batch& request) override {
    const Lock lock(mutex_);
    if (aside_ && aside_->dispatch_id == request.dispatch_id()) EndAside();
  }

  std::optional<std::string> PasteChord(const std::string& /*app*/,
                                        bool /*in_terminal*/) const override {
    return "cmd+v";
  }

 private:
  using Lock = std::unique_lock<std::mutex>;

  // The person's content, while a batch runs that must not get it or may replace it.
  struct Aside {
    std::string dispatch_id;
    ipc::v1::ClipboardRights rights;
    Lent lent;
    bool replaced = false;
    bool copies = false;
    bool shares_copies = false;
    uint32_t persons_commands = 0;
  };
  struct OwnCopy {
    // An error if it could not be had.
    absl::StatusOr<Items> items;
    Instant used_at;
  };

  class Loan final : public ClipboardLoan {
   public:
    Loan(PasteboardClipboard& clipboard, Lent lent)
        : clipboard_(clipboard), lent_(std::move(lent)) {}
    Loan(const Loan&) = delete;
    Loan& operator=(const Loan&) = delete;
    ~Loan() override {
      const Lock lock(clipboard_.mutex_);
      clipboard_.pasting_.reset();
      clipboard_.EndLoan(std::move(lent_), linger_);
    }

    std::optional<Instant> LastRead() const override { return lent_.ReadAt(); }
    bool KnowsReader() const override { return false; }
    void Linger(Duration longest) override { linger_ = longest; }

   private:
    PasteboardClipboard& clipboard_;
    Lent lent_;
    Duration linger_{};
  };

  // Waits while another batch has the pasteboard.
  absl::StatusOr<Lock> AwaitTurn(const std::string& dispatch_id, const HaltCheck& must_halt) {
    while (true) {
      Lock lock(mutex_);
      if ((!aside_ || aside_->dispatch_id == dispatch_id) &&
          (!pasting_ || pasting_ == dispatch_id)) {
        return lock;
      }
      lock.unlock();
      if (SleepUnlessHalted(kHaltCheckInterval, must_halt)) {
        return absl::CancelledError("waiting for the clipboard was cancelled");
      }
    }
  }

  ClipboardOrigin Origin() {
    ClipboardOrigin origin;
    if (pasteboard_.ChangeCount() == authored_count_) origin.author = author_;
    origin.apps_unknown = origin.author.empty();
    for (const std::vector<std::string>& types : pasteboard_.Types()) {
      origin.secret |= std::ranges::find_first_of(types, kSecretMarks) != types.end();
    }
    return origin;
  }

  // Grows with each click and each use of a modifier, without which the person cannot copy.
  uint32_t PersonsCommands() {
    const Devices devices = session_.ReadDevices();
    return devices.clicks_so_far + devices.modifier_changes_so_far;
  }

  const OwnCopy* UseOwnCopy(const std::string& caller) {
    const Instant now = SystemClock().Now();
    std::erase_if(own_copies_,
                  [&](const auto& entry) { return now - entry.second.used_at > kOwnCopyLasts; });
    const auto found = own_copies_.find(caller);
    if (found == own_copies_.end()) return nullptr;
    found->second.used_at = now;
    return &found->second;
  }

  absl::StatusOr<Lent> SaveForPerson(const ipc::v1::ClipboardRights& rights, bool replaces,
                                     const HaltCheck& must_halt) {
    Lent lent;
    lent.change_count = pasteboard_.ChangeCount();
    RETURN_IF_ERROR(CheckKeepable(Origin(), rights));
    ASSIGN_OR_RETURN(lent.saved, ReadItems(pasteboard_, must_halt));
    lent.spare = std::make_unique<SpareCopy>(
        spare_, lent.saved, SpareCopy::Moment{lent.change_count, PersonsCommands()}, replaces);
    if (pasteboard_.ChangeCount() != lent.change_count) return ClipboardOvertaken();
    return lent;
  }

  void EndAside() {
    if (!aside_) return;
    Aside aside = *std::exchange(aside_, std::nullopt);
    // An app empties the pasteboard before it writes.
    const auto has_copied = [&] {
      return pasteboard_.ChangeCount() != aside.lent.change_count && !pasteboard_.Types().empty();
    };
    if (!aside.copies || !AwaitEffect(kPatienceForCopy, NeverHalt, has_copied)) {
      if (aside.replaced) EndLoan(std::move(aside.lent), kHaltCheckInterval);
      return;
    }
    const std::string& caller = aside.rights.caller();
    if (aside.shares_copies) {
      author_ = caller;
      authored_count_ = pasteboard_.ChangeCount();
      own_copies_.erase(caller);
      return;
    }
    const int64_t before = std::exchange(aside.lent.change_count, pasteboard_.ChangeCount());
    const absl::Status keepable = CheckKeepable(Origin(), aside.rights);
    OwnCopy& own = own_copies_[caller];
    own = {keepable.ok() ? ReadItems(pasteboard_, NeverHalt) : keepable, SystemClock().Now()};
    if (PersonsCommands() != aside.persons_commands) {
      own.items = absl::AbortedError("the person may have copied in the same moment; copy again");
      // One change is the step's. After more, the newest may be the person's.
      if (aside.lent.change_count > before + 1) return;
    }
    PutBack(aside.lent);
  }

  void PutBack(const Lent& lent) {
    if (pasteboard_.ChangeCount() == lent.change_count) pasteboard_.Replace(lent.saved);
  }

  void EndLoan(Lent lent, Duration linger) {
    if (linger == Duration::zero()) {
      PutBack(lent);
      return;
    }
    hurry_ = false;
    lingering_ = std::async(std::launch::async, [this, lent = std::move(lent), linger]() mutable {
      const Instant latest = SystemClock().Now() + linger;
      while (!hurry_ && SystemClock().Now() < lent.ReadAt().value_or(latest) + kStaysAfterRead) {
        std::this_thread::sleep_for(kHaltCheckInterval);
      }
      PutBack(lent);
      lent.spare.reset();
    });
  }

  bool IsLingering() const {
    return lingering_.valid() && lingering_.wait_for(Duration::zero()) != std::future_status::ready;
  }

  void EndLingering() {
    hurry_ = true;
    if (lingering_.valid()) lingering_.get();
  }

  Pasteboard& pasteboard_;
  Pasteboard& spare_;
  Session& session_;
  std::mutex mutex_;
  std::optional<Aside> aside_;
  // The batch whose paste is under way.
  std::optional<std::string> pasting_;
  std::string last_caller_;
  std::map<std::string, OwnCopy> own_copies_;
  // The caller that put the content of this ChangeCount there.
  std::string author_;
  int64_t authored_count_ = -1;
  std::atomic<bool> hurry_ = false;
  std::future<void> lingering_;
};

}  // namespace

absl::StatusOr<std::vector<Pasteboard::Item>> ReadItems(Pasteboard& pasteboard,
                                                        const HaltCheck& must_halt) {
  std::vector<Pasteboard::Item> items;
  size_t bytes = 0;
  for (const std::vector<std::string>& types : pasteboard.Types()) {
    Pasteboard::Item& item = items.emplace_back();
    for (const std::string& type : types) {
      if (must_halt()) return absl::CancelledError("reading the clipboard was cancelled");
      std::optional<std::string> data = pasteboard.Data(items.size() - 1, type);
      if (!data) continue;
      bytes += data->size();
      if (bytes > kLargestSavedClipboard) return ClipboardTooLarge();
      item.emplace_back(type, *std::move(data));
    }
  }
  return items;
}

std::unique_ptr<Clipboard> MakeClipboard(Pasteboard& pasteboard, Pasteboard& spare,
                                         Session& session) {
  return std::make_unique<PasteboardClipboard>(pasteboard, spare, session);
}

}  // namespace backseat::quartz
