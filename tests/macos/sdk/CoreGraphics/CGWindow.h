// What Backseat uses of CoreGraphics' windows, written by hand. tests/macos/check audits it.
#pragma once

#include <CoreFoundation/CoreFoundation.h>

CF_EXTERN_C_BEGIN

typedef uint32_t CGWindowID;
#define kCGNullWindowID ((CGWindowID)0)

typedef CF_OPTIONS(uint32_t, CGWindowListOption) {
  kCGWindowListOptionAll = 0,
  kCGWindowListOptionOnScreenOnly = 1 << 0,
  kCGWindowListExcludeDesktopElements = 1 << 4,
};

CFArrayRef CGWindowListCopyWindowInfo(CGWindowListOption option, CGWindowID relative_to);
CFDictionaryRef CGSessionCopyCurrentDictionary(void);
bool CGPreflightScreenCaptureAccess(void);
bool CGRequestScreenCaptureAccess(void);

CF_EXTERN_C_END
