#include "clients/cli/interruption.h"
#include "clients/cli/output.h"
#include "clients/mirror/mirror.h"
#include "clients/mirror/mirror_command.h"
#include "common/base/logging.h"
#include "common/base/status_macros.h"
#include "common/os/main_loop.h"

namespace backseat::mirror {
namespace {

absl::StatusOr<cli::ExitCode> ShowUntilFinished(const Options& options,
                                                const cli::ClientFlags& client) {
  cli::CatchInterruptions();
  ASSIGN_OR_RETURN(const std::unique_ptr<Mirror> mirror,
                   Mirror::Open(options, [&] { return client.Connect(); }));
  if (options.windows.empty()) {
    cli::Complain("a tile appears for each window that an agent acts on; Ctrl-C ends the mirror");
  }
  while (!cli::Interrupted() && !mirror->Finished()) {
    cli::SleepUntil(SystemClock().Now() + std::chrono::milliseconds(250));
  }
  return cli::ExitCode::kDone;
}

int Main(int argc, char** argv) {
  InitLogging("mirror");
  cli::CommandLine line("Backseat's mirror.", "`backseat mirror` starts this program.");
  AddMirrorCommand(line, ShowUntilFinished);
  return cli::Conclude(line.Run(argc, argv));
}

}  // namespace
}  // namespace backseat::mirror

int main(int argc, char** argv) {
  return backseat::RunBesideMainLoop([=] { return backseat::mirror::Main(argc, argv); });
}
