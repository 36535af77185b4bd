// The part of ActionRun that is for actions which take no lease.
#include <algorithm>

#include "coordinator/act/action_run.h"
#include "coordinator/act/dispatch.h"
#include "coordinator/act/leaseless.h"
#include "coordinator/leases/holds.h"
#include "coordinator/leases/session_rules.h"
#include "coordinator/watch/events/action_events.h"
#include "coordinator/windows/app_list.h"
#include "coordinator/windows/target.h"

namespace backseat {

void ActionRun::RunWithoutLease() {
  if (Refusal refusal = CheckWithoutLease()) {
    result_ = *std::move(refusal);
    return;
  }
  if (const absl::Status recorded = tools_.journal.Spend(intent_, {}); !recorded.ok()) {
    result_ = RefuseUnrecorded(recorded);
    return;
  }
  tools_.events.Publish(ActionStarted(intent_.statement, nullptr));
  ipc::v1::DispatchRequest batch = DispatchFor(caller_, request_);
  *batch.mutable_clipboard() = ClipboardRightsOf(caller_);
  result_ = Dispatch(tools_.services.input, batch, cancelled_).result;
  if (result_.outcome() == v1::OUTCOME_REFUSED) return;

  const std::set<int32_t> processes = ProcessesOf(request_);
  for (const WindowFacts& facts : before_.windows) {
    if (processes.contains(facts.window().pid())) tools_.leases.Supersede(facts.window().id());
  }
  ReleaseAbandonedHolds(tools_.services.input, tools_.leases);
  ReportApps(processes);
  if (request_.refresh().skip()) return;

  result_.set_settled(std::ranges::all_of(result_.steps(), [](const v1::StepResult& step) {
    return step.evidence() >= v1::EVIDENCE_WINDOW_CHANGED;
  }));
  const std::optional<v1::Window> shown = WindowShownBy(result_);
  if (shown && caller_.Has(Scope::kObserve)) {
    ObservationInfo first;
    *first.target.mutable_window() = *shown;
    AwaitChange(first.target);
    first.options.lifetime = tools_.observer.default_lifetime();
    Lease seen;
    seen.info = std::make_shared<const ObservationInfo>(std::move(first));
    Refresh(seen, "");
  }
  ReportDisturbances(batch);
}

Refusal ActionRun::CheckWithoutLease() {
  absl::StatusOr<WindowList> list = tools_.services.ListWindows(caller_);
  if (!list.ok()) return RefuseForError(list.status());
  before_ = *std::move(list);
  // This also waits for an input service that is being restarted.
  const auto apps = RunningApps(tools_.services.input, before_);
  if (!apps.ok()) return RefuseForError(apps.status());
  Refusal refusal =
      First(WhyNotRunning(request_, before_, *apps),
            WhyClaimed(tools_.sessions.ClaimsAgainst(session_.id), request_, before_));
  return cancelled_() ? First(std::move(refusal), RefuseCancelled()) : refusal;
}

void ActionRun::ReportApps(std::set<int32_t> processes) {
  for (const v1::StepResult& step : result_.steps()) {
    if (step.has_app()) processes.insert(step.app().pid());
  }
  if (processes.empty()) return;
  // What cannot be checked against the policy is left out.
  const WindowList after = caller_.Has(Scope::kObserve)
                               ? tools_.services.ListWindows(caller_).value_or(WindowList())
                               : WindowList();
  CompleteApps(RunningApps(tools_.services.input, after).value_or(std::vector<v1::App>()), result_);
  ipc::v1::Target every_app;
  every_app.mutable_display();
  for (v1::Window& window : OpenedWindows(before_, after, every_app)) {
    if (processes.contains(window.pid())) *result_.add_opened_windows() = std::move(window);
  }
}

}  // namespace backseat
