#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "common/base/clock.h"
#include "common/model/app_filter.h"

namespace backseat {

// No scope implies another.
enum class Scope : uint8_t {
  kObserve,
  kAct,
  kForeground,
  kClipboard,
  kLaunch,
  kAdmin,
  kApprove,
  kTakeOver,
  kFiles,
  kReset
};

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

// From the word after --allow-launch: PROGRAM, or NAME=PROGRAM WORD...
absl::StatusOr<Launchable> ParseLaunchable(absl::string_view word);

// Zero is no limit of the caller's own.
struct CallerLimits {
  uint32_t calls_per_minute = 0;
  uint32_t actions_per_minute = 0;
  uint32_t concurrent_calls = 0;
  uint32_t request_bytes = 0;
  uint32_t reply_bytes = 0;
  uint32_t file_bytes = 0;
};

inline constexpr Duration kDefaultApprovalTimeout = std::chrono::minutes(5);
inline constexpr Duration kLongestAsk = std::chrono::hours(1);

// What needs a person's yes: the steps that match each list that is not empty.
struct ApprovalRule {
  std::string name;
  // Patterns, as in AppFilter.
  std::vector<std::string> callers = {};
  std::vector<std::string> apps = {};
  std::vector<std::string> elements = {};
  // Each is a KindName, or kTypeSecret.
  std::vector<std::string> actions = {};
  Duration timeout = kDefaultApprovalTimeout;
};

inline constexpr const char* kTypeSecret = "type_secret";

// What one caller may do.
struct Rights {
  std::set<Scope> scopes;
  AppFilter apps;
  // Empty without the scope to launch.
  std::vector<Launchable> launchable;
  CallerLimits limits;
  // Otherwise it force-quits only what it launched.
  bool force_quits_any = true;
  bool works_while_locked = true;
  // All of the policy's, whichever callers they name.
  std::vector<ApprovalRule> approvals = {};
  // The hash of an approver's.
  std::string passphrase = {};
};

// How a caller comes in, which decides what it gets where the policy is silent.
enum class Origin : uint8_t { kLocal, kMcp, kRemote };

// What a caller with these scopes gets unless its table says otherwise.
Rights DefaultRights(Origin origin, std::set<Scope> scopes);

// For a local caller that no policy names: every scope but approving, and launching only if there
// are apps for it.
Rights LocalRights(std::vector<Launchable> launchable = {}, Origin origin = Origin::kLocal);

// The name of a local caller that gives none.
inline constexpr const char* kLocalCaller = "local";
// The metadata by which `backseat mcp` is known on the socket, whatever name it gives.
inline constexpr const char* kMcpMetadata = "backseat-mcp";

// Whether a token or a certificate may have this name.
absl::Status CheckRemoteName(absl::string_view name);

}  // namespace backseat
