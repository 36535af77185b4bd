// The commands with which a person stops all input, and allows it again.
#include "clients/cli/client_flags.h"
#include "clients/cli/commands/commands.h"
#include "clients/cli/values.h"

namespace backseat::cli {
namespace {

void AddStop(CommandLine& line) {
  Command command =
      line.Add("Stopping", "stop", "Halt all input, and refuse actions until a resume");
  auto& request = command.Keep<v1::StopRequest>();
  auto& client = command.Keep<ClientFlags>();
  command.Value("--note", "TEXT", "Why, for whoever resumes",
                Into(ParseText, request.mutable_note()));
  client.AddTo(command);
  command.Example("backseat stop --note 'wrong customer'");
  command.Runs([&] { return client.CallAndShow<v1::StopResponse>(request); });
}

void AddResume(CommandLine& line) {
  Command command = line.Add("Stopping", "resume", "Let actions run again after a stop");
  auto& client = command.Keep<ClientFlags>();
  client.AddTo(command);
  command.Runs([&]() -> absl::StatusOr<ExitCode> {
    ASSIGN_OR_RETURN(const Connection server, client.Connect());
    ASSIGN_OR_RETURN(const auto response, server.Call<v1::ResumeResponse>(v1::ResumeRequest()));
    RETURN_IF_ERROR(Print(client.json ? ToJsonLine(response) : "resumed\n"));
    return ExitCode::kDone;
  });
}

}  // namespace

void AddStopCommands(CommandLine& line) {
  AddStop(line);
  AddResume(line);
}

}  // namespace backseat::cli
