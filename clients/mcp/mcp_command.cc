#include "clients/mcp/mcp_command.h"

#include <iostream>

#include "clients/cli/client_flags.h"
#include "clients/cli/values.h"
#include "clients/mcp/desktop_tools.h"
#include "clients/mcp/stdio_server.h"
#include "common/model/rights.h"

namespace backseat::mcp {
namespace {

// A larger image may be scaled down on its way to the model, whose points then miss.
constexpr uint32_t kDefaultMaxEdge = 1568;
constexpr uint32_t kDefaultMaxPixels = 1'140'000;

}  // namespace

void AddMcpCommand(cli::CommandLine& line) {
  cli::Command command =
      line.Add("Serving", "mcp", "Offer the desktop to an MCP host, on standard input and output");
  auto& settings = command.Keep<ToolSettings>();
  auto& client = command.Keep<cli::ClientFlags>();
  settings.connect = [&] {
    absl::StatusOr<cli::Connection> server = client.Connect();
    if (server.ok()) server->AddMetadata(kMcpMetadata, "1");
    return server;
  };
  settings.image.set_max_edge(kDefaultMaxEdge);
  settings.image.set_max_pixels(kDefaultMaxPixels);
  command.Flag("--allow-foreground", "Let the model ask for the real pointer and keyboard",
               [&] { settings.allow_foreground = true; });
  command.Value(
      "--max-edge", "PIXELS", "Scale images down so that no edge is longer. Default: 1568",
      cli::Then(cli::ParseWhole<uint32_t>, [&](uint32_t n) { settings.image.set_max_edge(n); }));
  command.Value(
      "--max-pixels", "COUNT", "Scale images down to this many pixels. Default: 1140000",
      cli::Then(cli::ParseWhole<uint32_t>, [&](uint32_t n) { settings.image.set_max_pixels(n); }));
  client.AddServerFlags(command);
  command.Runs([&] {
    // A tied input flushes the output, behind the back of the threads that write to it.
    std::cin.tie(nullptr);
    ServeLines(*MakeDesktopTools(settings), std::cin, std::cout);
    return cli::ExitCode::kDone;
  });
}

}  // namespace backseat::mcp
