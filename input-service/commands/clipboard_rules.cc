#include "input-service/commands/clipboard_rules.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "common/action_traits.h"
#include "common/key_chord.h"

namespace backseat {
namespace {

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

ClipboardUse UseOfKeys(const std::string& keys) {
  ClipboardUse use{.reaches_app = true, .presses = true};
  const absl::StatusOr<Chord> chord = ParseChord(keys);
  if (!chord.ok()) return use;
  const auto has = [&](Modifier one) { return std::ranges::count(chord->modifiers, one) > 0; };
  const bool mod = has(Modifier::kControl) || has(Modifier::kCommand);
  const bool shift = has(Modifier::kShift);
  const bool insert = chord->key == Key(NamedKey::kInsert);
  // Shift may be down from an earlier step, and the keypad's 0 is Insert too.
  use.pastes_primary = (insert && (shift || !mod)) || (shift && chord->key == Key(KeypadDigit(0)));
  use.pastes = (mod && chord->key == Key(U'v')) || (shift && insert);
  use.copies = (mod && (chord->key == Key(U'c') || chord->key == Key(U'x'))) ||
               (mod && !shift && insert) || (shift && chord->key == Key(NamedKey::kDelete));
  return use;
}

ClipboardUse UseOfLabel(const std::string& label) {
  const std::string name = absl::AsciiStrToLower(label);
  const bool pastes = absl::StartsWith(name, "paste") || absl::EndsWith(name, ".paste");
  return {.reaches_app = true,
          .presses = true,
          .pastes = pastes,
          .copies = absl::StartsWith(name, "copy") || name == "cut" ||
                    absl::EndsWith(name, ".copy") || absl::EndsWith(name, ".cut"),
          .pastes_primary = pastes && (absl::StrContains(name, "selection") ||
                                       absl::StrContains(name, "primary"))};
}

std::string NameOfElement(const v1::Action& action, const ipc::v1::DispatchRequest& request) {
  for (const ipc::v1::Node& node : request.elements()) {
    if (node.element().id() == ElementIdOf(action)) return node.element().name();
  }
  return "";
}

}  // namespace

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

ClipboardUse UseOf(const v1::Action& action, const ipc::v1::DispatchRequest& request) {
  switch (action.kind_case()) {
    case v1::Action::kClick:
      return action.click().button() == v1::BUTTON_MIDDLE
                 ? UseOfButton(v1::BUTTON_MIDDLE)
                 : UseOfLabel(NameOfElement(action, request));
    case v1::Action::kDrag:
      return UseOfButton(action.drag().button());
    case v1::Action::kButtonDown:
      return UseOfButton(action.button_down().button());
    case v1::Action::kButtonUp:
      return UseOfButton(action.button_up().button());
    case v1::Action::kPressKey:
      return UseOfKeys(action.press_key().chord());
    case v1::Action::kKeyDown:
      return UseOfKeys(action.key_down().key());
    case v1::Action::kSelectMenu:
      return UseOfLabel(
          action.select_menu().path().empty() ? "" : *action.select_menu().path().rbegin());
    case v1::Action::kPerformAction: {
      const ClipboardUse by_name = UseOfLabel(action.perform_action().name());
      return by_name.pastes || by_name.copies ? by_name
                                              : UseOfLabel(NameOfElement(action, request));
    }
    case v1::Action::kShowContextMenu:
      return UseOfButton(v1::BUTTON_RIGHT);
    case v1::Action::kTypeText:
      // A tab can lead to a button, which a space then presses.
      return {.reaches_app = true, .presses = absl::StrContains(action.type_text().text(), '\t')};
    default:
      return {.reaches_app = !action.has_wait() && !IsCommand(action)};
  }
}

bool SharesCopies(const ipc::v1::DispatchRequest& request) {
  return request.delivery() == v1::DELIVERY_FOREGROUND || request.seat_is_free();
}

}  // namespace backseat
