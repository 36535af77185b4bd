// Commands about requests and leases that already exist.
#include "clients/cli/act.h"
#include "clients/cli/commands/commands.h"
#include "clients/cli/values.h"

namespace backseat::cli {
namespace {

// For the calls whose answer is empty.
template <typename Response>
absl::StatusOr<ExitCode> Tell(const ClientFlags& client, const google::protobuf::Message& request) {
  ASSIGN_OR_RETURN(const Connection server, client.Connect());
  ASSIGN_OR_RETURN(const Response response, server.Call<Response>(request));
  if (client.json) RETURN_IF_ERROR(Print(ToJsonLine(response)));
  return ExitCode::kDone;
}

void AddResult(CommandLine& line) {
  Command command = line.Add("Requests and leases", "result",
                             "Get an action's stored result, waiting if it still runs");
  auto& request = command.Keep<v1::GetActionRequest>();
  auto& files = command.Keep<FileFlags>();
  auto& client = command.Keep<ClientFlags>();
  const Option by_key =
      command.Value("--request-id", "KEY", "The action with this key",
                    Then(ParseName, [&](const std::string& id) { request.set_request_id(id); }));
  command
      .Value("--observation", "ID", "The action that spent this lease",
             Then(ParseName, [&](const std::string& id) { request.set_observation_id(id); }))
      .Excludes(by_key);
  files.AddTo(command);
  client.AddTo(command);
  command.Runs([&]() -> absl::StatusOr<ExitCode> {
    if (request.key_case() == v1::GetActionRequest::KEY_NOT_SET) {
      return absl::InvalidArgumentError("give --request-id or --observation");
    }
    ASSIGN_OR_RETURN(const Connection server, client.Connect());
    ASSIGN_OR_RETURN(auto response, server.Call<v1::GetActionResponse>(request));
    return Report(std::move(response), files, client);
  });
}

void AddCancel(CommandLine& line) {
  Command command =
      line.Add("Requests and leases", "cancel", "Stop a running action between two events");
  auto& request = command.Keep<v1::CancelActionRequest>();
  auto& client = command.Keep<ClientFlags>();
  command
      .Value("--request-id", "KEY", "The action with this key",
             Into(ParseName, request.mutable_request_id()))
      .Required();
  client.AddTo(command);
  command.Runs([&] { return Tell<v1::CancelActionResponse>(client, request); });
}

void AddRelease(CommandLine& line) {
  Command command =
      line.Add("Requests and leases", "release", "Give up a lease, and what is held under it");
  auto& request = command.Keep<v1::ReleaseRequest>();
  auto& client = command.Keep<ClientFlags>();
  command
      .Value("--observation", "ID", "The lease", Into(ParseName, request.mutable_observation_id()))
      .Required();
  client.AddTo(command);
  command.Runs([&] { return Tell<v1::ReleaseResponse>(client, request); });
}

}  // namespace

void AddRequestCommands(CommandLine& line) {
  AddResult(line);
  AddCancel(line);
  AddRelease(line);
}

}  // namespace backseat::cli
