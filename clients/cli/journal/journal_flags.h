#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "clients/cli/locations.h"
#include "clients/cpp/connection.h"
#include "common/state/journal/receipt.h"
#include "google/protobuf/timestamp.pb.h"

namespace backseat::cli {

// Which keys to verify receipts with.
struct KeyFlags {
  void AddTo(Command command, const std::string& otherwise);
  // Those that were named, or else the state directory's.
  absl::StatusOr<KeyRing> Load(const Locations& locations) const;

  std::vector<std::string> files;
};

// The server's own, or only those whose ids are `pinned`, if any are.
absl::StatusOr<KeyRing> FetchKeys(const Connection& server, const std::vector<std::string>& pinned);

// The same, with the pins of the settings that `locations` names.
absl::StatusOr<KeyRing> FetchKeys(const Connection& server, const Locations& locations);

// How long ago, such as 7d, or a date. One without a zone is local.
absl::StatusOr<google::protobuf::Timestamp> ParseTime(absl::string_view word);

}  // namespace backseat::cli
