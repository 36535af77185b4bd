#include "coordinator/api/command_checks.h"

#include "absl/strings/str_cat.h"
#include "common/base/status_macros.h"
#include "common/base/utf8.h"
#include "common/model/action_traits.h"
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
  bool moved = false;
  for (int i = 0; i < request.actions_size(); ++i) {
    const v1::Action& action = request.actions(i);
    const std::string field = StrCat("actions[", i, "].", KindName(action));
    if (!leased && NeedsLease(action)) {
      return Invalid("observation_id",
                     StrCat("is empty, but ", field, " needs a lease; observe first"));
    }
    if (leased && !NeedsLease(action)) {
      return Invalid(field, "takes no lease; send it in a request without an observation_id");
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

}  // namespace backseat
