#pragma once

#include <sys/types.h>

#include <array>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "common/os/unique_fd.h"

namespace backseat {

// Empty when it is not set.
std::string EnvironmentVariable(const char* name);

// Changes to this process's environment; no value removes the variable.
using Environment = std::map<std::string, std::optional<std::string>>;

// This process's environment with `changes`, as NAME=value.
std::vector<std::string> EnvironmentWith(const Environment& changes);

// Makes them in this process, which must have no other thread.
void ChangeEnvironment(const Environment& changes);

// A null-terminated array that points into `strings`.
std::vector<char*> Pointers(std::vector<std::string>& strings);

// The first file of that name on the PATH that may be run.
std::optional<std::filesystem::path> FindOnPath(const std::string& name);

struct ChildProcess {
  enum class Tie : uint8_t {
    // It has this process's group and blocked signals, and lives on without it.
    kPlain,
    // It also gets SIGTERM if this process dies. Start it from the main thread.
    kEndsWithUs,
    // It has a session of its own, so that no signal to our group reaches it, starts in the home
    // folder, and has none of our files or BACKSEAT_ variables. Not on macOS.
    kDetached,
  };

  // Its name, and its arguments.
  std::vector<std::string> words;
  Tie tie = Tie::kPlain;
  // Empty: the first word, which is looked up on the PATH if it has no slash.
  std::string program = {};
  Environment environment = {};
  // Its input, output and errors. Negative: as ours.
  std::array<int, 3> streams = {-1, -1, -1};
};

// After an error nothing has started. The caller reaps it.
absl::StatusOr<pid_t> Spawn(ChildProcess child);

// The folder of Backseat's programs, with links resolved.
std::filesystem::path ProgramFolder();
// Where the executable of one of the services belongs.
std::filesystem::path ServiceFile(const std::string& name);

// How the server has an app started on a private desktop that confines its apps.

// `backseat --confine STATE_DIR PROGRAM...` enters the sandbox, and becomes the program.
inline constexpr const char* kConfineFlag = "--confine";
// For the services of such a desktop, holds the path of `backseat`.
inline constexpr const char* kConfinerVariable = "BACKSEAT_CONFINER";

// What goes before an app's command line.
inline std::vector<std::string> ConfiningWords(const std::filesystem::path& confiner,
                                               const std::filesystem::path& state_dir) {
  return {confiner, kConfineFlag, state_dir};
}

}  // namespace backseat
