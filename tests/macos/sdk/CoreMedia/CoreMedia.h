// What Backseat uses of CoreMedia, written by hand. tests/macos/check audits it.
#pragma once

#include <CoreVideo/CoreVideo.h>

CF_EXTERN_C_BEGIN

typedef CF_OPTIONS(uint32_t, CMTimeFlags) { kCMTimeFlags_Valid = 1 };
typedef struct {
  int64_t value;
  int32_t timescale;
  CMTimeFlags flags;
  int64_t epoch;
} CMTime;
CMTime CMTimeMake(int64_t value, int32_t timescale);

typedef struct CF_BRIDGED_TYPE(id) opaqueCMSampleBuffer* CMSampleBufferRef;
CVImageBufferRef CMSampleBufferGetImageBuffer(CMSampleBufferRef sample);
CFArrayRef CMSampleBufferGetSampleAttachmentsArray(CMSampleBufferRef sample, Boolean create);

CF_EXTERN_C_END
