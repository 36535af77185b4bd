// Stands between one app, with the programs that it starts, and the compositor. It prints the name
// of its socket, and ends once nothing is left that could connect to it.

#include <absl/cleanup/cleanup.h>
#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/syscall.h>

#include <CLI/CLI.hpp>
#include <csignal>
#include <iostream>

#include "common/base/status_macros.h"
#include "common/base/utf8.h"
#include "common/linux/proc.h"
#include "common/os/files.h"
#include "common/os/unix_listener.h"
#include "common/wayland/launch.h"
#include "common/wayland/strays.h"
#include "wayland-proxy/proxy.h"

namespace backseat::proxy {
namespace {

using wayland::Role;

// A process shows no environment while it becomes another program.
constexpr Duration kSecondLookAfter = std::chrono::milliseconds(200);

struct Flags {
  bool hidden = false;
  std::string program;
  std::string services;
};

UniqueFd HandleOf(pid_t pid) { return UniqueFd(static_cast<int>(syscall(SYS_pidfd_open, pid, 0))); }

// A process that would connect to this proxy.
UniqueFd FindHeir(const std::string& display) {
  const std::string entry = absl::StrCat("WAYLAND_DISPLAY=", display) + '\0';
  for (const std::filesystem::path& folder :
       ListFolder("/proc").value_or(std::vector<std::filesystem::path>())) {
    pid_t pid = 0;
    if (absl::SimpleAtoi(folder.filename().string(), &pid) &&
        absl::StrContains(ReadFile(folder / "environ").value_or(""), entry)) {
      if (UniqueFd handle = HandleOf(pid); handle.valid()) return handle;
    }
  }
  return {};
}

UniqueFd Accept(const UniqueFd& listener) {
  return UniqueFd(accept4(listener.get(), nullptr, nullptr, SOCK_CLOEXEC | SOCK_NONBLOCK));
}

bool IsProgram(int socket, const std::string& name) {
  return CheckPeerIsThisUser(socket).ok() &&
         std::filesystem::path(ExecutableOf(wayland::PeerOf(socket))).filename() == name;
}

// Whoever reads our output must not have to wait for the app's end.
void Silence(int stream) { dup2(UniqueFd(open("/dev/null", O_RDWR | O_CLOEXEC)).get(), stream); }

class Program {
 public:
  explicit Program(const Flags& flags)
      : flags_(flags), proxy_(SystemClock(), getpid(), flags.hidden) {}

  absl::Status Listen() {
    RETURN_IF_ERROR(MakePrivateDirectory(wayland::ProxyFolder()));
    ASSIGN_OR_RETURN(apps_, wayland::ListenAt(wayland::AppSocket(getpid())));
    ASSIGN_OR_RETURN(events_, wayland::ListenAt(wayland::ServiceSocket(getpid(), Role::kEvents)));
    ASSIGN_OR_RETURN(pixels_, wayland::ListenAt(wayland::ServiceSocket(getpid(), Role::kPixels)));
    std::cout << display_ << '\n' << std::flush;
    Silence(STDOUT_FILENO);
    return absl::OkStatus();
  }

  void Run() {
    bool is_silent = false;
    for (Poller poller; Watch(poller); poller = {}) {
      if (proxy_.has_had_window() && !std::exchange(is_silent, true)) Silence(STDERR_FILENO);
      poller.Run();
    }
    if (is_silent || flags_.program.empty()) return;
    if (const std::string word = wayland::ExplainHandOver(flags_.program); !word.empty()) {
      std::cerr << "backseat: " << word << '\n';
    }
  }

 private:
  // False once the proxy has no more use.
  bool Watch(Poller& poller) {
    proxy_.Watch(poller);
    poller.Add(apps_.get(), POLLIN, [this] {
      UniqueFd app = Accept(apps_);
      absl::StatusOr<UniqueFd> compositor = wayland::ConnectTo(wayland::CompositorSocket());
      if (app.valid() && compositor.ok()) proxy_.AddClient(std::move(app), *std::move(compositor));
    });
    for (const Role role : {Role::kPixels, Role::kEvents}) {
      const UniqueFd& listener = role == Role::kPixels ? pixels_ : events_;
      poller.Add(listener.get(), POLLIN, [this, role, &listener] {
        UniqueFd service = Accept(listener);
        const char* own = role == Role::kPixels ? "backseat-capture" : "backseat-input";
        if (IsProgram(service.get(), flags_.services.empty() ? own : flags_.services)) {
          proxy_.AddService(role, std::move(service));
        }
      });
    }
    return IsNeeded(poller);
  }

  bool IsNeeded(Poller& poller) {
    // Its starter holds our input open until the app has begun.
    if (is_awaited_) poller.Add(STDIN_FILENO, POLLIN, [this] { is_awaited_ = false; });
    if (!is_awaited_ && !proxy_.has_clients() && !heir_.valid()) heir_ = FindHeir(display_);
    if (heir_.valid()) poller.Add(heir_.get(), POLLIN, [this] { heir_ = UniqueFd(); });
    if (is_awaited_ || proxy_.has_clients() || heir_.valid()) {
      ends_at_.reset();
      return true;
    }
    ends_at_ = ends_at_.value_or(SystemClock().Now() + kSecondLookAfter);
    poller.WakeAt(*ends_at_);
    return SystemClock().Now() < *ends_at_;
  }

  const Flags& flags_;
  const std::string display_ = wayland::DisplayName(getpid());
  Proxy proxy_;
  UniqueFd apps_;
  UniqueFd pixels_;
  UniqueFd events_;
  UniqueFd heir_;
  bool is_awaited_ = true;
  std::optional<Instant> ends_at_;
};

int Run(const Flags& flags) {
  // It is nobody's child, so that nobody has to reap it, and no signal to the app's group reaches
  // it.
  if (daemon(/*nochdir=*/0, /*noclose=*/1) != 0) return 1;
  for (const int number : {SIGPIPE, SIGHUP, SIGINT})
    static_cast<void>(std::signal(number, SIG_IGN));
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = files.rlim_max;
  setrlimit(RLIMIT_NOFILE, &files);
  closefrom(STDERR_FILENO + 1);

  const absl::Cleanup tidy = [] { wayland::RemoveSockets(getpid()); };
  Program program(flags);
  if (const absl::Status listening = program.Listen(); !listening.ok()) {
    std::cout << listening.message();
    return 1;
  }
  program.Run();
  return 0;
}

}  // namespace

}  // namespace backseat::proxy

int main(int argc, char** argv) {
  backseat::proxy::Flags flags;
  {
    CLI::App app("Stands between an app and the Wayland compositor. `backseat run` starts it.");
    app.add_flag("--hidden", flags.hidden, "Withhold every window until the app is shown");
    app.add_option("--program", flags.program, "Say so if this hands over to a running copy");
    app.add_option("--services", flags.services,
                   "The name of a program that may connect in place of both services");
    CLI11_PARSE(app, argc, argv);
  }
  return backseat::proxy::Run(flags);
}
