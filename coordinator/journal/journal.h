#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string>

#include "backseat/v1/statement.pb.h"
#include "common/crypto/ed25519.h"
#include "common/state/journal/database.h"
#include "coordinator/journal/content_store.h"
#include "coordinator/journal/reply_content.h"

namespace backseat {

// The signing key of a state directory, followed through rotations. Copies are cheap, and it is
// thread-safe.
class ReceiptSigner {
 public:
  // `loaded` is used until the file holds another good key.
  ReceiptSigner(const std::filesystem::path& state_dir, const SigningKey& loaded);

  SigningKey key() const { return current_(); }

 private:
  std::function<SigningKey()> current_;
};

// A request, as far as it is known before anything is sent.
struct Intent {
  // Without its place in the chain and without a result.
  v1::ActionStatement statement;
  // Tells a repeat of the request from another with the same id.
  std::string request_hmac;
  // The same, as release 0.1.0 stored it. It is only compared.
  std::string unbound_hmac = {};
};

struct StoredAction {
  int64_t sequence = 0;
  std::string request_hmac;
  v1::ActionResult result;
};

// The reason of the error that stands for a result which a purge has cut.
inline constexpr const char* kActionPurged = "ACTION_PURGED";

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

  // Replaces the statement of an intent that is on disk.
  absl::Status Amend(const Intent& intent);
  // Stores the image and the tree of a look that a step is about to go by.
  absl::Status Keep(const StoredObservation& look);

  // Signs `result` as the next link of the chain, and stores it. `refreshed` is
  // its observation, if it has one.
  absl::Status Conclude(const Intent& intent, const StoredObservation* refreshed,
                        v1::ActionResult& result);

  // The result as it was first given. One whose storing failed becomes UNKNOWN, and one that
  // was cut an error with kActionPurged.
  absl::StatusOr<std::optional<StoredAction>> Replay(const std::string& caller,
                                                     const std::string& request_id);

  // An error unless `repeat` is the request that has the stored result. The answer would confirm a
  // guess at typed text, so after a few wrong ones it is the same error for every text.
  absl::Status CheckRepeat(const Intent& repeat, const StoredAction& stored);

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
  // Actions with a wrong guess that could not be counted.
  std::set<int64_t> uncounted_;
};

}  // namespace backseat
