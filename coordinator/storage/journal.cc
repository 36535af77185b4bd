#include "coordinator/storage/journal.h"

#include <vector>

#include "common/files.h"
#include "common/receipt.h"
#include "common/state_layout.h"
#include "common/status_macros.h"
#include "coordinator/storage/journal_schema.h"
#include "spdlog/spdlog.h"

namespace backseat {
namespace {

namespace fs = std::filesystem;
using Blob = Database::Blob;
using Row = Database::Row;

// Set aside so that results and refusals can still be stored on a full disk.
constexpr size_t kReserveBytes = 1 << 20;

absl::Status Parse(const std::string& bytes, google::protobuf::Message& message) {
  if (message.ParseFromString(bytes)) return absl::OkStatus();
  return absl::DataLossError("a record in the journal is damaged; `backseat verify` finds it");
}

}  // namespace

Journal::Journal(const fs::path& state_dir, Database database, ReceiptSigner signer,
                 ContentStore& content, const Clock& clock)
    : reserve_(state_dir / state_layout::kRun / "reserve"),
      signer_(std::move(signer)),
      content_(content),
      clock_(clock),
      database_(std::move(database)) {}

absl::StatusOr<std::unique_ptr<Journal>> Journal::Open(const fs::path& state_dir, bool may_create,
                                                       ReceiptSigner signer, ContentStore& content,
                                                       const Clock& clock) {
  ASSIGN_OR_RETURN(Database database,
                   OpenJournalDatabase(state_dir / state_layout::kJournal, may_create));
  std::unique_ptr<Journal> journal(
      new Journal(state_dir, std::move(database), std::move(signer), content, clock));
  RETURN_IF_ERROR(journal->database_.Run("SELECT id FROM desktop", {}, [&](const Row& row) {
    journal->desktop_id_ = row.Bytes(0);
    return absl::OkStatus();
  }));
  RETURN_IF_ERROR(journal->ConcludeAsUnknown("", ""));
  // On a full disk Spend tries again, and refuses.
  journal->EnsureReserve().IgnoreError();
  return journal;
}

absl::Status Journal::Spend(const Intent& intent, const StoredObservation& observation) {
  RETURN_IF_ERROR(EnsureReserve());
  RETURN_IF_ERROR(content_.Put(*observation.image));
  RETURN_IF_ERROR(content_.Put(observation.tree));
  const v1::ActionStatement& statement = intent.statement;
  const std::scoped_lock lock(mutex_);
  return database_.Run(
      "INSERT INTO intents VALUES (?, ?, ?, ?, ?, ?)",
      {statement.caller(), statement.request_id(), intent.request_hmac, statement.observation_id(),
       Blob{statement.SerializeAsString()}, Blob{observation.outline.SerializeAsString()}});
}

absl::Status Journal::Conclude(const Intent& intent, const StoredObservation* refreshed,
                               v1::ActionResult& result) {
  result.set_request_id(intent.statement.request_id());
  const ReplyContent content = StoreContent(result, refreshed, content_);
  v1::ActionResult outline = OutlineOf(result, refreshed);
  const std::scoped_lock lock(mutex_);
  const auto append = [&] {
    return database_.Transact([&] { return Append(intent, content, outline); });
  };
  absl::Status status = append();
  std::error_code error;
  if (!status.ok() && fs::remove(reserve_, error)) status = append();
  if (status.ok()) *result.mutable_receipt() = outline.receipt();
  return status;
}

absl::Status Journal::Append(const Intent& intent, const ReplyContent& content,
                             v1::ActionResult& result) {
  v1::ActionStatement statement = intent.statement;
  BindResult(result, statement);
  statement.set_desktop_id(desktop_id_);
  *statement.mutable_end_time() = ToProto(clock_.WallNow());
  int64_t sequence = 0;
  RETURN_IF_ERROR(
      database_.Run("SELECT head_sequence, head_sha256 FROM desktop", {}, [&](const Row& row) {
        sequence = row.Integer(0) + 1;
        statement.set_previous_receipt_sha256(row.Bytes(1));
        return absl::OkStatus();
      }));
  statement.set_sequence(sequence);
  *result.mutable_receipt() = SignReceipt(statement, signer_.key());

  RETURN_IF_ERROR(database_.Run(
      "INSERT INTO actions VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7,"
      " coalesce((SELECT observation FROM intents WHERE ?6 AND caller = ?2 AND request_id = ?3), "
      "x''),"
      " ?8, ?9, ?10)",
      {sequence, statement.caller(), statement.request_id(), intent.request_hmac,
       statement.observation_id(), int64_t{result.outcome() == v1::OUTCOME_REFUSED ? 0 : 1},
       Blob{result.SerializeAsString()}, content.extras_sha256, content.image_sha256,
       content.tree_sha256}));
  RETURN_IF_ERROR(database_.Run("DELETE FROM intents WHERE caller = ? AND request_id = ?",
                                {statement.caller(), statement.request_id()}));
  return database_.Run("UPDATE desktop SET head_sequence = ?, head_sha256 = ?",
                       {sequence, ReceiptDigest(result.receipt())});
}

absl::StatusOr<std::optional<StoredAction>> Journal::Replay(const std::string& caller,
                                                            const std::string& request_id) {
  RETURN_IF_ERROR(ConcludeAsUnknown(caller, request_id));
  std::optional<StoredAction> stored;
  ReplyContent content;
  {
    const std::scoped_lock lock(mutex_);
    RETURN_IF_ERROR(database_.Run(
        "SELECT request_hmac, result, extras_sha256, reply_image_sha256, reply_tree_sha256"
        " FROM actions WHERE caller = ? AND request_id = ?",
        {caller, request_id}, [&](const Row& row) {
          stored = StoredAction{row.Bytes(0), {}};
          content = {row.Bytes(2), row.Bytes(3), row.Bytes(4)};
          return Parse(row.Bytes(1), stored->result);
        }));
  }
  if (stored) RestoreContent(content, content_, stored->result);
  return stored;
}

absl::StatusOr<std::optional<v1::EarlierAction>> Journal::SpenderOf(
    const std::string& caller, const std::string& observation_id) {
  std::optional<v1::EarlierAction> spender;
  const std::scoped_lock lock(mutex_);
  RETURN_IF_ERROR(database_.Run(
      "SELECT request_id, result FROM actions"
      " WHERE spent AND observation_id <> '' AND observation_id = ?2 AND caller = ?1"
      " UNION ALL SELECT request_id, x'' FROM intents WHERE observation_id = ?2 AND caller = ?1",
      {caller, observation_id}, [&](const Row& row) {
        v1::ActionResult result;
        RETURN_IF_ERROR(Parse(row.Bytes(1), result));
        spender.emplace().set_request_id(row.Bytes(0));
        spender->set_outcome(result.has_receipt() ? result.outcome() : v1::OUTCOME_UNKNOWN);
        return absl::OkStatus();
      }));
  return spender;
}

absl::Status Journal::ConcludeAsUnknown(const std::string& caller, const std::string& request_id) {
  std::vector<Intent> intents;
  {
    const std::scoped_lock lock(mutex_);
    RETURN_IF_ERROR(
        database_.Run("SELECT request_hmac, statement FROM intents"
                      " WHERE ?1 = '' OR (caller = ?1 AND request_id = ?2) ORDER BY rowid",
                      {caller, request_id}, [&](const Row& row) {
                        intents.push_back({{}, row.Bytes(0)});
                        return Parse(row.Bytes(1), intents.back().statement);
                      }));
  }
  for (const Intent& intent : intents) {
    v1::ActionResult result;
    result.set_outcome(v1::OUTCOME_UNKNOWN);
    result.set_reason(v1::REASON_SERVICE_LOST);
    result.set_message(
        "the coordinator could not record how this action ended, so input may have been sent. It "
        "will not run again; observe to see its effect");
    RETURN_IF_ERROR(Conclude(intent, nullptr, result));
    spdlog::warn("an action that had no result is now recorded as unknown");
  }
  return absl::OkStatus();
}

absl::Status Journal::EnsureReserve() const {
  std::error_code error;
  if (fs::exists(reserve_, error)) return absl::OkStatus();
  return ReplaceFile(reserve_, std::string(kReserveBytes, '\0'), Survives::kProcessCrash);
}

}  // namespace backseat
