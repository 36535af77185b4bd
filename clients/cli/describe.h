#pragma once

#include <string>

#include "backseat/v1/desktop.pb.h"
#include "backseat/v1/statement.pb.h"

// The API's answers as text for people. Whatever an app chose is quoted.
namespace backseat::cli {

inline constexpr const char* kHowToReach =
    "To reach a Wayland app, quit it and start it with `backseat run -- APP`. After `backseat "
    "always APP` its icon does so.";

// In UTC, as in RFC 3339.
std::string ToTheSecond(google::protobuf::Timestamp time);

// A phrase, with no line break.
std::string Describe(const v1::Window& window);
std::string Describe(const v1::Element& element);
std::string Describe(const v1::ObservationStatement& statement);
std::string Describe(const v1::ActionStatement& statement);
std::string Describe(const v1::Ask& ask);
std::string Describe(const v1::Approval& approval);
std::string Describe(const v1::Operation& operation);

// Whole lines: a table, or "name: value".
std::string Describe(const v1::GetDesktopResponse& desktop);
std::string Describe(const v1::ListWindowsResponse& list);
std::string Describe(const v1::StreamFramesResponse& response);
std::string Describe(const v1::WatchEventsResponse& response);
std::string Describe(const v1::StartRecordingResponse& response);
std::string Describe(const v1::StopRecordingResponse& response);
std::string Describe(const v1::ListRecordingsResponse& response);
std::string Describe(const v1::ObserveResponse& response);
std::string Describe(const v1::ActResponse& response);
std::string Describe(const v1::GetActionResponse& response);
std::string Describe(const v1::ListAppsResponse& apps);
std::string Describe(const v1::StopResponse& response);
std::string Describe(const v1::WaitForResponse& response);
std::string Describe(const v1::ListAsksResponse& response);
std::string Describe(const v1::ListSecretsResponse& response);
std::string Describe(const v1::ListFilesResponse& response);
std::string Describe(const v1::PutFileResponse& response);
std::string Describe(const v1::FetchFileResponse& response);

}  // namespace backseat::cli
