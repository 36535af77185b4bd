#pragma once

#include "absl/status/statusor.h"
#include "backseat/ipc/v1/capture.pb.h"
#include "capture-service/presence.h"

namespace backseat::capture {

// The platform's account of its windows and displays. Thread-safe.
class WindowSource {
 public:
  virtual ~WindowSource() = default;
  virtual absl::StatusOr<ipc::v1::SurveyResponse> Survey() = 0;
  virtual Presence SensePresence() { return {}; }
};

}  // namespace backseat::capture
