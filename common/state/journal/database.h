#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <initializer_list>
#include <map>
#include <memory>
#include <string>
#include <variant>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

struct sqlite3;
struct sqlite3_stmt;

namespace backseat {

// One SQLite connection, for one thread at a time. A full disk is
// RESOURCE_EXHAUSTED, and a damaged file DATA_LOSS.
class Database {
 public:
  struct Blob {
    absl::string_view bytes;
  };
  using Value = std::variant<int64_t, absl::string_view, Blob>;

  class Row {
   public:
    explicit Row(sqlite3_stmt* statement) : statement_(statement) {}
    int64_t Integer(int column) const;
    // A text or a blob.
    std::string Bytes(int column) const;

   private:
    sqlite3_stmt* statement_;
  };
  using RowReader = std::function<absl::Status(const Row&)>;

  // kRead needs no right to write, neither to the file nor to its folder.
  enum class Access : uint8_t { kRead, kWrite };
  static absl::StatusOr<Database> Open(const std::filesystem::path& path, Access access);

  // Runs one statement, and stops at the first error of `read`, which must not run the same one.
  // Each statement is compiled once and kept, so values never go into `sql`.
  absl::Status Run(const char* sql, std::initializer_list<Value> values = {},
                   const RowReader& read = nullptr);
  // The first column of the last row; 0 if there is none.
  absl::StatusOr<int64_t> Integer(const char* sql);
  absl::Status RunScript(const char* sql);
  // Commits if `work` succeeds, and otherwise leaves no trace of it. Another process that
  // writes is waited for.
  absl::Status Transact(const std::function<absl::Status()>& work);

 private:
  using Statement = std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)>;

  Database(sqlite3* owned, std::filesystem::path path);
  static absl::StatusOr<Database> Connect(const std::filesystem::path& path,
                                          const std::string& name, int flags,
                                          const char* vfs = nullptr);
  static absl::StatusOr<Database> OpenUnshared(const std::filesystem::path& path);
  absl::StatusOr<sqlite3_stmt*> Compiled(const char* sql);
  absl::Status Check(int code) const;

  std::unique_ptr<sqlite3, int (*)(sqlite3*)> connection_;
  std::map<std::string, Statement, std::less<>> statements_;
  std::filesystem::path path_;
};

}  // namespace backseat
