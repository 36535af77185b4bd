#include "common/base/status_macros.h"
#include "common/base/utf8.h"
#include "input-service/wayland/wayland_backend.h"

namespace backseat::wayland {
namespace {

constexpr std::array kTextTypes{"text/plain;charset=utf-8", "UTF8_STRING", "text/plain"};
// Above what a proxy allows an app for its two selections.
constexpr Duration kPatienceForCopy = std::chrono::seconds(11);

uint64_t StampOfNow() { return SystemClock().Now().time_since_epoch().count(); }

wire::Copy CopyOfText(const std::string& text) {
  wire::Copy copy;
  copy.set_stamp(StampOfNow());
  for (const char* type : kTextTypes) {
    wire::Format& format = *copy.add_formats();
    format.set_type(type);
    format.set_data(text);
  }
  return copy;
}

const wire::Format* FindFormat(const wire::Copy& copy, std::span<const char* const> types) {
  for (const char* type : types) {
    const auto found = std::ranges::find(copy.formats(), type, &wire::Format::type);
    if (found != copy.formats().end()) return &*found;
  }
  return nullptr;
}

absl::Status OfferTo(uint64_t window, const wire::Copy& copy, const HaltCheck& must_halt) {
  ProxyLink link(ProxyOf(window), Role::kEvents);
  wire::Request request;
  request.set_window(window);
  *request.mutable_offer() = copy;
  const std::optional<wire::Reply> reply =
      AskApp(link, std::move(request), kPatienceForCopy, must_halt);
  // The step's own checks tell of a window that has gone, and of the person.
  if (!reply) return link.closed() ? absl::OkStatus() : ClipboardUnanswered();
  if (reply->failure() != wire::FAILURE_UNABLE) return absl::OkStatus();
  return absl::PermissionDeniedError(
      "they have copied it in this app, and it is secret, too large, or not given");
}

// The text stays on offer until the app's next step, so no paste is too late for it.
class ProxyLoan final : public ClipboardLoan {
 public:
  ProxyLoan(SharedProxies proxies, uint64_t window)
      : proxies_(std::move(proxies)), window_(window) {}

  std::optional<Instant> LastRead() const override {
    if (const std::optional<wire::Window> now = proxies_->Find(window_);
        now && now->offer_read_at() != 0) {
      read_at_ = Instant(Duration(now->offer_read_at()));
    }
    return read_at_;
  }
  void Linger(Duration /*longest*/) override {}

 private:
  const SharedProxies proxies_;
  const uint64_t window_;
  mutable std::optional<Instant> read_at_;
};

// Each caller has a clipboard of its own, and the person's is out of reach. Xwayland's apps have
// X11's, which knows nothing of these.
class WaylandClipboard final : public Clipboard {
 public:
  WaylandClipboard(SharedProxies proxies, std::unique_ptr<Clipboard> x11)
      : proxies_(std::move(proxies)), x11_(std::move(x11)) {}

  absl::StatusOr<std::optional<std::string>> ReadText(const ipc::v1::ClipboardRights& rights,
                                                      const HaltCheck& must_halt) override {
    const Board board = Collect(rights.caller(), must_halt);
    if (board.is_in_x11) return x11_->ReadText(rights, must_halt);
    if (board.is_lost) return ClipboardUnanswered();
    if (FindFormat(*board.copy, kSecretMarks) != nullptr) {
      RETURN_IF_ERROR(CheckReadable({.secret = true}, rights));
    }
    const wire::Format* text = FindFormat(*board.copy, kTextTypes);
    return text == nullptr ? std::nullopt : std::optional(ToValidUtf8(text->data()));
  }

  absl::Status WriteText(const std::string& text, const ipc::v1::ClipboardRights& rights,
                         const HaltCheck& /*must_halt*/) override {
    Keep(rights.caller(), {std::make_shared<wire::Copy>(CopyOfText(text))});
    return absl::OkStatus();
  }

  absl::StatusOr<std::unique_ptr<ClipboardLoan>> Lend(const std::string& text,
                                                      const v1::Window& borrower,
                                                      const ipc::v1::Batch& request,
                                                      const HaltCheck& must_halt) override {
    if (IsOfX11(request)) return x11_->Lend(text, borrower, request, must_halt);
    RETURN_IF_ERROR(OfferTo(borrower.id(), CopyOfText(text), must_halt));
    return std::make_unique<ProxyLoan>(proxies_, borrower.id());
  }

