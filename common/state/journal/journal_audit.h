#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

#include "absl/status/statusor.h"
#include "common/state/journal/journal_checkpoint.h"
#include "common/state/journal/receipt.h"

namespace backseat {

// The public half of every key that has signed in this state directory.
absl::StatusOr<KeyRing> ReadPublicKeys(const std::filesystem::path& state_dir);

// DATA_LOSS unless the action comes next after the one with this number and receipt.
absl::Status CheckFollows(const v1::ActionStatement& action, uint64_t sequence,
                          const std::string& receipt_sha256);

struct JournalSummary {
  Checkpoint checkpoint;
  // Those after the checkpoint.
  uint64_t actions = 0;
  // Images and trees that match their digests, and those that retention removed.
  uint64_t content_checked = 0;
  uint64_t content_removed = 0;
  // The digest of the last action's receipt.
  std::string head;
};

// Checks the checkpoint, every receipt, the chain, and the stored content, and changes nothing.
// A server may be running. DATA_LOSS names the first action that is wrong.
absl::StatusOr<JournalSummary> AuditJournal(const std::filesystem::path& state_dir,
                                            const KeyRing& keys);

}  // namespace backseat
