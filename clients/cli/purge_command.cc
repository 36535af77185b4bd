#include <filesystem>
#include <vector>

#include "absl/strings/str_cat.h"
#include "clients/cli/commands.h"
#include "clients/cli/locations.h"
#include "clients/cli/output.h"
#include "common/file_lock.h"
#include "common/state_layout.h"
#include "common/status_macros.h"

namespace backseat::cli {
namespace {

namespace fs = std::filesystem;

// A folder that no server has made yet has none.
std::vector<fs::path> FilesIn(const fs::path& folder) {
  if (!fs::exists(folder)) return {};
  return {fs::directory_iterator(folder), fs::directory_iterator()};
}

absl::StatusOr<ExitCode> Purge(const Locations& locations) {
  ASSIGN_OR_RETURN(const fs::path state_dir, locations.StateDir());
  if (!fs::exists(state_dir / state_layout::kFormat) ||
      !fs::exists(state_dir / state_layout::kJournal)) {
    return absl::NotFoundError(state_dir.string() +
                               " is no state directory; give the server's --state-dir");
  }
  int files = 0;
  for (const fs::path& file : FilesIn(state_dir / state_layout::kContent)) {
    files += fs::remove(file) ? 1 : 0;
  }
  int videos = 0;
  int running = 0;
  for (const fs::path& facts : FilesIn(state_dir / state_layout::kRecordings)) {
    if (facts.extension() != ".info") continue;
    const fs::path video = fs::path(facts).replace_extension(".mp4");
    if (absl::IsAlreadyExists(LockFile(video, {}).status())) {
      ++running;
      continue;
    }
    fs::remove(video);
    videos += fs::remove(facts) ? 1 : 0;
  }
  RETURN_IF_ERROR(
      Print(absl::StrCat("removed ", files, " images and trees, and ", videos, " recordings\n")));
  if (running == 0) return ExitCode::kDone;
  return absl::FailedPreconditionError(
      absl::StrCat("recordings still running: ", running, "; stop them, and purge again"));
}

}  // namespace

void AddPurgeCommand(CommandLine& line) {
  Command command =
      line.Add("Serving", "purge", "Remove stored images, trees and videos; receipts stay");
  auto& locations = command.Keep<Locations>();
  locations.AddStateDirFlag(command);
  command.Runs([&] { return Purge(locations); });
}

}  // namespace backseat::cli
