#pragma once

#include <span>
#include <string>

#include "input-service/elements/accessibility.h"
#include "input-service/macos/ax/ax_api.h"

// From the words of macOS Accessibility to those that hold on every platform.
namespace backseat::ax {

// The attributes that FactsOf goes by.
std::span<const char* const> FactAttributes();

// All but the handle, the children, the actions and what depends on being settable.
Facts FactsOf(const Attributes& read);

// Empty for an action that callers are not offered.
std::string ActionName(const std::string& native, const Facts& element);

// Between counts of characters and counts of UTF-16 units; both stop at the text's end.
Range ToUtf16(const std::string& text, TextRange range);
TextRange FromUtf16(const std::string& text, Range range);

}  // namespace backseat::ax
