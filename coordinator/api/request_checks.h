#pragma once

#include "absl/status/status.h"
#include "backseat/v1/desktop.pb.h"

// Each returns INVALID_ARGUMENT that names the field and the cure, unless the
// request is well formed and within the limits.
namespace backseat {

absl::Status CheckRequest(const v1::GetDesktopRequest& request);
absl::Status CheckRequest(const v1::ListWindowsRequest& request);
absl::Status CheckRequest(const v1::ObserveRequest& request);
absl::Status CheckRequest(const v1::ActRequest& request);
absl::Status CheckRequest(const v1::GetActionRequest& request);
absl::Status CheckRequest(const v1::CancelActionRequest& request);
absl::Status CheckRequest(const v1::ReadJournalRequest& request);
absl::Status CheckRequest(const v1::StreamFramesRequest& request);
absl::Status CheckRequest(const v1::WatchEventsRequest& request);
absl::Status CheckRequest(const v1::StartRecordingRequest& request);
absl::Status CheckRequest(const v1::StopRecordingRequest& request);
absl::Status CheckRequest(const v1::ListRecordingsRequest& request);
absl::Status CheckRequest(const v1::FetchRecordingRequest& request);
absl::Status CheckRequest(const v1::DeleteRecordingRequest& request);
absl::Status CheckRequest(const v1::ReleaseRequest& request);
absl::Status CheckRequest(const v1::ListAppsRequest& request);
absl::Status CheckRequest(const v1::ReadClipboardRequest& request);
absl::Status CheckRequest(const v1::OpenSessionRequest& request);
absl::Status CheckRequest(const v1::CloseSessionRequest& request);
absl::Status CheckRequest(const v1::StopRequest& request);
absl::Status CheckRequest(const v1::ResumeRequest& request);
absl::Status CheckRequest(const v1::WaitForRequest& request);

}  // namespace backseat
