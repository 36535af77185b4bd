#include "clients/mirror/macos/tile_panel.h"

#include <libproc.h>

#include <array>
#include <string_view>

#include "clients/mirror/macos/appkit_canvas.h"
#include "common/macos/cf_ref.h"
#include "common/macos/listed_window.h"

namespace backseat::mirror {
namespace {

// The input service refuses to press on a tile, but cannot tell one that is another app's child.
bool IsFromAnAgent(CGEventRef event) {
  const auto pid =
      static_cast<int>(CGEventGetIntegerValueField(event, kCGEventSourceUnixProcessID));
  std::array<char, 64> name{};
  return pid != 0 && proc_name(pid, name.data(), name.size()) > 0 &&
         std::string_view(name.data()) == "backseat-input";
}

double Flipped(double y, double height) {
  return NSScreen.screens.firstObject.frame.size.height - y - height;
}

}  // namespace
}  // namespace backseat::mirror

@interface BackseatTileView : NSView {
 @public
  backseat::mirror::TileLook look_;
  std::function<void(const backseat::mirror::PointerEvent&)> on_pointer_;
}
@end

@implementation BackseatTileView

- (BOOL)isFlipped {
  return YES;
}

- (BOOL)acceptsFirstMouse:(NSEvent*)event {
  return YES;
}

- (void)drawRect:(NSRect)dirty {
  backseat::mirror::DrawTile(look_);
}

- (void)report:(backseat::mirror::PointerEvent::Kind)kind of:(NSEvent*)event {
  CGEventRef source = event.CGEvent;
  if (!on_pointer_ || source == nullptr || backseat::mirror::IsFromAnAgent(source)) return;
  // The window moves under a drag, so its own coordinates would mislead.
  const CGPoint at = CGEventGetLocation(source);
  const std::chrono::duration<double> stamp(event.timestamp);
  on_pointer_({kind, {at.x, at.y}, std::chrono::round<backseat::Duration>(stamp)});
}

- (void)mouseDown:(NSEvent*)event {
  [self report:backseat::mirror::PointerEvent::Kind::kPress of:event];
}

- (void)mouseDragged:(NSEvent*)event {
  [self report:backseat::mirror::PointerEvent::Kind::kMotion of:event];
}

- (void)mouseUp:(NSEvent*)event {
  [self report:backseat::mirror::PointerEvent::Kind::kRelease of:event];
}

@end

namespace backseat::mirror {

DesktopRect FromAppKit(NSRect rect) {
  return {rect.origin.x, Flipped(rect.origin.y, rect.size.height), rect.size.width,
          rect.size.height};
}

TilePanel::TilePanel(std::function<void(const PointerEvent&)> on_pointer)
    : panel_([[NSPanel alloc] initWithContentRect:NSRect { {0, 0}, {1, 1} }
                                        styleMask:NSWindowStyleMaskNonactivatingPanel
                                          backing:NSBackingStoreBuffered
                                            defer:NO]),
      view_([[BackseatTileView alloc] init]) {
  view_->on_pointer_ = std::move(on_pointer);
  panel_.contentView = view_;
  panel_.title = macos::ToNSString(window_list::kOwnWindowTitle);
  panel_.level = 0;
  panel_.collectionBehavior =
      NSWindowCollectionBehaviorTransient | NSWindowCollectionBehaviorFullScreenAuxiliary;
  panel_.hidesOnDeactivate = NO;
  panel_.movableByWindowBackground = NO;
  panel_.becomesKeyOnlyIfNeeded = YES;
  panel_.opaque = NO;
  panel_.backgroundColor = NSColor.clearColor;
  panel_.hasShadow = NO;
  panel_.animationBehavior = NSWindowAnimationBehaviorNone;
  panel_.releasedWhenClosed = NO;
}

TilePanel::~TilePanel() {
  view_->on_pointer_ = nullptr;
  [panel_.parentWindow removeChildWindow:panel_];
  [panel_ close];
}

void TilePanel::Show(const Sheet& sheet) {
  panel_.ignoresMouseEvents = !sheet.takes_input;
  if (view_->look_ != sheet.look) {
    view_->look_ = sheet.look;
    view_.needsDisplay = YES;
  }
  if (frame_ == sheet.frame) return;
  frame_ = sheet.frame;
  const CGSize size{sheet.frame.width, sheet.frame.height};
  [panel_ setFrame:NSRect{{sheet.frame.x, Flipped(sheet.frame.y, size.height)}, size} display:NO];
  view_.bounds = NSRect{{-kMargin, -kMargin}, size};
}

}  // namespace backseat::mirror
