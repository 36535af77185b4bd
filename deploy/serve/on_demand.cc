// A server that `backseat mcp` starts for itself.

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <functional>
#include <future>
#include <memory>
#include <mutex>
#include <thread>

#include "absl/strings/str_cat.h"
#include "clients/cpp/connection.h"
#include "common/base/status_macros.h"
#include "common/os/process.h"
#include "deploy/commands.h"
#include "deploy/serve/private_desktop.h"
#include "deploy/serve/server_files.h"

namespace backseat::cli {
namespace {

constexpr Duration kStartTime = std::chrono::seconds(30);
constexpr auto kStartPause = std::chrono::milliseconds(20);

// Ends with its owner, and with this process.
class OwnServer {
 public:
  OwnServer() = default;
  OwnServer(const OwnServer&) = delete;
  OwnServer& operator=(const OwnServer&) = delete;
  ~OwnServer() {
    if (runs()) kill(pid_, SIGTERM);
  }

  absl::Status Ensure(const Locations& locations, const std::vector<std::string>& launchable) {
    const std::scoped_lock lock(mutex_);
    ASSIGN_OR_RETURN(const std::filesystem::path socket, locations.Socket());
    if (!runs()) RETURN_IF_ERROR(Start(socket, locations, launchable));
    const Instant deadline = SystemClock().Now() + kStartTime;
    while (!Connection::Open(socket, "").ok()) {
      if (!runs() || SystemClock().Now() >= deadline) {
        return absl::UnavailableError(
            "no server runs, and none could be started; `backseat serve` in a terminal says why");
      }
      std::this_thread::sleep_for(kStartPause);
    }
    return absl::OkStatus();
  }

 private:
  bool runs() const {
    return ended_.valid() && ended_.wait_for(Duration::zero()) != std::future_status::ready;
  }

  absl::Status Start(const std::filesystem::path& socket, const Locations& locations,
                     const std::vector<std::string>& launchable) {
    ASSIGN_OR_RETURN(const std::filesystem::path state_dir, locations.StateDir());
    for (const auto& lock_file : {SocketLockFile(socket), ServerLockFile(state_dir)}) {
      const std::optional<Reach> last = LastReach(lock_file);
      if (last == Reach::kLimitedOrUnknown ||
          (last == Reach::kPrivateDesktop && HasSessionDesktop())) {
        return absl::UnavailableError(
            "no server runs. The last one may have had a policy or a private desktop, so none is "
            "started without; run `backseat serve` as before");
      }
    }
    // A private desktop on which nothing can be launched would only seem to be the person's.
    if (!HasSessionDesktop() && launchable.empty()) {
      return absl::UnavailableError(
          "no server runs, and the MCP host passes on no DISPLAY; run `backseat serve` on the "
          "desktop, or give `backseat mcp` DISPLAY and DBUS_SESSION_BUS_ADDRESS in the host's "
          "settings, and on Wayland WAYLAND_DISPLAY and XDG_RUNTIME_DIR too. Without a "
          "desktop, `backseat mcp --allow-launch APP` starts a private one");
    }
    ChildProcess child{
        {ProgramFolder() / "backseat", "serve", "--socket", socket, "--state-dir", state_dir},
        ChildProcess::Tie::kEndsWithUs};
    for (const std::string& app : launchable) child.words.push_back("--allow-launch=" + app);
    // Standard input and output belong to the protocol.
    const UniqueFd nothing(open("/dev/null", O_RDONLY | O_CLOEXEC));
    child.streams = {nothing.get(), STDERR_FILENO, -1};
    std::promise<absl::StatusOr<pid_t>> spawned;
    auto started = spawned.get_future();
    // The tie is to the thread that starts it, which must therefore last.
    ended_ = std::async(std::launch::async, [child, spawned = std::move(spawned)]() mutable {
      const absl::StatusOr<pid_t> pid = Spawn(child);
      spawned.set_value(pid);
      while (pid.ok() && waitpid(*pid, nullptr, 0) < 0 && errno == EINTR) {
      }
    });
    ASSIGN_OR_RETURN(pid_, started.get());
    return absl::OkStatus();
  }

  std::mutex mutex_;
  pid_t pid_ = 0;
  std::future<void> ended_;
};

}  // namespace

ServerStarter StartOnDemand() {
  return std::bind_front(&OwnServer::Ensure, std::make_shared<OwnServer>());
}

}  // namespace backseat::cli
