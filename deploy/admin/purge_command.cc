#include <filesystem>
#include <optional>
#include <vector>

#include "absl/strings/str_cat.h"
#include "clients/cli/journal/entry_text.h"
#include "clients/cli/journal/journal_flags.h"
#include "clients/cli/locations.h"
#include "clients/cli/output.h"
#include "clients/cli/values.h"
#include "common/base/status_macros.h"
#include "common/os/files.h"
#include "common/state/journal/journal_cut.h"
#include "common/state/state_dir.h"
#include "deploy/commands.h"

namespace backseat::cli {
namespace {

namespace fs = std::filesystem;

struct PurgeFlags {
  Locations locations;
  std::optional<google::protobuf::Timestamp> journal_before;
};

// A folder that no server has made yet has none.
absl::StatusOr<std::vector<fs::path>> FilesIn(const fs::path& folder,
                                              bool (*is_ours)(const fs::path&)) {
  absl::StatusOr<std::vector<fs::path>> files = ListFolder(folder);
  if (absl::IsNotFound(files.status())) return std::vector<fs::path>();
  if (files.ok()) std::erase_if(*files, std::not_fn(is_ours));
  return files;
}

// Retention may have come first.
absl::Status Remove(const fs::path& file) {
  std::error_code error;
  fs::remove(file, error);
  return absl::ErrnoToStatus(error.value(), "cannot remove " + file.string());
}

absl::Status PurgeContent(const fs::path& state_dir) {
  ASSIGN_OR_RETURN(const auto files, FilesIn(state_dir / state_layout::kContent, IsStoredContent));
  for (const fs::path& file : files) RETURN_IF_ERROR(Remove(file));
  ASSIGN_OR_RETURN(const auto recordings,
                   FilesIn(state_dir / state_layout::kRecordings, IsRecordingFacts));
  size_t running = 0;
  for (const fs::path& facts : recordings) {
    const fs::path video = fs::path(facts).replace_extension(".mp4");
    if (absl::IsAlreadyExists(LockFile(video, {}).status())) {
      ++running;
      continue;
    }
    RETURN_IF_ERROR(Remove(video));
    RETURN_IF_ERROR(Remove(facts));
  }
  RETURN_IF_ERROR(Print(absl::StrCat("removed ", files.size(), " images and trees, and ",
                                     recordings.size() - running, " recordings\n")));
  if (running == 0) return absl::OkStatus();
  return absl::FailedPreconditionError(
      absl::StrCat("recordings still running: ", running, "; stop them, and purge again"));
}

absl::Status PurgeJournal(const fs::path& state_dir, const google::protobuf::Timestamp& before) {
  ASSIGN_OR_RETURN(const Cut cut, CutJournal(state_dir, before));
  std::string text = absl::StrCat("removed ", cut.actions, " actions from the journal\n");
  if (cut.checkpoint.sequence() != 0) {
    absl::StrAppend(&text, DescribeCheckpoint(cut.checkpoint), "\n");
  }
  return Print(text);
}

absl::StatusOr<ExitCode> Purge(const PurgeFlags& flags) {
  ASSIGN_OR_RETURN(const fs::path state_dir, flags.locations.StateDir());
  if (!IsSetUp(state_dir)) {
    return absl::NotFoundError(state_dir.string() +
                               " is no state directory; give the server's --state-dir");
  }
  RETURN_IF_ERROR(flags.journal_before ? PurgeJournal(state_dir, *flags.journal_before)
                                       : PurgeContent(state_dir));
  return ExitCode::kDone;
}

}  // namespace

void AddPurgeCommand(CommandLine& line) {
  Command command =
      line.Add("Serving", "purge", "Remove stored images, trees and videos, or else old receipts");
  auto& flags = command.Keep<PurgeFlags>();
  command.Value("--journal-before", "TIME",
                "Remove only the actions that ended before this: 90d, 2025-06-30, or 0s for all",
                Then(ParseTime, [&](const auto& time) { flags.journal_before = time; }));
  flags.locations.AddStateDirFlag(command);
  command.Example("backseat purge --journal-before 90d");
  command.Runs([&] { return Purge(flags); });
}

}  // namespace backseat::cli
