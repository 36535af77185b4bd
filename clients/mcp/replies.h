#pragma once

#include <string>

#include "absl/status/status.h"
#include "backseat/v1/desktop.pb.h"
#include "clients/mcp/protocol.h"

// The API's answers as MCP's CallToolResult. Whatever went wrong ends in a line "next: ...".
namespace backseat::mcp {

Json TextReply(std::string text);
// Text, then the image.
Json ObservedReply(const v1::ObserveResponse& response);
Json ActedReply(const v1::ActResponse& response, bool foreground_allowed);
// An action that got no answer.
Json LostReply(const absl::Status& error);
// A call that failed, and sent no input.
Json FailedReply(const absl::Status& error);

}  // namespace backseat::mcp
