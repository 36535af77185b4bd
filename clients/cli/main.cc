#include <exception>
#include <string_view>

#include "clients/cli/commands/commands.h"
#include "clients/cli/output.h"
#include "clients/console/console_command.h"
#include "clients/mcp/mcp_command.h"
#include "clients/mirror/mirror_command.h"
#include "common/os/process.h"
#include "deploy/commands.h"
#include "deploy/serve/confinement/confined_apps.h"

namespace backseat::cli {
namespace {

constexpr const char* kFooter = R"(`backseat COMMAND --help` tells more.

Exit codes:
  0  done
  1  failed; no input was sent
  2  bad usage; no input was sent
  3  refused; no input was sent (wait-for: not met)
  4  partial; a known part of the input was sent
  5  unknown; input may have been sent (wait-for: cannot tell))";

absl::StatusOr<ExitCode> Run(int argc, char** argv) {
  try {
    if (argc > 3 && std::string_view(argv[1]) == kConfineFlag) {
      return BecomeConfinedApp(argv[2], argv + 3);
    }
    CommandLine line("Sees and operates desktop windows, in the background.", kFooter);
    AddServeCommands(line);
    AddPurgeCommand(line);
    mcp::AddMcpCommand(line, StartOnDemand());
    AddLookCommands(line);
    AddWaitCommand(line);
    AddActionCommands(line);
    AddDesktopCommands(line);
    AddRequestCommands(line);
    AddStopCommands(line);
    AddAskCommands(line);
    AddApproverCommand(line);
    AddSecretCommands(line);
    AddFileCommands(line);
    AddSessionCommands(line);
    AddAccessCommands(line);
    console::AddConsoleLauncher(line, argv);
    mirror::AddMirrorLauncher(line, argv);
    AddJournalCommands(line);
    AddWatchCommands(line);
    AddRecordingCommands(line);
    AddVerifyCommand(line);
    AddDoctorCommand(line);
    AddOperationsCommands(line);
    AddManualCommands(line);
    return line.Run(argc, argv);
  } catch (const std::exception& error) {
    return absl::InternalError(error.what());
  }
}

}  // namespace
}  // namespace backseat::cli

int main(int argc, char** argv) { return backseat::cli::Conclude(backseat::cli::Run(argc, argv)); }
