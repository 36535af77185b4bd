#pragma once

#include <functional>
#include <optional>
#include <string>

#include "clients/cli/client_flags.h"
#include "clients/cli/command.h"

namespace backseat::console {

// It is a program of its own, so that other commands do not load a web server.
inline constexpr const char* kProgram = "backseat-console";

struct Options {
  // Port 0 is any that is free.
  cli::Address listen{"127.0.0.1", 0};
  // Files in PEM.
  std::string certificate;
  std::string key;
  // Such as "https://console.example.com". Empty: where it listens.
  std::string origin;
  // Empty: a new one.
  std::string secret;
};

using Run = std::function<absl::StatusOr<cli::ExitCode>(const Options&, const cli::ClientFlags&)>;

void AddConsoleCommand(cli::CommandLine& line, Run run);
// The same command, which becomes kProgram.
void AddConsoleLauncher(cli::CommandLine& line, char** argv);

}  // namespace backseat::console
