#include "input-service/x11/spawn_app.h"

#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <filesystem>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "common/base/utf8.h"
#include "common/os/confined_command.h"
#include "input-service/x11/spawn_detached.h"

namespace backseat::x11 {
namespace {

std::string Variable(const char* name) {
  const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): never set here.
  return value == nullptr ? "" : value;
}

// A relative path counts from the apps' home folder, where only the confiner looks.
bool IsMissing(const std::string& program) {
  if (program.starts_with('/')) return access(program.c_str(), X_OK) != 0;
  if (absl::StrContains(program, '/')) return false;
  for (const absl::string_view folder : absl::StrSplit(Variable("PATH"), ':')) {
    if (access(absl::StrCat(folder, "/", program).c_str(), X_OK) == 0) return false;
  }
  return true;
}

}  // namespace

absl::StatusOr<pid_t> SpawnApp(std::vector<std::string> words) {
  if (const std::string confiner = Variable(kConfinerVariable); !confiner.empty()) {
    // The confiner itself would start, and the launch would count as sent.
    if (IsMissing(words.front())) {
      const int error = errno;
      return absl::ErrnoToStatus(error, "cannot start " + Quote(words.front(), 4096));
    }
    // A service works in the state directory.
    std::error_code unknown;
    const auto before = ConfiningWords(confiner, std::filesystem::current_path(unknown));
    words.insert(words.begin(), before.begin(), before.end());
  }
  const std::string program = words.front();
  return SpawnDetached(program, std::move(words));
}

}  // namespace backseat::x11
