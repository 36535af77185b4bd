#pragma once

#include <cstdint>
#include <string>

#include "backseat/v1/journal.pb.h"
#include "common/state/journal/receipt.h"

namespace backseat::cli {

// How an entry's receipt stands to the one before it in the journal.
enum class Link : uint8_t {
  kHolds,
  kBroken,
  // That one is not among the entries.
  kUnseen,
};

struct Verdict {
  // Of the action's receipt, its observations' receipts, and their images.
  absl::Status receipts;
  Link link = Link::kUnseen;
};

// Verifies entries in their order, and takes nothing on the word of whoever sent them.
class ChainCheck {
 public:
  explicit ChainCheck(KeyRing keys) : keys_(std::move(keys)) {}

  void Trust(KeyRing keys) { keys_ = std::move(keys); }

  Verdict Next(const v1::JournalEntry& entry);
  // If the checkpoint verifies, the chain goes on from it.
  absl::StatusOr<v1::CheckpointStatement> Resume(const v1::Receipt& checkpoint);

 private:
  absl::Status CheckReceipts(const v1::JournalEntry& entry) const;

  KeyRing keys_;
  uint64_t sequence_ = 0;
  std::string digest_;
};

}  // namespace backseat::cli
