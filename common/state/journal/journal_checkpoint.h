#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "common/state/journal/database.h"
#include "common/state/journal/receipt.h"

// What stays in the journal of the actions that were cut from it.
namespace backseat {

struct Checkpoint {
  v1::Receipt receipt;
  // Its sequence is 0 if the journal was never cut.
  v1::CheckpointStatement statement;
};

// DATA_LOSS unless one of `keys` signed it, for this journal.
absl::StatusOr<Checkpoint> ReadCheckpoint(Database& journal, const KeyRing& keys);

// Tells that a request id was used, or that a lease was spent.
struct Mark {
  std::string key;
  int64_t sequence = 0;
  int64_t outcome = 0;
  // For a lease, the request that spent it.
  std::string request_id;
};

std::string RequestKey(const std::string& caller, const std::string& request_id);
std::string LeaseKey(const std::string& caller, const std::string& observation_id);

absl::Status AddMark(Database& journal, const Mark& mark);
absl::StatusOr<std::optional<Mark>> FindMark(Database& journal, const std::string& key);

// CheckpointStatement.marks_sha256 with one more mark. A request's comes before its lease's.
std::string DigestWith(const std::string& marks_sha256, const Mark& mark);
// The same, of all that are stored.
absl::StatusOr<std::string> DigestOfMarks(Database& journal);

}  // namespace backseat
