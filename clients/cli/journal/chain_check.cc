#include "clients/cli/journal/chain_check.h"

#include "common/base/status_macros.h"
#include "google/protobuf/util/message_differencer.h"

namespace backseat::cli {

Verdict ChainCheck::Next(const v1::JournalEntry& entry) {
  const v1::ActionStatement& statement = entry.statement();
  Verdict verdict{CheckReceipts(entry), Link::kBroken};
  if (statement.sequence() > sequence_ + 1) {
    verdict.link = Link::kUnseen;
  } else if (statement.sequence() > sequence_ && statement.previous_receipt_sha256() == digest_) {
    verdict.link = Link::kHolds;
  }
  sequence_ = statement.sequence();
  digest_ = ReceiptDigest(entry.result().receipt());
  return verdict;
}

absl::StatusOr<v1::CheckpointStatement> ChainCheck::Resume(const v1::Receipt& checkpoint) {
  ASSIGN_OR_RETURN(v1::CheckpointStatement stated, OpenCheckpointReceipt(checkpoint, keys_));
  sequence_ = stated.sequence();
  digest_ = stated.receipt_sha256();
  return stated;
}

absl::Status ChainCheck::CheckReceipts(const v1::JournalEntry& entry) const {
  ASSIGN_OR_RETURN(const v1::ActionStatement stated, VerifyResult(entry.result(), keys_));
  v1::ActionStatement sent = entry.statement();
  // A later release's fields are dropped from the payload too.
  sent.DiscardUnknownFields();
  if (!google::protobuf::util::MessageDifferencer::Equals(stated, sent)) {
    return absl::DataLossError("the statement is not the one that was signed");
  }
  const bool spent =
      stated.outcome() != v1::OUTCOME_REFUSED && !stated.observation_receipt_sha256().empty();
  if (!spent && !entry.has_spent()) return absl::OkStatus();
  if (ReceiptDigest(entry.spent().receipt()) != stated.observation_receipt_sha256()) {
    return absl::DataLossError("the stored observation is not the one that it spent");
  }
  return VerifyObservation(entry.spent(), keys_).status();
}

}  // namespace backseat::cli
