#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "common/base/status_macros.h"
#include "common/base/utf8.h"
#include "common/model/action_traits.h"
#include "common/model/key_chord.h"
#include "coordinator/api/query_checks.h"
#include "coordinator/api/request_checks.h"
#include "coordinator/ops/field_checks.h"
#include "coordinator/ops/limits.h"

namespace backseat {
namespace {

using absl::StrCat;

absl::Status CheckUnits(const std::string& field, double value, double least, double most) {
  if (value >= least && value <= most) return absl::OkStatus();
  return Invalid(field, StrCat("is ", value, "; give desktop units, from ", least, " to ", most));
}

absl::Status CheckNoZeroByte(const std::string& field, const std::string& text) {
  if (text.find('\0') == std::string::npos) return absl::OkStatus();
  return Invalid(field, "has a zero byte, at which programs would cut it; remove that");
}

absl::Status CheckClipboardText(const std::string& field, const std::string& text) {
  const size_t characters = CountCharacters(text);
  if (characters <= limits::kClipboardCharacters) return CheckNoZeroByte(field, text);
  return Invalid(field, StrCat("has ", characters, " characters; the limit is ",
                               limits::kClipboardCharacters, ", so send it in parts"));
}

absl::Status CheckLaunch(const std::string& field, const v1::LaunchApp& launch) {
  RETURN_IF_ERROR(CheckName(field + ".name", launch.name(), limits::kNameBytes));
  size_t bytes = 0;
  for (int i = 0; i < launch.arguments_size(); ++i) {
    RETURN_IF_ERROR(CheckNoZeroByte(StrCat(field, ".arguments[", i, "]"), launch.arguments(i)));
    bytes += launch.arguments(i).size() + 1;
  }
  if (bytes <= limits::kArgumentBytes) return absl::OkStatus();
  return Invalid(field + ".arguments",
                 StrCat("have ", bytes, " bytes; the limit is ", limits::kArgumentBytes));
}

using absl::StrCat;

absl::Status CheckPoint(const std::string& field, const v1::Point& point) {
  RETURN_IF_ERROR(CheckCoordinate(field + ".x", point.x()));
  return CheckCoordinate(field + ".y", point.y());
}

template <typename Targeted>
absl::Status CheckTarget(const std::string& field, const Targeted& action) {
  if (action.has_element_id() || action.has_locator()) return absl::OkStatus();
  if (!action.has_point())
    return Invalid(field, "has no target; give a point, an element_id or a locator");
  return CheckPoint(field + ".point", action.point());
}

template <typename Parse>
absl::Status CheckKeyName(const std::string& field, const std::string& name, Parse parse) {
  RETURN_IF_ERROR(CheckLength(field, name, limits::kNameBytes));
  const absl::Status parsed = parse(name).status();
  return parsed.ok() ? parsed : Invalid(field, parsed.message());
}

template <typename Modified>
absl::Status CheckModifiers(const std::string& field, const Modified& action) {
  constexpr int kMost = 8;
  if (action.modifiers_size() > kMost) {
    return Invalid(field + ".modifiers", "has over 8 entries; name each modifier once");
  }
  for (int i = 0; i < action.modifiers_size(); ++i) {
    RETURN_IF_ERROR(
        CheckKeyName(StrCat(field, ".modifiers[", i, "]"), action.modifiers(i), ParseModifier));
  }
  return absl::OkStatus();
}

absl::Status CheckButton(const std::string& field, v1::Button button) {
  return CheckEnum(field + ".button", button, v1::Button_IsValid);
}

absl::Status CheckText(const std::string& field, const std::string& text) {
  const std::u32string characters = DecodeUtf8(text);
  if (characters.size() > limits::kTextCharacters) {
    return Invalid(field, StrCat("has ", characters.size(), " characters; the limit is ",
                                 limits::kTextCharacters, ", so send it in parts"));
  }
  for (size_t i = 0; i < characters.size(); ++i) {
    const char32_t c = characters[i];
    const bool control = c < U' ' || (c >= 0x7F && c < 0xA0);
    if (control && c != U'\n' && c != U'\r' && c != U'\t') {
      return Invalid(field, StrCat("has a control character at offset ", i,
                                   "; remove it, or use press_key for keys such as Escape"));
    }
  }
  return absl::OkStatus();
}

absl::Status CheckTyped(const std::string& field, const std::string& text) {
  return text.empty() ? Invalid(field, "is empty; give the text") : CheckText(field, text);
}

absl::Status CheckTypeText(const std::string& field, const v1::TypeText& typed) {
  if (typed.secret().empty()) return CheckTyped(field + ".text", typed.text());
  if (typed.text().empty()) return CheckId(field + ".secret", typed.secret());
  return Invalid(field, "has both a text and a secret; give each a step of its own");
}

absl::Status CheckClick(const std::string& field, const v1::Click& click) {
  RETURN_IF_ERROR(CheckTarget(field, click));
  RETURN_IF_ERROR(CheckButton(field, click.button()));
  if (click.count() > limits::kClickCount) {
    return Invalid(field + ".count",
                   StrCat("is ", click.count(), "; the limit is ", limits::kClickCount));
  }
  return CheckModifiers(field, click);
}

absl::Status CheckScroll(const std::string& field, const v1::Scroll& scroll) {
  RETURN_IF_ERROR(CheckTarget(field, scroll));
  for (const auto& [name, notches] :
       {std::pair(".dx", scroll.dx()), std::pair(".dy", scroll.dy())}) {
    if (notches < -limits::kScrollNotches || notches > limits::kScrollNotches) {
      return Invalid(field + name,
                     StrCat("is ", notches, "; give wheel notches, not pixels, and at most ",
                            limits::kScrollNotches, " either way"));
    }
  }
  if (scroll.dx() == 0 && scroll.dy() == 0) {
    return Invalid(field, "has dx and dy both 0; give the wheel notches in one of them");
  }
  return CheckModifiers(field, scroll);
}

absl::Status CheckDrag(const std::string& field, const v1::Drag& drag) {
  const bool by_id = !drag.element_id().empty() && !drag.to_element_id().empty();
  const bool by_locator = drag.has_locator() && drag.has_to_locator();
  const bool names_element = !(drag.element_id() + drag.to_element_id()).empty() ||
                             drag.has_locator() || drag.has_to_locator();
  if (names_element &&
      (by_id == by_locator || !drag.path().empty() || !drag.drop_observation_id().empty())) {
    return Invalid(field,
                   "takes a path, or element_id and to_element_id, or locator and to_locator");
  }
  if (!names_element && drag.path_size() < 2)
    return Invalid(field + ".path", "is too short; give two points or more");
  if (drag.path_size() > limits::kDragPoints) {
    return Invalid(field + ".path",
                   StrCat("has ", drag.path_size(), " points; the limit is ", limits::kDragPoints));
  }
  for (int i = 0; i < drag.path_size(); ++i) {
    RETURN_IF_ERROR(CheckPoint(StrCat(field, ".path[", i, "]"), drag.path(i)));
  }
  RETURN_IF_ERROR(CheckButton(field, drag.button()));
  RETURN_IF_ERROR(
      CheckLength(field + ".drop_observation_id", drag.drop_observation_id(), limits::kNameBytes));
  return CheckModifiers(field, drag);
}

absl::Status CheckMenu(const std::string& field, const v1::SelectMenu& menu) {
  if (menu.path().empty() || menu.path_size() > limits::kMenuDepth) {
    return Invalid(field + ".path",
                   StrCat("has ", menu.path_size(), " names; give from 1 to ", limits::kMenuDepth));
  }
  for (int i = 0; i < menu.path_size(); ++i) {
    RETURN_IF_ERROR(CheckName(StrCat(field, ".path[", i, "]"), menu.path(i), limits::kQueryBytes));
  }
  return absl::OkStatus();
}

absl::Status CheckPath(const std::string& field, const std::string& path) {
  // A chooser would take any other from whichever folder it last showed.
  if (!path.starts_with('/')) return Invalid(field, "is not absolute; begin it with /");
  if (std::ranges::any_of(path, absl::ascii_iscntrl)) {
    return Invalid(field, "has a control character; remove it");
  }
  return CheckLength(field, path, limits::kQueryBytes);
}

absl::Status CheckElements(const std::string& field, const v1::Action& action) {
  const std::vector<std::string> ids = ElementIdsOf(action);
  const std::vector<const v1::Locator*> locators = LocatorsOf(action);
  for (const std::string& id : ids) {
    RETURN_IF_ERROR(CheckName(field + ".element_id", id, limits::kNameBytes));
  }
  for (const v1::Locator* locator : locators) {
    RETURN_IF_ERROR(
        CheckLocator(field + (locator == locators.front() ? ".locator" : ".to_locator"), *locator));
  }
  if (!ids.empty() && !locators.empty())
    return Invalid(field, "has both an element_id and a locator; give one");
  const bool needs_one = action.has_set_value() || action.has_select_text() ||
                         action.has_insert_text() || action.has_increment() ||
                         action.has_decrement() || action.has_show_context_menu() ||
                         action.has_perform_action();
  if (!needs_one || !ids.empty() || !locators.empty()) return absl::OkStatus();
  return Invalid(field + ".element_id", "is empty; give one, or a locator");
}

absl::Status CheckKind(const std::string& field, const v1::Action& action) {
  switch (action.kind_case()) {
    case v1::Action::kClick:
      return CheckClick(field, action.click());
    case v1::Action::kMove:
      return CheckTarget(field, action.move());
    case v1::Action::kScroll:
      return CheckScroll(field, action.scroll());
    case v1::Action::kDrag:
      return CheckDrag(field, action.drag());
    case v1::Action::kTypeText:
      return CheckTypeText(field, action.type_text());
    case v1::Action::kPressKey:
      RETURN_IF_ERROR(CheckKeyName(field + ".chord", action.press_key().chord(), ParseChord));
      return CheckDuration(field + ".hold", action.press_key().hold(), limits::kBatchPauses);
    case v1::Action::kButtonDown:
      if (!action.button_down().has_point())
        return Invalid(field + ".point", "is missing; give one");
      RETURN_IF_ERROR(CheckPoint(field + ".point", action.button_down().point()));
      return CheckButton(field, action.button_down().button());
    case v1::Action::kButtonUp:
      RETURN_IF_ERROR(CheckPoint(field + ".point", action.button_up().point()));
      return CheckButton(field, action.button_up().button());
    case v1::Action::kKeyDown:
      return CheckKeyName(field + ".key", action.key_down().key(), ParseKey);
    case v1::Action::kKeyUp:
      return CheckKeyName(field + ".key", action.key_up().key(), ParseKey);
    case v1::Action::kWait:
      return CheckDuration(field + ".duration", action.wait().duration(), limits::kBatchPauses);
    case v1::Action::kSetValue:
      return CheckText(field + ".value", action.set_value().value());
    case v1::Action::kInsertText:
      return CheckTyped(field + ".text", action.insert_text().text());
    case v1::Action::kSelectText:
      if (const v1::SelectText& range = action.select_text();
          range.has_end() && range.end() < range.start()) {
        return Invalid(field + ".end", "is before start; swap them");
      }
      return absl::OkStatus();
    case v1::Action::kPerformAction:
      return CheckName(field + ".name", action.perform_action().name(), limits::kQueryBytes);
    case v1::Action::kWaitFor:
      return CheckCondition(field, action.wait_for());
    case v1::Action::kChooseFile:
      return CheckPath(field + ".path", action.choose_file().path());
    case v1::Action::kSelectMenu:
      return CheckMenu(field, action.select_menu());
    default:
      return CheckCommand(field, action);
  }
}

}  // namespace

absl::Status CheckCommand(const std::string& field, const v1::Action& action) {
  switch (action.kind_case()) {
    case v1::Action::kPaste:
      if (action.paste().text().empty()) return Invalid(field + ".text", "is empty; give the text");
      return CheckClipboardText(field + ".text", action.paste().text());
    case v1::Action::kWriteClipboard:
      return CheckClipboardText(field + ".text", action.write_clipboard().text());
    case v1::Action::kMoveWindow: {
      if (!action.move_window().has_origin()) {
        return Invalid(field + ".origin", "is missing; give one");
      }
      const v1::Point& origin = action.move_window().origin();
      constexpr double kFarthest = limits::kWindowOrigin;
      RETURN_IF_ERROR(CheckUnits(field + ".origin.x", origin.x(), -kFarthest, kFarthest));
      return CheckUnits(field + ".origin.y", origin.y(), -kFarthest, kFarthest);
    }
    case v1::Action::kResizeWindow: {
      const v1::ResizeWindow& size = action.resize_window();
      RETURN_IF_ERROR(CheckUnits(field + ".width", size.width(), 1, limits::kWindowEdge));
      return CheckUnits(field + ".height", size.height(), 1, limits::kWindowEdge);
    }
    case v1::Action::kRestoreWindow:
      if (const v1::Window& window = action.restore_window().window();
          window.id() != 0 && window.pid() > 0) {
        return absl::OkStatus();
      }
      return Invalid(field + ".window", "lacks its id or pid; give it as ListApps has it");
    case v1::Action::kLaunchApp:
      return CheckLaunch(field, action.launch_app());
    case v1::Action::kQuitApp:
      if (action.quit_app().pid() > 0) return absl::OkStatus();
      return Invalid(field + ".pid", "names no process; give one that ListApps has");
    default:
      return absl::OkStatus();
  }
}

absl::Status CheckCommandsTogether(const v1::ActRequest& request) {
  const bool leased = !request.observation_id().empty();
  if (leased && request.has_window())
    return Invalid("window", "has no use with an observation_id; give one of them");
  bool moved = false;
  for (int i = 0; i < request.actions_size(); ++i) {
    const v1::Action& action = request.actions(i);
    const std::string field = StrCat("actions[", i, "].", KindName(action));
    if (!leased && (request.has_window() ? UsesObservation(action) : NeedsLease(action))) {
      return Invalid("observation_id",
                     StrCat("is empty, but ", field, " needs a lease; observe first",
                            UsesObservation(action) ? ", or use a locator" : ", or name a window"));
    }
    if ((leased || request.has_window()) && !NeedsLease(action)) {
      return Invalid(field,
                     "takes no lease; send it in a request without an observation_id or a window");
    }
    if (moved && !PointsOf(action).empty()) {
      return Invalid(field,
                     "has a point in the image from before the window was moved or resized; send "
                     "it in the next batch");
    }
    moved = moved || action.has_move_window() || action.has_resize_window();
  }
  if (leased || !request.request_id().empty()) return absl::OkStatus();
  return Invalid("request_id",
                 "is empty; give one, since without a lease nothing else keeps a repeat from "
                 "running twice");
}

absl::Status CheckActions(const google::protobuf::RepeatedPtrField<v1::Action>& actions) {
  if (actions.empty()) return Invalid("actions", "is empty; give at least one");
  if (actions.size() > limits::kBatchActions) {
    return Invalid("actions", StrCat("has ", actions.size(), " entries; the limit is ",
                                     limits::kBatchActions, ", so send several batches"));
  }
  Duration pauses{};
  for (int i = 0; i < actions.size(); ++i) {
    const v1::Action& action = actions[i];
    const std::string slot = StrCat("actions[", i, "]");
    if (action.kind_case() == v1::Action::KIND_NOT_SET) {
      return Invalid(slot, "has no kind that this server knows; set one, such as click");
    }
    const std::string field = StrCat(slot, ".", KindName(action));
    RETURN_IF_ERROR(CheckElements(field, action));
    RETURN_IF_ERROR(CheckKind(field, action));
    pauses += PauseOf(action);
    if (pauses > limits::kBatchPauses) {
      return Invalid(field,
                     "takes the batch's waits and holds over 5 minutes; send several batches");
    }
  }
  return absl::OkStatus();
}

}  // namespace backseat
