#pragma once

#include <filesystem>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "backseat/v1/statement.pb.h"
#include "common/database.h"
#include "coordinator/storage/content_store.h"
#include "coordinator/storage/receipt_signer.h"
#include "coordinator/storage/reply_content.h"

namespace backseat {

// A request, as far as it is known before anything is sent.
struct Intent {
  // Without its place in the chain and without a result.
  v1::ActionStatement statement;
  // Tells a repeat of the request from another with the same id.
  std::string request_hmac;
};

struct StoredAction {
  std::string request_hmac;
  v1::ActionResult result;
};

// The durable, chained record of every action. Thread-safe, but each request id
// must be in the hands of one thread at a time.
class Journal {
 public:
  // Every intent that has no result becomes UNKNOWN.
  static absl::StatusOr<std::unique_ptr<Journal>> Open(const std::filesystem::path& state_dir,
                                                       bool may_create, ReceiptSigner signer,
                                                       ContentStore& content, const Clock& clock);

  const std::string& desktop_id() const { return desktop_id_; }

  // Spends the lease and records the intent, in one transaction that is on disk
  // when this returns. Only a stored refusal gives the lease back. Without a lease,
  // `observation` is empty.
  absl::Status Spend(const Intent& intent, const StoredObservation& observation);

  // Signs `result` as the next link of the chain, and stores it. `refreshed` is
  // its observation, if it has one.
  absl::Status Conclude(const Intent& intent, const StoredObservation* refreshed,
                        v1::ActionResult& result);

  // The result as it was first given. One whose storing failed becomes UNKNOWN.
  absl::StatusOr<std::optional<StoredAction>> Replay(const std::string& caller,
                                                     const std::string& request_id);

  // The request that spent a lease. While it has no result, its outcome is UNKNOWN.
  absl::StatusOr<std::optional<v1::EarlierAction>> SpenderOf(const std::string& caller,
                                                             const std::string& observation_id);

 private:
  Journal(const std::filesystem::path& state_dir, Database database, ReceiptSigner signer,
          ContentStore& content, const Clock& clock);

  // Empty arguments stand for every intent.
  absl::Status ConcludeAsUnknown(const std::string& caller, const std::string& request_id);
  absl::Status Append(const Intent& intent, const ReplyContent& content, v1::ActionResult& result);
  absl::Status EnsureReserve() const;

  const std::filesystem::path reserve_;
  const ReceiptSigner signer_;
  ContentStore& content_;
  const Clock& clock_;
  std::string desktop_id_;

  std::mutex mutex_;
  Database database_;
};

}  // namespace backseat
