#include "coordinator/observe/waiter.h"

#include <algorithm>

#include "backseat/ipc/v1/input.pb.h"
#include "common/base/error_reason.h"
#include "common/base/utf8.h"
#include "common/model/elements.h"
#include "coordinator/observe/element_list.h"
#include "coordinator/windows/window_selector.h"

namespace backseat {
namespace {

bool WantsAbsence(const v1::Condition& condition) {
  return condition.has_element_disappears() || condition.has_text_disappears();
}

// Empty for a condition on elements.
const std::string& TextOf(const v1::Condition& condition) {
  return condition.has_text_appears() ? condition.text_appears() : condition.text_disappears();
}

const v1::ElementQuery& QueryOf(const v1::Condition& condition) {
  return condition.has_element_appears() ? condition.element_appears()
                                         : condition.element_disappears();
}

bool IsSought(const v1::Condition& condition, const v1::Element& element) {
  if (const std::string& text = TextOf(condition); !text.empty()) {
    return ContainsIgnoringCase(element.name(), text) ||
           ContainsIgnoringCase(element.value(), text);
  }
  return Matches(QueryOf(condition), element);
}

v1::WaitForResponse Found(const v1::Condition& condition, const v1::Element* element) {
  if (WantsAbsence(condition)) return Answer(v1::WAIT_ANSWER_NOT_MET, "it is still there");
  v1::WaitForResponse met = Answer(v1::WAIT_ANSWER_MET);
  if (element != nullptr) {
    *met.mutable_element() = *element;
    met.mutable_element()->clear_bounds();
  }
  return met;
}

// Toolkits close a dialog by hiding it. One that is put away goes together with its owner.
bool HasClosed(const v1::Window& window, const WindowList& list) {
  if (list.Find(window) == nullptr) return true;
  return window.owner_id() != 0 && std::ranges::none_of(list.windows, [&](const auto& owner) {
           return owner.window().id() == window.owner_id() && !IsReachable(owner);
         });
}

constexpr Duration kDefaultTimeout = std::chrono::seconds(10);
// Events wake a wait. This covers what apps do not announce, such as a new title.
constexpr Duration kRecheck = std::chrono::milliseconds(500);
// A window that is off screen sends no events.
constexpr Duration kLostRecheck = std::chrono::milliseconds(50);

// A dialog often closes before the wait for that arrives, so its id stays good for such a wait.
absl::StatusOr<v1::Window> WindowToWatch(const WindowList& list,
                                         const v1::WaitForRequest& request) {
  absl::StatusOr<v1::Window> selected = SelectWindow(list, request.window());
  if (!absl::IsNotFound(selected.status()) || request.window().id() == 0 ||
      !IsMetByClosing(request.condition())) {
    return selected;
  }
  const auto listed = std::ranges::find(list.windows, request.window().id(),
                                        [](const WindowFacts& each) { return each.window().id(); });
  if (listed == list.windows.end()) return v1::Window();
  if (IsReachable(*listed)) return selected;
  return listed->window();
}

}  // namespace

bool IsAboutTree(const v1::Condition& condition) {
  return !condition.has_window_changes() && !condition.has_window_quiet() &&
         !condition.has_window_appears();
}

bool IsMetByClosing(const v1::Condition& condition) {
  return WantsAbsence(condition) || condition.has_window_changes();
}

v1::WaitForResponse JudgeTree(const v1::Condition& condition, const v1::Window& window,
                              const ipc::v1::Tree& tree) {
  bool value_cut = false;
  bool unconfirmed = false;
  for (const ipc::v1::Node& node : tree.nodes()) {
    if (IsSought(condition, node.element())) {
      if (!HasState(node.element(), "unconfirmed")) return Found(condition, &node.element());
      unconfirmed = true;
    }
    value_cut |= HasState(node.element(), "truncated");
  }
  const std::string& text = TextOf(condition);
  if (!text.empty() && ContainsIgnoringCase(window.title(), text)) return Found(condition, nullptr);
  if (unconfirmed) {
    return Answer(v1::WAIT_ANSWER_CANNOT_TELL,
                  "it is on a page, but the app does not say which page shows; look at the image");
  }
  if (tree.quality() != v1::TREE_QUALITY_COMPLETE) {
    return Answer(v1::WAIT_ANSWER_CANNOT_TELL, tree.problem().message());
  }
  if (value_cut && !(text.empty() && QueryOf(condition).value().empty())) {
    return Answer(v1::WAIT_ANSWER_CANNOT_TELL, "an element's value is too long to be read whole");
  }
  return WantsAbsence(condition) ? Answer(v1::WAIT_ANSWER_MET)
                                 : Answer(v1::WAIT_ANSWER_NOT_MET, "nothing in the window matches");
}

v1::WaitForResponse JudgeLost(const v1::Condition& condition, const v1::Window& window,
                              const WindowList& list) {
  if (HasClosed(window, list)) {
    return Answer(IsMetByClosing(condition) ? v1::WAIT_ANSWER_MET : v1::WAIT_ANSWER_NOT_MET,
                  "the window has closed");
  }
  return Answer(condition.has_window_changes() ? v1::WAIT_ANSWER_MET : v1::WAIT_ANSWER_CANNOT_TELL,
                "the window has left the screen; restore it, or bring it to this workspace");
}

v1::WaitForResponse Answer(v1::WaitAnswer answer, std::string message) {
  v1::WaitForResponse response;
  response.set_answer(answer);
  response.set_message(std::move(message));
  return response;
}

absl::StatusOr<v1::WaitForResponse> Waiter::WaitFor(const Caller& caller,
                                                    const v1::WaitForRequest& request,
                                                    const Cancellation& cancellation) {
  const Duration timeout = request.has_timeout() ? FromProto(request.timeout()) : kDefaultTimeout;
  if (request.condition().has_window_appears()) {
    return AwaitWindow({caller, request.condition(), {}, clock_.Now() + timeout, cancellation});
  }
  ASSIGN_OR_RETURN(WindowList list, services_.ListWindows(caller));
  ASSIGN_OR_RETURN(const ipc::v1::Target target, TargetOf(WindowToWatch(list, request)));
  window_ = target.window();
  Wait wait{caller, request.condition(), target, clock_.Now() + timeout, cancellation};
  while (true) {
    if (const auto found = FindAgain(list, target); found.ok()) {
      wait.target = *found;
      ASSIGN_OR_RETURN(const auto answer,
                       IsAboutTree(wait.condition) ? WatchTree(wait) : WatchPixels(wait));
      if (answer) return *answer;
      ASSIGN_OR_RETURN(list, services_.ListWindows(caller));
      if (!FindAgain(list, target).ok()) continue;
      if (clock_.Now() >= wait.deadline) {
        return Answer(v1::WAIT_ANSWER_CANNOT_TELL, "the window could not be read; try again");
      }
    } else if (v1::WaitForResponse lost = JudgeLost(wait.condition, target.window(), list);
               lost.answer() != v1::WAIT_ANSWER_CANNOT_TELL || clock_.Now() >= wait.deadline) {
      return lost;
    }
    if (!cancellation.Sleep(kLostRecheck)) return absl::CancelledError("the wait was cancelled");
    ASSIGN_OR_RETURN(list, services_.ListWindows(caller));
  }
}

absl::StatusOr<v1::WaitForResponse> Waiter::AwaitWindow(const Wait& wait) {
  while (true) {
    ASSIGN_OR_RETURN(const WindowList list, services_.ListWindows(wait.caller));
    const std::vector<v1::Window> matches =
        ListWindows(list, wait.condition.window_appears(), /*include_hidden=*/true);
    // A box that asks something is a window however small it is.
    const auto found = std::ranges::find_if(matches, [](const v1::Window& window) {
      return window.hidden_reason() == v1::HIDDEN_REASON_UNSPECIFIED ||
             (window.modal() && (window.hidden_reason() == v1::HIDDEN_REASON_TOO_SMALL ||
                                 window.hidden_reason() == v1::HIDDEN_REASON_UNTITLED));
    });
    if (found != matches.end()) {
      window_ = *found;
      AwaitFirstPaint(wait);
      return Answer(v1::WAIT_ANSWER_MET);
    }
    if (clock_.Now() >= wait.deadline) return Answer(v1::WAIT_ANSWER_NOT_MET, "no window matches");
    // No event tells of a new title.
    if (!wait.cancellation.Sleep(kLostRecheck))
      return absl::CancelledError("the wait was cancelled");
  }
}

void Waiter::AwaitFirstPaint(const Wait& wait) {
  ipc::v1::SettleRequest settle;
  *settle.mutable_target()->mutable_window() = window_;
  *settle.mutable_quiet() = ToProto(std::chrono::milliseconds(300));
  *settle.mutable_max_wait() = ToProto(std::chrono::seconds(3));
  services_.capture.Call(settle, {.cancellation = wait.cancellation}).IgnoreError();
}

Waiter::Watched Waiter::WatchTree(const Wait& wait) {
  ipc::v1::InspectRequest inspect;
  *inspect.mutable_target() = wait.target;
  inspect.set_tree(true);
  while (true) {
    ASSIGN_OR_RETURN(const auto inspected,
                     services_.input.Call(inspect, {.cancellation = wait.cancellation}));
    ASSIGN_OR_RETURN(const WindowList list, services_.ListWindows(wait.caller));
    const absl::StatusOr<ipc::v1::Target> target = FindAgain(list, wait.target);
    if (!target.ok()) return std::nullopt;
    *inspect.mutable_target() = *target;
    v1::WaitForResponse response = JudgeTree(wait.condition, target->window(), inspected.tree());
    const Duration left = wait.deadline - clock_.Now();
    if (response.answer() == v1::WAIT_ANSWER_MET || left <= Duration::zero()) {
      return response;
    }
    ipc::v1::AwaitTreeChangeRequest await;
    *await.mutable_window() = target->window();
    await.set_tree_version(inspected.tree_version());
    *await.mutable_timeout() = ToProto(std::min(left, kRecheck));
    RETURN_IF_ERROR(services_.input.Call(await, {.cancellation = wait.cancellation}).status());
    if (wait.cancellation.cancelled()) return absl::CancelledError("the wait was cancelled");
  }
}

Waiter::Watched Waiter::WatchPixels(const Wait& wait) {
  const bool for_change = wait.condition.has_window_changes();
  const Duration longest = std::max(wait.deadline - clock_.Now(), Duration::zero());
  ipc::v1::SettleRequest settle;
  *settle.mutable_target() = wait.target;
  if (for_change) {
    *settle.mutable_change_wait() = ToProto(longest);
  } else {
    *settle.mutable_quiet() = wait.condition.window_quiet();
  }
  *settle.mutable_max_wait() = ToProto(longest);
  if (const std::string& id = wait.condition.window_changes().since_observation_id(); !id.empty()) {
    const std::optional<Lease> since = leases_.Find(wait.caller.name(), id);
    if (!since || !since->content ||
        !SameIdentity(since->info->target.window(), wait.target.window())) {
      return WithReason(
          absl::NotFoundError("condition.window_changes.since_observation_id names none of this "
                              "caller's recent observations of the window; observe again"),
          "OBSERVATION_NOT_FOUND");
    }
    settle.set_reference(since->content->reference);
  }
  const auto settled = services_.capture.Call(
      settle, {.timeout = longest + CallOptions().timeout, .cancellation = wait.cancellation});
  if (absl::IsNotFound(settled.status())) return std::nullopt;
  RETURN_IF_ERROR(settled.status());
  if (for_change ? settled->changed() : settled->settled()) return Answer(v1::WAIT_ANSWER_MET);
  return Answer(v1::WAIT_ANSWER_NOT_MET, for_change ? "the window did not change"
                                                    : "the window did not stand still that long");
}

}  // namespace backseat
