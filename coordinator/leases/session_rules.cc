#include "coordinator/leases/session_rules.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "common/base/utf8.h"
#include "coordinator/windows/target.h"

namespace backseat {
namespace {

// A claim on a window that has closed stands in nobody's way.
template <typename Reaches>
Refusal FirstReached(const std::vector<Claim>& claims, const WindowList& list, Reaches reaches) {
  for (const Claim& claim : claims) {
    if (list.Find(claim.window) != nullptr && reaches(claim.window)) {
      return Refuse(v1::REASON_WINDOW_CLAIMED, ExplainClaim(claim));
    }
  }
  return std::nullopt;
}

}  // namespace

void ApplyDefaults(const v1::SessionDefaults& defaults, v1::ObserveRequest& request) {
  if (request.mode() == v1::OBSERVE_MODE_UNSPECIFIED) request.set_mode(defaults.mode());
  if (!request.has_image()) *request.mutable_image() = defaults.image();
}

void ApplyDefaults(const v1::SessionDefaults& defaults, v1::ActRequest& request) {
  if (request.delivery() == v1::DELIVERY_UNSPECIFIED) request.set_delivery(defaults.delivery());
  v1::Refresh& refresh = *request.mutable_refresh();
  if (refresh.mode() == v1::OBSERVE_MODE_UNSPECIFIED) refresh.set_mode(defaults.mode());
  // With a lease, the image is made as in the observation that is spent.
  if (request.observation_id().empty() && !refresh.has_image()) {
    *refresh.mutable_image() = defaults.image();
  }
}

bool Covers(const v1::Window& claimed, const v1::Window& window, const WindowList& list) {
  return SameIdentity(claimed, window) ||
         (list.Find(claimed) != nullptr && DescendsFrom(list.windows, window, claimed.id()));
}

std::string ExplainClaim(const Claim& claim) {
  return absl::StrCat("a session of ", Quote(claim.caller), " has claimed window ",
                      claim.window.id(), "; work in that session, or wait until it closes");
}

Refusal WhyClaimed(const std::vector<Claim>& claims, const ipc::v1::Target& target,
                   const WindowList& list) {
  return FirstReached(claims, list, [&](const v1::Window& claimed) {
    return target.has_display() || Covers(claimed, target.window(), list);
  });
}

Refusal WhyClaimed(const std::vector<Claim>& claims, const v1::ActRequest& request,
                   const WindowList& list) {
  return FirstReached(claims, list, [&](const v1::Window& claimed) {
    return std::ranges::any_of(request.actions(), [&](const v1::Action& action) {
      if (action.has_quit_app()) return action.quit_app().pid() == claimed.pid();
      const WindowFacts* restored = list.Find(action.restore_window().window());
      return restored != nullptr && Covers(claimed, restored->window(), list);
    });
  });
}

}  // namespace backseat
