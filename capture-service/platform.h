#pragma once

#include <memory>

#include "absl/status/statusor.h"
#include "capture-service/frame_source.h"
#include "capture-service/window_source.h"

namespace backseat::capture {

class Platform : public WindowSource, public FrameSource {};

// Each platform's folder defines this. `listener` outlives the result.
absl::StatusOr<std::unique_ptr<Platform>> ConnectToPlatform(ChangeListener& listener);

}  // namespace backseat::capture
