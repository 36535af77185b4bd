#include "coordinator/observe/capture_memory.h"

#include <utility>

#include "common/base/status_macros.h"
#include "common/crypto/digest.h"

namespace backseat {

absl::StatusOr<CaptureMemory::SharedSurvey> CaptureMemory::Survey() {
  ASSIGN_OR_RETURN(auto desktop, capture_.Call<ipc::v1::DesktopFacts>(ipc::v1::ReadFactsRequest()));
  const std::scoped_lock lock(mutex_);
  desktop_ = std::make_shared<const ipc::v1::DesktopFacts>(std::move(desktop));
  return desktop_;
}

CaptureMemory::SharedSurvey CaptureMemory::LatestSurvey() {
  const std::scoped_lock lock(mutex_);
  return desktop_;
}

absl::StatusOr<Captured> CaptureMemory::Capture(ipc::v1::CaptureRequest request) {
  std::unique_lock lock(mutex_);
  request.set_known_image_tag(image_tag_);
  Captured captured{{}, image_};
  lock.unlock();
  ASSIGN_OR_RETURN(captured.response, capture_.Call<ipc::v1::CaptureResponse>(request));
  if (captured.image && captured.response.image_tag() == request.known_image_tag()) return captured;

  Content image{std::exchange(*captured.response.mutable_image()->mutable_data(), {}), ""};
  image.sha256 = Sha256Hex(image.bytes);
  captured.image = std::make_shared<const Content>(std::move(image));
  lock.lock();
  image_tag_ = captured.response.image_tag();
  image_ = captured.image;
  return captured;
}

}  // namespace backseat
