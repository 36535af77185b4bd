#include "common/state/journal/journal_reader.h"

#include <algorithm>
#include <optional>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "common/base/status_macros.h"
#include "common/crypto/digest.h"
#include "common/os/files.h"
#include "common/state/journal/journal_audit.h"
#include "common/state/journal/journal_checkpoint.h"
#include "common/state/journal/journal_record.h"
#include "common/state/journal/journal_schema.h"
#include "common/state/state_dir.h"
#include "google/protobuf/util/json_util.h"
#include "google/protobuf/util/time_util.h"

namespace backseat {
namespace {

namespace fs = std::filesystem;
namespace protobuf = google::protobuf;

constexpr int64_t kPageRows = 128;

struct StoredRow {
  int64_t sequence = 0;
  // Its caller and request id match. Otherwise the rest is left empty.
  bool wanted = false;
  ActionRecord record;
};

bool ParsePayload(const v1::Receipt& receipt, protobuf::Message& statement) {
  protobuf::util::JsonParseOptions options;
  options.ignore_unknown_fields = true;
  return protobuf::util::JsonStringToMessage(receipt.payload(), &statement, options).ok();
}

// Parsing a whole payload is by far the slowest part of a scan. Inside a JSON string a quote is
// escaped, so no text can pass for this key.
std::optional<protobuf::Timestamp> PeekEndTime(const std::string& payload) {
  constexpr std::string_view kKey = R"("endTime":")";
  const size_t key = payload.rfind(kKey);
  if (key == std::string::npos) return std::nullopt;
  const size_t start = key + kKey.size();
  protobuf::Timestamp time;
  const std::string text = payload.substr(start, payload.find('"', start) - start);
  return protobuf::util::TimeUtil::FromString(text, &time) ? std::optional(time) : std::nullopt;
}

bool Matches(const v1::JournalFilter& filter, const v1::JournalEntry& entry) {
  if (filter.window_id() != 0 && ObservationOf(entry).window().id() != filter.window_id()) {
    return false;
  }
  if (!filter.outcomes().empty() &&
      std::ranges::count(filter.outcomes(), entry.result().outcome()) == 0) {
    return false;
  }
  if (!filter.has_since() && !filter.has_until()) return true;
  const std::optional<protobuf::Timestamp> end = PeekEndTime(entry.result().receipt().payload());
  return !end || ((!filter.has_since() || *end >= filter.since()) &&
                  (!filter.has_until() || *end < filter.until()));
}

class Scan {
 public:
  Scan(fs::path state_dir, Database journal, const v1::ReadJournalRequest& request,
       const JournalReader& reader)
      : state_dir_(std::move(state_dir)),
        journal_(std::move(journal)),
        request_(request),
        reader_(reader) {}

  absl::Status Run() {
    ASSIGN_OR_RETURN(const int64_t head,
                     journal_.Integer("SELECT max(head_sequence, coalesce((SELECT max(sequence)"
                                      " FROM actions), 0)) FROM desktop"));
    auto done = static_cast<int64_t>(std::min<uint64_t>(request_.after_sequence(), head));
    if (request_.last() != 0) {
      ASSIGN_OR_RETURN(done, BeforeTheLast(done, head));
    }
    while (done < head) {
      ASSIGN_OR_RETURN(std::vector<StoredRow> page, Page(done, head, Order::kOldestFirst));
      if (page.empty()) break;
      for (StoredRow& row : page) {
        if (row.sequence != done + 1) RETURN_IF_ERROR(PassGap(done + 1, row.sequence - 1));
        done = row.sequence;
        v1::ReadJournalResponse response;
        if (!Select(row, *response.mutable_entry())) continue;
        AddContent(row, *response.mutable_entry());
        if (!reader_.take(response)) return Ended();
      }
    }
    if (done < head) RETURN_IF_ERROR(PassGap(done + 1, head));
    return loss_;
  }

 private:
  enum class Order : uint8_t { kOldestFirst, kNewestFirst };

  static absl::Status Ended() { return absl::CancelledError("the reading was given up"); }

  // For rows that are not there. A purge may have cut them while the scan ran.
  absl::Status PassGap(int64_t first, int64_t last) {
    const absl::StatusOr<Checkpoint> checkpoint = ReadCheckpoint(
        journal_,
        reader_.keys.empty() ? ReadPublicKeys(state_dir_).value_or(KeyRing()) : reader_.keys);
    loss_.Update(checkpoint.status());
    if (!checkpoint.ok()) return absl::OkStatus();
    const auto cut = static_cast<int64_t>(checkpoint->statement.sequence());
    if (cut < last) NoteLoss(std::max(first, cut + 1), "is missing");
    if (cut < first || !request_.include_checkpoint()) return absl::OkStatus();
    v1::ReadJournalResponse response;
    *response.mutable_checkpoint() = checkpoint->receipt;
    return reader_.take(response) ? absl::OkStatus() : Ended();
  }

  // Of the rows after `after`, up to and with `last`.
  absl::StatusOr<std::vector<StoredRow>> Page(int64_t after, int64_t last, Order order) {
    if (reader_.cancellation.cancelled()) return Ended();
    const std::string sql = absl::StrCat(
        "SELECT sequence, ?3 IN ('', caller) AND ?4 IN ('', request_id), ", kRecordColumns,
        " FROM actions WHERE sequence > ?1 AND sequence <= ?2 ORDER BY sequence",
        order == Order::kNewestFirst ? " DESC" : "", " LIMIT ?5");
    std::vector<StoredRow> page;
    const v1::JournalFilter& filter = request_.filter();
    RETURN_IF_ERROR(journal_.Run(
        sql.c_str(), {after, last, filter.caller(), filter.request_id(), kPageRows},
        [&](const Database::Row& row) {
          const bool wanted = row.Integer(1) != 0;
          page.push_back({row.Integer(0), wanted, wanted ? RecordIn(row, 2) : ActionRecord()});
          return absl::OkStatus();
        }));
    return page;
  }

