#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "common/access/app_filter.h"

namespace backseat {

// No scope implies another.
enum class Scope : uint8_t { kObserve, kAct, kForeground, kClipboard, kLaunch, kAdmin };

// "observe", "act" and so on.
std::string NameOf(Scope scope);
// An error lists the scopes.
absl::StatusOr<Scope> ParseScope(absl::string_view word);

struct Launchable {
  std::string name;
  // Never empty. No shell reads it.
  std::vector<std::string> argv;
  // A caller may add to `argv`.
  bool allow_arguments = false;
};

// Zero is no limit of the caller's own.
struct CallerLimits {
  uint32_t calls_per_minute = 0;
  uint32_t actions_per_minute = 0;
  uint32_t concurrent_calls = 0;
  uint32_t request_bytes = 0;
  uint32_t reply_bytes = 0;
};

// What one caller may do.
struct Rights {
  std::set<Scope> scopes;
  AppFilter apps;
  // Empty without the scope to launch.
  std::vector<Launchable> launchable;
  CallerLimits limits;
};

// For a local caller that no policy names: everything, and launching if there are apps for it.
Rights LocalRights(std::vector<Launchable> launchable = {});

// The name of a local caller that gives none.
inline constexpr const char* kLocalCaller = "local";

// Whether a token or a certificate may have this name.
absl::Status CheckRemoteName(absl::string_view name);

}  // namespace backseat
