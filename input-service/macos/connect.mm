// Puts the real session and Accessibility behind the input service's seams.

#import <ApplicationServices/ApplicationServices.h>
#import <Foundation/Foundation.h>

#include "common/base/status_macros.h"
#include "common/macos/bundles.h"
#include "input-service/macos/quartz/quartz_desktop.h"
#include "spdlog/spdlog.h"

namespace backseat {

absl::StatusOr<std::unique_ptr<WindowSystem>> ConnectToWindowSystem() {
  @autoreleasepool {
    // This shows the system's prompt. Without the grant the service runs on, and says what it
    // lacks.
    NSDictionary* options = @{(__bridge NSString*)kAXTrustedCheckOptionPrompt : @YES};
    if (!AXIsProcessTrustedWithOptions((__bridge CFDictionaryRef)options)) {
      spdlog::warn("{}", macos::kAccessibilityCure);
    }
  }
  ASSIGN_OR_RETURN(auto notes, RecoveryNotes::Open(kRecoveryNotesFile));
  return quartz::MakeWindowSystem(quartz::SystemSession(), ax::SystemApi(), std::move(notes));
}

std::unique_ptr<Accessibility> MakeAccessibility() {
  return quartz::MakeAxAccessibility(quartz::SystemSession(), ax::SystemApi());
}

absl::StatusOr<std::unique_ptr<Seat>> ConnectToSeat() {
  return quartz::MakeSeat(quartz::SystemSession(), ax::SystemApi());
}

std::optional<int> RunWatchdogIfAsked(const std::vector<std::string>& /*command_line*/) {
  return std::nullopt;
}

}  // namespace backseat
