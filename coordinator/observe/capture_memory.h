#pragma once

#include <memory>
#include <mutex>
#include <string>

#include "backseat/ipc/v1/capture.pb.h"
#include "coordinator/ipc/service_link.h"
#include "coordinator/journal/stored_observation.h"

namespace backseat {

struct Captured {
  // Without the image's data.
  ipc::v1::CaptureResponse response;
  std::shared_ptr<const Content> image;
};

// Calls the capture service and remembers its latest survey and image. The service alone says
// whether they still hold, and then sends neither again. Thread-safe.
class CaptureMemory {
 public:
  using SharedSurvey = std::shared_ptr<const ipc::v1::DesktopFacts>;

  explicit CaptureMemory(ServiceLink& capture) : capture_(capture) {}

  absl::StatusOr<SharedSurvey> Survey();
  // Null at first. It may be stale: name its digest in the call that goes by it.
  SharedSurvey LatestSurvey();
  absl::StatusOr<Captured> Capture(ipc::v1::CaptureRequest request);

 private:
  ServiceLink& capture_;
  std::mutex mutex_;
  SharedSurvey desktop_;
  std::string image_tag_;
  std::shared_ptr<const Content> image_;
};

}  // namespace backseat
