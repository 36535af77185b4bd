#include "input-service/commands/quartz/pasteboard.h"

#include <atomic>
#include <future>

#include "common/status_macros.h"
#include "common/utf8.h"

namespace backseat::quartz {
namespace {

// The convention of nspasteboard.org: clipboard managers leave such an item alone.
constexpr const char* kTransientType = "org.nspasteboard.TransientType";
constexpr Duration kStaysAfterRead = std::chrono::seconds(1);

struct Lent {
  std::vector<Pasteboard::Item> saved;
  int64_t change_count = 0;
  // The epoch until it is read.
  std::shared_ptr<std::atomic<Instant>> read_at = std::make_shared<std::atomic<Instant>>();

  std::optional<Instant> ReadAt() const {
    const Instant at = *read_at;
    return at == Instant() ? std::nullopt : std::optional(at);
  }
};

class PasteboardClipboard final : public Clipboard {
 public:
  explicit PasteboardClipboard(Pasteboard& pasteboard) : pasteboard_(pasteboard) {}
  ~PasteboardClipboard() override { EndLingering(); }

  absl::StatusOr<std::optional<std::string>> ReadText(const HaltCheck& /*must_halt*/) override {
    EndLingering();
    std::optional<std::string> text;
    for (size_t item = 0, count = pasteboard_.Types().size(); item < count; ++item) {
      const std::optional<std::string> part = pasteboard_.Data(item, kTextType);
      if (part) text = (text ? *text + "\n" : "") + ToValidUtf8(*part);
    }
    return text;
  }

  absl::Status WriteText(const std::string& text) override {
    EndLingering();
    return pasteboard_.Replace({Pasteboard::Item{{kTextType, text}}}) ? absl::OkStatus()
                                                                      : ClipboardOvertaken();
  }

  absl::StatusOr<std::unique_ptr<ClipboardLoan>> Lend(const std::string& text, int32_t /*borrower*/,
                                                      const HaltCheck& must_halt) override {
    EndLingering();
    const int64_t before = pasteboard_.ChangeCount();
    Lent lent;
    ASSIGN_OR_RETURN(lent.saved, Save(must_halt));
    if (pasteboard_.ChangeCount() != before) return ClipboardOvertaken();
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
    return std::make_unique<Loan>(*this, std::move(lent));
  }

  std::optional<std::string> PasteChord(const std::string& /*app*/,
                                        bool /*in_terminal*/) const override {
    return "cmd+v";
  }

 private:
  class Loan final : public ClipboardLoan {
   public:
    Loan(PasteboardClipboard& clipboard, Lent lent)
        : clipboard_(clipboard), lent_(std::move(lent)) {}
    Loan(const Loan&) = delete;
    Loan& operator=(const Loan&) = delete;
    ~Loan() override { clipboard_.EndLoan(std::move(lent_), linger_); }

    std::optional<Instant> LastRead() const override { return lent_.ReadAt(); }
    bool KnowsReader() const override { return false; }
    void Linger(Duration longest) override { linger_ = longest; }

   private:
    PasteboardClipboard& clipboard_;
    Lent lent_;
    Duration linger_{};
  };

  absl::StatusOr<std::vector<Pasteboard::Item>> Save(const HaltCheck& must_halt) {
    std::vector<Pasteboard::Item> items;
    size_t bytes = 0;
    for (const std::vector<std::string>& types : pasteboard_.Types()) {
      Pasteboard::Item& item = items.emplace_back();
      for (const std::string& type : types) {
        if (must_halt()) return absl::CancelledError("reading the clipboard was cancelled");
        std::optional<std::string> data = pasteboard_.Data(items.size() - 1, type);
        if (!data) continue;
        bytes += data->size();
        if (bytes > kLargestSavedClipboard) return ClipboardTooLarge();
        item.emplace_back(type, *std::move(data));
      }
    }
    return items;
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
    lingering_ = std::async(std::launch::async, [this, lent = std::move(lent), linger] {
      const Instant latest = SystemClock().Now() + linger;
      while (!hurry_ && SystemClock().Now() < lent.ReadAt().value_or(latest) + kStaysAfterRead) {
        std::this_thread::sleep_for(kHaltCheckInterval);
      }
      PutBack(lent);
    });
  }

  void EndLingering() {
    hurry_ = true;
    if (lingering_.valid()) lingering_.get();
  }

  Pasteboard& pasteboard_;
  std::atomic<bool> hurry_ = false;
  std::future<void> lingering_;
};

}  // namespace

std::unique_ptr<Clipboard> MakeClipboard(Pasteboard& pasteboard) {
  return std::make_unique<PasteboardClipboard>(pasteboard);
}

}  // namespace backseat::quartz
