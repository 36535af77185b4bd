// What Backseat uses of CoreGraphics' displays, written by hand. tests/macos/check audits it.
#pragma once

#include <CoreGraphics/CGGeometry.h>

CF_EXTERN_C_BEGIN

typedef CF_ENUM(int32_t, CGError) { kCGErrorSuccess = 0 };
typedef uint32_t CGDirectDisplayID;
typedef struct CF_BRIDGED_TYPE(id) CGDisplayMode* CGDisplayModeRef;

CGDirectDisplayID CGMainDisplayID(void);
CGError CGGetOnlineDisplayList(uint32_t most, CGDirectDisplayID* displays, uint32_t* count);
CGRect CGDisplayBounds(CGDirectDisplayID display);
CGDisplayModeRef CGDisplayCopyDisplayMode(CGDirectDisplayID display);
size_t CGDisplayModeGetWidth(CGDisplayModeRef mode);
size_t CGDisplayModeGetPixelWidth(CGDisplayModeRef mode);

CF_EXTERN_C_END
