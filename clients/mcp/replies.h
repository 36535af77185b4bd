#pragma once

#include <string>

#include "absl/status/status.h"
#include "backseat/v1/desktop.pb.h"
#include "clients/mcp/model_memory.h"
#include "clients/mcp/protocol.h"

// The API's answers as MCP's CallToolResult. Whatever went wrong ends in a line "next: ...".
namespace backseat::mcp {

Json TextReply(std::string text);
// Text, then the image.
Json ObservedReply(const v1::Observation& seen, News news);
Json FoundReply(const v1::Observation& seen);
// From that character on.
Json ReadReply(const v1::Observation& seen, size_t offset);
Json WaitedReply(const v1::WaitForResponse& response, News news, bool cut_short);

// Hosts turn down an error that has an image, or give the image to the model as text. So a refusal
// whose cure is the observation that comes with it is no error.
bool IsError(const v1::ActionResult& result);
Json ActedReply(const v1::ActionResult& result, const v1::ActRequest& request, News news,
                bool foreground_allowed);

// A person has yet to give `what`.
Json WaitingReply(const char* what);
Json HelpedReply(const v1::Ask& ask);
// The reply to an action that had waited, in place of that to a later one, which was not sent.
Json Overtaken(Json reply);

// An action that got no answer.
Json LostReply(const absl::Status& error);
// A call that failed, and sent no input.
Json FailedReply(const absl::Status& error);

}  // namespace backseat::mcp
