#pragma once

#include <string>

#include "absl/status/status.h"
#include "backseat/v1/action.pb.h"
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
absl::Status CheckRequest(const v1::ExportRunRequest& request);
absl::Status CheckRequest(const v1::AskForHelpRequest& request);
absl::Status CheckRequest(const v1::ListAsksRequest& request);
absl::Status CheckRequest(const v1::AnswerRequest& request);
absl::Status CheckRequest(const v1::TakeOverRequest& request);
absl::Status CheckRequest(const v1::SendInputRequest& request);
absl::Status CheckRequest(const v1::HandBackRequest& request);
absl::Status CheckRequest(const v1::StoreSecretRequest& request);
absl::Status CheckRequest(const v1::ListSecretsRequest& request);
absl::Status CheckRequest(const v1::DeleteSecretRequest& request);
absl::Status CheckRequest(const v1::PutFileRequest& request);
absl::Status CheckRequest(const v1::FetchFileRequest& request);
absl::Status CheckRequest(const v1::ListFilesRequest& request);
absl::Status CheckRequest(const v1::DeleteFileRequest& request);
absl::Status CheckRequest(const v1::ResetDesktopRequest& request);

absl::Status CheckAskFirst(const v1::AskFirst& ask);

// For the actions on windows, apps and the clipboard. OK for any other kind of action.
absl::Status CheckCommand(const std::string& field, const v1::Action& action);

// The actions must all take a lease or all take none, and fit together.
absl::Status CheckCommandsTogether(const v1::ActRequest& request);

// INVALID_ARGUMENT that names the field, unless the batch is well formed and
// within the limits. It never quotes typed text.
absl::Status CheckActions(const google::protobuf::RepeatedPtrField<v1::Action>& actions);

}  // namespace backseat
