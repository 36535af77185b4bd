#pragma once

#include <mutex>
#include <optional>
#include <string>

#include "input-service/commands/clipboard.h"
#include "input-service/commands/clipboard_rules.h"
#include "input-service/elements/elements.h"

namespace backseat {

// Whether a step works a menu item that pastes the primary selection, without naming it.

// False if the step is sure not to, whatever the app's menus hold.
bool MayPickFromMenu(const v1::Action& action, const ipc::v1::Batch& request,
                     const KeyContext& context);
// For a step that MayPickFromMenu. In a terminal it also holds if the item cannot be told.
bool MayPickSelection(const v1::Action& action, const ipc::v1::Batch& request,
                      const ipc::v1::Tree& tree);

// Reads, writes and pastes, which take turns, and the check of every other step. Thread-safe.
class ClipboardCommands {
 public:
  // `patience` is how long an app may take to ask for a paste's text.
  ClipboardCommands(Clipboard& clipboard, Duration patience)
      : clipboard_(clipboard), patience_(patience) {}

  absl::StatusOr<std::optional<std::string>> Read(const ipc::v1::ClipboardRights& rights,
                                                  const HaltCheck& must_halt);
  StepOutcome Write(const std::string& text, const ipc::v1::ClipboardRights& rights,
                    const HaltCheck& must_halt);
  // `into` is the window that the keys go to. The step is RECEIVED once its app has read the text.
  StepOutcome Paste(const std::string& text, const v1::Window& into, const ipc::v1::Batch& request,
                    StepContext& context);
  // As Commands::ShieldClipboard.
  std::optional<Halt> Guard(const v1::Action& action, const ipc::v1::Batch& request,
                            const KeyContext& context, const HaltCheck& must_halt);

 private:
  Clipboard& clipboard_;
  const Duration patience_;
  Exclusive turn_;
};

}  // namespace backseat
