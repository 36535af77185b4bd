#include "deploy/serve/private_desktop.h"

#include <unistd.h>

#include <array>
#include <climits>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "clients/cli/locations.h"
#include "clients/cli/output.h"
#include "common/base/status_macros.h"
#include "common/crypto/digest.h"
#include "common/os/files.h"
#include "common/os/process.h"
#include "common/state/state_dir.h"
#include "common/wayland/launch.h"
#include "common/wayland/session/session.h"
#include "common/x11/connection.h"
#include "deploy/serve/confinement/confined_apps.h"
#include "deploy/serve/own_home.h"
#include "deploy/serve/server_files.h"

namespace backseat::cli {
namespace {

using std::filesystem::path;

constexpr const char* kBusVariable = "DBUS_SESSION_BUS_ADDRESS";
// A shell cannot confine itself.
constexpr const char* kNoShell =
    "echo 'This desktop confines its apps; start a shell there with: backseat run -- sh' >&2\n"
    "return 1\n";

// A shell that is moved there keeps the user's, or a reset would end it.
constexpr const char* kOwnHome = "# `backseat run` also gives the desktop's own home folder.\n";

absl::StatusOr<path> FindXvfb() { return FindInstalled("Xvfb", "xvfb"); }
absl::StatusOr<path> FindBus() { return FindInstalled("dbus-daemon", "dbus-daemon"); }
absl::StatusOr<path> FindOpenbox() { return FindInstalled("openbox", "openbox"); }

Environment DesktopEnvironment(const path& state_dir, const std::string& display,
                               const std::string& bus) {
  return {
      {"DISPLAY", display},
      {"XAUTHORITY", AuthorityFile(state_dir)},
      {kBusVariable, bus},
      // Nothing may lead an app back to the person's own session.
      {"WAYLAND_DISPLAY", std::nullopt},
      {"SESSION_MANAGER", std::nullopt},
      {"AT_SPI_BUS_ADDRESS", std::nullopt},
      {"XDG_SESSION_TYPE", "x11"},
      {"GDK_BACKEND", "x11"},
      {"QT_QPA_PLATFORM", "xcb"},
      // Toolkits offer their element trees, even before the input service has asked.
      {"NO_AT_BRIDGE", std::nullopt},
      {"GTK_A11Y", std::nullopt},
      {"ACCESSIBILITY_ENABLED", "1"},
      {"GNOME_ACCESSIBILITY", "1"},
      {"QT_LINUX_ACCESSIBILITY_ALWAYS_ON", "1"},
  };
}

// The server reads only the cookie, so the number can be filled in once it has chosen one.
absl::Status WriteAuthority(const path& file, const std::string& number,
                            const std::string& cookie) {
  const auto big_endian = [](size_t value) {
    return std::string{static_cast<char>(value >> 8U), static_cast<char>(value)};
  };
  constexpr size_t kFamilyLocal = 256;
  std::array<char, HOST_NAME_MAX + 1> host{};
  gethostname(host.data(), host.size() - 1);
  std::string entry = big_endian(kFamilyLocal);
  for (const std::string& field :
       {std::string(host.data()), number, std::string("MIT-MAGIC-COOKIE-1"), cookie}) {
    absl::StrAppend(&entry, big_endian(field.size()), field);
  }
  return ReplaceFile(file, entry, Survives::kProcessCrash);
}

// Starts a program that prints a line when it is ready, and returns that line.
absl::StatusOr<std::string> StartAndListen(Program program, OnDeath on_death, const path& state_dir,
                                           Supervisor& supervisor) {
  const path run = state_dir / state_layout::kRun;
  const path output = run / (program.path.filename().string() + ".out");
  program.output = output;
  program.errors = run / "desktop.log";
  RETURN_IF_ERROR(supervisor.Start(std::move(program), on_death));
  std::string said;
  RETURN_IF_ERROR(supervisor.TendUntil([&] {
    said = ReadFile(output).value_or("");
    return absl::StrContains(said, '\n');
  }));
  return said.substr(0, said.find('\n'));
}

std::string ShellCommands(const Environment& environment) {
  std::string commands;
  for (const auto& [name, value] : environment) {
    commands += value ? absl::StrCat("export ", name, "=", ShellQuote(*value), "\n")
                      : absl::StrCat("unset ", name, "\n");
  }
  return commands;
}

}  // namespace

bool HasSessionDesktop() {
  return !EnvironmentVariable("DISPLAY").empty() || !EnvironmentVariable("WAYLAND_DISPLAY").empty();
}

absl::Status CheckSessionDesktop() {
  return wayland::InSession() ? wayland::CheckCompositor() : x11::Connection::Open({}).status();
}

std::vector<absl::StatusOr<path>> FindDesktopPrograms() {
  return {FindXvfb(), FindBus(), FindOpenbox()};
}

absl::StatusOr<Environment> StartPrivateDesktop(const path& state_dir, ScreenSize screen,
                                                bool own_home, Supervisor& supervisor) {
  Program x_server;
  Program bus;
  Program window_manager;
  ASSIGN_OR_RETURN(x_server.path, FindXvfb());
  ASSIGN_OR_RETURN(bus.path, FindBus());
  ASSIGN_OR_RETURN(window_manager.path, FindOpenbox());

  // Both start programs for others.
  const bool confines = ConfinesApps(state_dir);
  const path confiner = ProgramFolder() / "backseat";
  if (confines) bus.wrapper = window_manager.wrapper = ConfiningWords(confiner, state_dir);

  const path authority = AuthorityFile(state_dir);
  const std::string cookie = FromHex(RandomHex(16));
  RETURN_IF_ERROR(WriteAuthority(authority, "", cookie));
  const std::string size = absl::StrFormat("%dx%dx24", screen.width, screen.height);
  x_server.arguments = {"-displayfd", "1",     "-screen", "0",         size,  "-dpi",
                        "96",         "-auth", authority, "-nolisten", "tcp", "-noreset"};
  ASSIGN_OR_RETURN(const std::string number,
                   StartAndListen(x_server, OnDeath::kAbort, state_dir, supervisor));
  RETURN_IF_ERROR(WriteAuthority(authority, number, cookie));

  // An abstract socket leaves nothing behind after kill -9. The bus admits only this user.
  const std::string address = "unix:abstract=backseat-" + RandomHex(12);
  Environment environment = DesktopEnvironment(state_dir, ":" + number, address);
  const std::string commands = ShellCommands(environment);
  // The sandbox sets it by itself.
  own_home = own_home && !confines;
  if (own_home) environment.merge(HomeEnvironment(state_dir / state_layout::kHome));
  bus.arguments = {"--session", "--nofork", "--nosyslog", "--print-address", "--address", address};
  bus.environment = environment;
  // Turning accessibility on here must not be saved among the user's own settings.
  bus.environment["GSETTINGS_BACKEND"] = "memory";
  RETURN_IF_ERROR(StartAndListen(bus, OnDeath::kAbort, state_dir, supervisor).status());

  window_manager.arguments = {"--sm-disable", "--startup", "/bin/sh -c echo"};
  window_manager.environment = environment;
  RETURN_IF_ERROR(
      StartAndListen(window_manager, OnDeath::kRestart, state_dir, supervisor).status());

  RETURN_IF_ERROR(
      ReplaceFile(DesktopEnvFile(state_dir),
                  absl::StrCat(confines ? kNoShell : "", own_home ? kOwnHome : "", commands),
                  Survives::kProcessCrash));
  if (confines) environment[kConfinerVariable] = confiner;
  return environment;
}

absl::StatusOr<Environment> ReadDesktopEnvironment(const path& state_dir) {
  ASSIGN_OR_RETURN(const std::string commands, ReadFile(DesktopEnvFile(state_dir)));
  // The two values that vary never need quotes.
  std::map<std::string, std::string> values;
  for (const absl::string_view line : absl::StrSplit(commands, '\n')) {
    const std::pair<std::string, std::string> assignment =
        absl::StrSplit(absl::StripPrefix(line, "export "), absl::MaxSplits('=', 1));
    values.insert(assignment);
  }
  Environment environment = DesktopEnvironment(state_dir, values["DISPLAY"], values[kBusVariable]);
  if (commands.starts_with(kOwnHome))
    environment.merge(HomeEnvironment(state_dir / state_layout::kHome));
  return environment;
}

}  // namespace backseat::cli
