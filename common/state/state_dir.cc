#include "common/state/state_dir.h"

#include <fcntl.h>

#include <algorithm>
#include <cerrno>
#include <regex>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "common/base/status_macros.h"
#include "common/base/utf8.h"
#include "common/os/files.h"
#include "common/os/unique_fd.h"

namespace backseat {
namespace {

namespace fs = std::filesystem;

bool IsFile(const fs::path& path) {
  std::error_code unknown;
  return fs::is_regular_file(path, unknown);
}

bool Begins(const fs::path& file, absl::string_view start) {
  return IsFile(file) && absl::StartsWith(ReadFile(file).value_or(""), start);
}

bool HoldsOnly(const fs::path& folder, const char* names) {
  const absl::StatusOr<std::vector<fs::path>> files = ListFolder(folder);
  const std::regex pattern(names);
  return files.ok() && std::ranges::all_of(*files, [&](const fs::path& file) {
           return std::regex_match(file.filename().string(), pattern);
         });
}

// What can be there before the mark is. The default socket lies in run/, and release 0.1.0, which
// made no mark, may have begun to set the directory up.
bool IsNobodyElses(const fs::path& entry) {
  const fs::path name = entry.filename();
  if (name == state_layout::kRun) {
    return HoldsOnly(entry, R"((.*\.(sock|lock|out)|desktop\.(env|log)|grant\.pub|input-notes|)"
                            R"(Xauthority)(\.draft-.{6})?)");
  }
  if (name == state_layout::kKeys) {
    return HoldsOnly(entry, R"((signing\.key|secret|[0-9a-f]{64}\.pub)\.draft-.{6})") ||
           (IsFile(entry.parent_path() / state_layout::kKeysLock) &&
            HoldsOnly(entry, R"((signing\.key|secret|[0-9a-f]{64}\.pub)(\.draft-.{6})?)"));
  }
  if (name == state_layout::kContent) return HoldsOnly(entry, "");
  // File systems and file managers put these in a folder that is otherwise empty.
  return name == "lost+found" || name == ".snapshot" || name == ".fseventsd" || name == ".DS_Store";
}

}  // namespace

bool IsSetUp(const fs::path& state_dir) {
  return Begins(state_dir / state_layout::kFormat, "backseat-state ");
}

absl::Status CheckStateDir(const fs::path& state_dir) {
  const absl::StatusOr<std::vector<fs::path>> entries = ListFolder(state_dir);
  if (absl::IsNotFound(entries.status())) return absl::OkStatus();
  RETURN_IF_ERROR(entries.status());
  const auto foreign = std::ranges::find_if_not(*entries, IsNobodyElses);
  // Asked last, since another of our programs may have begun meanwhile.
  if (foreign == entries->end() || IsFile(state_dir / state_layout::kMark) || IsSetUp(state_dir) ||
      Begins(state_dir / state_layout::kSecret, "backseat-secret-")) {
    return absl::OkStatus();
  }
  return absl::FailedPreconditionError(absl::StrCat(
      state_dir.string(), " is no state directory, and holds ", Quote(foreign->filename().string()),
      "; give --state-dir a new or empty folder"));
}

absl::Status ClaimStateDir(const fs::path& state_dir) {
  RETURN_IF_ERROR(CheckStateDir(state_dir));
  RETURN_IF_ERROR(MakePrivateDirectory(state_dir));
  if (const fs::path mark = state_dir / state_layout::kMark; !IsSetUp(state_dir) && !IsFile(mark)) {
    const UniqueFd file(open(mark.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600));
    if (!file.valid()) return absl::ErrnoToStatus(errno, "cannot write " + mark.string());
    RETURN_IF_ERROR(SyncDirectory(state_dir));
  }
  return MakePrivateDirectory(state_dir / state_layout::kRun);
}

bool IsStoredContent(const fs::path& file) {
  static const auto& name = *new std::regex(R"([0-9a-f]{64}(\.draft-.{6})?)");
  return std::regex_match(file.filename().string(), name) && IsFile(file);
}

bool IsRecordingFacts(const fs::path& file) {
  static const auto& name = *new std::regex(R"([0-9a-f]{32}\.info)");
  return std::regex_match(file.filename().string(), name) && Begins(file, "backseat-recording ");
}

}  // namespace backseat
