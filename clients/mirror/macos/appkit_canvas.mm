#include "clients/mirror/macos/appkit_canvas.h"

#import <AppKit/AppKit.h>

#include "common/macos/cf_ref.h"

namespace backseat::mirror {
namespace {

using macos::CfRef;

NSRect ToNSRect(const TileRect& rect) { return {{rect.x, rect.y}, {rect.width, rect.height}}; }

NSColor* ToNSColor(Color color) {
  return [NSColor colorWithSRGBRed:color.red()
                             green:color.green()
                              blue:color.blue()
                             alpha:color.alpha];
}

NSBezierPath* PathOf(const TileRect& rect, double radius) {
  return [NSBezierPath bezierPathWithRoundedRect:ToNSRect(rect) xRadius:radius yRadius:radius];
}

// It works on the picture's own memory.
CfRef<CGContextRef> ContextOver(const Picture& picture) {
  const CfRef<CGColorSpaceRef> space(CGColorSpaceCreateWithName(kCGColorSpaceSRGB));
  const uint32_t alpha =
      picture.translucent ? kCGImageAlphaPremultipliedFirst : kCGImageAlphaNoneSkipFirst;
  return CfRef<CGContextRef>(
      CGBitmapContextCreate(const_cast<uint32_t*>(picture.pixels.data()), picture.width,
                            picture.height, 8, picture.width * 4, space.get(),
                            static_cast<CGBitmapInfo>(alpha | kCGImageByteOrder32Little)));
}

class AppKitCanvas final : public Canvas {
 public:
  void Fill(const TileRect& rect, double radius, Color color) override {
    [ToNSColor(color) setFill];
    [PathOf(rect, radius) fill];
  }

  void Outline(const TileRect& rect, double radius, double width, Color color) override {
    Stroke(PathOf(rect, radius), width, color);
  }

  void Line(TilePoint from, TilePoint to, double width, Color color) override {
    NSBezierPath* path = [NSBezierPath bezierPath];
    [path moveToPoint:NSPoint{from.x, from.y}];
    [path lineToPoint:NSPoint{to.x, to.y}];
    Stroke(path, width, color);
  }

  void Draw(const Picture& picture, const TileRect& rect) override {
    const CfRef<CGContextRef> context = ContextOver(picture);
    if (!context) return;
    const CfRef<CGImageRef> image(CGBitmapContextCreateImage(context.get()));
    // This method, unlike its longer forms, draws upright in a flipped view.
    [[[NSImage alloc] initWithCGImage:image.get()
                                 size:ToNSRect(rect).size] drawInRect:ToNSRect(rect)];
  }

  void Write(const std::string& text, const TileRect& rect, double size, Color color) override {
    NSMutableParagraphStyle* style = [[NSMutableParagraphStyle alloc] init];
    style.lineBreakMode = NSLineBreakByTruncatingTail;
    NSDictionary<NSAttributedStringKey, id>* attributes = @{
      NSFontAttributeName : [NSFont systemFontOfSize:size],
      NSForegroundColorAttributeName : ToNSColor(color),
      NSParagraphStyleAttributeName : style,
    };
    NSString* line = macos::ToNSString(text);
    const double height = [line sizeWithAttributes:attributes].height;
    [line drawInRect:ToNSRect({rect.x, rect.Center().y - (height / 2), rect.width, height})
        withAttributes:attributes];
  }

  void Clip(const TileRect& rect, double radius) override { [PathOf(rect, radius) addClip]; }

 private:
  static void Stroke(NSBezierPath* path, double width, Color color) {
    path.lineWidth = width;
    path.lineCapStyle = NSLineCapStyleRound;
    [ToNSColor(color) setStroke];
    [path stroke];
  }
};

}  // namespace

void DrawTile(const TileLook& look) {
  AppKitCanvas canvas;
  PaintTile(look, canvas);
}

bool DecodeInto(const v1::Image& image, Picture& picture) {
  @autoreleasepool {
    NSData* file = [NSData dataWithBytes:image.data().data() length:image.data().size()];
    [[clang::objc_precise_lifetime]] NSBitmapImageRep* decoded =
        [NSBitmapImageRep imageRepWithData:file];
    const CfRef<CGContextRef> context = ContextOver(picture);
    if (decoded == nil || !context) return false;
    CGContextDrawImage(context.get(), ToNSRect({0, 0, 1.0 * picture.width, 1.0 * picture.height}),
                       decoded.CGImage);
    return true;
  }
}

}  // namespace backseat::mirror
