#include "coordinator/windows/target.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "common/base/error_reason.h"
#include "common/base/status_macros.h"
#include "coordinator/access/caller.h"

namespace backseat {

absl::StatusOr<ipc::v1::Target> TargetOf(absl::StatusOr<v1::Window> window) {
  ipc::v1::Target target;
  ASSIGN_OR_RETURN(*target.mutable_window(), std::move(window));
  return target;
}

absl::StatusOr<ipc::v1::Target> TargetOf(absl::StatusOr<DisplayView> view) {
  RETURN_IF_ERROR(view.status());
  ipc::v1::Target target;
  *target.mutable_display() = std::move(view->display);
  if (!view->apps.AllowsAll()) *target.mutable_apps() = view->apps.ToProto();
  return target;
}

DesktopRect BoundsOf(const ipc::v1::Target& target) {
  return DesktopRect::From(target.has_window() ? target.window().bounds()
                                               : target.display().bounds());
}

absl::StatusOr<ipc::v1::Target> FindAgain(const WindowList& list, const ipc::v1::Target& target) {
  if (target.has_display()) {
    v1::DisplaySelector selector;
    selector.set_id(target.display().id());
    return TargetOf(SelectDisplay(list, selector));
  }
  const WindowFacts* found = list.Find(target.window());
  if (found != nullptr && IsReachable(*found)) return TargetOf(found->window());
  const auto is_target = [&](const v1::Window& one) { return SameIdentity(one, target.window()); };
  if (std::ranges::any_of(list.denied, is_target)) return AppDenied();
  return WithReason(absl::NotFoundError(absl::StrCat(
                        "window ", target.window().id(),
                        found == nullptr ? " has closed" : " has closed or left the screen",
                        "; list the windows to find another")),
                    "WINDOW_GONE");
}

std::vector<v1::Window> OpenedWindows(const WindowList& before, const WindowList& after,
                                      const ipc::v1::Target& target) {
  std::vector<v1::Window> opened;
  for (const WindowFacts& facts : after.windows) {
    const v1::Window& window = facts.window();
    if (!IsReachable(facts) || window.hidden_reason() == v1::HIDDEN_REASON_LAYER ||
        window.hidden_reason() == v1::HIDDEN_REASON_TRANSPARENT) {
      continue;
    }
    const WindowFacts* earlier = before.Find(window);
    const bool related = target.has_display() || SameProcess(window, target.window()) ||
                         DescendsFrom(after.windows, window, target.window().id());
    if (related && (earlier == nullptr || !IsReachable(*earlier))) opened.push_back(window);
  }
  return opened;
}

}  // namespace backseat
