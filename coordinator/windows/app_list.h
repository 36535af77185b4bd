#pragma once

#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "backseat/v1/app.pb.h"
#include "backseat/v1/result.pb.h"
#include "coordinator/access/caller.h"
#include "coordinator/windows/services.h"
#include "coordinator/windows/window_filter.h"

namespace backseat {

// The list's processes that have open windows, front to back. Backseat's own are left out, and
// so are those on other machines. It asks the input service which windows are open: only that can
// tell one that is minimized from one that its app has never shown.
absl::StatusOr<std::vector<v1::App>> RunningApps(ServiceLink& input, const WindowList& list);

// Null if there is none.
const v1::App* FindApp(const std::vector<v1::App>& apps, int32_t pid, uint64_t generation);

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
