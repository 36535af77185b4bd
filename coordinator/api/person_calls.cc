#include "coordinator/api/person_calls.h"

#include "common/base/error_reason.h"
#include "common/base/status_macros.h"
#include "common/crypto/digest.h"
#include "coordinator/access/permissions.h"
#include "coordinator/act/dispatch.h"
#include "coordinator/act/operation.h"
#include "coordinator/windows/window_selector.h"
#include "spdlog/spdlog.h"

namespace backseat {
namespace {

constexpr Duration kDefaultHelpTimeout = std::chrono::minutes(10);
constexpr Duration kDefaultHelpWait = std::chrono::seconds(30);
// For an approved action to tell whether the yes has held. A long one is under way by then.
constexpr Duration kPatienceForVerdict = std::chrono::seconds(5);
// What the person has down. One has the desktop at a time.
constexpr const char* kPersonsHold = "person";

bool MayAnswer(const Caller& caller, const v1::Ask& ask) {
  if (!caller.Has(Scope::kApprove) && (ask.has_proposal() || !caller.Has(Scope::kTakeOver)))
    return false;
  if (ask.has_window()) return caller.MaySee(ask.window(), ask.caller());
  return !ask.has_proposal() || !caller.apps().HasLists();
}

bool MayList(const Caller& caller, const v1::Ask& ask) {
  return ask.caller() == caller.name() || MayAnswer(caller, ask);
}

absl::Status NoSuchAsk() {
  return WithReason(
      absl::NotFoundError("this caller has no such ask to see; `backseat asks` lists them"),
      "ASK_NOT_FOUND");
}

}  // namespace

absl::StatusOr<v1::AskForHelpResponse> PersonCalls::Serve(const Call& call,
                                                          const v1::AskForHelpRequest& request) {
  v1::Ask ask;
  ask.set_caller(call.caller.name());
  ask.set_request_id(request.request_id());
  ask.set_message(request.message());
  const auto is_first_try = [&](const v1::Ask& one) {
    return !one.has_proposal() && one.caller() == ask.caller() &&
           one.request_id() == ask.request_id();
  };
  // The window of a repeat may have closed with the person's help.
  if (request.has_window() && tools_.asks.Select(is_first_try, /*with_picture=*/false).empty()) {
    RETURN_IF_ERROR(CheckScope(call.caller, Scope::kObserve, "naming a window"));
    ASSIGN_OR_RETURN(const WindowList list, tools_.services.ListWindows(call.caller));
    ASSIGN_OR_RETURN(*ask.mutable_window(), SelectWindow(list, request.window()));
  }
  const Duration timeout =
      request.has_timeout() ? FromProto(request.timeout()) : kDefaultHelpTimeout;
  const Duration wait = request.has_wait() ? FromProto(request.wait()) : kDefaultHelpWait;
  ASSIGN_OR_RETURN(const std::string id, tools_.asks.Open(std::move(ask), timeout));
  v1::AskForHelpResponse response;
  *response.mutable_ask() = tools_.asks.Await(id, call.hung_up, SystemClock().Now() + wait);
  return response;
}

absl::StatusOr<v1::ListAsksResponse> PersonCalls::Serve(const Call& call,
                                                        const v1::ListAsksRequest& request) {
  const auto is_wanted = [&](const v1::Ask& ask) {
    if (!MayList(call.caller, ask)) return false;
    if (!request.id().empty()) return ask.id() == request.id();
    if (request.request_id().empty()) return ask.state() == v1::ASK_STATE_WAITING;
    return ask.caller() == call.caller.name() && ask.request_id() == request.request_id();
  };
  v1::ListAsksResponse response;
  for (v1::Ask& ask : tools_.asks.Select(is_wanted, /*with_picture=*/!request.id().empty())) {
    *response.add_asks() = std::move(ask);
  }
  if (!request.id().empty() && response.asks().empty()) return NoSuchAsk();
  return response;
}

absl::StatusOr<v1::AnswerResponse> PersonCalls::Serve(const Call& call,
                                                      const v1::AnswerRequest& request) {
  const Caller& caller = call.caller;
  const std::vector<v1::Ask> found = tools_.asks.Select(
      [&](const v1::Ask& ask) { return ask.id() == request.id(); }, /*with_picture=*/false);
  if (found.empty()) return NoSuchAsk();
  const v1::Ask& ask = found.front();
  if (ask.has_proposal() || !caller.Has(Scope::kTakeOver)) {
    RETURN_IF_ERROR(CheckScope(caller, Scope::kApprove, "an answer"));
  }
  if (!MayAnswer(caller, ask)) return NoSuchAsk();
  if (ask.has_proposal() && request.yes()) {
    if (ask.caller() == caller.name())
      return Denied("nobody approves their own action; give the agent a name of its own");
    RETURN_IF_ERROR(approvers_.Check(caller, request.passphrase()));
  }
  tools_.asks.End(ask.id(), request.yes() ? v1::ASK_STATE_YES : v1::ASK_STATE_NO, caller.name(),
                  request.note());
  v1::AnswerResponse response;
  *response.mutable_ask() =
      tools_.asks.AwaitSettled(ask.id(), call.hung_up, SystemClock().Now() + kPatienceForVerdict);
  return response;
}

absl::StatusOr<v1::TakeOverResponse> PersonCalls::Serve(const Call& call,
                                                        const v1::TakeOverRequest& request) {
  if (approvers_.any() || !call.caller.approvals().empty()) {
    RETURN_IF_ERROR(approvers_.Check(call.caller, request.passphrase()));
  }
  v1::TakeOverResponse response;
  const auto begin = [&] {
    response.set_takeover_id(tools_.takeover.Begin(call.caller.name()));
    const ProcessQueue::Turn after_all(tools_.queue, std::nullopt, call.hung_up);
    ReleaseAbandonedHolds(tools_.services.input, tools_.leases);
    ReleaseHold(tools_.services.input, kPersonsHold);
    return absl::OkStatus();
  };
  const absl::Status recorded =
      RunOperation(tools_, call.caller, v1::OPERATION_KIND_TAKE_OVER, begin).status();
  if (response.takeover_id().empty()) return recorded;
  return response;
}

absl::StatusOr<ipc::v1::Target> PersonCalls::FindTarget(const Caller& caller,
                                                        const v1::SendInputRequest& request) const {
  ASSIGN_OR_RETURN(const WindowList list, tools_.services.ListWindows(caller));
  if (request.has_window()) {
    ASSIGN_OR_RETURN(ipc::v1::Target target, FindAgain(list, *TargetOf(request.window())));
    // The input service refuses a point in a window that is no longer there.
    *target.mutable_window()->mutable_bounds() = request.window().bounds();
    return target;
  }
  if (!tools_.private_desktop)
    return Denied("someone may sit at this display; take over one of its windows");
  ASSIGN_OR_RETURN(ipc::v1::Target target, TargetOf(SelectDisplay(list, request.display())));
  if (caller.apps().HasLists())
    return Denied("input to a display could reach an app that the policy denies; pick a window");
  return target;
}

absl::StatusOr<v1::SendInputResponse> PersonCalls::Serve(const Call& call,
                                                         const v1::SendInputRequest& request) {
  const ProcessQueue::Turn turn(tools_.queue, std::nullopt, call.hung_up);
  if (!turn.taken()) return absl::CancelledError("the call ended before its input began");
  RETURN_IF_ERROR(tools_.takeover.Check(call.caller.name(), request.takeover_id()));
  ipc::v1::Batch batch;
  ASSIGN_OR_RETURN(*batch.mutable_target(), FindTarget(call.caller, request));
  batch.set_dispatch_id(RandomHex(16));
  *batch.mutable_frame() = request.frame();
  *batch.mutable_actions() = request.actions();
  batch.set_delivery(request.has_display() ? v1::DELIVERY_FOREGROUND : v1::DELIVERY_BACKGROUND);
  batch.set_seat_is_free(tools_.private_desktop);
  batch.set_hold_id(kPersonsHold);
  batch.mutable_target()->set_for_person(true);
  *batch.mutable_clipboard() = ClipboardRightsOf(call.caller);
  ASSIGN_OR_RETURN(const auto dispatch, tools_.services.input.OpenDispatch(call.hung_up));
  const v1::ActionResult sent =
      Dispatch(*dispatch, batch, [](const auto&) { return Refusal(); }).result;
  v1::SendInputResponse response;
  response.set_outcome(sent.outcome());
  response.set_reason(sent.reason());
  response.set_message(sent.message());
  return response;
}

absl::StatusOr<v1::HandBackResponse> PersonCalls::Serve(const Call& call,
                                                        const v1::HandBackRequest& request) {
  const ProcessQueue::Turn after_input(tools_.queue, std::nullopt, call.hung_up);
  RETURN_IF_ERROR(tools_.takeover.Check(call.caller.name(), request.takeover_id()));
  ReleaseHold(tools_.services.input, kPersonsHold);
  RETURN_IF_ERROR(tools_.takeover.End(call.caller.name(), request.takeover_id()));
  // A full disk must not keep the desktop from its agents.
  const auto recorded =
      RunOperation(tools_, call.caller, v1::OPERATION_KIND_HAND_BACK, absl::OkStatus);
  if (!recorded.ok()) spdlog::warn("{}", std::string(recorded.status().message()));
  tools_.asks.EndHelp(call.caller.name(), request.note());
  return v1::HandBackResponse();
}

}  // namespace backseat
