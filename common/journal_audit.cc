#include "common/journal_audit.h"

#include <set>

#include "absl/strings/str_cat.h"
#include "common/database.h"
#include "common/digest.h"
#include "common/files.h"
#include "common/journal_reader.h"
#include "common/state_layout.h"
#include "common/status_macros.h"

namespace backseat {
namespace {

absl::Status Require(bool holds, absl::string_view otherwise) {
  return holds ? absl::OkStatus() : absl::DataLossError(otherwise);
}

class Audit {
 public:
  Audit(const std::filesystem::path& state_dir, const KeyRing& keys)
      : content_(state_dir / state_layout::kContent), keys_(keys) {}

  absl::StatusOr<JournalSummary> Run(Database& journal) {
    RETURN_IF_ERROR(journal.Run(
        "SELECT sequence, caller, request_id, observation_id, spent, result, observation,"
        " extras_sha256 FROM actions ORDER BY sequence",
        {}, [&](const Database::Row& row) {
          const absl::Status status = CheckAction(row);
          return Require(status.ok(),
                         absl::StrCat("action ", summary_.actions, ": ", status.message()));
        }));
    bool ends_at_head = false;
    RETURN_IF_ERROR(
        journal.Run("SELECT head_sha256 FROM desktop", {}, [&](const Database::Row& row) {
          ends_at_head = row.Bytes(0) == summary_.head;
          return absl::OkStatus();
        }));
    RETURN_IF_ERROR(Require(
        ends_at_head, absl::StrCat("the actions after number ", summary_.actions, " are missing")));
    return summary_;
  }

 private:
  absl::Status CheckAction(const Database::Row& row) {
    ++summary_.actions;
    v1::ActionResult result;
    v1::Observation observation;
    RETURN_IF_ERROR(
        Require(result.ParseFromString(row.Bytes(5)) && observation.ParseFromString(row.Bytes(6)),
                "its record is damaged"));
    ASSIGN_OR_RETURN(const v1::ActionStatement statement, VerifyResult(result, keys_));
    RETURN_IF_ERROR(Require(statement.sequence() == summary_.actions &&
                                statement.previous_receipt_sha256() == summary_.head,
                            "the chain is broken: an action is missing or out of order"));
    summary_.head = ReceiptDigest(result.receipt());

    const bool spent = statement.outcome() != v1::OUTCOME_REFUSED;
    RETURN_IF_ERROR(
        Require(std::cmp_equal(row.Integer(0), statement.sequence()) &&
                    row.Bytes(1) == statement.caller() && row.Bytes(2) == statement.request_id() &&
                    row.Bytes(3) == statement.observation_id() && (row.Integer(4) != 0) == spent,
                "its row differs from its receipt"));
    if (spent && !statement.observation_id().empty()) {
      RETURN_IF_ERROR(
          Require(ReceiptDigest(observation.receipt()) == statement.observation_receipt_sha256(),
                  "the stored observation is not the one that it spent"));
      RETURN_IF_ERROR(CheckObservation(observation));
    }
    if (result.has_observation()) RETURN_IF_ERROR(CheckObservation(result.observation()));
    return CheckContent(row.Bytes(7));
  }

  absl::Status CheckObservation(const v1::Observation& observation) {
    ASSIGN_OR_RETURN(const auto statement, VerifyObservation(observation, keys_));
    RETURN_IF_ERROR(CheckContent(statement.image_sha256()));
    return CheckContent(statement.tree_sha256());
  }

  absl::Status CheckContent(const std::string& digest) {
    // Empty content has no file.
    if (digest.empty() || !seen_.insert(digest).second) return absl::OkStatus();
    const absl::StatusOr<std::string> content = ReadFile(content_ / digest);
    if (absl::IsNotFound(content.status())) {
      ++summary_.content_removed;
      return absl::OkStatus();
    }
    RETURN_IF_ERROR(content.status());
    ++summary_.content_checked;
    return Require(Sha256Hex(*content) == digest,
                   absl::StrCat((content_ / digest).string(), " was altered"));
  }

  const std::filesystem::path content_;
  const KeyRing& keys_;
  JournalSummary summary_;
  std::set<std::string> seen_{Sha256Hex("")};
};

}  // namespace

absl::StatusOr<KeyRing> ReadPublicKeys(const std::filesystem::path& state_dir) {
  const std::filesystem::path folder = state_dir / state_layout::kKeys;
  std::error_code error;
  KeyRing keys;
  for (const auto& entry : std::filesystem::directory_iterator(folder, error)) {
    if (entry.path().extension() != ".pub") continue;
    ASSIGN_OR_RETURN(const std::string pem, ReadFile(entry.path()));
    const absl::StatusOr<VerifyingKey> key = VerifyingKey::FromPem(pem);
    RETURN_IF_ERROR(
        Require(key.ok(), absl::StrCat(entry.path().string(), " is ", key.status().message())));
    keys.push_back(*key);
  }
  if (error) return absl::ErrnoToStatus(error.value(), "cannot read " + folder.string());
  if (keys.empty()) return absl::NotFoundError(folder.string() + " holds no public key");
  return keys;
}

absl::StatusOr<JournalSummary> AuditJournal(const std::filesystem::path& state_dir,
                                            const KeyRing& keys) {
  ASSIGN_OR_RETURN(Database journal, OpenJournalToRead(state_dir));
  // One transaction gives one snapshot, whatever a running server adds.
  RETURN_IF_ERROR(journal.Run("BEGIN"));
  return Audit(state_dir, keys).Run(journal);
}

}  // namespace backseat
