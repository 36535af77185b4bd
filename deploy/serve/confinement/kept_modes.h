#pragma once

#include <filesystem>
#include <map>

#include "deploy/serve/confinement/app_rules.h"

namespace backseat::cli {

// The modes of the server's own files. No sandbox without root can keep an app from changing
// them, as `chmod -R a+r ~` would.
class KeptModes {
 public:
  // Notes those that exist.
  explicit KeptModes(const Paths& paths);

  Paths paths() const;
  // Takes back what other users have gained since, and gives back what the owner has lost.
  // Returns what it changed.
  Paths Restore() const;

 private:
  // A folder comes before what is in it.
  std::map<std::filesystem::path, std::filesystem::perms> modes_;
};

}  // namespace backseat::cli
