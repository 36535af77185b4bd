#include "common/macos/lock_screen.h"

#include <CoreGraphics/CoreGraphics.h>

#include "common/macos/cf_ref.h"

namespace backseat::macos {

bool ScreenIsLocked() {
  const CfRef<CFDictionaryRef> session(CGSessionCopyCurrentDictionary());
  if (!session) return false;
  const auto is_set = [&](CFStringRef key) {
    const void* value = CFDictionaryGetValue(session.get(), key);
    return value != nullptr && CFEqual(value, kCFBooleanTrue) != 0;
  };
  // The first key is in no header, and is absent while the screen is not locked.
  return is_set(CFSTR("CGSSessionScreenIsLocked")) || !is_set(CFSTR("kCGSSessionOnConsoleKey"));
}

}  // namespace backseat::macos
