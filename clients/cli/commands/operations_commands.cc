// Commands for those who run servers and fleets.
#include "absl/strings/str_cat.h"
#include "absl/strings/substitute.h"
#include "clients/cli/client_flags.h"
#include "clients/cli/commands/commands.h"
#include "common/base/status_macros.h"

namespace backseat::cli {
namespace {

absl::StatusOr<ExitCode> ShowHealth(const ClientFlags& client) {
  ASSIGN_OR_RETURN(const Connection server, client.Connect());
  // The server's own health covers both services', and also ends when it stops.
  ASSIGN_OR_RETURN(const bool healthy, server.IsServing(""));
  ASSIGN_OR_RETURN(const bool capture, server.IsServing("capture"));
  ASSIGN_OR_RETURN(const bool input, server.IsServing("input"));
  const auto word = [&](bool serving) {
    if (client.json) return serving ? "true" : "false";
    return serving ? "serving" : "not serving";
  };
  RETURN_IF_ERROR(Print(absl::Substitute(client.json ? R"({"server":$0,"capture":$1,"input":$2})"
                                                       "\n"
                                                     : "server: $0\ncapture: $1\ninput: $2\n",
                                         word(healthy), word(capture), word(input))));
  return healthy ? ExitCode::kDone : ExitCode::kFailed;
}

absl::StatusOr<ExitCode> ShowDesktops(const ClientFlags& client) {
  ASSIGN_OR_RETURN(const Connection server, client.Connect());
  ASSIGN_OR_RETURN(const auto fleet,
                   server.Call<v1::ListDesktopsResponse>(v1::ListDesktopsRequest()));
  std::string lines;
  for (const std::string& name : fleet.names()) absl::StrAppend(&lines, name, "\n");
  if (lines.empty() && !client.json) Complain("this server is in no fleet");
  RETURN_IF_ERROR(Print(client.json ? ToJsonLine(fleet) : lines));
  return ExitCode::kDone;
}

void Add(CommandLine& line, const char* name, const char* description,
         absl::StatusOr<ExitCode> (*show)(const ClientFlags&)) {
  Command command = line.Add("Checking", name, description);
  auto& client = command.Keep<ClientFlags>();
  client.AddTo(command);
  command.Runs([&client, show] { return show(client); });
}

}  // namespace

void AddOperationsCommands(CommandLine& line) {
  Add(line, "health", "Succeed if the server and both its services answer", ShowHealth);
  Add(line, "desktops", "Name the desktops of a fleet", ShowDesktops);
}

}  // namespace backseat::cli
