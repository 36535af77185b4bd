#include "common/state/journal/journal_schema.h"

#include "absl/strings/str_cat.h"
#include "common/base/status_macros.h"
#include "common/crypto/digest.h"
#include "common/os/files.h"

namespace backseat {
namespace {

// docs/reference/storage.md describes each column.
constexpr const char* kVersion1 = R"sql(
  CREATE TABLE desktop (
    id TEXT NOT NULL,
    head_sequence INTEGER NOT NULL,
    head_sha256 TEXT NOT NULL);
  CREATE TABLE intents (
    caller TEXT NOT NULL,
    request_id TEXT NOT NULL,
    request_hmac TEXT NOT NULL,
    observation_id TEXT NOT NULL,
    statement BLOB NOT NULL,
    observation BLOB NOT NULL,
    PRIMARY KEY (caller, request_id));
  CREATE TABLE actions (
    sequence INTEGER PRIMARY KEY,
    caller TEXT NOT NULL,
    request_id TEXT NOT NULL,
    request_hmac TEXT NOT NULL,
    observation_id TEXT NOT NULL,
    spent INTEGER NOT NULL,
    result BLOB NOT NULL,
    observation BLOB NOT NULL,
    extras_sha256 TEXT NOT NULL,
    reply_image_sha256 TEXT NOT NULL,
    reply_tree_sha256 TEXT NOT NULL,
    UNIQUE (caller, request_id));
  CREATE UNIQUE INDEX one_intent_per_lease ON intents (observation_id) WHERE observation_id <> '';
  CREATE UNIQUE INDEX one_spend_per_lease ON actions (observation_id)
    WHERE spent AND observation_id <> '';
  PRAGMA user_version = 1;
)sql";

// Rows that are there stay as they are, so this takes no time however many there are.
constexpr const char* kVersion2 = R"sql(
  CREATE TABLE checkpoint (receipt BLOB NOT NULL);
  CREATE TABLE marks (
    key BLOB PRIMARY KEY,
    sequence INTEGER NOT NULL,
    outcome INTEGER NOT NULL,
    request_id TEXT NOT NULL) WITHOUT ROWID;
  CREATE TABLE guesses (
    sequence INTEGER PRIMARY KEY,
    wrong INTEGER NOT NULL);
  PRAGMA user_version = 2;
)sql";

absl::Status Upgrade(Database& database) {
  // Another process may have done it before this transaction began.
  ASSIGN_OR_RETURN(const int64_t version, database.Integer("PRAGMA user_version"));
  if (version < 1) {
    RETURN_IF_ERROR(database.RunScript(kVersion1));
    RETURN_IF_ERROR(database.Run("INSERT INTO desktop VALUES (?, 0, '')", {RandomHex(16)}));
  }
  return version < 2 ? database.RunScript(kVersion2) : absl::OkStatus();
}

}  // namespace

absl::StatusOr<Database> OpenJournalDatabase(const std::filesystem::path& path, bool may_create) {
  const absl::Status lost = absl::DataLossError(
      path.string() +
      " is missing or empty; restore it from a backup, or use another state directory");
  std::error_code error;
  if (!std::filesystem::exists(path, error)) {
    if (!may_create) return lost;
    // SQLite would make it readable by everyone.
    RETURN_IF_ERROR(ReplaceFile(path, "", Survives::kPowerLoss));
  }
  ASSIGN_OR_RETURN(Database database, Database::Open(path, Database::Access::kWrite));
  ASSIGN_OR_RETURN(const int64_t version, database.Integer("PRAGMA user_version"));
  if (version > kJournalVersion) {
    return absl::FailedPreconditionError(absl::StrCat(path.string(), " has version ", version,
                                                      ", from a later release; upgrade Backseat"));
  }
  if (version == 0 && !may_create) return lost;
  // It lets a purge give pages back, and can be chosen only while the file is empty.
  if (version == 0) RETURN_IF_ERROR(database.RunScript("PRAGMA auto_vacuum = INCREMENTAL"));
  // fullfsync is what reaches the drive on macOS.
  RETURN_IF_ERROR(database.RunScript(
      "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON;"));
  if (version < kJournalVersion) {
    RETURN_IF_ERROR(database.Transact([&] { return Upgrade(database); }));
  }
  return database;
}

}  // namespace backseat
