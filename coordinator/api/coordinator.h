#pragma once

#include <string>

#include "coordinator/access/caller.h"
#include "coordinator/act/act_handler.h"
#include "coordinator/api/housekeeping_calls.h"
#include "coordinator/api/person_calls.h"
#include "coordinator/journal/state.h"
#include "coordinator/watch/events/event_stream.h"
#include "coordinator/watch/frames/frame_budget.h"
#include "coordinator/watch/recordings/recordings.h"

namespace backseat {

// How the server was started.
struct Setting {
  // Nobody sits at it.
  bool private_desktop = false;
  // Its apps have the state directory's home folder.
  bool own_home = false;
  // As Policy::Approvers gives them.
  std::map<std::string, std::string> approvers = {};
};

// The public API, apart from its transport. Thread-safe. Requests must have
// passed CheckRequest.
class Coordinator {
 public:
  Coordinator(State& state, Services services, const Clock& clock, Duration lease_lifetime,
              const Setting& setting = {});

  absl::StatusOr<v1::GetDesktopResponse> Serve(const Call&, const v1::GetDesktopRequest&);
  absl::StatusOr<v1::ListWindowsResponse> Serve(const Call&, const v1::ListWindowsRequest&);
  absl::StatusOr<v1::ObserveResponse> Serve(const Call&, const v1::ObserveRequest&);
  absl::StatusOr<v1::ActResponse> Serve(const Call&, const v1::ActRequest&);
  absl::StatusOr<v1::GetActionResponse> Serve(const Call&, const v1::GetActionRequest&);
  absl::StatusOr<v1::CancelActionResponse> Serve(const Call&, const v1::CancelActionRequest&);
  absl::StatusOr<v1::ReleaseResponse> Serve(const Call&, const v1::ReleaseRequest&);
  absl::StatusOr<v1::WaitForResponse> Serve(const Call&, const v1::WaitForRequest&);
  absl::StatusOr<v1::ListAppsResponse> Serve(const Call&, const v1::ListAppsRequest&);
  absl::StatusOr<v1::ReadClipboardResponse> Serve(const Call&, const v1::ReadClipboardRequest&);
  absl::StatusOr<v1::OpenSessionResponse> Serve(const Call&, const v1::OpenSessionRequest&);
  absl::StatusOr<v1::CloseSessionResponse> Serve(const Call&, const v1::CloseSessionRequest&);
  absl::StatusOr<v1::StopResponse> Serve(const Call&, const v1::StopRequest&);
  absl::StatusOr<v1::ResumeResponse> Serve(const Call&, const v1::ResumeRequest&);
  absl::Status Serve(const Call&, const v1::ReadJournalRequest&,
                     const Sink<v1::ReadJournalResponse>&) const;

  absl::Status Serve(const Call&, const v1::StreamFramesRequest&,
                     const Sink<v1::StreamFramesResponse>&);
  absl::Status Serve(const Call&, const v1::ExportRunRequest&,
                     const Sink<v1::ExportRunResponse>&) const;

  PersonCalls& person() { return person_; }
  HousekeepingCalls& housekeeping() { return housekeeping_; }

  // Serves WatchEvents.
  EventStreams& event_streams() { return event_streams_; }
  const OpenStreams& streams() const { return streams_; }
  absl::StatusOr<v1::StartRecordingResponse> Serve(const Call&, const v1::StartRecordingRequest&);
  absl::StatusOr<v1::StopRecordingResponse> Serve(const Call&, const v1::StopRecordingRequest&);
  absl::StatusOr<v1::ListRecordingsResponse> Serve(const Call&, const v1::ListRecordingsRequest&);
  absl::Status Serve(const Call&, const v1::FetchRecordingRequest&,
                     const Sink<v1::FetchRecordingResponse>&);
  absl::StatusOr<v1::DeleteRecordingResponse> Serve(const Call&, const v1::DeleteRecordingRequest&);

  // Ends expired leases, sessions and asks, and lets up what they held. Call it many times a
  // second.
  void SweepLeases();
  // Running actions end between two events, and are stored as such.
  void CancelActions() { act_handler_.CancelAll(); }
  // For a server that is stopping: streams say so and end, and recordings are finished.
  void EndStreams();

 private:
  State& state_;
  const Services services_;
  const Clock& clock_;
  Approvers approvers_;
  EventHub events_;
  LeaseTable leases_;
  SessionTable sessions_;
  ProcessQueue queue_;
  StopSwitch stop_;
  TakeoverSwitch takeover_{leases_, events_, clock_};
  AskTable asks_{events_, clock_};
  SecretStore secrets_{state_.folder};
  Observer observer_;
  const ActionTools tools_;
  ActHandler act_handler_{tools_, state_.secret};
  PersonCalls person_{tools_, approvers_};
  HousekeepingCalls housekeeping_;
  OpenStreams streams_;
  EventStreams event_streams_{services_, clock_, events_, streams_};
  FrameFeeds feeds_;
  FrameBudget frame_budget_{limits::kUnsentFrameBytes};
  Recordings recordings_;
};

}  // namespace backseat
