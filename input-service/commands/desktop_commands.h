#pragma once

#include <memory>

#include "input-service/commands/clipboard_commands.h"
#include "input-service/commands/commands.h"
#include "input-service/commands/launcher.h"
#include "input-service/commands/window_control.h"
#include "input-service/focus/focus_guard.h"

namespace backseat {

// Hands each command to the part that carries it out on this platform.
class DesktopCommands final : public Commands {
 public:
  DesktopCommands(FocusGuard& guard, WindowControl& windows, Launcher& launcher,
                  Clipboard& clipboard);

  StepOutcome Perform(const ipc::v1::Batch& request, int index, StepContext& context) override;
  std::optional<Halt> ShieldClipboard(const ipc::v1::Batch& request, const v1::Action& action,
                                      const KeyContext& context,
                                      const HaltCheck& must_halt) override {
    return clipboard_commands_.Guard(action, request, context, must_halt);
  }
  std::optional<Halt> StartEvents(const ipc::v1::Batch& request) override {
    if (clipboard_.StartEvents(request)) return std::nullopt;
    return Halt{v1::REASON_PERSON_ACTIVE,
                "the person is pasting in this app; observe again, and go on later"};
  }
  void EndStep(const ipc::v1::Batch& request, StepEnd end) override {
    clipboard_.EndStep(request, end);
  }
  // To be told of each batch's seat and end.
  Clipboard& clipboard() { return clipboard_; }
  // The seat's and the clipboard's.
  std::vector<v1::Disturbance> Disturbances(const std::string& dispatch_id);
  ipc::v1::ListOpenWindowsResponse ListOpenWindows();
  absl::StatusOr<ipc::v1::ReadClipboardResponse> ReadClipboard(
      const ipc::v1::ReadClipboardRequest& request, const Cancellation& cancellation);

 private:
  v1::Window KeyboardWindow(const ipc::v1::Target& target);

  FocusGuard& guard_;
  WindowControl& windows_;
  Launcher& launcher_;
  Clipboard& clipboard_;
  ClipboardCommands clipboard_commands_;
};

}  // namespace backseat
