#include "coordinator/journal/journal.h"

#include <algorithm>
#include <vector>

#include "absl/strings/str_cat.h"
#include "common/base/error_reason.h"
#include "common/base/status_macros.h"
#include "common/os/files.h"
#include "common/state/journal/journal_checkpoint.h"
#include "common/state/journal/journal_record.h"
#include "common/state/journal/journal_schema.h"
#include "common/state/journal/key_store.h"
#include "common/state/journal/receipt.h"
#include "common/state/state_dir.h"
#include "coordinator/ops/live_file.h"
#include "spdlog/spdlog.h"

namespace backseat {
namespace {

struct KeyFile {
  static absl::StatusOr<KeyFile> Parse(absl::string_view pem, const std::string& file) {
    ASSIGN_OR_RETURN(SigningKey key, ParseSigningKey(pem, file));
    return KeyFile{std::move(key)};
  }

  SigningKey key;
};

namespace fs = std::filesystem;
using Blob = Database::Blob;
using Row = Database::Row;

// Set aside so that results and refusals can still be stored on a full disk.
constexpr size_t kReserveBytes = 1 << 20;

constexpr int64_t kMostWrongGuesses = 3;

absl::Status Damaged() {
  return absl::DataLossError("a record in the journal is damaged; `backseat verify` finds it");
}

absl::Status Parse(const std::string& bytes, google::protobuf::Message& message) {
  return message.ParseFromString(bytes) ? absl::OkStatus() : Damaged();
}

absl::StatusOr<ActionRecord> ReadRecord(const Row& row, int first, v1::ActionResult& result) {
  absl::StatusOr<ActionRecord> record = Unpack(RecordIn(row, first));
  if (!record.ok()) return Damaged();
  RETURN_IF_ERROR(Parse(record->result, result));
  return record;
}

// Clients take most other codes for a promise that nothing was sent.
absl::Status Purged(const Mark& mark) {
  return WithReason(absl::DataLossError(absl::StrCat(
                        "this request_id was used by action ", mark.sequence, ", which ended as ",
                        v1::Outcome_Name(static_cast<v1::Outcome>(mark.outcome)),
                        ". Its result has been purged, and it will not run again; give a new "
                        "request its own id")),
                    kActionPurged);
}

}  // namespace

ReceiptSigner::ReceiptSigner(const std::filesystem::path& state_dir, const SigningKey& loaded) {
  const auto file = std::make_shared<LiveFile<KeyFile>>(state_dir / state_layout::kSigningKey,
                                                        "the last good key goes on signing");
  current_ = [file, loaded] {
    const std::shared_ptr<const KeyFile> content = file->Read().content;
    return content ? content->key : loaded;
  };
}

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
  RETURN_IF_ERROR(Keep(observation));
  const v1::ActionStatement& statement = intent.statement;
  const std::scoped_lock lock(mutex_);
  return database_.Run(
      "INSERT INTO intents VALUES (?, ?, ?, ?, ?, ?)",
      {statement.caller(), statement.request_id(), intent.request_hmac, statement.observation_id(),
       Blob{statement.SerializeAsString()}, Blob{observation.outline.SerializeAsString()}});
}

absl::Status Journal::Amend(const Intent& intent) {
  const v1::ActionStatement& statement = intent.statement;
  const std::scoped_lock lock(mutex_);
  return database_.Run(
      "UPDATE intents SET statement = ? WHERE caller = ? AND request_id = ?",
      {Blob{statement.SerializeAsString()}, statement.caller(), statement.request_id()});
}

