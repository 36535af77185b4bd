// What Backseat uses of CoreGraphics, written by hand. tests/macos/check audits it.
#pragma once

#include <CoreGraphics/CGBitmapContext.h>
#include <CoreGraphics/CGDirectDisplay.h>
#include <CoreGraphics/CGEvent.h>
#include <CoreGraphics/CGGeometry.h>
#include <CoreGraphics/CGWindow.h>

CF_EXPORT const CFStringRef kCGColorSpaceSRGB;
