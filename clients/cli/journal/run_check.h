#pragma once

#include <istream>
#include <string>

#include "absl/status/statusor.h"
#include "backseat/v1/journal.pb.h"
#include "common/state/journal/receipt.h"

namespace backseat::cli {

struct RunSummary {
  v1::RunStatement seal;
  uint64_t refusals = 0;
  uint64_t approvals = 0;
  uint64_t pictures = 0;
  // Signed for, but no longer stored when the run was exported.
  uint64_t removed_pictures = 0;
  // A purge had cut the actions up to this number.
  uint64_t purged = 0;
};

// Whether a file that starts with this line is an exported run, of any version.
bool StartsRun(absl::string_view line);

// Checks every receipt, picture and link, and that the lines are all those that were sealed.
absl::StatusOr<RunSummary> VerifyRun(std::string first_line, std::istream& rest,
                                     const KeyRing& keys);

// Whole lines.
std::string Describe(const RunSummary& run);
// The seal's statement, with the counts.
std::string ToJsonLine(const RunSummary& run);

}  // namespace backseat::cli
