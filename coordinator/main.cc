#include "CLI/CLI.hpp"
#include "common/base/logging.h"
#include "common/base/worker.h"
#include "common/os/main_loop.h"
#include "common/rpc/service_host.h"
#include "common/state/journal/key_store.h"
#include "coordinator/api/desktop_service.h"
#include "coordinator/ipc/grpc_link.h"
#include "coordinator/ops/limits.h"
#include "coordinator/ops/metrics.h"

namespace backseat {
namespace {

struct Flags {
  std::string state_dir;
  std::string socket;
  std::string policy;
  std::vector<std::string> launchable;
  std::string listen;
  std::filesystem::path credentials;
  std::string metrics;
  std::string fleet;
  std::string name;
  Setting setting;
  uint32_t stop_grace = 0;
  double lease_ttl = 300;
  double keep_content_days = 7;
  uint32_t keep_content_mb = 2048;
  double keep_recordings_days = 7;
  uint32_t keep_recordings_mb = 8192;
};

template <typename Unit>
Duration DurationOf(double count) {
  return std::chrono::duration_cast<Duration>(count * Unit(1));
}

absl::StatusOr<std::filesystem::path> Absolute(const std::string& path) {
  std::error_code error;
  std::filesystem::path absolute = std::filesystem::absolute(path, error);
  if (error) return absl::ErrnoToStatus(error.value(), "cannot resolve the path " + path);
  return absolute;
}

absl::Status Run(const Flags& flags) {
  const Clock& clock = SystemClock();
  ASSIGN_OR_RETURN(const std::filesystem::path socket, Absolute(flags.socket));
  ASSIGN_OR_RETURN(const std::filesystem::path state_dir, Absolute(flags.state_dir));
  Gatekeeper::Files files{flags.policy, ""};
  for (const std::string& word : flags.launchable) {
    ASSIGN_OR_RETURN(files.launchable.emplace_back(), ParseLaunchable(word));
  }
  if (!flags.listen.empty()) {
    RETURN_IF_ERROR(TlsPort::CheckCredentials(flags.credentials));
    files.issued = flags.credentials / credentials_layout::kIssued;
    if (files.policy.empty()) files.policy = flags.credentials / credentials_layout::kPolicy;
  }
  ASSIGN_OR_RETURN(const auto gatekeeper, Gatekeeper::Open(files, clock));
  std::optional<TlsPort> port;
  if (!flags.listen.empty()) port.emplace(flags.listen, flags.credentials, *gatekeeper);
  ASSIGN_OR_RETURN(const Fleet fleet, Fleet::Join(flags.fleet, flags.name));
  RETURN_IF_ERROR(EnterStateDir(state_dir));
  const Retention retention{DurationOf<std::chrono::days>(flags.keep_content_days),
                            uint64_t{flags.keep_content_mb} << 20};
  const Retention video_retention{DurationOf<std::chrono::days>(flags.keep_recordings_days),
                                  uint64_t{flags.keep_recordings_mb} << 20};
  ASSIGN_OR_RETURN(State state, OpenState(state_dir, retention, video_retention, clock));

  std::shared_ptr<void> exposed;
  if (!flags.metrics.empty()) {
    ASSIGN_OR_RETURN(exposed, metrics::Expose(flags.metrics));
  }

  ASSIGN_OR_RETURN(const SigningKey grant_key, PublishGrantKey(state_dir));
  const std::unique_ptr<ServiceLink> capture = LinkToCapture(clock, grant_key);
  const std::unique_ptr<ServiceLink> input = LinkToInput(clock, grant_key);
  RETURN_IF_ERROR(capture->AwaitReady());
  RETURN_IF_ERROR(input->AwaitReady());

  LockWatch screen_lock(*capture);
  gatekeeper->Follow(screen_lock);
  const Chore locking(std::chrono::milliseconds(100), [&] { screen_lock.UpdateIfWanted(); });
  Setting setting = flags.setting;
  setting.approvers = gatekeeper->ReadApprovers();
  Coordinator coordinator(state, {*capture, *input}, clock,
                          DurationOf<std::chrono::seconds>(flags.lease_ttl), setting);
  const Chore expiry(std::chrono::milliseconds(200), [&] { coordinator.SweepLeases(); });
  const Chore pruning(std::chrono::seconds(1), [&] { state.content->PruneIfDue(); });
  const Chore video_pruning(std::chrono::seconds(10),
                            [&] { state.recordings->Prune(clock.WallNow()); });
  return ServeDesktop(
      {socket, port, fleet, {*capture, *input}, std::chrono::seconds(flags.stop_grace)},
      *gatekeeper, coordinator);
}

}  // namespace
}  // namespace backseat

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
  backseat::BlockStopSignals();
  backseat::InitLogging("coordinator");
  backseat::Flags flags;
  CLI::App app("Backseat's coordinator: leases, receipts and the journal.");
  app.footer("`backseat serve` starts this program; it is not meant to be run by hand.");
  app.add_option("--state-dir", flags.state_dir, "Where the keys and the journal are")->required();
  app.add_option("--socket", flags.socket, "Where to serve the public API")->required();
  app.add_option("--policy", flags.policy, "What each caller may do, as an absolute path");
  app.add_option("--allow-launch", flags.launchable, "An app to launch, if there is no policy");
  app.add_option("--listen", flags.listen, "Where to serve it with TLS, as HOST:PORT");
  app.add_option("--credentials", flags.credentials, "The files for that, as an absolute path");
  app.add_option("--metrics", flags.metrics, "Where to serve metrics, as HOST:PORT");
  app.add_option("--fleet", flags.fleet, "The names of the fleet's desktops, as an absolute path");
  app.add_option("--name", flags.name, "This desktop's name among them");
  app.add_flag("--private-desktop", flags.setting.private_desktop, "Nobody sits at this desktop");
  app.add_flag("--own-home", flags.setting.own_home,
               "Its apps have a home folder that a reset may empty");
  app.add_option("--stop-grace", flags.stop_grace, "Seconds that actions may run on after SIGTERM");
  app.add_option("--lease-ttl", flags.lease_ttl, "A lease's default lifetime, in seconds")
      ->check(CLI::Range(0.001,
                         std::chrono::duration<double>(backseat::limits::kLeaseLifetime).count()));
  app.add_option("--keep-content-days", flags.keep_content_days, "How long images and trees stay")
      ->check(CLI::Range(0.0, 36500.0));
  app.add_option("--keep-content-mb", flags.keep_content_mb, "How much room they may take");
  app.add_option("--keep-recordings-days", flags.keep_recordings_days, "How long videos stay")
      ->check(CLI::Range(0.0, 36500.0));
  app.add_option("--keep-recordings-mb", flags.keep_recordings_mb, "How much room they may take");
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : backseat::kExitCannotRun;
  }
  return backseat::ExitCodeFor(backseat::Run(flags));
}
