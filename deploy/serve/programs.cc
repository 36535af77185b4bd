#include "deploy/serve/programs.h"

#include <unistd.h>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "clients/cli/locations.h"
#include "common/os/process.h"

namespace backseat::cli {
namespace {

#ifdef __APPLE__
constexpr const char* kHowToInstall = "with Homebrew: brew install ";
#else
constexpr const char* kHowToInstall = "on Debian: apt-get install ";
#endif

}  // namespace

absl::StatusOr<std::filesystem::path> FindService(const std::string& name) {
  std::filesystem::path path = ServiceFile(name);
  if (access(path.c_str(), X_OK) == 0) return path;
  return absl::NotFoundError(
      absl::StrCat(path.string(), " is missing; build it, and keep the programs in one folder"));
}

absl::StatusOr<std::filesystem::path> FindInstalled(const std::string& name,
                                                    const std::string& package) {
  const std::string folders = EnvironmentVariable("PATH");
  for (const absl::string_view folder : absl::StrSplit(folders, ':', absl::SkipEmpty())) {
    std::filesystem::path path = std::filesystem::path(std::string(folder)) / name;
    if (access(path.c_str(), X_OK) == 0) return path;
  }
  return absl::NotFoundError(absl::StrCat(name, " is not on the PATH; ", kHowToInstall, package));
}

}  // namespace backseat::cli
