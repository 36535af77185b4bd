#pragma once

#include <filesystem>

#include "absl/status/statusor.h"
#include "common/database.h"

namespace backseat {

// Opens the journal for writing, at the current version. Makes it only if
// `may_create`: a journal that is missing or damaged is never replaced.
absl::StatusOr<Database> OpenJournalDatabase(const std::filesystem::path& path, bool may_create);

}  // namespace backseat
