#pragma once

#include <filesystem>

#include "common/state/journal/journal_reader.h"
#include "coordinator/access/caller.h"

namespace backseat {

// ReadJournal for one caller: its own actions, or everyone's for an admin, and none in an app that
// it may not see.
absl::Status ReadJournalAs(const Caller& caller, const std::filesystem::path& state_dir,
                           v1::ReadJournalRequest request, JournalReader reader);

}  // namespace backseat
