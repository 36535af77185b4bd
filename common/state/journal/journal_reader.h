#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>

#include "absl/status/statusor.h"
#include "backseat/v1/journal.pb.h"
#include "common/base/cancellation.h"
#include "common/state/journal/database.h"
#include "common/state/journal/receipt.h"

namespace backseat {

// For reading only, and only if it is not from a later release. A server may be running.
absl::StatusOr<Database> OpenJournalToRead(const std::filesystem::path& state_dir);

// Whoever reads.
struct JournalReader {
  // False ends the reading.
  std::function<bool(const v1::ReadJournalResponse&)> take;
  // Narrows the request's filter. It sees the entry without its content.
  std::function<bool(const v1::JournalEntry&)> may_see = nullptr;
  // Asked for each page, so that a filter that matches nothing can be given up too.
  Cancellation cancellation = {};
  // For the checkpoint. Empty: the state directory's.
  KeyRing keys = {};
  // Also the images of the looks that steps went by.
  bool wants_looks = false;
};

// Hands over the matching actions that were stored when it began, oldest first, and verifies no
// signature but a checkpoint's. It holds one page of rows and one entry's images, and no
// transaction while `take` runs. Rows that are damaged, or missing without a checkpoint, are passed
// over, and then named by a final DATA_LOSS.
absl::Status ReadJournal(const std::filesystem::path& state_dir,
                         const v1::ReadJournalRequest& request, const JournalReader& reader);

// The observation that shows what the action was aimed at. It is empty if none was stored.
const v1::Observation& ObservationOf(const v1::JournalEntry& entry);

}  // namespace backseat
