#include "coordinator/act/lease_checks.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "common/base/utf8.h"
#include "common/model/action_traits.h"
#include "coordinator/ops/limits.h"
#include "coordinator/windows/window_selector.h"

namespace backseat {
namespace {

Refusal WhyStepNotAuthorized(const Lease& lease, const v1::Action& action, int index) {
  const ObservationInfo& info = *lease.info;
  const std::string field = absl::StrCat("actions[", index, "].", KindName(action));
  std::vector<ImagePoint> points = PointsOf(action);
  if (!action.drag().drop_observation_id().empty()) points.pop_back();
  for (const ImagePoint point : points) {
    if (info.image.Contains(point)) continue;
    return Refuse(v1::REASON_POINT_OUTSIDE,
                  absl::StrCat(field, " has the point (", point.x, ", ", point.y,
                               "), outside the image of ", info.image.width, "x", info.image.height,
                               "; give points in the image's pixels"));
  }
  if (NeedsTree(action) && info.options.mode != v1::OBSERVE_MODE_ACCESSIBILITY) {
    return Refuse(v1::REASON_ELEMENT_NOT_OBSERVED,
                  field + " needs elements; observe in ACCESSIBILITY mode first");
  }
  const std::vector<ipc::v1::Node>& nodes = lease.content->nodes;
  if (action.has_select_menu() && nodes.empty()) {
    return Refuse(v1::REASON_ELEMENT_NOT_OBSERVED,
                  field + " needs a tree, and this observation has none; use points and keys");
  }
  for (const std::string& id : ElementIdsOf(action)) {
    if (std::ranges::any_of(nodes, [&](const auto& node) { return node.element().id() == id; }))
      continue;
    return Refuse(v1::REASON_ELEMENT_NOT_OBSERVED,
                  absl::StrCat(field, " names ", Quote(id),
                               ", which is not in this observation; use one of its elements"));
  }
  if (GoesToFocus(action) && info.options.mode == v1::OBSERVE_MODE_PIXELS) {
    return Refuse(v1::REASON_NO_FOCUSED_CONTROL,
                  field + " needs to know where keys go; observe in FOCUS or ACCESSIBILITY mode");
  }
  if ((CommandsWindow(action) || LooksFirst(action)) && info.target.has_display()) {
    return Refuse(v1::REASON_ACTION_UNAVAILABLE,
                  field + " is for a window, and this lease is a display's; observe the window");
  }
  return std::nullopt;
}

}  // namespace

v1::ActionResult RefuseLease(const std::optional<Lease>& lease,
                             const std::optional<v1::EarlierAction>& spender) {
  if (spender) {
    v1::ActionResult result =
        Refuse(v1::REASON_LEASE_CONSUMED,
               absl::StrCat("request ", Quote(spender->request_id()),
                            " has already spent this lease; read its result, or observe again"));
    *result.mutable_spent_by() = *spender;
    return result;
  }
  if (!lease) {
    return Refuse(v1::REASON_LEASE_UNKNOWN,
                  "this caller has no such lease, or a restart has ended it; observe again");
  }
  switch (lease->state) {
    case LeaseState::kExpired:
      return Refuse(
          v1::REASON_LEASE_EXPIRED,
          "the lease has expired; use a fresh observation, with a longer lease_ttl if need be");
    case LeaseState::kEvicted:
      return Refuse(
          v1::REASON_LEASE_EXPIRED,
          absl::StrCat("the lease ended because this caller opened ", limits::kOpenLeasesPerCaller,
                       " newer ones; use a fresh observation"));
    case LeaseState::kSuperseded:
      return Refuse(v1::REASON_LEASE_SUPERSEDED,
                    "another action reached the target after this observation; use a fresh one");
    case LeaseState::kStopped:
      return Refuse(v1::REASON_LEASE_UNKNOWN,
                    "a stop, a takeover or a reset has ended the lease; observe again");
    case LeaseState::kLookOnly:
      return Refuse(v1::REASON_LEASE_UNKNOWN,
                    "this observation opened no lease; observe with a lease_ttl above zero");
    default:
      return Refuse(v1::REASON_LEASE_UNKNOWN, "the lease was released; observe again");
  }
}

Refusal WhyNotAuthorized(const Lease& lease, const v1::ActRequest& request) {
  Refusal refusal;
  if (lease.info->target.has_display() && request.delivery() == v1::DELIVERY_BACKGROUND) {
    refusal = Refuse(v1::REASON_BACKGROUND_UNAVAILABLE,
                     "a display takes only the real pointer and keyboard; observe a window, or ask "
                     "for auto or foreground delivery");
  }
  if (std::ranges::any_of(request.actions(), &v1::Action::has_focus_window) &&
      DeliveryOf(*lease.info, request) != v1::DELIVERY_FOREGROUND) {
    refusal = Refuse(v1::REASON_BACKGROUND_UNAVAILABLE,
                     "focus_window takes the person's keyboard; ask for foreground delivery");
  }
  for (int i = 0; i < request.actions_size(); ++i) {
    refusal = First(std::move(refusal), WhyStepNotAuthorized(lease, request.actions(i), i));
  }
  return refusal;
}

Refusal WhyNotDroppable(const std::string& id, const std::optional<Lease>& drop,
                        const v1::ActRequest& request, const WindowList& list) {
  Refusal refusal;
  if (!drop || drop->state != LeaseState::kOpen) {
    refusal = RefuseLease(drop, std::nullopt);
  } else if (!drop->info->target.has_window()) {
    refusal = Refuse(v1::REASON_ACTION_UNAVAILABLE, "it is a display's; observe the window");
  } else {
    refusal = WhyNotAsObserved(*drop->info, list);
    for (const v1::Action& action : request.actions()) {
      if (action.drag().drop_observation_id() != id ||
          drop->info->image.Contains(PointsOf(action).back())) {
        continue;
      }
      refusal = First(std::move(refusal), Refuse(v1::REASON_POINT_OUTSIDE,
                                                 "the drag's last point is outside its image"));
    }
  }
  if (refusal) refusal->set_message("drop_observation_id: " + refusal->message());
  return refusal;
}

Refusal WhyOffEveryDisplay(const ObservationInfo& info, const v1::ActRequest& request,
                           const WindowList& list) {
  DesktopRect bounds = BoundsOf(info.target);
  for (const v1::Action& action : request.actions()) {
    if (action.has_move_window()) {
      bounds.x = action.move_window().origin().x();
      bounds.y = action.move_window().origin().y();
    } else if (action.has_resize_window()) {
      bounds.width = action.resize_window().width();
      bounds.height = action.resize_window().height();
    } else {
      continue;
    }
    if (std::ranges::all_of(list.displays, [&](const v1::Display& display) {
          return bounds.Intersection(DesktopRect::From(display.bounds())).Area() < 1;
        })) {
      return Refuse(v1::REASON_POINT_OUTSIDE,
                    KindName(action) +
                        " would leave the window outside every display, where nobody can reach "
                        "it; GetDesktop gives their bounds");
    }
  }
  return std::nullopt;
}

Refusal WhyNotAsObserved(const ObservationInfo& info, const WindowList& list) {
  const absl::StatusOr<ipc::v1::Target> live = FindAgain(list, info.target);
  if (!live.ok()) return RefuseForError(live.status());
  const bool same_display =
      live->has_display() ? live->display().scale() == info.target.display().scale()
                          : list.Find(live->window())->display_id() == info.frame.display_id();
  if (BoundsOf(*live) != BoundsOf(info.target) || !same_display) {
    return Refuse(v1::REASON_WINDOW_MOVED,
                  "the target has moved or changed size since the observation; use a fresh one");
  }
  if (live->has_display()) return std::nullopt;
  return WhyBlocked(live->window(), list);
}

Refusal WhyBlocked(const v1::Window& window, const WindowList& list) {
  const v1::Window* dialog = BlockingDialog(list.windows, window);
  if (dialog == nullptr) return std::nullopt;
  v1::ActionResult result =
      Refuse(v1::REASON_BLOCKED_BY_DIALOG,
             "a modal dialog blocks the window; observe and answer " + Describe(*dialog));
  *result.mutable_blocked_by() = *dialog;
  return result;
}

v1::Delivery DeliveryOf(const ObservationInfo& info, const v1::ActRequest& request) {
  if (request.delivery() != v1::DELIVERY_UNSPECIFIED) return request.delivery();
  return info.target.has_display() ? v1::DELIVERY_FOREGROUND : v1::DELIVERY_BACKGROUND;
}

bool IsStaleView(v1::Reason reason) {
  return reason == v1::REASON_LEASE_EXPIRED || reason == v1::REASON_LEASE_SUPERSEDED ||
         reason == v1::REASON_WINDOW_MOVED || reason == v1::REASON_CONTENT_CHANGED ||
         reason == v1::REASON_ELEMENT_STALE || reason == v1::REASON_FOCUS_CHANGED;
}

bool IsCuredByALook(v1::Reason reason) {
  return IsStaleView(reason) || reason == v1::REASON_WINDOW_GONE ||
         reason == v1::REASON_BLOCKED_BY_DIALOG || reason == v1::REASON_ELEMENT_NOT_FOUND ||
         reason == v1::REASON_ELEMENT_AMBIGUOUS || reason == v1::REASON_NOT_MET ||
         reason == v1::REASON_APPROVAL_VOID;
}

}  // namespace backseat
