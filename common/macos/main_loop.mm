#include "common/os/main_loop.h"

#import <AppKit/AppKit.h>

#include <cstdlib>
#include <thread>

namespace backseat {

// ScreenCaptureKit aborts in a process that has not met the window server. The lists of displays
// and of running apps are refreshed by the main loop alone, and keyboard layouts are read on its
// queue.
int RunBesideMainLoop(const std::function<int()>& service) {
  // Otherwise AppKit takes a command's words for documents to open. The value must be a string.
  [NSUserDefaults.standardUserDefaults
      registerDefaults:@{@"NSTreatUnknownArgumentsAsOpen" : @"NO"}];
  NSApplication* app = NSApplication.sharedApplication;
  [app setActivationPolicy:NSApplicationActivationPolicyProhibited];
  // A process without windows is otherwise put to nap, and its timers run late.
  NSProcessInfo* process = NSProcessInfo.processInfo;
  [[maybe_unused]] static id const activity =
      [process beginActivityWithOptions:NSActivityUserInitiatedAllowingIdleSystemSleep
                                 reason:@"Serving an agent"];
  std::thread([&service] {
    const int code = service();
    dispatch_async(dispatch_get_main_queue(), ^{
      std::exit(code);
    });
  }).detach();
  // Only `stop:` would end it, and nothing sends that.
  while (true) [app run];
}

}  // namespace backseat
