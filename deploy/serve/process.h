#pragma once

#include <sys/types.h>

#include <chrono>
#include <filesystem>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "common/os/spawn_parts.h"

// Starting programs. Each platform's folder implements this.
namespace backseat::cli {

struct Program {
  std::filesystem::path path;
  std::vector<std::string> arguments;
  // A command that becomes the program, and gets its words after its own. Only a private desktop's
  // programs have one.
  std::vector<std::string> wrapper;
  Environment environment;
  // A file that is emptied first, and one that is added to. Empty: this process's stream.
  std::filesystem::path output;
  std::filesystem::path errors;
  // How long it may go on with its work after SIGTERM, beyond the time that stopping takes.
  std::chrono::seconds stop_grace{};
};

// The child stays in this process group, and gets SIGTERM if this process dies.
// Call from the main thread.
absl::StatusOr<pid_t> Spawn(const Program& program);

// The folder of this executable, with links resolved.
std::filesystem::path OwnFolder();

// Where the executable of one of the services belongs.
std::filesystem::path ServiceFile(const std::string& name);

}  // namespace backseat::cli
