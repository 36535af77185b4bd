#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace backseat {

// One name on each line. Blank lines, and lines that start with #, do not count.
absl::StatusOr<std::vector<std::string>> ParseFleet(absl::string_view text);

// Whether the desktop called `own` should answer a call that names `wanted`, or none. A proxy
// sends a call that it cannot route to any desktop that is up, so these errors are the fleet's.
absl::Status CheckRoute(const std::vector<std::string>& names, const std::string& own,
                        const std::optional<std::string>& wanted);

// This desktop's place among those behind one proxy. Thread-safe.
class Fleet {
 public:
  // Both are empty for a server that stands alone.
  static absl::StatusOr<Fleet> Join(std::filesystem::path file, std::string own_name);

  // Read anew each time, so that a fleet grows without a restart.
  absl::StatusOr<std::vector<std::string>> Names() const;
  // A server that stands alone takes every call; so does any server on its own socket.
  absl::Status Admit(const std::optional<std::string>& wanted, bool is_remote) const;

 private:
  Fleet(std::filesystem::path file, std::string own_name)
      : file_(std::move(file)), own_name_(std::move(own_name)) {}

  std::filesystem::path file_;
  std::string own_name_;
};

}  // namespace backseat
