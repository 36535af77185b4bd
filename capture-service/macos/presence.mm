#include "capture-service/macos/screen.h"

#import <AppKit/AppKit.h>
#include <CoreGraphics/CoreGraphics.h>

#include "common/macos/cf_ref.h"

namespace backseat::capture {

Presence SensePresenceOnMac() {
  const macos::CfRef now(CGEventCreate(nullptr));
  if (!now) return {};
  const CGPoint pointer = CGEventGetLocation(now.get());
  @autoreleasepool {
    const pid_t front = NSWorkspace.sharedWorkspace.frontmostApplication.processIdentifier;
    Presence presence{
        {pointer.x, pointer.y},
        static_cast<uint64_t>(front),
        CGEventSourceCounterForEventType(kCGEventSourceStateHIDSystemState, kCGEventLeftMouseDown)};
    // The system counts the presses, and does not say where they were.
    presence.pressed_at.fill(presence.pointer);
    return presence;
  }
}

}  // namespace backseat::capture
