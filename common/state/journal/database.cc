#include "common/state/journal/database.h"

#include <sqlite3.h>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "common/base/status_macros.h"

namespace backseat {
namespace {

// A purge may be rewriting the file.
constexpr int kBusyMilliseconds = 60'000;

// SQLite takes a null pointer for NULL, not for an empty value.
const char* DataOf(absl::string_view bytes) { return bytes.empty() ? "" : bytes.data(); }

int Bind(sqlite3_stmt* statement, int index, const Database::Value& value) {
  if (const auto* text = std::get_if<absl::string_view>(&value)) {
    return sqlite3_bind_text64(statement, index, DataOf(*text), text->size(), SQLITE_STATIC,
                               SQLITE_UTF8);
  }
  if (const auto* blob = std::get_if<Database::Blob>(&value)) {
    return sqlite3_bind_blob64(statement, index, DataOf(blob->bytes), blob->bytes.size(),
                               SQLITE_STATIC);
  }
  return sqlite3_bind_int64(statement, index, std::get<int64_t>(value));
}

}  // namespace

int64_t Database::Row::Integer(int column) const {
  return sqlite3_column_int64(statement_, column);
}

std::string Database::Row::Bytes(int column) const {
  const auto* data = static_cast<const char*>(sqlite3_column_blob(statement_, column));
  return {data, data + sqlite3_column_bytes(statement_, column)};
}

Database::Database(sqlite3* owned, std::filesystem::path path)
    : connection_(owned, sqlite3_close_v2), path_(std::move(path)) {}

absl::StatusOr<Database> Database::Connect(const std::filesystem::path& path,
                                           const std::string& name, int flags, const char* vfs) {
  sqlite3* connection = nullptr;
  const int code = sqlite3_open_v2(name.c_str(), &connection, flags, vfs);
  Database database(connection, path);
  RETURN_IF_ERROR(database.Check(code));
  sqlite3_busy_timeout(connection, kBusyMilliseconds);
  return database;
}

absl::StatusOr<Database> Database::Open(const std::filesystem::path& path, Access access) {
  if (access == Access::kWrite) return Connect(path, path, SQLITE_OPEN_READWRITE);
  ASSIGN_OR_RETURN(Database database, Connect(path, path, SQLITE_OPEN_READONLY));
  const int code =
      sqlite3_exec(database.connection_.get(), "PRAGMA user_version", nullptr, nullptr, nullptr);
  if (code == SQLITE_READONLY || code == SQLITE_CANTOPEN) return OpenUnshared(path);
  return database;
}

// In WAL mode even a reader makes the files -wal and -shm. Where they are missing and cannot be
// made, nobody is writing, so no lock is needed.
absl::StatusOr<Database> Database::OpenUnshared(const std::filesystem::path& path) {
  if (std::error_code error; !std::filesystem::exists(path.string() + "-wal", error) && !error) {
    const std::string escaped = absl::StrReplaceAll(
        path.string(), {{"%", "%25"}, {"?", "%3F"}, {"#", "%23"}, {"/", "%2F"}});
    return Connect(path, absl::StrCat("file:", escaped, "?immutable=1"),
                   SQLITE_OPEN_READONLY | SQLITE_OPEN_URI);
  }
  // `immutable` would overlook the log. An exclusive connection indexes it in its own memory.
  ASSIGN_OR_RETURN(Database database, Connect(path, path, SQLITE_OPEN_READONLY, "unix-none"));
  sqlite3_db_config(database.connection_.get(), SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, nullptr);
  RETURN_IF_ERROR(database.RunScript("PRAGMA locking_mode = EXCLUSIVE"));
  return database;
}

absl::StatusOr<sqlite3_stmt*> Database::Compiled(const char* sql) {
  if (const auto kept = statements_.find(sql); kept != statements_.end()) return kept->second.get();
  sqlite3_stmt* statement = nullptr;
  RETURN_IF_ERROR(Check(sqlite3_prepare_v2(connection_.get(), sql, -1, &statement, nullptr)));
  statements_.emplace(sql, Statement(statement, sqlite3_finalize));
  return statement;
}

absl::Status Database::Run(const char* sql, std::initializer_list<Value> values,
                           const RowReader& read) {
  ASSIGN_OR_RETURN(sqlite3_stmt* const statement, Compiled(sql));
  const absl::Cleanup rewind = [statement] {
    sqlite3_reset(statement);
    sqlite3_clear_bindings(statement);
  };
  int index = 0;
  for (const Value& value : values) RETURN_IF_ERROR(Check(Bind(statement, ++index, value)));
  while (true) {
    const int code = sqlite3_step(statement);
    if (code != SQLITE_ROW) return Check(code);
    if (read) RETURN_IF_ERROR(read(Row(statement)));
  }
}

absl::StatusOr<int64_t> Database::Integer(const char* sql) {
  int64_t value = 0;
  RETURN_IF_ERROR(Run(sql, {}, [&](const Row& row) {
    value = row.Integer(0);
    return absl::OkStatus();
  }));
  return value;
}

absl::Status Database::RunScript(const char* sql) {
  return Check(sqlite3_exec(connection_.get(), sql, nullptr, nullptr, nullptr));
}

absl::Status Database::Transact(const std::function<absl::Status()>& work) {
  RETURN_IF_ERROR(Run("BEGIN IMMEDIATE"));
  absl::Status status = work();
  if (status.ok()) status = Run("COMMIT");
  // After some errors SQLite has already rolled back.
  if (!status.ok()) Run("ROLLBACK").IgnoreError();
  return status;
}

absl::Status Database::Check(int code) const {
  if (code == SQLITE_OK || code == SQLITE_DONE) return absl::OkStatus();
  const std::string message = absl::StrCat(path_.string(), ": ", sqlite3_errmsg(connection_.get()));
  if (code == SQLITE_FULL) return absl::ResourceExhaustedError(message);
  if (code == SQLITE_CORRUPT || code == SQLITE_NOTADB) {
    return absl::DataLossError(
        absl::StrCat(message, "; restore it from a backup, or use another state directory"));
  }
  return absl::InternalError(message);
}

}  // namespace backseat
