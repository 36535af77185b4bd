#pragma once

#include <array>

// The app bundles that deploy/macos/bundles.py makes, and the permission that each one holds.
namespace backseat::macos {

struct Bundle {
  const char* program;
  const char* folder;
};

inline constexpr std::array kBundles = {
    Bundle{"backseat-capture", "Backseat Capture.app"},
    Bundle{"backseat-input", "Backseat Input.app"},
    Bundle{"backseat-coordinator", "Backseat Coordinator.app"},
};

// The key in a service's Info.plist that says which signature its coordinator has.
inline constexpr const char* kCoordinatorRequirementKey = "BackseatCoordinatorRequirement";

inline constexpr const char* kScreenRecordingCure =
    "run deploy/macos/setup, which has you turn on Backseat Capture in System Settings > Privacy & "
    "Security > Screen & System Audio Recording, then restart the server";
inline constexpr const char* kAccessibilityCure =
    "run deploy/macos/setup, which has you turn on Backseat Input in System Settings > Privacy & "
    "Security > Accessibility, then restart the server";

}  // namespace backseat::macos
