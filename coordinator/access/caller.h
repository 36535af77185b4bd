#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "backseat/v1/window.pb.h"
#include "common/model/rights.h"
#include "coordinator/ipc/service_link.h"

namespace backseat {

struct ProcessIdentity {
  int32_t pid = 0;
  uint64_t generation = 0;

  bool operator==(const ProcessIdentity&) const = default;
};

// Who makes a call, and what it might do when the call arrived. Copies are cheap, thread-safe,
// and may outlive the call.
class Caller {
 public:
  // Gives the caller's rights as they are now.
  using Lookup = std::function<absl::StatusOr<std::shared_ptr<const Rights>>()>;

  // Nobody, with no rights.
  Caller();
  // One whose rights never change.
  Caller(std::string name, Rights rights);
  Caller(std::string name, std::shared_ptr<const Rights> rights, Lookup look_up);

  const std::string& name() const { return name_; }

  const std::set<Scope>& scopes() const { return rights_->scopes; }
  bool Has(Scope scope) const { return scopes().contains(scope); }

  const AppFilter& apps() const { return rights_->apps; }
  bool SeesEveryApp() const { return apps().AllowsAll(); }
  // For a window that `seen_by` saw earlier; live ones come from Services::ListWindows. The owner
  // of a dialog or popup is no longer known, so another caller's is taken for denied.
  bool MaySee(const v1::Window& window, const std::string& seen_by) const;
  // For a display's picture that was made earlier for `seen_by`, with the filter `shown`.
  bool MaySeeDisplay(const std::string& seen_by, AppFilter shown = {}) const;

  bool force_quits_any() const { return rights_->force_quits_any; }
  // The same caller, which may also force-quit these.
  Caller HavingLaunched(std::vector<ProcessIdentity> launched) const;
  bool MayForceQuit(const ProcessIdentity& process) const;

  const std::vector<Launchable>& launchable() const { return rights_->launchable; }
  // Null unless this caller may launch it.
  const Launchable* FindLaunchable(absl::string_view name) const;

  const std::vector<ApprovalRule>& approvals() const { return rights_->approvals; }
  const std::string& passphrase() const { return rights_->passphrase; }

  const CallerLimits& limits() const { return rights_->limits; }
  // The room for one reply, given a request's max_reply_bytes.
  size_t ReplyBytes(uint32_t asked) const;

  // An error once its credential is revoked or has expired, or the policy has taken a scope from
  // it or changed its apps, or forbids this call behind the lock screen that is up. Cheap enough to
  // ask for every frame.
  absl::Status StillValid() const;

 private:
  std::string name_;
  std::shared_ptr<const Rights> rights_;
  Lookup look_up_;
  std::vector<ProcessIdentity> launched_;
};

// PERMISSION_DENIED, with the reason POLICY_DENIED.
absl::Status Denied(absl::string_view message);
// For a window that is out of the caller's reach.
absl::Status AppDenied();

// One call of the public API, by a caller that has the scope for it.
struct Call {
  Caller caller;
  // Once the caller is no longer valid.
  Cancellation lapsed;
  // Also once it has hung up.
  Cancellation hung_up;
  // For a request with a request_id, which is held to the caller's limits only once it is known to
  // be no repeat: their errors say that nothing has run.
  std::function<absl::Status()> charge = [] { return absl::OkStatus(); };
  // For a stream: ends the call from another thread, even while a message waits to be read.
  std::function<void()> cut_off = [] {};
};

// Sends one message of a stream. False once the caller is gone or no longer valid.
template <typename Message>
using Sink = std::function<bool(const Message&)>;

}  // namespace backseat
