#include "clients/cli/journal/run_check.h"

#include <optional>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "clients/cli/describe.h"
#include "clients/cli/journal/chain_check.h"
#include "clients/cli/output.h"
#include "common/base/status_macros.h"
#include "common/base/utf8.h"
#include "common/crypto/digest.h"
#include "google/protobuf/util/json_util.h"
#include "nlohmann/json.hpp"

namespace backseat::cli {
namespace {

// Without what an editor or a checkout on Windows adds.
absl::string_view AsExported(absl::string_view line) {
  return absl::StripSuffix(WithoutByteOrderMark(line), "\r");
}

class RunCheck {
 public:
  explicit RunCheck(const KeyRing& keys) : keys_(keys), chain_(keys) {}

  absl::Status Add(absl::string_view text) {
    if (sealed_)
      return text.empty() ? absl::OkStatus()
                          : absl::DataLossError("something was added after the seal");
    v1::RunLine line;
    google::protobuf::util::JsonParseOptions options;
    options.ignore_unknown_fields = true;
    if (!JsonStringToMessage(std::string(text), &line, options).ok()) {
      return absl::DataLossError("it is damaged or cut short; export the run again");
    }
    if (line.has_seal()) {
      // No digest covers this line.
      if (google::protobuf::util::JsonStringToMessage(std::string(text), &line).ok())
        return Seal(line.seal());
      return absl::DataLossError("something was added to the seal");
    }
    digest_.Add(text);
    digest_.Add("\n");
    if (line.has_entry()) return AddEntry(line.entry());
    if (line.has_checkpoint()) {
      ASSIGN_OR_RETURN(const v1::CheckpointStatement cut, chain_.Resume(line.checkpoint()));
      summary_.purged = cut.sequence();
    }
    if (!line.has_format() || line.format() == kRunFormat) return absl::OkStatus();
    return absl::FailedPreconditionError(Quote(line.format()) +
                                         " is the format of a later Backseat; upgrade");
  }

  absl::StatusOr<RunSummary> Finish() const {
    if (sealed_) return summary_;
    return absl::DataLossError("the run has no seal, so its end is missing; export it again");
  }

 private:
  absl::Status AddEntry(const v1::JournalEntry& entry) {
    const Verdict verdict = chain_.Next(entry);
    RETURN_IF_ERROR(verdict.receipts);
    if (verdict.link == Link::kBroken)
      return absl::DataLossError("the chain of receipts breaks here");
    ++entries_;
    const v1::ActionResult& result = entry.result();
    summary_.refusals += result.outcome() == v1::OUTCOME_REFUSED ? 1 : 0;
    Count(entry.spent());
    Count(result.observation());
    for (const v1::Observation& look : result.looks()) Count(look);
    for (const v1::Approval& approval : result.approvals()) {
      summary_.approvals += approval.state() == v1::ASK_STATE_YES ? 1 : 0;
      Count(approval.observation());
    }
    return absl::OkStatus();
  }

  void Count(const v1::Observation& seen) {
    if (seen.has_receipt())
      ++(seen.image().data().empty() ? summary_.removed_pictures : summary_.pictures);
  }

  absl::Status Seal(const v1::Receipt& receipt) {
    ASSIGN_OR_RETURN(summary_.seal, OpenRunReceipt(receipt, keys_));
    sealed_ = true;
    if (summary_.seal.entry_count() != entries_) {
      return absl::DataLossError(absl::StrCat(
          "the run was sealed with ", summary_.seal.entry_count(), " entries, and has ", entries_));
    }
    if (summary_.seal.lines_sha256() == digest_.Finish()) return absl::OkStatus();
    return absl::DataLossError("the lines are not those that were sealed: the run was altered");
  }

  const KeyRing& keys_;
  ChainCheck chain_;
  Sha256 digest_;
  RunSummary summary_;
  uint64_t entries_ = 0;
  bool sealed_ = false;
};

}  // namespace

bool StartsRun(absl::string_view line) {
  return absl::StartsWith(AsExported(line), R"({"format":"backseat-run )");
}

absl::StatusOr<RunSummary> VerifyRun(std::string first_line, std::istream& rest,
                                     const KeyRing& keys) {
  RunCheck check(keys);
  std::string line = std::move(first_line);
  for (uint64_t number = 1; number == 1 || std::getline(rest, line); ++number) {
    const absl::Status added = check.Add(AsExported(line));
    if (!added.ok())
      return absl::Status(added.code(), absl::StrCat("line ", number, ": ", added.message()));
  }
  return check.Finish();
}

std::string Describe(const RunSummary& run) {
  const v1::RunStatement& seal = run.seal;
  v1::ExportRunRequest selection = seal.selection();
  if (selection.filter().ByteSizeLong() == 0) selection.clear_filter();
  std::string text =
      absl::StrCat("verified: a run of desktop ", Quote(seal.desktop_id()), ", exported by ",
                   Quote(seal.caller()), " at ", ToTheSecond(seal.export_time()),
                   "\nentries: ", seal.entry_count(), "\nrefusals: ", run.refusals,
                   "\napprovals: ", run.approvals, "\npictures: ", run.pictures, "\n");
  if (run.removed_pictures != 0)
    absl::StrAppend(&text, "pictures that were no longer stored: ", run.removed_pictures, "\n");
  if (run.purged != 0)
    absl::StrAppend(&text, "purged before the export: up to number ", run.purged, "\n");
  return absl::StrCat(
      text, "none is left out of: ",
      selection.ByteSizeLong() == 0 ? "the whole journal\n" : ToJsonLine(selection));
}

std::string ToJsonLine(const RunSummary& run) {
  nlohmann::json json = nlohmann::json::parse(ToJsonLine(run.seal));
  json.update({{"refusals", run.refusals},
               {"approvals", run.approvals},
               {"pictures", run.pictures},
               {"removedPictures", run.removed_pictures},
               {"purgedUpTo", run.purged}});
  return json.dump(-1, ' ', /*ensure_ascii=*/true) + "\n";
}

}  // namespace backseat::cli
