// The probe window of tests/harness/apps.py on a Mac: probe-macos KIND TITLE FOLDER, where KIND is
// "appkit", "swiftui" or the path of probe.html. It opens behind other windows. Each line of its
// record also says whether the app took itself for active, and whether it really was in front.

#import <AppKit/AppKit.h>
#import <WebKit/WebKit.h>
#include <unistd.h>

#include <cmath>
#include <fstream>
#include <iostream>
#include <sstream>

#include "common/macos/cf_ref.h"
#include "common/os/files.h"
#include "nlohmann/json.hpp"

// In probe.swift. The caller owns the NSView.
extern "C" void* MakeSwiftUiProbe(void (*record)(const char* json));

namespace {

using backseat::macos::ToNSString;
using backseat::macos::ToUtf8;

constexpr double kDragDistance = 8;
// The page then records here, and not to a web server.
constexpr const char* kPageBridge =
    "window.fetch = async (_, { body }) => webkit.messageHandlers.record.postMessage(body);"
    "window.EventSource = class {};";

std::ofstream& RecordFile() {
  static std::ofstream file;
  return file;
}

void Record(nlohmann::json event) {
  event["active"] = static_cast<bool>(NSApplication.sharedApplication.active);
  event["front"] = NSWorkspace.sharedWorkspace.frontmostApplication.processIdentifier == getpid();
  RecordFile() << event << '\n' << std::flush;
}

void RecordLines(const char* lines) {
  std::istringstream stream(lines);
  for (std::string line; std::getline(stream, line);) Record(nlohmann::json::parse(line));
}

}  // namespace

// An ordinary view, which is no control, and swallows a click that finds its window inactive.
@interface ProbePad : NSView
@end

@implementation ProbePad {
  NSPoint _start;
}

- (void)drawRect:(NSRect)dirty {
  [[NSColor colorWithSRGBRed:0 green:200 / 255.0 blue:200 / 255.0 alpha:1] setFill];
  NSRectFill(self.bounds);
}

- (void)mouseDown:(NSEvent*)event {
  _start = event.locationInWindow;
  if (event.clickCount == 2) Record({{"kind", "double_click"}});
}

- (void)mouseUp:(NSEvent*)event {
  const NSPoint end = event.locationInWindow;
  const bool dragged = std::hypot(end.x - _start.x, end.y - _start.y) > kDragDistance;
  Record({{"kind", dragged ? "drag" : "click"}});
}

- (void)rightMouseDown:(NSEvent*)event {
  Record({{"kind", "right_click"}});
}

- (void)scrollWheel:(NSEvent*)event {
  Record({{"kind", "wheel"}, {"dy", -event.scrollingDeltaY}});
}

@end

@interface ProbeListener : NSObject <NSTextFieldDelegate, WKScriptMessageHandler>
@end

@implementation ProbeListener

- (void)pressed:(NSButton*)button {
  Record({{"kind", "press"}, {"name", ToUtf8(button.title)}});
}

- (void)picked:(NSMenuItem*)item {
  Record({{"kind", "menu"}, {"name", ToUtf8(item.title)}});
}

- (void)save:(NSButton*)button {
  NSSavePanel* panel = [NSSavePanel savePanel];
  panel.nameFieldStringValue = @"Unnamed";
  [panel beginSheetModalForWindow:button.window
                completionHandler:^(NSInteger) {
                  Record({{"kind", "saved"}, {"value", ToUtf8(panel.nameFieldStringValue)}});
                }];
}

- (void)slid:(NSSlider*)slider {
  Record({{"kind", "change"}, {"name", "Volume"}, {"value", slider.doubleValue}});
}

- (void)controlTextDidChange:(NSNotification*)change {
  NSTextField* field = change.object;
  Record({{"kind", "change"}, {"name", "Name"}, {"value", ToUtf8(field.stringValue)}});
}

- (void)userContentController:(WKUserContentController*)controller
      didReceiveScriptMessage:(WKScriptMessage*)message {
  RecordLines(ToUtf8(static_cast<NSString*>(message.body)).c_str());
}

@end

