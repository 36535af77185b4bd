#pragma once

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "google/protobuf/timestamp.pb.h"

namespace backseat::cli {

// How long ago, such as 7d, or a date. One without a zone is local.
absl::StatusOr<google::protobuf::Timestamp> ParseTime(absl::string_view word);

}  // namespace backseat::cli
