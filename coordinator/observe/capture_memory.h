#pragma once

#include <memory>
#include <mutex>
#include <string>

#include "backseat/ipc/v1/capture.pb.h"
#include "coordinator/ipc/service_link.h"
#include "coordinator/journal/content_store.h"

namespace backseat {

// Calls the capture service, and remembers the latest facts and image. The service alone says
// whether they still hold, and then sends neither again. Thread-safe.
class CaptureMemory {
 public:
  using Facts = std::shared_ptr<const ipc::v1::DesktopFacts>;

  explicit CaptureMemory(ServiceLink& capture) : capture_(capture) {}

  absl::StatusOr<Facts> ReadFacts();
  // Null at first. They may be stale.
  Facts LatestFacts();

  // Both bring `facts`, which may be null, up to date.
  absl::StatusOr<ipc::v1::GuardResponse> Guard(ipc::v1::GuardRequest request, Facts& facts);
  // The image's data goes to `image`.
  absl::StatusOr<ipc::v1::CaptureResponse> Capture(ipc::v1::CaptureRequest request, Facts& facts,
                                                   std::shared_ptr<const Content>& image);

 private:
  Facts Keep(ipc::v1::DesktopFacts&& facts);

  ServiceLink& capture_;
  std::mutex mutex_;
  Facts facts_;
  std::string image_tag_;
  std::shared_ptr<const Content> image_;
};

}  // namespace backseat
