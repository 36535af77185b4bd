#pragma once

#include <cstdint>
#include <filesystem>

#include "absl/status/statusor.h"
#include "backseat/v1/statement.pb.h"

namespace backseat {

struct Cut {
  // How many this call removed.
  uint64_t actions = 0;
  // Its sequence is 0 if nothing has ever been cut.
  v1::CheckpointStatement checkpoint;
};

// Replaces the actions at the journal's start that ended before `time` with a signed checkpoint and
// their marks, and gives the space back. It signs for no action whose receipt does not verify.
// A server may be running. After a crash the journal is whole, and cut as far as this had got.
absl::StatusOr<Cut> CutJournal(const std::filesystem::path& state_dir,
                               const google::protobuf::Timestamp& time);

}  // namespace backseat
