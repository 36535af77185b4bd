#include "coordinator/act/follow/finder.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "common/base/status_macros.h"
#include "common/model/action_traits.h"
#include "common/model/elements.h"
#include "common/model/windows.h"
#include "coordinator/act/lease_checks.h"
#include "coordinator/observe/locator.h"
#include "coordinator/observe/waiter.h"
#include "coordinator/windows/window_selector.h"

namespace backseat {
namespace {

constexpr Duration kFirstPause = std::chrono::milliseconds(25);
constexpr Duration kLongestPause = std::chrono::milliseconds(250);
// A page may show the old element beside the new one for a moment, but rarely for longer.
constexpr Duration kPatienceWithSeveral = std::chrono::seconds(1);
// Anything that moves shows it within this long.
constexpr Duration kMotionTime = std::chrono::milliseconds(50);
// But a busy app drops frames, so what was seen in motion has to rest for longer.
constexpr Duration kRestTime = std::chrono::milliseconds(250);
// Browsers tell of a move up to half a second late.
constexpr Duration kPlaceLag = std::chrono::milliseconds(600);
// A wait for a text looks this long at one window, and then sees whether a dialog has opened.
constexpr Duration kWaitSlice = std::chrono::milliseconds(300);

// A window that closes or moves as it is looked at is no reason to give up.
Finder::Try Failed(const absl::Status& error) {
  return {RefuseForError(error), !absl::IsNotFound(error) && !absl::IsAborted(error)};
}

Refusal Missed(const Lease& look, const v1::Locator& locator, const std::string& field,
               bool several) {
  const v1::Observation& seen = look.stored->outline;
  const std::string& problem = seen.tree_problem().message();
  return Refuse(
      several ? v1::REASON_ELEMENT_AMBIGUOUS : v1::REASON_ELEMENT_NOT_FOUND,
      absl::StrCat(field, " ", ExplainMiss(IndexedTree(look.content->nodes), locator),
                   several || problem.empty() ? "" : ". The tree may lack it: " + problem));
}

}  // namespace

Finder::Finder(const ActionScope& scope, Trail trail, v1::ImageOptions image,
               std::vector<Lease> earlier)
    : scope_(scope),
      trail_(std::move(trail)),
      image_(std::move(image)),
      earlier_(std::move(earlier)) {
  image_.set_omit_data(true);
  image_.clear_omit_unchanged();
  image_.clear_mark_elements();
  // The limit is for the reply, which no look is part of.
  image_.clear_max_reply_bytes();
}

absl::StatusOr<bool> Finder::Update() {
  ASSIGN_OR_RETURN(list_, scope_.tools.services.ListWindows(scope_.caller));
  return trail_.Update(list_);
}

absl::StatusOr<Lease> Finder::Look(const v1::Window& window, v1::ObserveMode mode) {
  ObservationOrder order;
  order.caller = scope_.caller;
  order.select = [&](const WindowList& list) { return FindAgain(list, *TargetOf(window)); };
  order.options.mode = mode;
  order.options.image = image_;
  order.earlier = looks_;
  order.earlier.insert(order.earlier.end(), earlier_.begin(), earlier_.end());
  order.is_look = true;
  last_look_ = clock_.Now();
  ASSIGN_OR_RETURN(ObservationDraft draft, scope_.tools.observer.Take(order));
  if (!draft.lease.content->nodes.empty()) {
    std::erase_if(
        looks_, [&](const Lease& one) { return SameIdentity(one.info->target.window(), window); });
    looks_.push_back(draft.lease);
  }
  return std::move(draft.lease);
}

Refusal Finder::Await(Instant deadline, const std::function<Try()>& attempt) {
  for (Duration pause = kFirstPause;; pause = std::min(2 * pause, kLongestPause)) {
    if (const auto updated = Update(); !updated.ok()) return RefuseForError(updated.status());
    Try tried = attempt();
    const Duration left = deadline - clock_.Now();
    if (!tried.miss || tried.final || left <= Duration::zero()) return std::move(tried.miss);
    if (!scope_.cancellation.Sleep(std::min(pause, left))) return RefuseCancelled();
  }
}

Refusal Finder::Locate(const v1::Action& action, const std::string& field, Instant deadline,
                       BoundStep& step) {
  Stand stand;
  const Instant start = clock_.Now();
  return Await(deadline, [&] {
    Try tried = TryToLocate(action, field, stand, step);
    tried.final |= tried.miss && tried.miss->reason() == v1::REASON_ELEMENT_AMBIGUOUS &&
                   clock_.Now() > start + kPatienceWithSeveral;
    return tried;
  });
}

Finder::Try Finder::TryToLocate(const v1::Action& action, const std::string& field, Stand& stand,
                                BoundStep& step) {
  const auto live = FindAgain(list_, *TargetOf(trail_.current()));
  if (!live.ok()) return {RefuseForError(live.status()), true};
  // The trail has entered every dialog that the batch has opened, so this one was there before.
  if (Refusal blocked = WhyBlocked(trail_.current(), list_)) return {std::move(blocked), true};

  const std::vector<const v1::Locator*> locators = LocatorsOf(action);
  const auto name_of = [&](size_t i) { return field + (i == 0 ? ".locator" : ".to_locator"); };
  Refusal absent;
  for (const v1::Window& window : trail_.InReach(list_)) {
    const absl::StatusOr<Lease> look = Look(window, v1::OBSERVE_MODE_ACCESSIBILITY);
    if (!look.ok()) return Failed(look.status());
    const IndexedTree tree(look->content->nodes);
    std::vector<std::string> ids;
    for (const v1::Locator* locator : locators) {
      const std::vector<size_t> best = FindBest(tree, *locator);
      if (best.size() > 1) return {Missed(*look, *locator, name_of(ids.size()), /*several=*/true)};
      if (best.empty()) break;
      const v1::Element& element = tree[best.front()];
      const auto unready = [&](const char* why) {
        return Try{Refuse(v1::REASON_ACTION_UNAVAILABLE,
                          absl::StrCat(name_of(ids.size()), " matches ", element.role(), " ",
                                       Quote(tree.LabelOf(best.front())), ", which ", why))};
      };
      if (HasState(element, "disabled") && !action.has_move() && !action.has_scroll()) {
        return unready("is disabled");
      }
      if (ids.empty() && !StandsStill(*look, tree.node(best.front()), stand))
        return unready("keeps moving");
      ids.push_back(element.id());
    }
    if (ids.size() == locators.size()) {
      trail_.Enter(window);
      step = {*look, WithElementIds(action, ids)};
      return {};
    }
    if (!absent)
      absent = Missed(*look, *locators[ids.size()], name_of(ids.size()), /*several=*/false);
    // A dialog that has yet to describe itself may be the one that is meant.
    if (look->stored->outline.tree_quality() != v1::TREE_QUALITY_COMPLETE) break;
  }
  return {std::move(absent)};
}

// Where nothing is drawn in its row, nothing moves or has been given another meaning. Otherwise
// only the tree can tell. A page's element may have left the row that the tree gives, so there any
// drawing counts.
bool Finder::StandsStill(const Lease& look, const ipc::v1::Node& node, Stand& stand) {
  if (!node.element().has_bounds()) return true;
  const std::string place = node.element().bounds().SerializeAsString();
  if (node.handle() != stand.handle) {
    stand = {node.handle(), place, clock_.Now()};
  } else if (place != stand.place) {
    stand = {node.handle(), place, clock_.Now(), /*has_moved=*/true};
    return false;
  }
  // What turns back can be told of twice at one place.
  if (last_look_ >= stand.since + (stand.has_moved ? 2 * kPlaceLag : kPlaceLag)) return true;

  // From now, since a slow look may have taken its picture only a moment ago.
  scope_.cancellation.Sleep(stand.has_moved || stand.was_drawn ? kRestTime : kMotionTime);
  const auto drawn = DrawnSince(look);
  const DesktopRect element = DesktopRect::From(node.element().bounds());
  const bool has_page = std::ranges::any_of(look.content->nodes, [](const ipc::v1::Node& one) {
    return one.element().role() == "document";
  });
  const auto may_be_it = [&](const ipc::v1::Change& change) {
    const DesktopRect area = DesktopRect::From(change.bounds());
    return has_page || (area.y < element.bottom() && area.bottom() > element.y);
  };
  if (drawn.ok() && std::ranges::none_of(*drawn, may_be_it)) return true;
  stand.was_drawn = true;
  return false;
}

absl::StatusOr<std::vector<ipc::v1::Change>> Finder::DrawnSince(const Lease& look) {
  ipc::v1::GuardRequest request;
  *request.mutable_target() = look.info->target;
  request.set_reference(look.content->reference);
  request.set_omit_reference(true);
  CaptureMemory& capture = scope_.tools.observer.capture();
  CaptureMemory::Facts facts = capture.LatestFacts();
  ASSIGN_OR_RETURN(const auto compared, capture.Guard(std::move(request), facts));
  std::vector<ipc::v1::Change> drawn(compared.changes().begin(), compared.changes().end());
  std::erase_if(drawn, [](const ipc::v1::Change& change) {
    return change.kind() == ipc::v1::CHANGE_KIND_CARET ||
           change.kind() == ipc::v1::CHANGE_KIND_BLOCK_CARET;
  });
  return drawn;
}

Refusal Finder::AwaitCondition(const v1::Condition& condition, const std::string& field,
                               Instant deadline, const v1::Window& origin, bool has_changed) {
  if (has_changed && condition.has_window_changes()) return {};
  const auto not_met = [&](const std::string& why) {
    return Try{Refuse(v1::REASON_NOT_MET, absl::StrCat(field, " was not met in time: ", why))};
  };
  Waiter waiter(scope_.tools.services, scope_.tools.leases, clock_);
  const auto wait_in = [&](const v1::Window& window) -> Try {
    v1::WaitForRequest request;
    request.mutable_window()->set_id(window.id());
    *request.mutable_condition() = condition;
    const Duration left = std::max(deadline - clock_.Now(), Duration::zero());
    *request.mutable_timeout() =
        ToProto(IsAboutTree(condition) ? std::min(left, kWaitSlice) : left);
    const auto answered = waiter.WaitFor(scope_.caller, request, scope_.cancellation);
    if (scope_.cancellation.cancelled()) return {RefuseCancelled(), true};
    if (!answered.ok()) return Failed(answered.status());
    return answered->answer() == v1::WAIT_ANSWER_MET ? Try() : not_met(answered->message());
  };
  return Await(deadline, [&]() -> Try {
    if (condition.has_window_appears()) {
      for (const v1::Window& window : trail_.Opened(list_)) {
        if (trail_.HasHadInput(window) || !Matches(condition.window_appears(), window)) continue;
        trail_.Enter(window);
        return {};
      }
      return not_met("the app has opened no such window");
    }
    Try tried = wait_in(trail_.current());
    // What a dialog merely covers has not gone.
    const bool goes = condition.has_text_disappears() || condition.has_element_disappears();
    const bool is_behind =
        !SameIdentity(origin, trail_.current()) && FindAgain(list_, *TargetOf(origin)).ok();
    return !tried.miss && goes && is_behind ? wait_in(origin) : std::move(tried);
  });
}

}  // namespace backseat
