#include "capture-service/macos/sample_buffer.h"

#import <ScreenCaptureKit/ScreenCaptureKit.h>

#include "common/macos/cf_ref.h"

namespace backseat::capture {
namespace {

static_assert(static_cast<NSInteger>(FrameStatus::kComplete) == SCFrameStatusComplete);
static_assert(static_cast<NSInteger>(FrameStatus::kIdle) == SCFrameStatusIdle);
static_assert(static_cast<NSInteger>(FrameStatus::kBlank) == SCFrameStatusBlank);
static_assert(static_cast<NSInteger>(FrameStatus::kSuspended) == SCFrameStatusSuspended);
static_assert(static_cast<NSInteger>(FrameStatus::kStarted) == SCFrameStatusStarted);
static_assert(static_cast<NSInteger>(FrameStatus::kStopped) == SCFrameStatusStopped);

// Rectangles come as dictionaries, although the header speaks of NSValue.
std::optional<SampleRect> RectOf(id value) {
  CGRect rect{};
  if (![value isKindOfClass:[NSDictionary class]] ||
      !CGRectMakeWithDictionaryRepresentation((__bridge CFDictionaryRef)value, &rect)) {
    return std::nullopt;
  }
  return SampleRect{rect.origin.x, rect.origin.y, rect.size.width, rect.size.height};
}

std::optional<std::vector<SampleRect>> RectsOf(NSArray* values) {
  if (values == nil) return std::nullopt;
  std::vector<SampleRect> rects;
  for (id value in values) {
    const std::optional<SampleRect> rect = RectOf(value);
    if (!rect) return std::nullopt;
    rects.push_back(*rect);
  }
  return rects;
}

}  // namespace

Pixels PixelsOf(CMSampleBufferRef sample) {
  const auto buffer = macos::CfRef<CVImageBufferRef>::Retain(CMSampleBufferGetImageBuffer(sample));
  if (!buffer || CVPixelBufferGetPixelFormatType(buffer.get()) != kCVPixelFormatType_32BGRA ||
      CVPixelBufferLockBaseAddress(buffer.get(), kCVPixelBufferLock_ReadOnly) != kCVReturnSuccess) {
    return {};
  }
  std::shared_ptr<uint32_t> first(
      static_cast<uint32_t*>(CVPixelBufferGetBaseAddress(buffer.get())), [buffer](uint32_t*) {
        CVPixelBufferUnlockBaseAddress(buffer.get(), kCVPixelBufferLock_ReadOnly);
      });
  if (!first) return {};
  return {std::move(first), static_cast<int>(CVPixelBufferGetWidth(buffer.get())),
          static_cast<int>(CVPixelBufferGetHeight(buffer.get())),
          static_cast<int>(CVPixelBufferGetBytesPerRow(buffer.get()) / sizeof(uint32_t))};
}

std::optional<StreamSample> ReadStreamSample(CMSampleBufferRef sample) {
  NSArray<NSDictionary*>* attachments =
      (__bridge NSArray*)CMSampleBufferGetSampleAttachmentsArray(sample, false);
  NSDictionary* details = attachments.firstObject;
  NSNumber* status = details[SCStreamFrameInfoStatus];
  NSNumber* scale = details[SCStreamFrameInfoScaleFactor];
  if (status == nil) return std::nullopt;
  return StreamSample{static_cast<FrameStatus>(status.integerValue), PixelsOf(sample),
                      RectOf(details[SCStreamFrameInfoContentRect]).value_or(SampleRect{}),
                      scale.doubleValue, RectsOf(details[SCStreamFrameInfoDirtyRects])};
}

}  // namespace backseat::capture
