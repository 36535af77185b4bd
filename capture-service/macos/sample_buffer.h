#pragma once

#import <CoreMedia/CoreMedia.h>

#include <optional>

#include "capture-service/macos/screen.h"

namespace backseat::capture {

// No copy: the result keeps the image's buffer alive and locked. Empty if there is no image.
Pixels PixelsOf(CMSampleBufferRef sample);

// Absent if it has no status.
std::optional<StreamSample> ReadStreamSample(CMSampleBufferRef sample);

}  // namespace backseat::capture
