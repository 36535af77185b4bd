#include "input-service/commands/clipboard_rules.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "common/model/action_traits.h"
#include "common/model/key_chord.h"

namespace backseat {
namespace {

// Parts of their classes, in lower case.
constexpr std::array kTerminalNameParts{"terminal",  "terminator", "konsole",     "kitty",
                                        "alacritty", "wezterm",    "tilix",       "ghostty",
                                        "ptyxis",    "guake",      "sakura",      "roxterm",
                                        "tilda",     "yakuake",    "st-256color", "kgx"};

// By their class, in lower case. In a terminal Ctrl+V is the shell's, and in Vim a command.
constexpr std::array kAppsWithoutPasteKey{"xterm", "uxterm", "rxvt", "urxvt", "vim", "gvim"};

bool AllowsEach(const ipc::v1::AppFilter& apps, const ClipboardOrigin& origin) {
  const AppFilter filter = AppFilter::From(apps);
  return std::ranges::all_of(origin.apps,
                             [&](const AppIdentity& app) { return filter.Allows(app); });
}

bool HasLists(const ipc::v1::AppFilter& apps) {
  return !apps.deny().empty() || !apps.deny_executables().empty() ||
         std::ranges::count(apps.allow(), "*") == 0;
}

absl::Status MarkedSecret() {
  return absl::PermissionDeniedError("what was copied is marked as secret");
}

absl::Status OutOfReach() {
  return absl::PermissionDeniedError(
      "what was copied comes from an app out of this caller's reach");
}

ClipboardUse UseOfButton(v1::Button button) {
  return {.reaches_app = true, .presses = true, .pastes_primary = button == v1::BUTTON_MIDDLE};
}

// Whether the chord only moves the caret or the focus, erases, or closes a popup.
bool OnlyNavigates(const std::string& keys, const KeyContext& context) {
  const absl::StatusOr<Chord> chord = ParseChord(keys);
  const NamedKey* key = chord.ok() ? std::get_if<NamedKey>(&chord->key) : nullptr;
  if (key == nullptr || context.key_held) return false;
  const bool is_plain = chord->modifiers.empty();
  if (*key == NamedKey::kEscape) return is_plain;
  if (context.popup_open) return false;
  if (*key == NamedKey::kBackspace || *key == NamedKey::kDelete) return is_plain;
  const bool moves = *key == NamedKey::kTab || (*key >= NamedKey::kHome && *key <= NamedKey::kDown);
  return moves && std::ranges::all_of(chord->modifiers, [](Modifier held) {
           return held == Modifier::kShift || held == Modifier::kControl;
         });
}

// A letter picks from a menu, and a tab can lead to a button, which a space then presses.
bool StaysInControl(const std::string& text, const KeyContext& context) {
  return !context.popup_open && !context.key_held && !absl::StrContains(text, '\t');
}

ClipboardUse UseOfText(const std::string& text, const v1::Element& focus,
                       const KeyContext& context) {
  const bool in_field =
      focus.role() == "terminal" || std::ranges::count(focus.states(), "editable") > 0;
  return {.reaches_app = true,
          .presses = !in_field || !StaysInControl(text, context),
          .may_press = true};
}

ClipboardUse UseOfKeys(const std::string& keys, const std::string& app, const KeyContext& context) {
  if (OnlyNavigates(keys, context)) return {.reaches_app = true};
  ClipboardUse use{.reaches_app = true, .presses = true};
  const absl::StatusOr<Chord> chord = ParseChord(keys);
  if (!chord.ok()) return use;
  const auto has = [&](Modifier one) { return std::ranges::count(chord->modifiers, one) > 0; };
  const bool mod = has(Modifier::kControl) || has(Modifier::kCommand);
  const bool shift = has(Modifier::kShift);
  const bool insert = chord->key == Key(NamedKey::kInsert);
  // Shift may be down from an earlier step, and the keypad's 0 is Insert too.
  use.pastes_primary = (insert && (shift || !mod)) || (shift && chord->key == Key(KeypadDigit(0)));
  if (absl::EqualsIgnoreCase(app, "kitty") && chord->key == Key(U's')) {
    use.pastes_primary = (mod && shift) || context.key_held;
  }
  use.pastes = (mod && chord->key == Key(U'v')) || (shift && insert);
  use.copies = (mod && (chord->key == Key(U'c') || chord->key == Key(U'x'))) ||
               (mod && !shift && insert) || (shift && chord->key == Key(NamedKey::kDelete));
  return use;
}

// Empty unless the element is one whose name says what a press of it does.
std::string CommandOfElement(const v1::Action& action, const ipc::v1::Batch& request) {
  for (const ipc::v1::Node& node : request.elements()) {
    const v1::Element& element = node.element();
    const bool is_command = element.role() == "button" || element.role().starts_with("menuitem");
    if (is_command && element.id() == ElementIdOf(action)) return element.name();
  }
  return "";
}

ClipboardUse UseOfKind(const v1::Action& action, const ipc::v1::Batch& request,
                       const KeyContext& context) {
  const std::string& app = request.target().window().app();
  switch (action.kind_case()) {
    case v1::Action::kClick:
      return action.click().button() == v1::BUTTON_MIDDLE
                 ? UseOfButton(v1::BUTTON_MIDDLE)
                 : UseOfLabel(CommandOfElement(action, request));
    case v1::Action::kDrag:
      return UseOfButton(action.drag().button());
    case v1::Action::kButtonDown:
      return UseOfButton(action.button_down().button());
    case v1::Action::kButtonUp:
      return UseOfButton(action.button_up().button());
    case v1::Action::kPressKey:
      return UseOfKeys(action.press_key().chord(), app, context);
    case v1::Action::kKeyDown:
      return UseOfKeys(action.key_down().key(), app, context);
    case v1::Action::kSelectMenu:
      return UseOfLabel(
          action.select_menu().path().empty() ? "" : *action.select_menu().path().rbegin());
    case v1::Action::kPerformAction: {
      const ClipboardUse by_name = UseOfLabel(action.perform_action().name());
      return by_name.pastes || by_name.copies ? by_name
                                              : UseOfLabel(CommandOfElement(action, request));
    }
    case v1::Action::kShowContextMenu:
      return UseOfButton(v1::BUTTON_RIGHT);
    case v1::Action::kTypeText:
      return UseOfText(action.type_text().text(), request.focus().control().element(), context);
    default:
      return {.reaches_app = !action.has_wait() && !IsCommand(action)};
  }
}

}  // namespace

ClipboardUse UseOfLabel(const std::string& label) {
  const std::string name = absl::AsciiStrToLower(absl::StripAsciiWhitespace(label));
  const std::string first_word(name.begin(), std::ranges::find_if_not(name, absl::ascii_isalpha));
  const bool pastes = first_word == "paste" || absl::EndsWith(name, ".paste");
  return {.reaches_app = true,
          .presses = true,
          .pastes = pastes,
          .copies = first_word == "copy" || name == "cut" || absl::EndsWith(name, ".copy") ||
                    absl::EndsWith(name, ".cut"),
          .pastes_primary = pastes && (absl::StrContains(name, "selection") ||
                                       absl::StrContains(name, "primary"))};
}

bool MayPaste(const ClipboardOrigin& origin, const ipc::v1::ClipboardRights& rights) {
  if (!origin.author.empty() && origin.author == rights.caller()) return true;
  return CheckReadable(origin, rights).ok();
}

absl::Status CheckReadable(const ClipboardOrigin& origin, const ipc::v1::ClipboardRights& rights) {
  if (origin.secret) return MarkedSecret();
  if (!rights.may_read()) {
    return absl::PermissionDeniedError("this caller lacks the scope clipboard");
  }
  if (origin.apps_unknown && HasLists(rights.apps())) {
    return absl::PermissionDeniedError(
        "the system does not say which app copied, and some are out of this caller's reach");
  }
  return AllowsEach(rights.apps(), origin) ? absl::OkStatus() : OutOfReach();
}

absl::Status CheckKeepable(const ClipboardOrigin& origin, const ipc::v1::ClipboardRights& rights) {
  if (origin.secret) return MarkedSecret();
  ipc::v1::AppFilter only_denials = rights.apps();
  only_denials.add_allow("*");
  return AllowsEach(only_denials, origin) ? absl::OkStatus() : OutOfReach();
}

ClipboardUse UseOf(const v1::Action& action, const ipc::v1::Batch& request,
                   const KeyContext& context) {
  ClipboardUse use = UseOfKind(action, request, context);
  use.is_opaque = use.presses && (context.popup_open || context.key_held);
  use.is_announced = !NeedsTree(action);
  return use;
}

bool IsHarmless(const v1::Action& action, const KeyContext& context) {
  const std::string& text = action.type_text().text();
  if (!action.has_type_text() || !StaysInControl(text, context)) return false;
  const KeyTaker taker = context.find_taker();
  // Enter in a field presses the default button.
  return taker == KeyTaker::kEditor ||
         (taker == KeyTaker::kField && text.find_first_of("\r\n") == std::string::npos);
}

bool IsTerminal(const std::string& app) {
  const std::string name = absl::AsciiStrToLower(app);
  return name == "foot" || name == "footclient" || name == "org.gnome.console" ||
         std::ranges::any_of(kTerminalNameParts,
                             [&](const char* part) { return absl::StrContains(name, part); });
}

std::optional<std::string> LinuxPasteChord(const std::string& app, bool in_terminal) {
  const std::string name = absl::AsciiStrToLower(app);
  if (std::ranges::count(kAppsWithoutPasteKey, name) > 0) return std::nullopt;
  // Unlike Ctrl+Y, this yanks in Emacs's Vim and CUA modes too.
  if (name.starts_with("emacs")) return "shift+Insert";
  return in_terminal || IsTerminal(app) ? "ctrl+shift+v" : "ctrl+v";
}

bool SharesCopies(const ipc::v1::Batch& request) {
  return request.delivery() == v1::DELIVERY_FOREGROUND || request.seat_is_free();
}

}  // namespace backseat
