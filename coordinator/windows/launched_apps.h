#pragma once

#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "backseat/v1/result.pb.h"
#include "coordinator/access/caller.h"
#include "coordinator/windows/window_filter.h"

namespace backseat {

// The processes that each caller has lately started, since the server did. Thread-safe.
class LaunchedApps {
 public:
  // A launch may hand over to a process that ran `before` it, and that is not the caller's.
  void Note(const std::string& caller, const WindowList& before, const v1::ActionResult& result);
  std::vector<ProcessIdentity> Of(const std::string& caller) const;

 private:
  mutable std::mutex mutex_;
  // The oldest first.
  std::map<std::string, std::vector<ProcessIdentity>> launched_;
};

}  // namespace backseat
