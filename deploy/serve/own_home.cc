#include "deploy/serve/own_home.h"

#include <sys/stat.h>

#include "common/base/status_macros.h"
#include "common/os/files.h"
#include "common/state/state_dir.h"

namespace backseat::cli {

// Some programs would take the defaults from the user's entry in /etc/passwd.
Environment HomeEnvironment(const std::filesystem::path& home) {
  return {{"HOME", home},
          {"XDG_CACHE_HOME", home / ".cache"},
          {"XDG_CONFIG_HOME", home / ".config"},
          {"XDG_DATA_HOME", home / ".local/share"},
          {"XDG_STATE_HOME", home / ".local/state"}};
}

absl::Status SetUpHome(const std::filesystem::path& state_dir) {
  const std::filesystem::path home = state_dir / state_layout::kHome;
  RETURN_IF_ERROR(MakePrivateDirectory(home));
  mkdir((home / state_layout::kExchange).c_str(), 0700);
  return absl::OkStatus();
}

absl::Status EmptyHome(const std::filesystem::path& state_dir) {
  namespace fs = std::filesystem;
  RETURN_IF_ERROR(SetUpHome(state_dir));
  const fs::path home = state_dir / state_layout::kHome;
  std::error_code error;
  // An app may have left a folder that cannot be read or written.
  for (fs::recursive_directory_iterator entry(home, error), end; entry != end;
       entry.increment(error)) {
    if (fs::is_directory(entry->symlink_status(error))) chmod(entry->path().c_str(), 0700);
  }
  ASSIGN_OR_RETURN(const std::vector<fs::path> entries, ListFolder(home));
  for (const fs::path& entry : entries) {
    fs::remove_all(entry, error);
    if (error) return absl::ErrnoToStatus(error.value(), "cannot remove " + entry.string());
  }
  return SetUpHome(state_dir);
}

}  // namespace backseat::cli
