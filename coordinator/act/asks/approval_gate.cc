#include "coordinator/act/asks/approval_gate.h"

#include "common/base/status_macros.h"
#include "common/base/utf8.h"
#include "common/model/action_traits.h"
#include "coordinator/act/lease_checks.h"
#include "coordinator/act/leaseless.h"
#include "coordinator/ops/metrics.h"

namespace backseat {
namespace {

// An ask is void once two looks in a row find the window changed.
constexpr Duration kLookWhileAsking = std::chrono::seconds(1);
// The window is not compared once the batch has begun to change it.
constexpr Duration kLongestApprovedPause = std::chrono::seconds(1);

Refusal WhyNoYes(const v1::Ask& ask) {
  switch (ask.state()) {
    case v1::ASK_STATE_YES:
      return {};
    case v1::ASK_STATE_NO:
      return Refuse(
          v1::REASON_APPROVAL_DENIED,
          absl::StrCat(Quote(ask.answered_by()), " said no",
                       ask.note().empty() ? "" : ": " + Quote(ask.note(), ask.note().size()),
                       "; do not look for another way"));
    case v1::ASK_STATE_TIMED_OUT:
      return Refuse(v1::REASON_APPROVAL_TIMED_OUT,
                    "this needs a person's yes, and nobody answered in time; they do that in "
                    "`backseat console`, or with `backseat approve`");
    case v1::ASK_STATE_VOID:
      return RefuseVoid("the window has changed");
    default:
      return RefuseCancelled();
  }
}

// Input to a display can reach any app, and a process goes by all its names.
bool Concerns(const ApprovalRule& rule, const std::optional<Lease>& lease) {
  if (!lease) return false;
  const ipc::v1::Target& target = lease->info->target;
  return target.has_display() || IsAppAmong(rule.apps, target.window()) ||
         std::ranges::any_of(target.window().other_names(), std::bind_front(MatchesAny, rule.apps));
}

// For a batch that does more than one picture can show.
Refusal WhyUnfit(const Leg& leg) {
  const auto refuse = [](const char* why) {
    return Refuse(v1::REASON_POLICY_DENIED,
                  absl::StrCat("this needs a person's yes, which holds for one picture; ", why));
  };
  if (!leg.Drops().empty())
    return refuse("a drag to another window cannot have one, so copy and paste");
  if (PausesBetweenPresses(leg.meant()) > kLongestApprovedPause)
    return refuse("send what follows the pause in a batch of its own");
  return {};
}

v1::Proposal ProposalWithoutPicture(const v1::ActRequest& request) {
  v1::Proposal proposal;
  for (const v1::Action& action : request.actions())
    *proposal.add_steps()->mutable_action() = action;
  return proposal;
}

}  // namespace

bool ApprovalGate::IsOfApp(const ApprovalRule& rule, const Leg& leg) const {
  if (rule.apps.empty()) return true;
  if (leg.lease()) {
    return Concerns(rule, leg.lease()) || std::ranges::any_of(leg.Drops(), [&](const auto& drop) {
             return Concerns(rule, drop.second);
           });
  }
  const auto is_launched = [&](const v1::Action& action) {
    const Launchable* app = scope_.caller.FindLaunchable(action.launch_app().name());
    return app != nullptr &&
           (MatchesAny(rule.apps, app->name) ||
            MatchesAny(rule.apps, std::filesystem::path(app->argv.front()).filename().string()));
  };
  if (std::ranges::any_of(leg.request().actions(), is_launched)) return true;
  const auto windows = WindowsOf(leg);
  return !windows.ok() || std::ranges::any_of(*windows, std::bind_front(IsAppAmong, rule.apps));
}

absl::StatusOr<std::vector<v1::Window>> ApprovalGate::WindowsOf(const Leg& leg) const {
  std::vector<v1::Window> windows;
  const std::set<int32_t> pids = ProcessesOf(leg.request());
  if (pids.empty()) return windows;
  ASSIGN_OR_RETURN(const WindowList list, scope_.tools.services.ListWindows(scope_.caller));
  for (const WindowFacts& facts : list.windows) {
    if (pids.contains(facts.window().pid())) windows.push_back(facts.window());
  }
  std::ranges::stable_partition(windows,
                                [](const v1::Window& one) { return !one.title().empty(); });
  return windows;
}

std::vector<const ApprovalRule*> ApprovalGate::RulesFor(const Leg& leg) const {
  std::vector<const ApprovalRule*> rules;
  for (const ApprovalRule& rule : scope_.caller.approvals()) {
    const auto counts = [&](const v1::Action& action) {
      return IsOfKind(rule, action) &&
             (rule.elements.empty() || PressesOrTypes(action) || action.has_button_up());
    };
    if ((rule.callers.empty() || MatchesAny(rule.callers, scope_.caller.name())) &&
        std::ranges::any_of(leg.meant(), counts) && IsOfApp(rule, leg)) {
      rules.push_back(&rule);
    }
  }
  return rules;
}

Refusal ApprovalGate::Pass(Leg& leg) {
  std::vector<const ApprovalRule*> rules = RulesFor(leg);
  const bool is_wished =
      request_.has_ask_first() && !std::ranges::all_of(leg.meant(), &v1::Action::has_wait);
  if (rules.empty() && !is_wished) return {};
  // Nobody is asked about what would be refused anyway.
  if (Refusal refusal = leg.Vet()) return refusal;
  std::shared_ptr<const ShownWindow> shown;
  if (leg.lease()) {
    absl::StatusOr<ShownWindow> taken = ShownWindow::Take(scope_, *leg.lease(), leg.meant());
    if (!taken.ok()) return RefuseForError(taken.status());
    shown = std::make_shared<const ShownWindow>(*std::move(taken));
    std::erase_if(rules, [&](const ApprovalRule* rule) {
      return !rule->elements.empty() && leg.Drops().empty() && !shown->MayReach(*rule);
    });
  }
  if (rules.empty() && !is_wished) return {};
  if (!scope_.tools.has_approvers) {
    return Refuse(
        v1::REASON_POLICY_DENIED,
        "this needs a person's yes, and nobody here can give one; the desktop's owner can "
        "run `backseat add-approver`, and restart the server");
  }
  if (Refusal refusal = WhyUnfit(leg)) return refusal;
  return Ask(leg, rules.empty() ? nullptr : rules.front(), std::move(shown));
}

Refusal ApprovalGate::Ask(Leg& leg, const ApprovalRule* rule,
                          std::shared_ptr<const ShownWindow> shown) {
  metrics::EnterPhase("approval");
  const ActionTools& tools = scope_.tools;
  v1::Ask ask;
  ask.set_caller(scope_.caller.name());
  ask.set_request_id(request_.request_id());
  ask.set_message(request_.ask_first().message());
  *ask.mutable_proposal() = shown ? shown->Propose() : ProposalWithoutPicture(leg.request());
  ask.mutable_proposal()->set_rule(rule != nullptr ? rule->name : "");
  v1::Approval approval;
  if (shown) {
    if (const absl::Status kept = tools.journal.Keep(shown->stored()); !kept.ok())
      return RefuseUnrecorded(kept);
    const v1::Observation& outline = *approval.mutable_observation() = shown->stored().outline;
    approval.set_observation_receipt_sha256(shown->receipt_sha256());
    if (outline.has_window()) *ask.mutable_window() = outline.window();
  } else if (const std::vector<v1::Window> windows =
                 WindowsOf(leg).value_or(std::vector<v1::Window>());
             !windows.empty()) {
    *ask.mutable_window() = windows.front();
  }
  approval.set_rule(ask.proposal().rule());
  approval.set_first_action(leg.place());

  Duration timeout = rule != nullptr ? rule->timeout : kDefaultApprovalTimeout;
  if (request_.ask_first().has_timeout()) timeout = FromProto(request_.ask_first().timeout());
  leg.Pause();
  const std::optional<Instant> end = host_.StandAside();
  const bool ends_with_lease = end && *end - tools.clock.Now() < timeout;
  if (ends_with_lease) timeout = *end - tools.clock.Now();
  const absl::StatusOr<std::string> id = tools.asks.Open(std::move(ask), timeout);
  if (!id.ok()) return Refuse(v1::REASON_POLICY_DENIED, std::string(id.status().message()));

  const v1::Ask ended = AwaitAnswer(*id, shown.get());
  approval.set_id(*id);
  approval.set_state(ended.state());
  approval.set_approver(ended.answered_by());
  *approval.mutable_ask_time() = ended.ask_time();
  *approval.mutable_end_time() = ToProto(tools.clock.WallNow());
  *approvals_.Add() = std::move(approval);
  if (ends_with_lease && ended.state() == v1::ASK_STATE_TIMED_OUT) {
    Settle(v1::ASK_STATE_VOID);
    return RefuseVoid("its lease has ended");
  }
  if (Refusal refusal = WhyNoYes(ended)) return refusal;
  if (Refusal refusal = host_.ComeBack()) {
    const bool cancelled = refusal->reason() == v1::REASON_CANCELLED;
    Settle(cancelled ? v1::ASK_STATE_WITHDRAWN : v1::ASK_STATE_VOID);
    return cancelled ? refusal : RefuseVoid("its lease has ended");
  }
  leg.RequireUnchanged(std::move(shown));
  is_open_ = true;
  return {};
}

v1::Ask ApprovalGate::AwaitAnswer(const std::string& id, const ShownWindow* shown) const {
  AskTable& asks = scope_.tools.asks;
  for (bool was_changed = false;;) {
    v1::Ask ask = asks.Await(id, scope_.cancellation, SystemClock().Now() + kLookWhileAsking);
    if (ask.state() != v1::ASK_STATE_WAITING) return ask;
    if (scope_.cancellation.cancelled()) return asks.End(id, v1::ASK_STATE_WITHDRAWN);
    const bool is_changed = shown != nullptr && shown->LooksChanged();
    if (std::exchange(was_changed, is_changed) && is_changed)
      return asks.End(id, v1::ASK_STATE_VOID);
  }
}

void ApprovalGate::Settle(v1::AskState state) {
  v1::Approval& last = *approvals_.rbegin();
  last.set_state(state);
  scope_.tools.asks.Settle(last.id(), state);
}

void ApprovalGate::Conclude(Leg& leg) {
  if (!std::exchange(is_open_, false)) return;
  v1::ActionResult& result = leg.result();
  // Another try would need another yes.
  if (result.outcome() == v1::OUTCOME_REFUSED && result.reason() != v1::REASON_APPROVAL_VOID &&
      (IsCuredByALook(result.reason()) || leg.sent().element_not_ready)) {
    leg.EndWith(RefuseVoid("the window has changed"));
  }
  Settle(result.reason() == v1::REASON_APPROVAL_VOID ? v1::ASK_STATE_VOID : v1::ASK_STATE_YES);
}

}  // namespace backseat
