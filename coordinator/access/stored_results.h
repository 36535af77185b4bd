#pragma once

#include <filesystem>
#include <string>

#include "backseat/v1/result.pb.h"
#include "common/state/journal/journal_reader.h"
#include "coordinator/access/caller.h"

// What was stored under another policy, or for another caller, against this caller's apps.
namespace backseat {

// `actor` is the caller that the result was made for.
bool ShowsDenied(const Caller& caller, const v1::ActionResult& result, const std::string& actor);

// If the caller's own result shows a denied app, leaves only what its receipts bind.
void HideDenied(const Caller& caller, v1::ActionResult& result);

// ReadJournal for one caller: its own actions, or everyone's for an admin, and none in an app that
// it may not see.
absl::Status ReadJournalAs(const Caller& caller, const std::filesystem::path& state_dir,
                           v1::ReadJournalRequest request, JournalReader reader);

// Its two halves. Without the scope admin, a caller reads only its own actions.
absl::Status NarrowTo(const Caller& caller, v1::JournalFilter& filter);
bool MaySee(const Caller& caller, const v1::JournalEntry& entry);

}  // namespace backseat
