#include "coordinator/access/caller.h"

#include <algorithm>

#include "absl/strings/match.h"
#include "common/base/error_reason.h"
#include "common/base/status_macros.h"
#include "coordinator/ops/limits.h"

namespace backseat {

Caller::Caller()
    : Caller("", Rights{.scopes = {}, .apps = {{}, {}}, .launchable = {}, .limits = {}}) {}

Caller::Caller(std::string name, Rights rights)
    : Caller(std::move(name), std::make_shared<const Rights>(std::move(rights)), nullptr) {}

Caller::Caller(std::string name, std::shared_ptr<const Rights> rights, Lookup look_up)
    : name_(std::move(name)), rights_(std::move(rights)), look_up_(std::move(look_up)) {}

bool Caller::MaySee(const v1::Window& window, const std::string& seen_by) const {
  if (SeesEveryApp()) return true;
  AppIdentity process = IdentityOf(window);
  process.names.insert(process.names.end(), window.other_names().begin(),
                       window.other_names().end());
  if (apps().Denies(process)) return false;
  if (!apps().HasLists()) return true;
  const bool goes_by_others = window.owner_id() != 0 || window.app().empty() ||
                              window.hidden_reason() == v1::HIDDEN_REASON_LAYER;
  return goes_by_others ? seen_by == name_ : apps().Allows(IdentityOf(window));
}

bool Caller::MaySeeDisplay(const std::string& seen_by, AppFilter shown) const {
  if (SeesEveryApp()) return true;
  if (seen_by == name_ && !apps().HasLists()) return true;
  // Its own pictures hold no secret keeper that it has not been shown already.
  if (seen_by == name_ || shown.deny_secret_keepers) {
    shown.deny_secret_keepers = apps().deny_secret_keepers;
  }
  return shown == apps();
}

Caller Caller::HavingLaunched(std::vector<ProcessIdentity> launched) const {
  Caller same = *this;
  same.launched_ = std::move(launched);
  return same;
}

bool Caller::MayForceQuit(const ProcessIdentity& process) const {
  return force_quits_any() || std::ranges::count(launched_, process) > 0;
}

const Launchable* Caller::FindLaunchable(absl::string_view name) const {
  auto found = std::ranges::find(launchable(), name, &Launchable::name);
  if (found == launchable().end()) {
    found = std::ranges::find_if(launchable(), [&](const Launchable& app) {
      return absl::EqualsIgnoreCase(app.name, name);
    });
  }
  return found == launchable().end() ? nullptr : &*found;
}

size_t Caller::ReplyBytes(uint32_t asked) const {
  const size_t wanted = asked == 0 ? limits::kDefaultReplyBytes : asked;
  const size_t allowed = rights_->limits.reply_bytes;
  return allowed == 0 ? wanted : std::min(wanted, allowed);
}

absl::Status Caller::StillValid() const {
  if (!look_up_) return absl::OkStatus();
  ASSIGN_OR_RETURN(const std::shared_ptr<const Rights> now, look_up_());
  if (std::ranges::includes(now->scopes, scopes()) &&
      (now->apps == apps() || now->apps.AllowsAll())) {
    return absl::OkStatus();
  }
  return Denied("the policy for this caller changed during the call; call again");
}

absl::Status Denied(absl::string_view message) {
  return WithReason(absl::PermissionDeniedError(message), "POLICY_DENIED");
}

absl::Status AppDenied() {
  return Denied(
      "the policy puts that app out of this caller's reach; list the windows that it allows. A "
      "password manager or an authentication prompt is in reach only once the desktop's owner "
      "names it in allow_apps, in the file of `backseat serve --policy`. A window that shows the "
      "console never is");
}

}  // namespace backseat
