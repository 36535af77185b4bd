#include "common/state/journal/journal_cut.h"

#include <thread>
#include <vector>

#include "absl/strings/str_cat.h"
#include "common/base/clock.h"
#include "common/base/status_macros.h"
#include "common/os/files.h"
#include "common/state/journal/journal_audit.h"
#include "common/state/journal/journal_checkpoint.h"
#include "common/state/journal/journal_reader.h"
#include "common/state/journal/journal_record.h"
#include "common/state/journal/journal_schema.h"
#include "common/state/journal/key_store.h"
#include "common/state/state_dir.h"
#include "google/protobuf/util/time_util.h"

namespace backseat {
namespace {

namespace fs = std::filesystem;

// A running server waits for one transaction, so each is small.
constexpr int64_t kActionsAtOnce = 256;
constexpr const char* kFreeSomePages = "PRAGMA incremental_vacuum(1024)";
// SQLite's lock is not fair. This lets in a server that waits for it.
constexpr Duration kPause = std::chrono::milliseconds(25);

absl::StatusOr<Database> OpenToCut(const fs::path& state_dir) {
  ASSIGN_OR_RETURN(Database journal, OpenJournalToRead(state_dir));
  ASSIGN_OR_RETURN(const int64_t version, journal.Integer("PRAGMA user_version"));
  const fs::path path = state_dir / state_layout::kJournal;
  if (version >= kFirstJournalVersionWithCuts) return OpenJournalDatabase(path, false);
  // Such a server knows no marks. Once the version is raised, none can start.
  const absl::StatusOr<UniqueFd> lock = LockFile(state_dir / state_layout::kCoordinatorLock, {});
  if (absl::IsAlreadyExists(lock.status())) {
    return absl::FailedPreconditionError(
        "a server of an earlier release is running, and would run a purged request again; restart "
        "it first");
  }
  return OpenJournalDatabase(path, false);
}

class Cutter {
 public:
  Cutter(Database& journal, const KeyRing& keys, v1::CheckpointStatement checkpoint)
      : journal_(journal), keys_(keys), checkpoint_(std::move(checkpoint)) {}

  const v1::CheckpointStatement& checkpoint() const { return checkpoint_; }

  // Of the actions up to `last`. False if none was left to cut.
  absl::StatusOr<bool> CutSome(int64_t last, const google::protobuf::Timestamp& time,
                               const SigningKey& key) {
    std::vector<ActionRecord> records;
    const std::string sql = absl::StrCat(
        "SELECT ", kRecordColumns, " FROM actions WHERE sequence <= ? ORDER BY sequence LIMIT ?");
    RETURN_IF_ERROR(journal_.Run(sql.c_str(), {last, kActionsAtOnce}, [&](const auto& row) {
      records.push_back(RecordIn(row, 0));
      return absl::OkStatus();
    }));
    std::vector<Mark> marks;
    for (ActionRecord& record : records) {
      const absl::StatusOr<bool> taken = Take(std::move(record), time, marks);
      if (!taken.ok()) {
        return absl::DataLossError(
            absl::StrCat("action ", checkpoint_.sequence() + 1, ": ", taken.status().message(),
                         "; a cut would hide that, so restore the state from a backup"));
      }
      if (!*taken) break;
    }
    if (marks.empty()) return false;
    *checkpoint_.mutable_cut_time() = ToProto(SystemClock().WallNow());
    const std::string receipt = SignReceipt(checkpoint_, key).SerializeAsString();
    RETURN_IF_ERROR(journal_.Transact([&] { return Replace(marks, receipt); }));
    return true;
  }

 private:
  // Moves the checkpoint past the action, unless that ended too late.
  absl::StatusOr<bool> Take(ActionRecord stored, const google::protobuf::Timestamp& time,
                            std::vector<Mark>& marks) {
    ASSIGN_OR_RETURN(const ActionRecord record, Unpack(std::move(stored)));
    v1::ActionResult result;
    if (!result.ParseFromString(record.result)) return absl::DataLossError("its record is damaged");
    ASSIGN_OR_RETURN(const v1::ActionStatement action, OpenActionReceipt(result.receipt(), keys_));
    RETURN_IF_ERROR(CheckFollows(action, checkpoint_.sequence(), checkpoint_.receipt_sha256()));
    if (action.end_time() >= time) return false;

    const auto mark = [&](std::string key, const std::string& request_id) {
      marks.push_back(
          {std::move(key), static_cast<int64_t>(action.sequence()), action.outcome(), request_id});
      checkpoint_.set_marks_sha256(DigestWith(checkpoint_.marks_sha256(), marks.back()));
    };
    mark(RequestKey(action.caller(), action.request_id()), "");
    if (action.outcome() != v1::OUTCOME_REFUSED && !action.observation_id().empty()) {
      mark(LeaseKey(action.caller(), action.observation_id()), action.request_id());
    }
    checkpoint_.set_desktop_id(action.desktop_id());
    checkpoint_.set_sequence(action.sequence());
    checkpoint_.set_receipt_sha256(ReceiptDigest(result.receipt()));
    return true;
  }

