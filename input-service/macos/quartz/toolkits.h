#pragma once

#include <span>
#include <string>

#include "input-service/dispatch/route_choice.h"

namespace backseat::quartz {

// ToolkitQuirks::id. Any other toolkit has 0, and no route for events.
inline constexpr uint8_t kChromium = 1;
// AppKit, SwiftUI and WebKit.
inline constexpr uint8_t kCocoa = 2;

// By the program and the files that its process has mapped. A route is here only if a published
// measurement shows that it arrives.
ToolkitQuirks QuirksOf(const std::string& executable, std::span<const std::string> mapped);

}  // namespace backseat::quartz
