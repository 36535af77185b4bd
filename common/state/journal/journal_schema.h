#pragma once

#include <cstdint>
#include <filesystem>

#include "absl/status/statusor.h"
#include "common/state/journal/database.h"

namespace backseat {

// The journal's PRAGMA user_version.
inline constexpr int64_t kJournalVersion = 2;
inline constexpr int64_t kFirstJournalVersionWithCuts = 2;

// Opens the journal for writing, and raises it to the current version. Makes it only if
// `may_create`: a journal that is missing or damaged is never replaced.
absl::StatusOr<Database> OpenJournalDatabase(const std::filesystem::path& path, bool may_create);

}  // namespace backseat