  absl::Status Replace(const std::vector<Mark>& marks, const std::string& receipt) {
    const auto last = static_cast<int64_t>(checkpoint_.sequence());
    // First, so that on a full disk the marks can take the pages that this frees.
    RETURN_IF_ERROR(journal_.Run("DELETE FROM actions WHERE sequence <= ?", {last}));
    RETURN_IF_ERROR(journal_.Run("DELETE FROM guesses WHERE sequence <= ?", {last}));
    for (const Mark& mark : marks) RETURN_IF_ERROR(AddMark(journal_, mark));
    RETURN_IF_ERROR(journal_.Run("DELETE FROM checkpoint"));
    return journal_.Run("INSERT INTO checkpoint VALUES (?)", {Database::Blob{receipt}});
  }

  Database& journal_;
  const KeyRing& keys_;
  v1::CheckpointStatement checkpoint_;
};

absl::Status FreeSpace(Database& journal) {
  ASSIGN_OR_RETURN(const int64_t vacuums, journal.Integer("PRAGMA auto_vacuum"));
  ASSIGN_OR_RETURN(int64_t unused, journal.Integer("PRAGMA freelist_count"));
  if (vacuums == 0 && unused > 0) {
    // A file that release 0.1.0 made must be rewritten once before it can shrink in steps.
    RETURN_IF_ERROR(journal.RunScript("PRAGMA auto_vacuum = INCREMENTAL; VACUUM"));
  }
  while (unused > 0) {
    RETURN_IF_ERROR(journal.RunScript(kFreeSomePages));
    ASSIGN_OR_RETURN(unused, journal.Integer("PRAGMA freelist_count"));
    std::this_thread::sleep_for(kPause);
  }
  // This keeps a server from writing while it waits for readers, so it must not wait long.
  RETURN_IF_ERROR(journal.RunScript("PRAGMA busy_timeout = 2000"));
  ASSIGN_OR_RETURN(const int64_t busy, journal.Integer("PRAGMA wal_checkpoint(TRUNCATE)"));
  if (busy == 0) return absl::OkStatus();
  return absl::FailedPreconditionError(
      "the journal is cut, but a reader still holds its old pages; purge again when that has "
      "ended");
}

}  // namespace

absl::StatusOr<Cut> CutJournal(const fs::path& state_dir, const google::protobuf::Timestamp& time) {
  // One purge at a time. This file is never replaced, and a lock on it leaves nothing behind.
  const absl::StatusOr<UniqueFd> lock =
      LockFile(state_dir / state_layout::kFormat, SystemClock().Now() + kLockPatience);
  if (absl::IsAlreadyExists(lock.status())) {
    return absl::AlreadyExistsError("another purge is cutting the journal; wait for it to end");
  }
  RETURN_IF_ERROR(lock.status());
  ASSIGN_OR_RETURN(Database journal, OpenToCut(state_dir));
  RETURN_IF_ERROR(journal.RunScript("PRAGMA secure_delete = ON"));
  // Before the keys are read, so that they are those of every action up to here.
  ASSIGN_OR_RETURN(const int64_t last, journal.Integer("SELECT head_sequence FROM desktop"));
  const fs::path key_file = state_dir / state_layout::kSigningKey;
  ASSIGN_OR_RETURN(const std::string pem, ReadFile(key_file));
  ASSIGN_OR_RETURN(const SigningKey key, ParseSigningKey(pem, key_file));
  ASSIGN_OR_RETURN(const KeyRing keys, ReadPublicKeys(state_dir));
  ASSIGN_OR_RETURN(const Checkpoint earlier, ReadCheckpoint(journal, keys));

  Cutter cutter(journal, keys, earlier.statement);
  for (bool more = true; more;) {
    ASSIGN_OR_RETURN(more, cutter.CutSome(last, time, key));
  }
  RETURN_IF_ERROR(FreeSpace(journal));
  return Cut{cutter.checkpoint().sequence() - earlier.statement.sequence(), cutter.checkpoint()};
}

}  // namespace backseat
