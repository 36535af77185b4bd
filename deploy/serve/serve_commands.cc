#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "clients/cli/interruption.h"
#include "clients/cli/locations.h"
#include "clients/cli/output.h"
#include "clients/cli/values.h"
#include "clients/cpp/call_time.h"
#include "clients/cpp/connection.h"
#include "clients/cpp/settings.h"
#include "common/base/logging.h"
#include "common/model/rights.h"
#include "common/os/files.h"
#include "common/os/process.h"
#include "common/state/access/credential_list.h"
#include "common/state/state_dir.h"
#include "deploy/commands.h"
#include "deploy/serve/confinement/confined_apps.h"
#include "deploy/serve/confinement/sandbox.h"
#include "deploy/serve/own_home.h"
#include "deploy/serve/private_desktop.h"
#include "deploy/serve/server_files.h"
#include "deploy/serve/session_apps.h"
#include "deploy/serve/supervisor.h"
#include "spdlog/spdlog.h"

namespace backseat::cli {
namespace {

using std::filesystem::path;

struct ServeFlags {
  Locations locations;
  bool headless = false;
  bool own_home = false;
  ScreenSize screen;
  std::optional<Address> listen;
  std::string credentials;
  path policy;
  path fleet;
  int stop_grace = 3;
  bool allows_launch = false;
  std::vector<std::string> for_coordinator;
};

// The flags, with every default worked out.
struct Plan {
  path socket;
  path state_dir;
  std::optional<ScreenSize> private_screen;
  // Set if the desktop's apps are to be kept from them.
  std::optional<ServerPaths> protected_paths;
  bool own_home = false;
  std::vector<Program> services;
  bool has_policy = false;
};

absl::StatusOr<ScreenSize> ParseScreenSize(absl::string_view word) {
  const std::pair<absl::string_view, absl::string_view> edges =
      absl::StrSplit(word, absl::MaxSplits('x', 1));
  const absl::StatusOr<int> width = ParseWhole<int, 200, 16384>(edges.first);
  const absl::StatusOr<int> height = ParseWhole<int, 200, 16384>(edges.second);
  if (width.ok() && height.ok()) return ScreenSize{.width = *width, .height = *height};
  return absl::InvalidArgumentError("takes WIDTHxHEIGHT, each from 200 to 16384");
}

absl::Status CheckLaunchable(absl::string_view word) {
  ASSIGN_OR_RETURN(const Launchable app, ParseLaunchable(word));
  const std::string& program = app.argv.front();
  const bool is_path = program.find('/') != std::string::npos;
  if (is_path ? access(program.c_str(), X_OK) == 0 : FindOnPath(program).has_value())
    return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrCat(
      "finds no program ", program, "; give the command that starts the app in a shell"));
}

ServerPaths PathsOf(const ServeFlags& flags, const Plan& plan) {
  namespace layout = credentials_layout;
  const path credentials = std::filesystem::absolute(flags.credentials);
  ServerPaths paths{.state_dir = plan.state_dir,
                    .secret = {credentials, plan.socket, SocketLockFile(plan.socket)},
                    .read_only = {}};
  // Each may be a link out of the folder.
  for (const char* name : {layout::kAuthority, layout::kAuthorityKey, layout::kServerCertificate,
                           layout::kServerKey, layout::kIssued, layout::kPolicy}) {
    paths.secret.push_back(credentials / name);
  }
  if (!flags.policy.empty()) paths.secret.push_back(flags.policy);
  if (!flags.fleet.empty()) paths.read_only.push_back(flags.fleet);
  return paths;
}

absl::StatusOr<Plan> MakePlan(const ServeFlags& flags) {
  // The server calls itself to learn that it is ready.
  RETURN_IF_ERROR(CallTimeout().status());
  Plan plan;
  ASSIGN_OR_RETURN(plan.socket, flags.locations.Socket());
  ASSIGN_OR_RETURN(plan.state_dir, flags.locations.StateDir());
  for (const char* name : kServices) {
    Program& service = plan.services.emplace_back();
    ASSIGN_OR_RETURN(service.path, FindService(name));
    service.arguments = {"--state-dir", plan.state_dir};
  }
  std::vector<std::string>& coordinator = plan.services.back().arguments;
  plan.services.back().stop_grace = std::chrono::seconds(flags.stop_grace);
  coordinator.insert(coordinator.end(),
                     {"--socket", plan.socket, "--stop-grace", absl::StrCat(flags.stop_grace)});
  coordinator.insert(coordinator.end(), flags.for_coordinator.begin(), flags.for_coordinator.end());
  if (flags.listen.has_value() == flags.credentials.empty()) {
    return absl::InvalidArgumentError(
        flags.listen ? "TCP is served only with TLS, so --listen needs --credentials DIR; "
                       "`backseat authorize` makes that directory"
                     : "--credentials has no use without --listen HOST:PORT");
  }
  plan.has_policy = flags.listen || !flags.policy.empty();
  if (flags.allows_launch && plan.has_policy) {
    return absl::InvalidArgumentError(
        "--allow-launch is for a server without a policy; add a [launch.NAME] table to the policy");
  }
  if (flags.listen) {
    coordinator.insert(coordinator.end(), {"--listen", flags.listen->ToString(), "--credentials",
                                           std::filesystem::absolute(flags.credentials)});
  }
  if (flags.headless || !HasSessionDesktop()) {
    plan.private_screen = flags.screen;
    coordinator.emplace_back("--private-desktop");
    if (flags.listen) {
      RETURN_IF_ERROR(CheckSandbox());
      plan.protected_paths = PathsOf(flags, plan);
    }
    plan.own_home = flags.own_home || flags.listen;
    if (plan.own_home) coordinator.emplace_back("--own-home");
  } else if (flags.own_home) {
    return absl::InvalidArgumentError("--own-home is for a private desktop; add --headless");
  } else {
    RETURN_IF_ERROR(CheckSessionDesktop());
  }
  return plan;
}

absl::StatusOr<UniqueFd> Claim(const path& lock, const path& what, absl::string_view flag,
                               Instant deadline) {
  // A folder that exists may be a shared one, whose mode is not ours to change.
  if (!std::filesystem::exists(lock.parent_path())) {
    RETURN_IF_ERROR(MakePrivateDirectory(lock.parent_path()));
  }
  absl::StatusOr<UniqueFd> held = LockFile(lock, deadline);
  if (!absl::IsAlreadyExists(held.status())) return held;
  return absl::AlreadyExistsError(
      absl::StrCat("another server is using ", what.string(), "; stop it, or give another ", flag));
}

// All but the coordinator, which outlasts a reset.
absl::Status StartDesktop(const Plan& plan, Supervisor& supervisor) {
  Environment environment;
  if (plan.own_home) RETURN_IF_ERROR(SetUpHome(plan.state_dir));
  if (plan.private_screen) {
    ASSIGN_OR_RETURN(environment, StartPrivateDesktop(plan.state_dir, *plan.private_screen,
                                                      plan.own_home, supervisor));
    spdlog::info("started a private desktop; run an app there with: {} run --state-dir {} -- APP",
                 ShellQuote(ProgramFolder() / "backseat"), ShellQuote(plan.state_dir));
    if (!plan.protected_paths) {
      spdlog::info("or move a shell there with: . {}", ShellQuote(DesktopEnvFile(plan.state_dir)));
    }
  }
  for (Program service : std::span(plan.services).first(plan.services.size() - 1)) {
    service.environment = environment;
    RETURN_IF_ERROR(supervisor.Start(std::move(service), OnDeath::kRestart));
  }
  return absl::OkStatus();
}

absl::Status StartAll(const Plan& plan, Supervisor& supervisor) {
  RETURN_IF_ERROR(StartDesktop(plan, supervisor));
  RETURN_IF_ERROR(supervisor.Start(plan.services.back(), OnDeath::kRestart));
  if (!plan.private_screen && AppsNeedProxy()) {
    spdlog::info(
        "this is a Wayland session, so an app is in reach once `backseat run -- APP` has started "
        "it");
  }
  return supervisor.TendUntil([&] { return Connection::Open(plan.socket, "").ok(); });
}

// The order stays until the home folder is empty, so a crash does not leave half of it.
absl::Status CleanHome(const Plan& plan) {
  KillApps(plan.state_dir, {});
  RETURN_IF_ERROR(EmptyHome(plan.state_dir));
  EndConfinement(plan.state_dir);
  return plan.protected_paths ? SetUpConfinement(*plan.protected_paths) : absl::OkStatus();
}

// Carries out the coordinator's orders to reset, and ends as Supervisor::Tend does with an error.
absl::Status TendAndReset(const Plan& plan, Supervisor& supervisor) {
  const path order = plan.state_dir / state_layout::kResetOrder;
  while (true) {
    RETURN_IF_ERROR(supervisor.Tend([&] { return plan.own_home && ReadFile(order).ok(); }));
    spdlog::info("resetting the private desktop");
    unlink(DesktopEnvFile(plan.state_dir).c_str());
    std::set<int32_t> pids;
    const std::string lines = ReadFile(order).value_or("");
    for (const absl::string_view line : absl::StrSplit(lines, '\n')) {
      if (int32_t pid = 0; absl::SimpleAtoi(line, &pid)) pids.insert(pid);
    }
    KillApps(plan.state_dir, std::move(pids));
    RETURN_IF_ERROR(supervisor.ReplaceAllButLast([&]() -> absl::Status {
      RETURN_IF_ERROR(CleanHome(plan));
      return StartDesktop(plan, supervisor);
    }));
    unlink(order.c_str());
  }
}

// Runs until an interruption (CANCELLED) or a fault that a restart does not mend.
absl::Status KeepServing(const Plan& plan) {
  const auto forget_desktop = [&] { unlink(DesktopEnvFile(plan.state_dir).c_str()); };
  forget_desktop();
  EndConfinement(plan.state_dir);
  const absl::Cleanup end_confinement = [&] { EndConfinement(plan.state_dir); };
  if (plan.protected_paths) RETURN_IF_ERROR(SetUpConfinement(*plan.protected_paths));
  std::unique_ptr<ModeWatch> modes;
  while (true) {
    if (const path order = plan.state_dir / state_layout::kResetOrder; ReadFile(order).ok()) {
      if (plan.own_home) RETURN_IF_ERROR(CleanHome(plan));
      unlink(order.c_str());
    }
    Supervisor supervisor;
    const absl::Cleanup forget = forget_desktop;
    RETURN_IF_ERROR(StartAll(plan, supervisor));
    // Only now are the keys sure to exist.
    if (plan.protected_paths && !modes) {
      ASSIGN_OR_RETURN(modes, WatchModes(KeptModes(plan.protected_paths->AllSecret())));
    }
    spdlog::info("ready on {}", plan.socket.string());
    absl::Status end = TendAndReset(plan, supervisor);
    if (!absl::IsAborted(end)) return end;
    spdlog::warn("{}; starting a new private desktop", std::string(end.message()));
  }
}

absl::StatusOr<ExitCode> Serve(const ServeFlags& flags) {
  InitLogging("serve");
  ASSIGN_OR_RETURN(const Plan plan, MakePlan(flags));
  RETURN_IF_ERROR(ClaimStateDir(plan.state_dir));
  const Instant deadline = SystemClock().Now() + kLockPatience;
  ASSIGN_OR_RETURN(const UniqueFd state_lock,
                   Claim(ServerLockFile(plan.state_dir), plan.state_dir, "--state-dir", deadline));
  ASSIGN_OR_RETURN(const UniqueFd socket_lock,
                   Claim(SocketLockFile(plan.socket), plan.socket, "--socket", deadline));
  const Reach desktop = plan.private_screen ? Reach::kPrivateDesktop : Reach::kSessionDesktop;
  for (const UniqueFd* lock : {&state_lock, &socket_lock}) {
    RETURN_IF_ERROR(NoteReach(*lock, plan.has_policy ? Reach::kLimitedOrUnknown : desktop));
  }
  CatchInterruptions();
  // The server outlives a reader of its log.
  static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
  if (absl::Status end = KeepServing(plan); !absl::IsCancelled(end)) return end;
  spdlog::info("stopped");
  return ExitCode::kDone;
}

void AddOperationsFlags(const Command& serve, ServeFlags& flags) {
  Command command = serve.Section("Operations");
  const auto pass_on = [&](const char* name, const std::string& value) {
    flags.for_coordinator.push_back(absl::StrCat(name, "=", value));
  };
  command.Value("--log-format", "FORMAT", "text or json. Default: $BACKSEAT_LOG_FORMAT, or text",
                [](absl::string_view word) {
                  if (word != "text" && word != "json") {
                    return absl::InvalidArgumentError("takes text or json");
                  }
                  // The services inherit it.
                  setenv(kLogFormatVariable, std::string(word).c_str(), /*replace=*/1);
                  return absl::OkStatus();
                });
  command.Value(
      "--metrics", "HOST:PORT", "Serve Prometheus metrics there, over plain HTTP",
      Then(ParseAddress, [=](const Address& at) { pass_on("--metrics", at.ToString()); }));
  command.Value("--stop-grace", "SECONDS", "How long actions may run on after SIGTERM. Default: 3",
                Into(ParseWhole<int, 0, 600>, &flags.stop_grace));
  command.Value("--fleet", "FILE", "The names of all desktops behind this one's proxy",
                Then(ParsePath, [&flags, pass_on](const std::string& file) {
                  flags.fleet = absolute(path(file));
                  pass_on("--fleet", flags.fleet);
                }));
  command.Value("--name", "NAME", "This desktop's name in the fleet",
                Then(ParseName, [=](const std::string& name) { pass_on("--name", name); }));
}

void AddServe(CommandLine& line) {
  Command command = line.Add("Serving", "serve", "Run the three services, until Ctrl-C");
  auto& flags = command.Keep<ServeFlags>();
  flags.locations.AddSocketFlag(command);
  flags.locations.AddStateDirFlag(command);
  command.Flag("--headless", "Start a private desktop, as happens when there is no display",
               [&] { flags.headless = true; });
  command.Flag("--own-home",
               "Give its apps a home folder of their own, which `backseat reset` empties",
               [&] { flags.own_home = true; });
  command.Value("--screen", "WIDTHxHEIGHT", "The private desktop's size. Default: 1920x1080",
                Into(ParseScreenSize, &flags.screen));
  command.Value("--listen", "HOST:PORT", "Also serve TCP, with TLS. :PORT is every interface",
                Into(ParseListenAddress, &flags.listen));
  command.Value("--credentials", "DIR", "For --listen: certificates, tokens and the default policy",
                Into(ParsePath, &flags.credentials));
  command.Value("--policy", "FILE", "What each caller may do, and which apps can be launched",
                Then(ParsePath, [&](const std::string& file) {
                  flags.policy = absolute(path(file));
                  flags.for_coordinator.push_back("--policy=" + flags.policy.string());
                }));
  command
      .Value("--allow-launch", "APP",
             "Let callers launch this program, or NAME=COMMAND; may be repeated",
             [&](absl::string_view word) {
               flags.allows_launch = true;
               flags.for_coordinator.push_back(absl::StrCat("--allow-launch=", word));
               return CheckLaunchable(word);
             })
      .Repeated();
  const auto pass_on = [&](const std::string& name, const char* unit, const char* help,
                           auto parse) {
    command.Value(name, unit, help, Then(parse, [&flags, name](int value) {
                    flags.for_coordinator.push_back(absl::StrCat(name, "=", value));
                  }));
  };
  pass_on("--lease-ttl", "SECONDS", "How long a lease lasts unless its caller says. Default: 300",
          ParseWhole<int, 1, 3600>);
  pass_on("--keep-content-days", "N", "How long images and trees are kept. Default: 7",
          ParseWhole<int, 0, 36500>);
  pass_on("--keep-content-mb", "N", "How much of them is kept. Default: 2048", ParseWhole<int>);
  pass_on("--keep-recordings-days", "N", "How long videos are kept. Default: 7",
          ParseWhole<int, 1, 36500>);
  pass_on("--keep-recordings-mb", "N",
          "How much of them is kept; one may take an eighth. Default: 8192", ParseWhole<int, 1>);
  AddOperationsFlags(command, flags);
  command.Runs([&] { return Serve(flags); });
}

struct RunFlags {
  Locations locations;
  std::vector<std::string> words;
  bool hidden = false;
  bool in_session = false;
};

absl::StatusOr<ExitCode> RunOnDesktop(RunFlags& flags) {
  ASSIGN_OR_RETURN(const path state_dir, flags.locations.StateDir());
  const absl::Status entered = flags.in_session ? absl::OkStatus() : EnterPrivateDesktop(state_dir);
  // An app that is meant for a private desktop must not open on the person's while that is down.
  const bool is_private =
      entered.ok() || LastReach(ServerLockFile(state_dir)) == Reach::kPrivateDesktop;
  if (flags.in_session || (!is_private && AppsNeedProxy())) {
    RETURN_IF_ERROR(EnterSession(flags.words.front(), flags.hidden));
  } else {
    RETURN_IF_ERROR(entered);
    if (ConfinesApps(state_dir)) RETURN_IF_ERROR(EnterConfinement(state_dir));
  }
  const std::vector<char*> argv = Pointers(flags.words);
  execvp(argv.front(), argv.data());
  return absl::ErrnoToStatus(errno, "cannot run " + flags.words.front());
}

void AddRun(CommandLine& line) {
  Command command = line.Add("Serving", "run",
                             "Run a program on the private desktop, or within reach on Wayland");
  auto& flags = command.Keep<RunFlags>();
  flags.locations.AddStateDirFlag(command);
  command.Flag("--hidden", "On Wayland, show none of its windows until `backseat focus-window`",
               [&] { flags.hidden = true; });
  command.Flag("--session", "On the person's desktop, even while a private one runs",
               [&] { flags.in_session = true; });
  const auto add_word = [&](absl::string_view word) {
    flags.words.emplace_back(word);
    return absl::OkStatus();
  };
  command.Value("command", "WORD", "The program and its arguments", add_word).Repeated().Required();
  command.StopOptionsAtFirstWord();
  command.Example("backseat run -- mousepad notes.txt &");
  command.Runs([&] { return RunOnDesktop(flags); });
}

}  // namespace

void AddServeCommands(CommandLine& line) {
  AddServe(line);
  AddRun(line);
  AddAlwaysCommand(line);
}

}  // namespace backseat::cli
