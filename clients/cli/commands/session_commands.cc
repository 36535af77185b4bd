#include "clients/cli/client_flags.h"
#include "clients/cli/commands/commands.h"
#include "clients/cli/values.h"

namespace backseat::cli {
namespace {

constexpr const char* kSessionGroup = "Sessions";

void AddSessionDefaults(Command section, v1::SessionDefaults* defaults) {
  v1::ImageOptions* image = defaults->mutable_image();
  section.Value("--mode", "MODE", "pixels, focus or accessibility",
                Then(ParseEnum<v1::ObserveMode>, [=](auto mode) { defaults->set_mode(mode); }));
  section.Value("--format", "FORMAT", "png or jpeg",
                Then(ParseEnum<v1::ImageFormat>, [=](auto format) { image->set_format(format); }));
  section.Value("--max-edge", "PIXELS", "Scale down so that no edge is longer",
                Then(ParseWhole<uint32_t>, [=](uint32_t edge) { image->set_max_edge(edge); }));
  section.Value("--max-pixels", "COUNT", "Scale down to at most this many pixels",
                Then(ParseWhole<uint32_t>, [=](uint32_t count) { image->set_max_pixels(count); }));
  section.Flag("--foreground", "Use the real pointer and keyboard",
               [=] { defaults->set_delivery(v1::DELIVERY_FOREGROUND); });
  section.Flag("--auto", "Borrow them from an idle person where it must",
               [=] { defaults->set_delivery(v1::DELIVERY_AUTO); });
  section.Flag("--accessibility-only", "Refuse whatever would need pointer or key events",
               [=] { defaults->set_accessibility_only(true); });
}

void AddOpenSession(CommandLine& line) {
  Command command = line.Add(kSessionGroup, "open-session",
                             "Open a session, claim the target if one is named, and print its id");
  auto& request = command.Keep<v1::OpenSessionRequest>();
  auto& target = command.Keep<TargetFlags>();
  auto& client = command.Keep<ClientFlags>();
  command.Value(
      "--idle-timeout", "SECONDS", "It closes when unused for this long. Default: 900",
      Then(ParseSeconds, [&](const auto& time) { *request.mutable_idle_timeout() = time; }));
  target.AddWindowFlags(command);
  AddSessionDefaults(command.Section("Defaults"), request.mutable_defaults());
  client.AddTo(command);
  command.Example("export BACKSEAT_SESSION=$(backseat open-session --app mousepad)");
  command.Runs([&]() -> absl::StatusOr<ExitCode> {
    if (target.names_window()) *request.mutable_claim() = target.window;
    ASSIGN_OR_RETURN(const Connection server, client.Connect());
    ASSIGN_OR_RETURN(const auto opened, server.Call<v1::OpenSessionResponse>(request));
    RETURN_IF_ERROR(Print(client.json ? ToJsonLine(opened) : opened.session().id() + "\n"));
    return ExitCode::kDone;
  });
}

void AddCloseSession(CommandLine& line) {
  Command command = line.Add(kSessionGroup, "close-session",
                             "End a session's leases and claim, and let up what it held");
  auto& client = command.Keep<ClientFlags>();
  client.AddSessionFlag(command);
  client.AddTo(command);
  command.Runs([&]() -> absl::StatusOr<ExitCode> {
    if (client.session.empty()) {
      return absl::InvalidArgumentError("give --session ID, or set BACKSEAT_SESSION");
    }
    v1::CloseSessionRequest request;
    request.set_session_id(client.session);
    ASSIGN_OR_RETURN(const Connection server, client.Connect());
    ASSIGN_OR_RETURN(const auto closed, server.Call<v1::CloseSessionResponse>(request));
    if (client.json) RETURN_IF_ERROR(Print(ToJsonLine(closed)));
    return ExitCode::kDone;
  });
}

}  // namespace

void AddSessionCommands(CommandLine& line) {
  AddOpenSession(line);
  AddCloseSession(line);
}

}  // namespace backseat::cli
