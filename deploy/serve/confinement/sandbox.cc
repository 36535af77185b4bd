#include "deploy/serve/confinement/sandbox.h"

namespace backseat::cli {

namespace fs = std::filesystem;

KeptModes::KeptModes(const Paths& paths) {
  for (const fs::path& path : paths) {
    std::error_code error;
    const fs::file_status status = fs::status(path, error);
    if (!error) modes_[path] = status.permissions();
  }
}

Paths KeptModes::paths() const {
  Paths paths;
  for (const auto& [path, mode] : modes_) paths.push_back(path);
  return paths;
}

Paths KeptModes::Restore() const {
  Paths restored;
  for (const auto& [path, was] : modes_) {
    std::error_code error;
    const fs::perms now = fs::status(path, error).permissions();
    const fs::perms gained = now & ~was & (fs::perms::group_all | fs::perms::others_all);
    const fs::perms right = (now & ~gained) | (was & fs::perms::owner_all);
    if (error || right == now) continue;
    fs::permissions(path, right, error);
    if (!error) restored.push_back(path);
  }
  return restored;
}

}  // namespace backseat::cli
