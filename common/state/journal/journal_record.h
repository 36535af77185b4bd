#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "common/state/journal/database.h"

// How a row of the table `actions` holds its action. docs/reference/storage.md describes the bytes.
namespace backseat {

struct ActionRecord {
  // An encoded ActionResult, without content.
  std::string result;
  // The encoded Observation that was spent, without content.
  std::string observation;
  std::string request_hmac;
  // The files that complete the result.
  std::string extras_sha256;
  std::string image_sha256;
  std::string tree_sha256;

  bool operator==(const ActionRecord&) const = default;
};

// The columns that RecordIn reads.
inline constexpr const char* kRecordColumns =
    "result, observation, request_hmac, extras_sha256, reply_image_sha256, reply_tree_sha256";

// As it is stored, from the column `first` on: all in `result` if it is packed.
ActionRecord RecordIn(const Database::Row& row, int first);

// The value for the column `result`; the record's other columns then stay empty.
absl::StatusOr<std::string> Pack(const ActionRecord& record);
// Gives a record that is not packed as it is. DATA_LOSS if it is damaged.
absl::StatusOr<ActionRecord> Unpack(ActionRecord stored);

}  // namespace backseat
