#pragma once

#include <cstdint>

#include "absl/strings/string_view.h"
#include "backseat/v1/action.pb.h"

namespace backseat {

enum class Toolkit : uint8_t {
  kUnknown,
  kChromium,
  kFirefox,
  kLibreOffice,
  kGtk4,
  kQt,
  kGtk3,
  kAthena,
  // Any app on macOS, and one there that is built on Chromium.
  kMac,
  kMacChromium,
};

enum class Route : uint8_t {
  // Made-up events, addressed to the window.
  kSentEvent,
  // Real events from a pointer or a keyboard of our own, which the person does not see.
  kVirtualPointer,
  kVirtualKeyboard,
  // On macOS: events that are posted to the window's process.
  kPidEvent,
  // The person's own pointer and keyboard.
  kForeground,
};

// As StepResult.route has it. Callers rely on these.
absl::string_view RouteName(Route route);

// `files` lists what a process has mapped, in any format that holds the files' names.
Toolkit ToolkitOfMappedFiles(absl::string_view files);

// A wrong route fails in silence, so each choice here is one that the toolkit matrix has tested.
Route ChooseRoute(v1::Delivery delivery, Toolkit toolkit, const v1::Action& action);

}  // namespace backseat
