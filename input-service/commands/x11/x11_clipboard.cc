#include <algorithm>
#include <array>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "common/status_macros.h"
#include "common/utf8.h"
#include "input-service/commands/clipboard.h"
#include "input-service/commands/read_back.h"
#include "input-service/commands/x11/selection_owner.h"
#include "input-service/commands/x11/selection_reader.h"
#include "input-service/commands/x11/wine_clipboard.h"
#include "input-service/x11/process_rest.h"

namespace backseat::x11 {
namespace {

// Best first. All but the last hold UTF-8; STRING holds Latin-1.
constexpr std::array kTextTargets{"UTF8_STRING", "text/plain;charset=utf-8", "text/plain",
                                  "STRING"};
// By their class, in lower case. In a terminal Ctrl+V is the shell's, and in Vim a command.
constexpr std::array kAppsWithoutPasteKey{"xterm", "uxterm", "rxvt", "urxvt", "vim", "gvim"};
constexpr std::array kTerminalNameParts{"terminal",  "terminator", "konsole",     "kitty",
                                        "alacritty", "wezterm",    "tilix",       "ghostty",
                                        "ptyxis",    "guake",      "sakura",      "roxterm",
                                        "tilda",     "yakuake",    "st-256color", "kgx"};

constexpr Duration kPatienceForWine = std::chrono::seconds(2);
// It sleeps this long between looks for our answer.
constexpr Duration kWinePollInterval = std::chrono::milliseconds(20);

SelectionContent ContentOf(const Connection& x, const std::string& text) {
  const auto typed = [](xcb_atom_t type, const std::string& bytes) {
    return std::make_shared<const SelectionData>(SelectionData{type, 8, bytes});
  };
  SelectionContent content;
  for (const char* name : kTextTargets) content[x.Atom(name)] = typed(x.Atom(name), text);
  content[x.Atom("TEXT")] = content[x.Atom("UTF8_STRING")];
  std::string latin1;
  for (const char32_t c : DecodeUtf8(text)) latin1 += c <= 0xFF ? static_cast<char>(c) : '?';
  content[XCB_ATOM_STRING] = typed(XCB_ATOM_STRING, latin1);
  return content;
}

std::string TextOf(const SelectionData& data) {
  if (data.type != XCB_ATOM_STRING) return ToValidUtf8(data.bytes);
  std::u32string characters;
  for (const char byte : data.bytes) characters.push_back(static_cast<unsigned char>(byte));
  return EncodeUtf8(characters);
}

class X11Loan final : public ClipboardLoan {
 public:
  X11Loan(SelectionOwner& owner, int32_t app) : owner_(owner), app_(app) {}
  X11Loan(const X11Loan&) = delete;
  X11Loan& operator=(const X11Loan&) = delete;
  ~X11Loan() override { owner_.EndLoan(linger_); }

  std::optional<Instant> LastRead() const override { return owner_.LastRead(); }
  bool IsBorrowerBusy() const override {
    return AwaitRest(owner_.x(), app_, Threads::kWholeFamily, Duration::zero(), NeverHalt) ==
           Rest::kNever;
  }
  void WakeBorrower() override { owner_.WakeBorrower(); }
  void Linger(Duration longest) override { linger_ = longest; }

 private:
  SelectionOwner& owner_;
  const int32_t app_;
  Duration linger_{};
};

class X11Clipboard final : public Clipboard {
 public:
  X11Clipboard(std::unique_ptr<Connection> owning, std::unique_ptr<Connection> reading)
      : owner_(std::move(owning)), reader_(std::move(reading)) {}

  absl::StatusOr<std::optional<std::string>> ReadText(const HaltCheck& must_halt) override {
    // Some owners give what they have for any target, so they are asked what that is.
    ASSIGN_OR_RETURN(const auto targets, reader_.ReadTargets(must_halt));
    for (const char* name : kTextTargets) {
      const xcb_atom_t target = owner_.x().Atom(name);
      if (std::ranges::count(targets, target) == 0) continue;
      ASSIGN_OR_RETURN(const auto data, reader_.Read(target, kLongestClipboardText, must_halt));
      if (data && data->format == 8) return TextOf(*data);
    }
    return std::nullopt;
  }

  absl::Status WriteText(const std::string& text) override {
    return owner_.Own(ContentOf(owner_.x(), text)) ? absl::OkStatus() : ClipboardOvertaken();
  }

  absl::StatusOr<std::unique_ptr<ClipboardLoan>> Lend(const std::string& text, int32_t borrower,
                                                      const HaltCheck& must_halt) override {
    const std::optional<int32_t> wine = WineClipboardProcess(owner_.x(), borrower);
    const xcb_window_t holder = owner_.CurrentOwner();
    ASSIGN_OR_RETURN(SelectionContent saved, reader_.ReadAll(kLargestSavedClipboard, must_halt));
    if (!owner_.Lend(ContentOf(owner_.x(), text), wine.value_or(borrower), std::move(saved),
                     holder)) {
      return ClipboardOvertaken();
    }
    // Wine pastes what it last heard of, and hears of it in another process.
    if (wine && AwaitEffect(kPatienceForWine, must_halt, [this] { return owner_.WasAsked(); })) {
      AwaitRest(owner_.x(), *wine, Threads::kWholeFamily, kPatienceForWine, must_halt);
      SleepUnlessHalted(kWinePollInterval, must_halt);
      AwaitRest(owner_.x(), *wine, Threads::kWholeFamily, kPatienceForWine, must_halt);
    }
    return std::make_unique<X11Loan>(owner_, borrower);
  }

  std::optional<std::string> PasteChord(const std::string& app, bool in_terminal) const override {
    const std::string name = absl::AsciiStrToLower(app);
    if (std::ranges::count(kAppsWithoutPasteKey, name) > 0) return std::nullopt;
    // Unlike Ctrl+Y, this yanks in Emacs's Vim and CUA modes too.
    if (name.starts_with("emacs")) return "shift+Insert";
    const bool terminal =
        in_terminal || std::ranges::any_of(kTerminalNameParts, [&](const char* part) {
          return absl::StrContains(name, part);
        });
    return terminal ? "ctrl+shift+v" : "ctrl+v";
  }

 private:
  SelectionOwner owner_;
  SelectionReader reader_;
};

}  // namespace
}  // namespace backseat::x11

namespace backseat {

absl::StatusOr<std::unique_ptr<Clipboard>> ConnectToClipboard() {
  ASSIGN_OR_RETURN(auto owning, x11::Connection::Open());
  ASSIGN_OR_RETURN(auto reading, x11::Connection::Open());
  return std::make_unique<x11::X11Clipboard>(std::move(owning), std::move(reading));
}

}  // namespace backseat
