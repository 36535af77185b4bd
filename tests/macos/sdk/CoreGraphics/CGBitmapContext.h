// What Backseat uses of CoreGraphics' bitmaps, written by hand. tests/macos/check audits it.
#pragma once

#include <CoreGraphics/CGGeometry.h>

CF_EXTERN_C_BEGIN

typedef struct CF_BRIDGED_TYPE(id) CGColorSpace* CGColorSpaceRef;
typedef struct CF_BRIDGED_TYPE(id) CGContext* CGContextRef;
typedef struct CF_BRIDGED_TYPE(id) CGImage* CGImageRef;

typedef CF_ENUM(uint32_t, CGImageAlphaInfo) {
  kCGImageAlphaPremultipliedFirst = 2,
  kCGImageAlphaNoneSkipFirst = 6,
};
typedef CF_ENUM(uint32_t, CGImageByteOrderInfo) { kCGImageByteOrder32Little = 2 << 12 };
typedef CF_ENUM(uint32_t, CGBitmapInfo) { kCGBitmapAlphaInfoMask = 0x1F };

CGColorSpaceRef CGColorSpaceCreateWithName(CFStringRef name);
CGContextRef CGBitmapContextCreate(void* data, size_t width, size_t height, size_t component_bits,
                                   size_t row_bytes, CGColorSpaceRef space, CGBitmapInfo info);
CGImageRef CGBitmapContextCreateImage(CGContextRef context);
void CGContextDrawImage(CGContextRef context, CGRect rect, CGImageRef image);

CF_EXTERN_C_END