  // The sequence number after which as many entries match as were asked for.
  absl::StatusOr<int64_t> BeforeTheLast(int64_t after, int64_t head) {
    uint32_t found = 0;
    while (true) {
      ASSIGN_OR_RETURN(std::vector<StoredRow> page, Page(after, head, Order::kNewestFirst));
      if (page.empty()) return after;
      for (StoredRow& row : page) {
        head = row.sequence - 1;
        v1::JournalEntry entry;
        if (Select(row, entry) && ++found == request_.last()) return head;
      }
    }
  }

  // Unpacks the row and fills the entry, if it is one to send.
  bool Select(StoredRow& row, v1::JournalEntry& entry) {
    if (!row.wanted) return false;
    absl::StatusOr<ActionRecord> unpacked = Unpack(std::move(row.record));
    bool whole = unpacked.ok();
    row.record = std::move(unpacked).value_or(ActionRecord());
    const std::string& spent = row.record.observation;
    whole = whole && entry.mutable_result()->ParseFromString(row.record.result) &&
            (spent.empty() || entry.mutable_spent()->ParseFromString(spent));
    if (whole && !Matches(request_.filter(), entry)) return false;
    whole = whole && ParsePayload(entry.result().receipt(), *entry.mutable_statement());
    if (!whole) NoteLoss(row.sequence, "is damaged");
    return whole && (!reader_.may_see || reader_.may_see(entry));
  }

  void NoteLoss(int64_t sequence, absl::string_view what) {
    loss_.Update(absl::DataLossError(absl::StrCat(
        "action ", sequence, " ", what, " in the journal; restore the state from a backup")));
  }

  // The digest comes from a record that nobody has verified, so it must not name another file.
  std::optional<std::string> Content(const std::string& digest) const {
    if (digest.empty() || !std::ranges::all_of(digest, absl::ascii_isxdigit)) return std::nullopt;
    absl::StatusOr<std::string> bytes = ReadFile(state_dir_ / state_layout::kContent / digest);
    return bytes.ok() ? std::optional(*std::move(bytes)) : std::nullopt;
  }

  bool AddImage(v1::Observation& observation) const {
    v1::ObservationStatement statement;
    if (!ParsePayload(observation.receipt(), statement)) return false;
    std::optional<std::string> image = Content(statement.image_sha256());
    if (!image) return false;
    observation.mutable_image()->set_data(*std::move(image));
    return true;
  }

  // Only the journal's outline of a step is signed; this has its element's name and place.
  bool AddSteps(const std::string& digest, v1::ActionResult& result) const {
    const std::optional<std::string> bytes = Content(digest);
    v1::ActionResult extras;
    if (!bytes || Sha256Hex(*bytes) != digest || !extras.ParseFromString(*bytes)) return false;
    *result.mutable_steps() = extras.steps();
    return true;
  }

  void AddContent(const StoredRow& row, v1::JournalEntry& entry) const {
    v1::ActionResult& result = *entry.mutable_result();
    bool whole = std::ranges::none_of(result.steps(), &v1::StepResult::has_element) ||
                 AddSteps(row.record.extras_sha256, result);
    if (request_.include_images()) {
      if (entry.has_spent()) whole &= AddImage(*entry.mutable_spent());
      if (result.has_observation()) whole &= AddImage(*result.mutable_observation());
      for (v1::Approval& approval : *result.mutable_approvals()) {
        if (approval.has_observation()) whole &= AddImage(*approval.mutable_observation());
      }
    }
    if (reader_.wants_looks) {
      for (v1::Observation& look : *result.mutable_looks()) whole &= AddImage(look);
    }
    result.set_content_removed(!whole);
  }

  const fs::path state_dir_;
  Database journal_;
  const v1::ReadJournalRequest& request_;
  const JournalReader& reader_;
  absl::Status loss_;
};

}  // namespace

absl::StatusOr<Database> OpenJournalToRead(const fs::path& state_dir) {
  const fs::path path = state_dir / state_layout::kJournal;
  if (std::error_code error; !fs::exists(path, error) && !error) {
    return absl::NotFoundError(
        absl::StrCat(state_dir.string(), " holds no journal; give the server's --state-dir"));
  }
  ASSIGN_OR_RETURN(Database journal, Database::Open(path, Database::Access::kRead));
  ASSIGN_OR_RETURN(const int64_t version, journal.Integer("PRAGMA user_version"));
  if (version < 1 || version > kJournalVersion) {
    return absl::FailedPreconditionError(absl::StrCat("the journal has version ", version,
                                                      ", and this release reads versions 1 to ",
                                                      kJournalVersion));
  }
  return journal;
}

absl::Status ReadJournal(const fs::path& state_dir, const v1::ReadJournalRequest& request,
                         const JournalReader& reader) {
  ASSIGN_OR_RETURN(Database journal, OpenJournalToRead(state_dir));
  return Scan(state_dir, std::move(journal), request, reader).Run();
}

const v1::Observation& ObservationOf(const v1::JournalEntry& entry) {
  return entry.has_spent() ? entry.spent() : entry.result().observation();
}

}  // namespace backseat