  absl::Status Prepare(const ClipboardUse& use, const ipc::v1::Batch& request,
                       const HaltCheck& must_halt) override {
    if (IsOfX11(request)) return PrepareInX11(use, request, must_halt);
    const std::optional<wire::Window> window = proxies_->Find(request.target().window().id());
    if (!window) return absl::OkStatus();
    if (use.pastes_primary && window->holds_persons_selection()) {
      return absl::PermissionDeniedError("it has been selected in this app");
    }
    const Board board = Collect(request.clipboard().caller(), must_halt);
    wire::Copy from_x11;
    if (board.is_in_x11 && use.pastes) {
      ASSIGN_OR_RETURN(const std::optional<std::string> text,
                       x11_->ReadText(request.clipboard(), must_halt));
      from_x11 = CopyOfText(text.value_or(""));
    }
    const wire::Copy& copy = from_x11.stamp() != 0 ? from_x11 : *board.copy;
    if (window->offered_stamp() == copy.stamp()) return absl::OkStatus();
    const absl::Status offered = OfferTo(window->id(), copy, must_halt);
    return use.presses || use.may_press ? offered : absl::OkStatus();
  }

  bool StartEvents(const ipc::v1::Batch& request) override {
    return !IsOfX11(request) || x11_->StartEvents(request);
  }

  void EndStep(const ipc::v1::Batch& request, StepEnd end) override {
    if (IsOfX11(request)) x11_->EndStep(request, end);
  }

  bool MayPasteSelection(const ipc::v1::Batch& request, const HaltCheck& must_halt) override {
    if (IsOfX11(request)) return x11_->MayPasteSelection(request, must_halt);
    const std::optional<wire::Window> window = proxies_->Find(request.target().window().id());
    return !window || !window->holds_persons_selection();
  }

  void EndBatch(const ipc::v1::Batch& request) override {
    if (IsOfX11(request)) x11_->EndBatch(request);
    // The app may be closed next, and its proxy with it.
    Collect(request.clipboard().caller(), NeverHalt);
  }

  std::vector<v1::Disturbance> Disturbances(const std::string& dispatch_id) override {
    return x11_ ? x11_->Disturbances(dispatch_id) : std::vector<v1::Disturbance>();
  }

  std::optional<std::string> PasteChord(const std::string& app, bool in_terminal) const override {
    return LinuxPasteChord(app, in_terminal);
  }

 private:
  struct Board {
    // Never null, and its stamp is never 0.
    std::shared_ptr<const wire::Copy> copy = Empty(1);
    // The app did not give what was copied.
    bool is_lost = false;
    // The caller's last copy was made in an app of Xwayland.
    bool is_in_x11 = false;
  };

  static std::shared_ptr<const wire::Copy> Empty(uint64_t stamp) {
    auto copy = std::make_shared<wire::Copy>();
    copy->set_stamp(stamp);
    return copy;
  }

  bool IsOfX11(const ipc::v1::Batch& request) const {
    return x11_ && request.target().has_window() && !IsNative(request.target().window().id());
  }

  Board Keep(const std::string& caller, Board board) {
    const std::scoped_lock lock(mutex_);
    Board& kept = boards_[caller];
    if (board.copy->stamp() > kept.copy->stamp()) kept = std::move(board);
    return kept;
  }

  // The caller's clipboard, with what its input has copied since it was last asked for.
  Board Collect(const std::string& caller, const HaltCheck& must_halt) {
    Board board = Keep(caller, {});
    for (const auto& [proxy, listing] : proxies_->ListAll()) {
      if (listing.copy_author() != caller || listing.copy_stamp() <= board.copy->stamp()) continue;
      ProxyLink link(proxy, Role::kEvents);
      std::optional<wire::Reply> reply =
          AskApp(link, About(0, &wire::Request::mutable_take_copy), kPatienceForCopy, must_halt);
      if (reply && reply->copy().stamp() == listing.copy_stamp()) {
        board = Keep(caller, {std::make_shared<wire::Copy>(std::move(*reply->mutable_copy()))});
      } else if (reply) {
        board = Keep(caller, {Empty(listing.copy_stamp()), /*is_lost=*/true});
      }
    }
    return board;
  }

  absl::Status PrepareInX11(const ClipboardUse& use, const ipc::v1::Batch& request,
                            const HaltCheck& must_halt) {
    const std::string& caller = request.clipboard().caller();
    if (use.pastes && !Collect(caller, must_halt).copy->formats().empty()) {
      return absl::UnimplementedError(
          "this is an X11 app, which the caller's own clipboard does not reach; read that, and use "
          "the action paste");
    }
    RETURN_IF_ERROR(x11_->Prepare(use, request, must_halt));
    if (use.copies) Keep(caller, {.copy = Empty(StampOfNow()), .is_in_x11 = true});
    return absl::OkStatus();
  }

  const SharedProxies proxies_;
  const std::unique_ptr<Clipboard> x11_;
  std::mutex mutex_;
  std::map<std::string, Board> boards_;
};

}  // namespace

std::unique_ptr<Clipboard> MakeClipboard(SharedProxies proxies, std::unique_ptr<Clipboard> x11) {
  return std::make_unique<WaylandClipboard>(std::move(proxies), std::move(x11));
}

}  // namespace backseat::wayland
