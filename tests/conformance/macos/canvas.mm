#include "tests/conformance/canvas.h"

#import <AppKit/AppKit.h>

#include <cmath>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "common/macos/cf_ref.h"

@interface ConformanceWindow : NSWindow
@end

@implementation ConformanceWindow
// A window without a title bar takes no keys otherwise.
- (BOOL)canBecomeKeyWindow {
  return YES;
}
@end

@interface ConformanceView : NSView {
 @public
  std::vector<std::pair<backseat::conformance::Box, uint32_t>> strokes;
  backseat::conformance::Recorder record;
}
@end

@implementation ConformanceView

- (BOOL)isFlipped {
  return YES;
}

- (BOOL)acceptsFirstResponder {
  return YES;
}

- (void)drawRect:(NSRect)dirty {
  for (const auto& [box, color] : strokes) {
    [[NSColor colorWithSRGBRed:((color >> 16) & 0xff) / 255.0
                         green:((color >> 8) & 0xff) / 255.0
                          blue:(color & 0xff) / 255.0
                         alpha:1] setFill];
    NSRectFill({{1.0 * box.x, 1.0 * box.y}, {1.0 * box.width, 1.0 * box.height}});
  }
}

- (void)note:(const char*)what event:(NSEvent*)event {
  const NSPoint point = [self convertPoint:event.locationInWindow fromView:nil];
  record(absl::StrCat(what, " ", std::floor(point.x), " ", std::floor(point.y)));
}

- (void)mouseDown:(NSEvent*)event {
  [self note:"down left" event:event];
}

- (void)mouseUp:(NSEvent*)event {
  [self note:"up left" event:event];
}

- (void)rightMouseDown:(NSEvent*)event {
  [self note:"down right" event:event];
}

- (void)rightMouseUp:(NSEvent*)event {
  [self note:"up right" event:event];
}

- (void)scrollWheel:(NSEvent*)event {
  if (event.scrollingDeltaY != 0) record(event.scrollingDeltaY > 0 ? "wheel up" : "wheel down");
}

- (void)keyDown:(NSEvent*)event {
  // One event may carry several characters.
  for (const char character : backseat::macos::ToUtf8(event.characters)) {
    record("key " + std::string(1, character));
  }
}

@end

namespace backseat::conformance {
namespace {

// Larger than the suite makes any window.
constexpr Box kEverywhere{0, 0, 1024, 1024};

// AppKit's y runs up from the bottom of the main display.
NSRect ToAppKit(const Box& box) {
  const CGFloat height = CGDisplayBounds(CGMainDisplayID()).size.height;
  return {{1.0 * box.x, height - box.y - box.height}, {1.0 * box.width, 1.0 * box.height}};
}

void OnMainThread(const std::function<void()>& work) {
  dispatch_sync(dispatch_get_main_queue(), ^{
    work();
  });
}

NSWindow* MakeWindow(const Box& bounds, uint32_t color, Recorder record) {
  NSWindow* window = [[ConformanceWindow alloc] initWithContentRect:ToAppKit(bounds)
                                                          styleMask:NSWindowStyleMaskBorderless
                                                            backing:NSBackingStoreBuffered
                                                              defer:NO];
  ConformanceView* view = [[ConformanceView alloc] init];
  view->strokes.emplace_back(kEverywhere, color);
  view->record = std::move(record);
  window.contentView = view;
  window.releasedWhenClosed = NO;
  window.animationBehavior = NSWindowAnimationBehaviorNone;
  [window makeFirstResponder:view];
  return window;
}

class MacCanvas final : public Canvas {
 public:
  MacCanvas(const Box& bounds, uint32_t color, Recorder record) : record_(std::move(record)) {
    OnMainThread([&] {
      [NSApplication.sharedApplication setActivationPolicy:NSApplicationActivationPolicyAccessory];
      window_ = MakeWindow(bounds, color, record_);
      window_.title = macos::ToNSString(kCanvasTitle);
      [window_ orderFrontRegardless];
      [window_ makeKeyWindow];
      number_ = static_cast<uint64_t>(window_.windowNumber);
    });
  }

  uint64_t id() const override { return number_; }

  void Paint(const Box& area, uint32_t color) override {
    OnMainThread([&] {
      auto* view = static_cast<ConformanceView*>(window_.contentView);
      view->strokes.emplace_back(area, color);
      [view display];
    });
  }

  void Place(const Box& bounds) override {
    OnMainThread([&] { [window_ setFrame:ToAppKit(bounds) display:YES]; });
  }

  void OpenPopup(const Box& bounds, uint32_t color) override {
    OnMainThread([&] {
      popup_ = MakeWindow(bounds, color,
                          [this](const std::string& event) { record_("popup " + event); });
      [window_ addChildWindow:popup_ ordered:NSWindowAbove];
    });
  }

  void Hide() override {
    OnMainThread([&] { [window_ orderOut:nil]; });
  }

 private:
  const Recorder record_;
  NSWindow* window_ = nil;
  NSWindow* popup_ = nil;
  uint64_t number_ = 0;
};

}  // namespace

std::unique_ptr<Canvas> OpenCanvas(const Box& bounds, uint32_t color, Recorder record) {
  return std::make_unique<MacCanvas>(bounds, color, std::move(record));
}

}  // namespace backseat::conformance
