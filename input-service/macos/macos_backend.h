#pragma once

#include "input-service/backend.h"

// The parts of ConnectInputToMacos.
namespace backseat {

std::unique_ptr<WindowControl> MakeWorkspaceWindowControl();
std::unique_ptr<Launcher> MakeWorkspaceLauncher();
std::unique_ptr<Clipboard> MakePasteboardClipboard();

}  // namespace backseat
