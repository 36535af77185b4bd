#include "coordinator/api/coordinator.h"

#include <algorithm>

#include "common/state/journal/journal_audit.h"
#include "common/state/state_dir.h"
#include "coordinator/access/permissions.h"
#include "coordinator/access/run_export.h"
#include "coordinator/access/stored_results.h"
#include "coordinator/act/dispatch.h"
#include "coordinator/leases/lease_table.h"
#include "coordinator/leases/session_table.h"
#include "coordinator/observe/waiter.h"
#include "coordinator/watch/frames/frame_stream.h"
#include "coordinator/windows/app_list.h"
#include "coordinator/windows/window_selector.h"

namespace backseat {

Coordinator::Coordinator(State& state, Services services, const Clock& clock,
                         Duration lease_lifetime, const Setting& setting)
    : state_(state),
      services_(services),
      clock_(clock),
      approvers_(setting.approvers, clock),
      events_(clock),
      leases_(clock),
      sessions_(leases_, clock),
      stop_(state.folder, services.input, leases_, events_, clock),
      observer_(services, leases_, clock, state.signer, state.journal->desktop_id(),
                lease_lifetime),
      tools_{services,
             leases_,
             queue_,
             *state.journal,
             observer_,
             stop_,
             takeover_,
             asks_,
             secrets_,
             events_,
             sessions_,
             clock,
             setting.private_desktop,
             approvers_.any()},
      housekeeping_(tools_, state.folder, setting.own_home),
      feeds_(services, observer_.covers(), clock),
      recordings_({services, feeds_, events_, streams_, *state.recordings}, clock) {
  observer_.covers().Recall(state.folder / state_layout::kSecretFields);
}

absl::StatusOr<v1::GetDesktopResponse> Coordinator::Serve(
    const Call& call, const v1::GetDesktopRequest& /*request*/) {
  ASSIGN_OR_RETURN(const WindowList list, services_.ListWindows(call.caller));
  v1::GetDesktopResponse response;
  response.set_desktop_id(state_.journal->desktop_id());
  response.set_platform(list.platform);
  response.set_private_desktop(tools_.private_desktop);
  response.set_has_approvers(approvers_.any());
  if (const std::optional<v1::Takeover> now = takeover_.state())
    *response.mutable_takeover() = *now;
  response.set_screen_locked(list.screen_locked);
  response.mutable_displays()->Add(list.displays.begin(), list.displays.end());
  if (const std::optional<v1::StopState> stop = stop_.state()) *response.mutable_stop() = *stop;
  ASSIGN_OR_RETURN(const KeyRing keys, ReadPublicKeys(state_.folder));
  for (const VerifyingKey& key : keys) {
    v1::PublicKey& listed = *response.add_public_keys();
    listed.set_keyid(key.id());
    listed.set_pem(key.Pem());
  }
  for (ServiceLink* link : {&services_.capture, &services_.input}) {
    for (const v1::Capability one : link->Capabilities()) response.add_capabilities(one);
  }
  response.set_caller(call.caller.name());
  for (const Scope scope : call.caller.scopes()) response.add_scopes(NameOf(scope));
  return response;
}

absl::StatusOr<v1::ListWindowsResponse> Coordinator::Serve(const Call& call,
                                                           const v1::ListWindowsRequest& request) {
  ASSIGN_OR_RETURN(const WindowList list, services_.ListWindows(call.caller));
  v1::ListWindowsResponse response;
  for (v1::Window& window : ListWindows(list, request.filter(), request.include_hidden())) {
    *response.add_windows() = std::move(window);
  }
  for (const WindowFacts& facts : list.windows) {
    if (facts.out_of_reach() && Matches(request.filter(), facts.window()))
      *response.add_out_of_reach() = facts.window();
  }
  return response;
}

absl::StatusOr<v1::ObserveResponse> Coordinator::Serve(const Call& call,
                                                       const v1::ObserveRequest& request) {
  ASSIGN_OR_RETURN(const SessionUse session, sessions_.Enter(call.caller, request.session_id()));
  v1::ObserveRequest whole = request;
  ApplyDefaults(session.defaults, whole);
  v1::ObserveResponse response;
  ASSIGN_OR_RETURN(*response.mutable_observation(), observer_.Observe(call.caller, whole));
  return response;
}

absl::StatusOr<v1::ActResponse> Coordinator::Serve(const Call& call,
                                                   const v1::ActRequest& request) {
  return act_handler_.Act(call, request);
}

absl::StatusOr<v1::GetActionResponse> Coordinator::Serve(const Call& call,
                                                         const v1::GetActionRequest& request) {
  v1::GetActionResponse response;
  ASSIGN_OR_RETURN(*response.mutable_result(),
                   act_handler_.Get(call.caller.name(), request, call.hung_up));
  HideDenied(call.caller, *response.mutable_result());
  return response;
}

absl::StatusOr<v1::CancelActionResponse> Coordinator::Serve(
    const Call& call, const v1::CancelActionRequest& request) {
  RETURN_IF_ERROR(act_handler_.Cancel(call.caller.name(), request.request_id()));
  return v1::CancelActionResponse();
}

absl::StatusOr<v1::ReleaseResponse> Coordinator::Serve(const Call& call,
                                                       const v1::ReleaseRequest& request) {
  leases_.Release(call.caller.name(), request.observation_id());
  SweepLeases();
  return v1::ReleaseResponse();
}

absl::StatusOr<v1::WaitForResponse> Coordinator::Serve(const Call& call,
                                                       const v1::WaitForRequest& request) {
  ASSIGN_OR_RETURN(const SessionUse session, sessions_.Enter(call.caller, request.session_id()));
  Waiter waiter(services_, leases_, clock_);
  ASSIGN_OR_RETURN(v1::WaitForResponse response,
                   waiter.WaitFor(call.caller, request, call.hung_up));
  const v1::Refresh& refresh = request.refresh();
  if (refresh.skip() || !(request.has_refresh() || request.condition().has_window_appears())) {
    return response;
  }
  ASSIGN_OR_RETURN(const WindowList list, services_.ListWindows(call.caller));
  const v1::Window* shown = &waiter.window();
  if (!FindAgain(list, *TargetOf(*shown)).ok()) shown = OwnerOf(*shown, list);
  if (shown == nullptr) return response;
  v1::ObserveRequest look;
  look.mutable_window()->set_id(shown->id());
  look.set_mode(refresh.mode());
  if (refresh.has_image()) *look.mutable_image() = refresh.image();
  *look.mutable_tree() = refresh.tree();
  look.set_session_id(request.session_id());
  ApplyDefaults(session.defaults, look);
  // If taking it fails, the answer stands.
  if (auto seen = observer_.Observe(call.caller, look); seen.ok()) {
    *response.mutable_observation() = *std::move(seen);
  }
  return response;
}

absl::Status Coordinator::Serve(const Call& call, const v1::StreamFramesRequest& request,
                                const Sink<v1::StreamFramesResponse>& sink) {
  return StreamFrames(services_, feeds_, frame_budget_, streams_, call, request, sink);
}

absl::StatusOr<v1::StartRecordingResponse> Coordinator::Serve(
    const Call& call, const v1::StartRecordingRequest& request) {
  const auto is_first_try = [&](const StoredRecording& stored) {
    return stored.recording.caller() == call.caller.name() &&
           stored.request.request_id() == request.request_id();
  };
  if (std::ranges::none_of(state_.recordings->List(), is_first_try)) RETURN_IF_ERROR(call.charge());
  v1::StartRecordingResponse response;
  ASSIGN_OR_RETURN(*response.mutable_recording(), recordings_.Start(call.caller, request));
  // Nobody would learn its id, and no repeat could ask for it.
  if (request.request_id().empty() && call.hung_up.cancelled()) {
    recordings_.Delete(call.caller, response.recording().id());
  }
  return response;
}

absl::StatusOr<v1::StopRecordingResponse> Coordinator::Serve(
    const Call& call, const v1::StopRecordingRequest& request) {
  v1::StopRecordingResponse response;
  ASSIGN_OR_RETURN(*response.mutable_recording(),
                   recordings_.Stop(call.caller, request.recording_id()));
  return response;
}

absl::StatusOr<v1::ListRecordingsResponse> Coordinator::Serve(
    const Call& call, const v1::ListRecordingsRequest& /*request*/) {
  v1::ListRecordingsResponse response;
  for (v1::Recording& recording : recordings_.List(call.caller)) {
    *response.add_recordings() = std::move(recording);
  }
  return response;
}

absl::Status Coordinator::Serve(const Call& call, const v1::FetchRecordingRequest& request,
                                const Sink<v1::FetchRecordingResponse>& sink) {
  return recordings_.Fetch(call, request, sink);
}

absl::StatusOr<v1::DeleteRecordingResponse> Coordinator::Serve(
    const Call& call, const v1::DeleteRecordingRequest& request) {
  recordings_.Delete(call.caller, request.recording_id());
  return v1::DeleteRecordingResponse();
}

void Coordinator::EndStreams() {
  streams_.Close();
  recordings_.FinishAll();
}

absl::StatusOr<v1::ListAppsResponse> Coordinator::Serve(const Call& call,
                                                        const v1::ListAppsRequest& /*request*/) {
  ASSIGN_OR_RETURN(const WindowList list, services_.ListWindows(call.caller));
  ASSIGN_OR_RETURN(const std::vector<v1::App> apps, RunningApps(services_.input, list));
  v1::ListAppsResponse response;
  response.mutable_running()->Add(apps.begin(), apps.end());
  for (const Launchable& app : call.caller.launchable()) response.add_launchable(app.name);
  return response;
}

absl::StatusOr<v1::ReadClipboardResponse> Coordinator::Serve(
    const Call& call, const v1::ReadClipboardRequest& /*request*/) {
  ipc::v1::ReadClipboardRequest request;
  *request.mutable_clipboard() = ClipboardRightsOf(call.caller);
  ASSIGN_OR_RETURN(const auto read, services_.input.Call(request, {.cancellation = call.hung_up}));
  v1::ReadClipboardResponse response;
  if (read.has_text()) response.set_text(read.text());
  return response;
}

absl::StatusOr<v1::OpenSessionResponse> Coordinator::Serve(const Call& call,
                                                           const v1::OpenSessionRequest& request) {
  v1::Session terms;
  *terms.mutable_defaults() = request.defaults();
  *terms.mutable_idle_timeout() =
      request.has_idle_timeout() ? request.idle_timeout() : ToProto(kDefaultIdleTimeout);
  WindowList list;
  // No other action is left running on a window once it is claimed.
  std::optional<ProcessQueue::Turn> turn;
  if (request.has_claim()) {
    RETURN_IF_ERROR(CheckScope(call.caller, Scope::kAct, "a claim"));
    ASSIGN_OR_RETURN(list, services_.ListWindows(call.caller));
    ASSIGN_OR_RETURN(*terms.mutable_claim(), SelectWindow(list, request.claim()));
    turn.emplace(queue_, terms.claim().pid(), call.hung_up);
    if (!turn->taken()) return absl::CancelledError("the call ended before the window was free");
  }
  v1::OpenSessionResponse response;
  ASSIGN_OR_RETURN(*response.mutable_session(),
                   sessions_.Open(call.caller, std::move(terms), list));
  return response;
}

absl::StatusOr<v1::CloseSessionResponse> Coordinator::Serve(
    const Call& call, const v1::CloseSessionRequest& request) {
  sessions_.Close(call.caller.name(), request.session_id());
  SweepLeases();
  return v1::CloseSessionResponse();
}

absl::StatusOr<v1::StopResponse> Coordinator::Serve(const Call& call,
                                                    const v1::StopRequest& request) {
  v1::StopResponse response;
  ASSIGN_OR_RETURN(*response.mutable_stop(), stop_.Stop(call.caller.name(), request.note()));
  return response;
}

absl::StatusOr<v1::ResumeResponse> Coordinator::Serve(const Call& call,
                                                      const v1::ResumeRequest& /*request*/) {
  RETURN_IF_ERROR(stop_.Resume(call.caller.name()));
  return v1::ResumeResponse();
}

absl::Status Coordinator::Serve(const Call& call, const v1::ReadJournalRequest& request,
                                const Sink<v1::ReadJournalResponse>& sink) const {
  return ReadJournalAs(call.caller, state_.folder, request,
                       {.take = sink, .cancellation = call.hung_up});
}

absl::Status Coordinator::Serve(const Call& call, const v1::ExportRunRequest& request,
                                const Sink<v1::ExportRunResponse>& sink) const {
  return ExportRun(call, state_, clock_, request, sink);
}

void Coordinator::SweepLeases() {
  asks_.Sweep();
  sessions_.Sweep();
  ReleaseAbandonedHolds(services_.input, leases_);
}

}  // namespace backseat
