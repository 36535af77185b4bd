#pragma once

#include "backseat/v1/desktop.pb.h"
#include "clients/mcp/desktop_tools.h"
#include "clients/mcp/model_memory.h"
#include "clients/mcp/sent_action.h"

namespace backseat::mcp {

// What one tool call works with.
struct Errand {
  const ToolSettings& settings;
  ModelMemory& memory;
  Unanswered& unanswered;
  // As the model gave them.
  const Json& arguments;
  const cli::Connection& server;
  const Cancellation& cancellation;

  template <typename Response>
  absl::StatusOr<Response> Ask(const google::protobuf::Message& request) const {
    return server.Call<Response>(request, cancellation);
  }
};

// The tools that show a window. Each takes the request that the model's arguments have filled in.
absl::StatusOr<Json> Observe(const Errand& errand, v1::ObserveRequest request);
absl::StatusOr<Json> Find(const Errand& errand, v1::ObserveRequest request);
absl::StatusOr<Json> Read(const Errand& errand, v1::ObserveRequest request);
absl::StatusOr<Json> WaitFor(const Errand& errand, v1::WaitForRequest request);
absl::StatusOr<Json> Act(const Errand& errand, v1::ActRequest request);
absl::StatusOr<Json> ActWithoutLease(const Errand& errand, v1::Action action);
absl::StatusOr<Json> AskPerson(const Errand& errand, v1::AskForHelpRequest request);
absl::StatusOr<Json> RestoreWindow(const Errand& errand, v1::ListWindowsRequest request);

}  // namespace backseat::mcp
