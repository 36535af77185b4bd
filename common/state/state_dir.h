#pragma once

#include <filesystem>

#include "absl/status/status.h"

namespace backseat {

// Changes nothing. OK for a state directory, for one whose set-up did not end, and for a folder
// that is empty or missing. FAILED_PRECONDITION for any other, since its files are someone else's.
absl::Status CheckStateDir(const std::filesystem::path& state_dir);

// After that check, makes the directory and its run/, with mode 0700. Every program calls it before
// it writes there, and several may at once.
absl::Status ClaimStateDir(const std::filesystem::path& state_dir);

// True once a server has set it up.
bool IsSetUp(const std::filesystem::path& state_dir);

// Whether Backseat wrote this file of content/, if only in part.
bool IsStoredContent(const std::filesystem::path& file);
// Whether this file of recordings/ holds the facts of a video, which lies beside it.
bool IsRecordingFacts(const std::filesystem::path& file);

}  // namespace backseat
