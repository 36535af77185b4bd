#include "common/state/journal/journal_checkpoint.h"

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "common/base/status_macros.h"
#include "common/crypto/digest.h"
#include "common/state/journal/journal_schema.h"

namespace backseat {
namespace {

constexpr size_t kKeyBytes = 16;

std::string Key(absl::string_view kind, const std::string& caller, const std::string& id) {
  const std::string digest =
      Sha256Hex(absl::StrCat(kind, " ", caller.size(), " ", caller, " ", id));
  return FromHex(digest).substr(0, kKeyBytes);
}

Mark MarkIn(const Database::Row& row) {
  return {row.Bytes(0), row.Integer(1), row.Integer(2), row.Bytes(3)};
}

absl::Status Invalid(absl::string_view why) {
  return absl::DataLossError(absl::StrCat("the journal's checkpoint is not valid: ", why));
}

}  // namespace

absl::StatusOr<Checkpoint> ReadCheckpoint(Database& journal, const KeyRing& keys) {
  Checkpoint checkpoint;
  ASSIGN_OR_RETURN(const int64_t version, journal.Integer("PRAGMA user_version"));
  if (version < kFirstJournalVersionWithCuts) return checkpoint;
  RETURN_IF_ERROR(
      journal.Run("SELECT receipt, id FROM checkpoint, desktop", {}, [&](const Database::Row& row) {
        if (!checkpoint.receipt.ParseFromString(row.Bytes(0))) return Invalid("it is damaged");
        const auto stated = OpenCheckpointReceipt(checkpoint.receipt, keys);
        if (!stated.ok()) return Invalid(stated.status().message());
        if (stated->desktop_id() != row.Bytes(1)) return Invalid("it is another desktop's");
        checkpoint.statement = *stated;
        return absl::OkStatus();
      }));
  return checkpoint;
}

std::string RequestKey(const std::string& caller, const std::string& request_id) {
  return Key("request", caller, request_id);
}

std::string LeaseKey(const std::string& caller, const std::string& observation_id) {
  return Key("lease", caller, observation_id);
}

absl::Status AddMark(Database& journal, const Mark& mark) {
  return journal.Run("INSERT INTO marks VALUES (?, ?, ?, ?)",
                     {Database::Blob{mark.key}, mark.sequence, mark.outcome, mark.request_id});
}

absl::StatusOr<std::optional<Mark>> FindMark(Database& journal, const std::string& key) {
  std::optional<Mark> mark;
  RETURN_IF_ERROR(journal.Run("SELECT * FROM marks WHERE key = ?", {Database::Blob{key}},
                              [&](const Database::Row& row) {
                                mark = MarkIn(row);
                                return absl::OkStatus();
                              }));
  return mark;
}

std::string DigestWith(const std::string& marks_sha256, const Mark& mark) {
  return Sha256Hex(absl::StrCat(marks_sha256, " ", absl::BytesToHexString(mark.key), " ",
                                mark.sequence, " ", mark.outcome, " ", mark.request_id));
}

absl::StatusOr<std::string> DigestOfMarks(Database& journal) {
  std::string digest;
  RETURN_IF_ERROR(journal.Run("SELECT * FROM marks ORDER BY sequence, request_id", {},
                              [&](const Database::Row& row) {
                                digest = DigestWith(digest, MarkIn(row));
                                return absl::OkStatus();
                              }));
  return digest;
}

}  // namespace backseat
