#pragma once

#include "input-service/commands/clipboard_rules.h"

// Whether a step works a menu item that pastes the primary selection, without naming it.
namespace backseat {

// False if the step is sure not to, whatever the app's menus hold.
bool MayPickFromMenu(const v1::Action& action, const ipc::v1::Batch& request,
                     const KeyContext& scene);
// For a step that MayPickFromMenu. In a terminal it also holds if the item cannot be told.
bool MayPickSelection(const v1::Action& action, const ipc::v1::Batch& request,
                      const ipc::v1::Tree& tree);

}  // namespace backseat