namespace {

NSView* MakeAppKitProbe(ProbeListener* listener) {
  NSView* content = [[NSView alloc] init];
  const auto add = [&](NSView* view, NSString* name, NSRect frame) {
    view.accessibilityLabel = name;
    view.frame = frame;
    [content addSubview:view];
  };
  ProbePad* pad = [[ProbePad alloc] init];
  pad.accessibilityElement = YES;
  pad.accessibilityRole = NSAccessibilityImageRole;
  add(pad, @"Pad", {{10, 270}, {400, 160}});
  NSTextField* field = [NSTextField textFieldWithString:@""];
  field.delegate = listener;
  add(field, @"Name", {{10, 230}, {200, 24}});
  add([NSSlider sliderWithValue:50 minValue:0 maxValue:100 target:listener action:@selector(slid:)],
      @"Volume", {{10, 190}, {200, 24}});
  add([NSButton buttonWithTitle:@"OK" target:listener action:@selector(pressed:)], @"OK",
      {{10, 140}, {80, 32}});
  add([NSButton buttonWithTitle:@"Export" target:listener action:@selector(save:)], @"Export",
      {{100, 140}, {80, 32}});
  [NSEvent
      addLocalMonitorForEventsMatchingMask:NSEventMaskKeyDown
                                   handler:^NSEvent*(NSEvent* event) {
                                     if ((event.modifierFlags & NSEventModifierFlagControl) == 0)
                                       return event;
                                     Record(
                                         {{"kind", "chord"},
                                          {"chord",
                                           "ctrl+" + ToUtf8(event.charactersIgnoringModifiers)}});
                                     return nil;
                                   }];
  return content;
}

// The first menu is the app's own. Paste has no target, so it goes to the key window.
NSMenu* MakeMenuBar(ProbeListener* listener) {
  NSMenu* edit = [[NSMenu alloc] initWithTitle:@"Edit"];
  [edit addItemWithTitle:@"Paste" action:@selector(paste:) keyEquivalent:@"v"];
  [edit addItemWithTitle:@"Mark" action:@selector(picked:) keyEquivalent:@"k"].target = listener;
  NSMenu* bar = [[NSMenu alloc] init];
  [bar addItemWithTitle:@"Probe" action:nil keyEquivalent:@""].submenu = [[NSMenu alloc] init];
  [bar addItemWithTitle:@"Edit" action:nil keyEquivalent:@""].submenu = edit;
  return bar;
}

NSView* MakeWebProbe(const std::string& page, ProbeListener* listener) {
  WKWebViewConfiguration* setup = [[WKWebViewConfiguration alloc] init];
  [setup.userContentController addScriptMessageHandler:listener name:@"record"];
  [setup.userContentController
      addUserScript:[[WKUserScript alloc] initWithSource:ToNSString(kPageBridge)
                                           injectionTime:WKUserScriptInjectionTimeAtDocumentStart
                                        forMainFrameOnly:YES]];
  WKWebView* view = [[WKWebView alloc] initWithFrame:CGRect {} configuration:setup];
  [view loadHTMLString:ToNSString(page) baseURL:nil];
  return view;
}

// Nil for a page that cannot be read.
NSView* MakeProbe(const std::string& kind, ProbeListener* listener) {
  if (kind == "appkit") return MakeAppKitProbe(listener);
  if (kind == "swiftui") return CFBridgingRelease(MakeSwiftUiProbe(RecordLines));
  const absl::StatusOr<std::string> page = backseat::ReadFile(kind);
  return page.ok() ? MakeWebProbe(*page, listener) : nil;
}

}  // namespace

int main(int argc, char** argv) {
  [NSUserDefaults.standardUserDefaults
      registerDefaults:@{@"NSTreatUnknownArgumentsAsOpen" : @"NO"}];
  NSApplication* app = NSApplication.sharedApplication;
  [app setActivationPolicy:NSApplicationActivationPolicyRegular];
  // Controls do not retain their target, so these two last as long as the process.
  static ProbeListener* const listener = [[ProbeListener alloc] init];
  static NSWindow* const window = [[NSWindow alloc] initWithContentRect:{
    {80, 80},
    {440, 440}
  }
                                                              styleMask:NSWindowStyleMaskTitled
                                                                backing:NSBackingStoreBuffered
                                                                  defer:NO];
  NSView* content = argc == 4 ? MakeProbe(argv[1], listener) : nil;
  if (content == nil) {
    std::cerr << "usage: probe-macos appkit|swiftui|PAGE TITLE FOLDER\n";
    return 2;
  }
  RecordFile().open(std::filesystem::path(argv[3]) / "record", std::ios::app);
  window.title = ToNSString(argv[2]);
  window.contentView = content;
  app.mainMenu = MakeMenuBar(listener);
  [window orderBack:nil];
  [window makeKeyWindow];
  [app run];
}
