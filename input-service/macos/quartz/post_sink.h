#pragma once

#include <memory>

#include "input-service/macos/quartz/lent_focus.h"

namespace backseat::quartz {

// Posts to the window's process, or with `foreground` as the real pointer and keyboard.
std::unique_ptr<EventSink> OpenPostSink(Workbench& bench, const ipc::v1::Target& target,
                                        bool foreground);

// Lets up the button or key that a killed run left down, if this note tells of one.
void RecoverRelease(Session& session, const Note& note);

}  // namespace backseat::quartz
