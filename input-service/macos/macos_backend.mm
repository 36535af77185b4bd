// Puts the real session and Accessibility behind the input service's seams.

#import <ApplicationServices/ApplicationServices.h>
#import <Foundation/Foundation.h>

#include "common/base/status_macros.h"
#include "common/macos/bundles.h"
#include "common/macos/permission_probe.h"
#include "input-service/macos/macos_backend.h"
#include "input-service/macos/quartz/quartz_desktop.h"
#include "spdlog/spdlog.h"

namespace backseat {

namespace {

bool IsTrusted(bool ask) {
  @autoreleasepool {
    NSDictionary* options = @{(__bridge NSString*)kAXTrustedCheckOptionPrompt : @(ask)};
    return AXIsProcessTrustedWithOptions((__bridge CFDictionaryRef)options) &&
           CGPreflightPostEventAccess();
  }
}

}  // namespace

std::optional<int> RunHelper(const std::vector<std::string>& words) {
  return macos::AnswerPermissionProbe(words, IsTrusted);
}

absl::StatusOr<InputBackend> ConnectInputToMacos() {
  ASSIGN_OR_RETURN(auto notes, RecoveryNotes::Open(kRecoveryNotesFile));
  quartz::Session& session = quartz::SystemSession();
  InputBackend backend{quartz::MakeWindowSystem(session, ax::SystemApi(), std::move(notes)),
                       quartz::MakeAxAccessibility(session, ax::SystemApi()),
                       quartz::MakeSeat(session, ax::SystemApi()),
                       MakeWorkspaceWindowControl(),
                       MakeWorkspaceLauncher(),
                       MakePasteboardClipboard()};
  backend.capabilities = {v1::CAPABILITY_APPS, v1::CAPABILITY_CLIPBOARD,
                          v1::CAPABILITY_DESKTOP_CLIPBOARD};
  // Without the grant the service runs on, and says what it lacks.
  if (!IsTrusted(/*ask=*/true)) {
    spdlog::warn("{}", macos::kAccessibilityCure);
    return backend;
  }
  backend.capabilities.insert(backend.capabilities.end(),
                              {v1::CAPABILITY_BACKGROUND_INPUT, v1::CAPABILITY_FOREGROUND_INPUT,
                               v1::CAPABILITY_BORROWED_INPUT, v1::CAPABILITY_ELEMENTS,
                               v1::CAPABILITY_WINDOW_COMMANDS, v1::CAPABILITY_WINDOW_PLACES});
  return backend;
}

}  // namespace backseat