absl::Status Journal::Keep(const StoredObservation& look) {
  RETURN_IF_ERROR(content_.Put(*look.image));
  return content_.Put(look.tree);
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
  OmitUnstarted(statement);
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

  ActionRecord record{result.SerializeAsString(), "",
                      intent.request_hmac,        content.extras_sha256,
                      content.image_sha256,       content.tree_sha256};
  const bool spent = result.outcome() != v1::OUTCOME_REFUSED;
  if (spent) {
    RETURN_IF_ERROR(
        database_.Run("SELECT observation FROM intents WHERE caller = ? AND request_id = ?",
                      {statement.caller(), statement.request_id()}, [&](const Row& row) {
                        record.observation = row.Bytes(0);
                        return absl::OkStatus();
                      }));
  }
  ASSIGN_OR_RETURN(const std::string packed, Pack(record));
  RETURN_IF_ERROR(
      database_.Run("INSERT INTO actions VALUES (?, ?, ?, '', ?, ?, ?, x'', '', '', '')",
                    {sequence, statement.caller(), statement.request_id(),
                     statement.observation_id(), int64_t{spent ? 1 : 0}, Blob{packed}}));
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
    const std::string sql = absl::StrCat("SELECT sequence, ", kRecordColumns,
                                         " FROM actions WHERE caller = ? AND request_id = ?");
    RETURN_IF_ERROR(
        database_.Run(sql.c_str(), {caller, request_id}, [&](const Row& row) -> absl::Status {
          stored.emplace().sequence = row.Integer(0);
          ASSIGN_OR_RETURN(const ActionRecord record, ReadRecord(row, 1, stored->result));
          stored->request_hmac = record.request_hmac;
          content = {record.extras_sha256, record.image_sha256, record.tree_sha256};
          return absl::OkStatus();
        }));
    // In this order, since a purge in another process turns rows into marks.
    if (!stored) {
      ASSIGN_OR_RETURN(const auto mark, FindMark(database_, RequestKey(caller, request_id)));
      if (mark) return Purged(*mark);
    }
  }
  if (stored) RestoreContent(content, content_, stored->result);
  return stored;
}

absl::Status Journal::CheckRepeat(const Intent& repeat, const StoredAction& stored) {
  const bool same =
      stored.request_hmac == repeat.request_hmac || stored.request_hmac == repeat.unbound_hmac;
  if (std::ranges::any_of(repeat.statement.actions(), &v1::RecordedAction::text_length)) {
    const std::scoped_lock lock(mutex_);
    int64_t wrong = 0;
    const absl::Status read = database_.Run("SELECT wrong FROM guesses WHERE sequence = ?",
                                            {stored.sequence}, [&](const Row& row) {
                                              wrong = row.Integer(0);
                                              return absl::OkStatus();
                                            });
    if (!read.ok() || wrong >= kMostWrongGuesses || uncounted_.contains(stored.sequence)) {
      return WithReason(
          absl::AbortedError("request_id was used before, and has come with other text too often "
                             "to be compared again; GetAction gives the first request's result"),
          "REQUEST_ID_LOCKED");
    }
    if (!same &&
        !database_.Run("REPLACE INTO guesses VALUES (?, ?)", {stored.sequence, wrong + 1}).ok()) {
      uncounted_.insert(stored.sequence);
    }
  }
  if (same) return absl::OkStatus();
  return WithReason(absl::InvalidArgumentError(
                        "request_id was already used for another request; give each its own"),
                    "REQUEST_ID_REUSED");
}

absl::StatusOr<std::optional<v1::EarlierAction>> Journal::SpenderOf(
    const std::string& caller, const std::string& observation_id) {
  std::optional<v1::EarlierAction> spender;
  const std::scoped_lock lock(mutex_);
  const std::string sql = absl::StrCat(
      "SELECT request_id, ", kRecordColumns,
      " FROM actions WHERE spent AND observation_id <> '' AND observation_id = ?2 AND caller = ?1"
      " UNION ALL SELECT request_id, x'', x'', '', '', '', '' FROM intents"
      " WHERE observation_id = ?2 AND caller = ?1");
  RETURN_IF_ERROR(database_.Run(sql.c_str(), {caller, observation_id}, [&](const Row& row) {
    v1::ActionResult result;
    RETURN_IF_ERROR(ReadRecord(row, 1, result).status());
    spender.emplace().set_request_id(row.Bytes(0));
    spender->set_outcome(result.has_receipt() ? result.outcome() : v1::OUTCOME_UNKNOWN);
    return absl::OkStatus();
  }));
  if (spender) return spender;
  ASSIGN_OR_RETURN(const auto mark, FindMark(database_, LeaseKey(caller, observation_id)));
  if (mark) {
    spender.emplace().set_request_id(mark->request_id);
    spender->set_outcome(static_cast<v1::Outcome>(mark->outcome));
  }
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
  for (Intent& intent : intents) {
    if (intent.statement.request_hmac().empty()) {
      // Release 0.1.0 stored it, with digests that the receipt's type no longer means.
      for (v1::RecordedAction& action : *intent.statement.mutable_actions()) {
        action.clear_text_hmac();
      }
    }
    v1::ActionResult result;
    *result.mutable_approvals() = intent.statement.approvals();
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
