#pragma once

#include <string>

#include "absl/status/status.h"
#include "absl/strings/cord.h"

namespace backseat {

// The trailer that tells programs why a call failed.
inline constexpr const char* kReasonTrailer = "backseat-reason";

// Attaches the stable word for that trailer, such as "WINDOW_AMBIGUOUS".
inline absl::Status WithReason(absl::Status status, absl::string_view reason) {
  status.SetPayload(kReasonTrailer, absl::Cord(reason));
  return status;
}

// The attached word, or else the name of the status code.
inline std::string ReasonOf(const absl::Status& status) {
  const auto reason = status.GetPayload(kReasonTrailer);
  return reason ? std::string(*reason) : absl::StatusCodeToString(status.code());
}

}  // namespace backseat
