#include "input-service/commands/desktop_commands.h"

#include "common/base/status_macros.h"
#include "input-service/commands/app_commands.h"
#include "input-service/commands/read_back.h"
#include "input-service/commands/window_control.h"

namespace backseat {
namespace {

constexpr Duration kWindowPatience = std::chrono::seconds(2);
constexpr Duration kPastePatience = std::chrono::seconds(3);

}  // namespace

DesktopCommands::DesktopCommands(FocusGuard& guard, WindowControl& windows, Launcher& launcher,
                                 Clipboard& clipboard)
    : guard_(guard),
      windows_(windows),
      launcher_(launcher),
      clipboard_(clipboard),
      clipboard_commands_(clipboard, kPastePatience) {}

StepOutcome DesktopCommands::Perform(const ipc::v1::Batch& request, int index,
                                     StepContext& context) {
  const v1::Action& action = request.actions(index);
  const HaltCheck must_halt = [&] { return context.MustHalt(); };
  const bool background = request.delivery() != v1::DELIVERY_FOREGROUND;
  const auto guard = [&](ProcessTest counts) {
    if (background) guard_.WatchApps(request.dispatch_id(), std::move(counts));
  };
  const AppStep app_step{windows_,  launcher_, background, FromProto(request.app_wait()),
                         must_halt, guard};
  switch (action.kind_case()) {
    case v1::Action::kPaste: {
      const v1::Window into = KeyboardWindow(request.target());
      if (into.id() != 0) {
        return clipboard_commands_.Paste(action.paste().text(), into, request, context);
      }
      return NotAsked({v1::REASON_NO_FOCUSED_CONTROL,
                       "no app's window has the keyboard; click into one, or use type_text"});
    }
    case v1::Action::kWriteClipboard:
      return clipboard_commands_.Write(action.write_clipboard().text(), request.clipboard(),
                                       must_halt);
    case v1::Action::kLaunchApp: {
      const auto& words = request.commands(index).words();
      return LaunchApp(app_step, {words.begin(), words.end()}, action.launch_app());
    }
    case v1::Action::kQuitApp:
      return QuitApp(app_step, action.quit_app());
    case v1::Action::kRestoreWindow: {
      const v1::Window& window = action.restore_window().window();
      guard([app = window.pid()](int32_t pid) { return pid == app; });
      StepOutcome step = CommandWindow(windows_, window, action, kWindowPatience, must_halt);
      if (background || step.halt || must_halt()) return step;
      v1::Action focus;
      focus.mutable_focus_window();
      StepOutcome focused = CommandWindow(windows_, window, focus, kWindowPatience, must_halt);
      return focused.halt ? step : focused;
    }
    default:
      return CommandWindow(windows_, request.target().window(), action, kWindowPatience, must_halt);
  }
}

std::vector<v1::Disturbance> DesktopCommands::Disturbances(const std::string& dispatch_id) {
  std::vector<v1::Disturbance> all = guard_.Disturbances(dispatch_id);
  for (v1::Disturbance& one : clipboard_.Disturbances(dispatch_id)) all.push_back(std::move(one));
  return all;
}

ipc::v1::ListOpenWindowsResponse DesktopCommands::ListOpenWindows() {
  ipc::v1::ListOpenWindowsResponse response;
  for (const WindowFacts& open : windows_.List()) response.add_ids(open.window().id());
  return response;
}

absl::StatusOr<ipc::v1::ReadClipboardResponse> DesktopCommands::ReadClipboard(
    const ipc::v1::ReadClipboardRequest& request, const Cancellation& cancellation) {
  ASSIGN_OR_RETURN(std::optional<std::string> text,
                   clipboard_commands_.Read(request.clipboard(), HaltCheck(cancellation)));
  ipc::v1::ReadClipboardResponse response;
  if (text) response.set_text(*std::move(text));
  return response;
}

v1::Window DesktopCommands::KeyboardWindow(const ipc::v1::Target& target) {
  if (target.has_window()) return target.window();
  const std::vector<WindowFacts> windows = windows_.List();
  const auto focused = std::ranges::find(windows, true, &WindowFacts::focused);
  return focused == windows.end() ? v1::Window() : focused->window();
}

}  // namespace backseat
