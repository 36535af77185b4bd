#include "common/os/process.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"

// POSIX leaves this declaration to the program.
extern "C" char** environ;  // NOLINT(readability-redundant-declaration)

namespace backseat {

std::string EnvironmentVariable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

std::vector<std::string> EnvironmentWith(const Environment& changes) {
  std::vector<std::string> entries;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string name(*absl::StrSplit(*entry, '=').begin());
    if (!changes.contains(name)) entries.emplace_back(*entry);
  }
  for (const auto& [name, value] : changes) {
    if (value) entries.push_back(absl::StrCat(name, "=", *value));
  }
  return entries;
}

void ChangeEnvironment(const Environment& changes) {
  for (const auto& [name, value] : changes) {
    if (value) {
      setenv(name.c_str(), value->c_str(), /*replace=*/1);
    } else {
      unsetenv(name.c_str());
    }
  }
}

std::optional<std::filesystem::path> FindOnPath(const std::string& name) {
  const std::string set = EnvironmentVariable("PATH");
  const std::string folders = set.empty() ? "/bin:/usr/bin" : set;
  for (const absl::string_view folder : absl::StrSplit(folders, ':', absl::SkipEmpty())) {
    const std::filesystem::path path = absl::StrCat(folder, "/", name);
    std::error_code unknown;
    if (access(path.c_str(), X_OK) == 0 && !is_directory(path, unknown)) return path;
  }
  return std::nullopt;
}

std::vector<char*> Pointers(std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (std::string& string : strings) pointers.push_back(string.data());
  pointers.push_back(nullptr);
  return pointers;
}

}  // namespace backseat
