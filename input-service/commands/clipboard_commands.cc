#include "input-service/commands/clipboard_commands.h"

#include <algorithm>
#include <optional>

#include "absl/strings/str_cat.h"
#include "common/base/error_reason.h"
#include "common/base/utf8.h"
#include "common/model/action_traits.h"
#include "common/model/app_filter.h"
#include "common/model/key_chord.h"
#include "input-service/commands/read_back.h"

namespace backseat {
namespace {

std::optional<NamedKey> NamedKeyOf(const v1::Action& action) {
  const absl::StatusOr<Chord> chord =
      ParseChord(action.has_key_down() ? action.key_down().key() : action.press_key().chord());
  const NamedKey* key = chord.ok() ? std::get_if<NamedKey>(&chord->key) : nullptr;
  return key == nullptr ? std::nullopt : std::optional(*key);
}

bool InTerminal(const ipc::v1::Batch& request) {
  return std::ranges::any_of(IdentityOf(request.target().window()).names, IsTerminal) ||
         request.focus().control().element().role() == "terminal";
}

bool HasState(const v1::Element& element, const char* state) {
  return std::ranges::count(element.states(), state) > 0;
}

bool IsShownItem(const v1::Element& element) {
  return element.role().starts_with("menu") && !HasState(element, "hidden");
}

bool IsLit(const v1::Element& element) {
  return element.focused() || HasState(element, "selected");
}

constexpr const char* kClipboardRoute = "clipboard";
// Browsers read the text several times for one paste.
constexpr Duration kReadsEnd = std::chrono::milliseconds(150);
// An app that is slow to act on the keys must not paste what the person had copied. That may be a
// secret, and the agent can read the window.
constexpr Duration kLateRead = std::chrono::seconds(30);

std::optional<Halt> AwaitTurn(Exclusive& clipboard, Exclusive::Turn& turn,
                              const HaltCheck& must_halt) {
  RETURN_IF_HALTED(clipboard.Take(must_halt, turn));
  return must_halt();
}

Halt CannotSave(const absl::Status& error) {
  return {v1::REASON_ACTION_UNAVAILABLE,
          absl::StrCat("the person's clipboard cannot be set aside for a paste (", error.message(),
                       "); use type_text or insert_text")};
}

}  // namespace

bool MayPickFromMenu(const v1::Action& action, const ipc::v1::Batch& request,
                     const KeyContext& context) {
  if (!context.read_tree || !UseOf(action, request, context).presses) return false;
  if (const std::optional<NamedKey> key = NamedKeyOf(action);
      key && (*key == NamedKey::kTab || (*key >= NamedKey::kHome && *key <= NamedKey::kDown))) {
    return false;
  }
  if (context.popup_open && !NeedsTree(action)) return true;
  // These can open a menu and pick from it in one step.
  return InTerminal(request) && (context.popup_open || action.has_select_menu() ||
                                 action.has_drag() || (action.has_type_text() && context.key_held));
}

bool MayPickSelection(const v1::Action& action, const ipc::v1::Batch& request,
                      const ipc::v1::Tree& tree) {
  const auto any = [&](const auto& holds) {
    return std::ranges::any_of(tree.nodes(), holds, &ipc::v1::Node::element);
  };
  const std::vector<ImagePoint> points = PointsOf(action);
  const auto covers = [&](const v1::Element& element, ImagePoint point) {
    return DesktopRect::From(element.bounds()).Contains(ToDesktop(point, request.frame()));
  };
  // A terminal's dialogs have no such item.
  const bool in_terminal =
      InTerminal(request) && (tree.quality() != v1::TREE_QUALITY_COMPLETE ||
                              any([](const v1::Element& one) { return one.role() == "terminal"; }));
  if (in_terminal && action.has_drag()) {
    return any([&](const v1::Element& one) { return IsShownItem(one) && covers(one, points[0]); });
  }
  if (in_terminal) {
    const bool is_english = any([](const v1::Element& one) {
      return IsShownItem(one) && (one.name() == "Edit" || UseOfLabel(one.name()).pastes);
    });
    if (!is_english || action.type_text().text().size() > 1) return true;
  }
  if (NeedsTree(action)) return false;
  const std::optional<NamedKey> key = NamedKeyOf(action);
  const bool takes_lit =
      (key == NamedKey::kEnter || key == NamedKey::kKeypadEnter) &&
      any([](const v1::Element& one) { return one.role().starts_with("menuitem") && IsLit(one); });
  return any([&](const v1::Element& item) {
    if (!IsShownItem(item) || !UseOfLabel(item.name()).pastes_primary) return false;
    if (takes_lit) return IsLit(item);
    // A letter may be its own.
    return points.empty() || covers(item, points.back());
  });
}

std::optional<Halt> ClipboardCommands::Guard(const v1::Action& action,
                                             const ipc::v1::Batch& request,
                                             const KeyContext& context,
                                             const HaltCheck& must_halt) {
  ClipboardUse use = UseOf(action, request, context);
  if (!use.reaches_app) return std::nullopt;
  if (MayPickFromMenu(action, request, context) &&
      !clipboard_.MayPasteSelection(request, must_halt)) {
    use.pastes_primary |= MayPickSelection(action, request, context.read_tree());
  }
  absl::Status ready = clipboard_.Prepare(use, request, must_halt);
  if (!ready.ok() && use.may_press && !use.pastes_primary && IsHarmless(action, context)) {
    ready = clipboard_.Prepare({.reaches_app = true}, request, must_halt);
  }
  if (ready.ok()) return std::nullopt;
  RETURN_IF_HALTED(must_halt());
  if (absl::IsUnimplemented(ready))
    return Halt{v1::REASON_ACTION_UNAVAILABLE, std::string(ready.message())};
  const char* until = absl::IsDeadlineExceeded(ready)
                          ? "that app responds or is closed, or something else is copied"
                          : "they have copied or selected something else";
  return Halt{v1::REASON_ACTION_UNAVAILABLE,
              absl::StrCat("this step could paste or replace what the person has copied or "
                           "selected (",
                           ready.message(), "); try again once ", until,
                           ", or use set_value, or type_text in a text field")};
}

absl::StatusOr<std::optional<std::string>> ClipboardCommands::Read(
    const ipc::v1::ClipboardRights& rights, const HaltCheck& must_halt) {
  Exclusive::Turn turn;
  if (const auto halt = AwaitTurn(turn_, turn, must_halt))
    return absl::CancelledError(halt->message);
  auto text = clipboard_.ReadText(rights, must_halt);
  if (absl::IsPermissionDenied(text.status())) {
    return WithReason(absl::PermissionDeniedError(absl::StrCat(
                          text.status().message(), "; try again once something else is copied")),
                      "POLICY_DENIED");
  }
  if (absl::IsDeadlineExceeded(text.status())) {
    return WithReason(absl::FailedPreconditionError(
                          absl::StrCat(text.status().message(), "; try again once it responds")),
                      "APP_UNRESPONSIVE");
  }
  if (absl::IsResourceExhausted(text.status()) ||
      (text.ok() && text->value_or("").size() > kLongestClipboardText)) {
    return WithReason(
        absl::ResourceExhaustedError(absl::StrCat(
            "the clipboard's text has over ", kLongestClipboardText, " bytes; copy it in parts")),
        "CLIPBOARD_TOO_LARGE");
  }
  return text;
}

StepOutcome ClipboardCommands::Write(const std::string& text,
                                     const ipc::v1::ClipboardRights& rights,
                                     const HaltCheck& must_halt) {
  Exclusive::Turn turn;
  if (auto halt = AwaitTurn(turn_, turn, must_halt)) return NotAsked(*std::move(halt));
  if (const absl::Status written = clipboard_.WriteText(text, rights, must_halt); !written.ok()) {
    return NotAsked({v1::REASON_ACTION_UNAVAILABLE, std::string(written.message())});
  }
  StepOutcome step = Asked(kClipboardRoute, std::nullopt);
  step.result.set_sent_count(static_cast<uint32_t>(CountCharacters(text)));
  if (const auto read = clipboard_.ReadText(rights, must_halt); read.ok() && *read == text) {
    step.result.set_evidence(v1::EVIDENCE_VERIFIED);
  }
  return step;
}

StepOutcome ClipboardCommands::Paste(const std::string& text, const v1::Window& into,
                                     const ipc::v1::Batch& request, StepContext& context) {
  const bool in_terminal = request.focus().control().element().role() == "terminal";
  const HaltCheck must_halt = [&] { return context.MustHalt(); };
  const std::optional<std::string> chord = clipboard_.PasteChord(into.app(), in_terminal);
  if (!chord) {
    return NotAsked({v1::REASON_ACTION_UNAVAILABLE,
                     "this app has no key that pastes from the clipboard; use type_text"});
  }
  Exclusive::Turn turn;
  if (auto halt = AwaitTurn(turn_, turn, must_halt)) return NotAsked(*std::move(halt));
  const auto lent = clipboard_.Lend(text, into, request, must_halt);
  if (!lent.ok()) return NotAsked(must_halt().value_or(CannotSave(lent.status())));
  ClipboardLoan& loan = **lent;

  v1::Action press;
  press.mutable_press_key()->set_chord(*chord);
  StepOutcome step = context.SendEvents(press);
  step.result.clear_sent_count();
  if (step.sent == Sent::kNothing) return step;
  const bool has_read_keys = step.result.evidence() == v1::EVIDENCE_RECEIVED;
  const bool finished = AwaitEffect(patience_, must_halt, [&] {
    const std::optional<Instant> read = loan.LastRead();
    const Duration quiet = read ? SystemClock().Now() - *read : Duration::zero();
    if (quiet < kReadsEnd / 2) loan.WakeBorrower();
    return quiet >= kReadsEnd && !loan.IsBorrowerBusy();
  });
  const bool was_read = loan.LastRead().has_value();
  if (finished ? !loan.KnowsReader() : was_read || !has_read_keys || must_halt()) {
    loan.Linger(kLateRead);
  }
  if (!was_read) {
    if (!step.halt) step.halt = must_halt();
    if (!step.halt) {
      step.halt = {v1::REASON_ACTION_UNAVAILABLE,
                   absl::StrCat("the app was sent ", *chord,
                                " but has not asked for the text; observe it, then focus a text "
                                "field or use type_text")};
    }
    return step;
  }
  if (loan.KnowsReader()) step.result.set_evidence(v1::EVIDENCE_RECEIVED);
  step.result.set_sent_count(static_cast<uint32_t>(CountCharacters(text)));
  return step;
}

}  // namespace backseat
