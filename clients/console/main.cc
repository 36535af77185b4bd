#include "clients/cli/interruption.h"
#include "clients/console/web_server.h"
#include "common/base/logging.h"

int main(int argc, char** argv) {
  namespace cli = backseat::cli;
  namespace console = backseat::console;
  backseat::InitLogging("console");
  cli::CommandLine line("Backseat's console.", "`backseat console` starts this program.");
  console::AddConsoleCommand(
      line,
      [](const console::Options& options,
         const cli::ClientFlags& client) -> absl::StatusOr<cli::ExitCode> {
        RETURN_IF_ERROR(console::Serve(options, client, cli::Interruption()));
        return cli::ExitCode::kDone;
      });
  return cli::Conclude(line.Run(argc, argv));
}
