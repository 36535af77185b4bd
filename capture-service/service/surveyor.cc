#include "capture-service/service/surveyor.h"

#include "common/base/status_macros.h"
#include "common/crypto/digest.h"

namespace backseat::capture {

absl::StatusOr<ipc::v1::SurveyResponse> Surveyor::Survey() {
  ASSIGN_OR_RETURN(ipc::v1::SurveyResponse survey, windows_.Survey());
  survey.set_digest(Sha256Hex(survey.SerializeAsString()));
  return survey;
}

absl::Status Surveyor::CheckHolds(const std::string& digest, std::optional<uint64_t> layout) {
  if (digest.empty()) return absl::OkStatus();
  std::unique_lock lock(mutex_);
  if (!layout || layout != layout_) {
    lock.unlock();
    ASSIGN_OR_RETURN(const ipc::v1::SurveyResponse survey, Survey());
    lock.lock();
    layout_ = layout;
    digest_ = survey.digest();
  }
  if (digest == digest_) return absl::OkStatus();
  return absl::AbortedError("the windows have changed since the survey; make another");
}

}  // namespace backseat::capture
