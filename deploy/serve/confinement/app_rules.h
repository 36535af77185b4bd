#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

// Which files the apps of a private desktop may use, when it takes remote callers.
namespace backseat::cli {

using Paths = std::vector<std::filesystem::path>;

// Apps may read and write whatever is not named here. All paths are absolute, and need not exist.
struct AppRules {
  static absl::StatusOr<AppRules> FromJson(const std::string& text);
  std::string ToJson() const;

  // Neither read nor changed.
  Paths secret;
  Paths read_only;
  // The entries whose names begin with a dot are read-only, and no new one can be made.
  std::filesystem::path user_home;
  // These may lie within a secret folder: one file to read, and the apps' home folder.
  std::filesystem::path cookie;
  std::filesystem::path home;
  // For the apps' temporary files and sockets.
  std::filesystem::path scratch;
};

// Leave to read or to write a file, or all that is beneath a folder.
struct Allowance {
  enum class To : uint8_t { kRead, kWrite };
  std::filesystem::path path;
  To to;

  bool operator==(const Allowance&) const = default;
};

// The paths, with each link on the way to them and where they end up.
Paths WithLinks(const Paths& paths);

// The rules as a list of what is allowed, for the files as they are now. A folder above a
// protected path is not in it, only its other entries are; so nothing on the way to that path can
// be renamed or replaced.
std::vector<Allowance> AllowancesFor(const AppRules& rules);

}  // namespace backseat::cli
