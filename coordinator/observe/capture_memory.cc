#include "coordinator/observe/capture_memory.h"

#include <utility>

#include "common/base/status_macros.h"
#include "common/crypto/digest.h"

namespace backseat {

CaptureMemory::Facts CaptureMemory::Keep(ipc::v1::DesktopFacts&& facts) {
  const std::scoped_lock lock(mutex_);
  return facts_ = std::make_shared<const ipc::v1::DesktopFacts>(std::move(facts));
}

absl::StatusOr<CaptureMemory::Facts> CaptureMemory::ReadFacts() {
  ASSIGN_OR_RETURN(auto read, capture_.Call(ipc::v1::SurveyRequest()));
  return Keep(std::move(*read.mutable_facts()));
}

CaptureMemory::Facts CaptureMemory::LatestFacts() {
  const std::scoped_lock lock(mutex_);
  return facts_;
}

absl::StatusOr<ipc::v1::GuardResponse> CaptureMemory::Guard(ipc::v1::GuardRequest request,
                                                            Facts& facts) {
  if (facts) request.set_known_facts(facts->digest());
  ASSIGN_OR_RETURN(auto response, capture_.Call(request));
  if (response.has_facts()) facts = Keep(std::move(*response.mutable_facts()));
  return response;
}

absl::StatusOr<ipc::v1::CaptureResponse> CaptureMemory::Capture(
    ipc::v1::CaptureRequest request, Facts& facts, std::shared_ptr<const Content>& image) {
  if (facts) request.set_known_facts(facts->digest());
  std::unique_lock lock(mutex_);
  request.set_known_image_tag(image_tag_);
  image = image_;
  lock.unlock();
  ASSIGN_OR_RETURN(auto response, capture_.Call(request));
  if (response.has_facts()) facts = Keep(std::move(*response.mutable_facts()));
  if (image && response.image_tag() == request.known_image_tag()) return response;

  Content data{std::exchange(*response.mutable_image()->mutable_data(), {}), ""};
  data.sha256 = Sha256Hex(data.bytes);
  image = std::make_shared<const Content>(std::move(data));
  lock.lock();
  image_tag_ = response.image_tag();
  image_ = image;
  return response;
}

}  // namespace backseat
