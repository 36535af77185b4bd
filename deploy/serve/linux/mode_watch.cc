#include <sys/inotify.h>

#include <array>
#include <cerrno>
#include <climits>
#include <thread>
#include <tuple>

#include "common/linux/wakeup.h"
#include "deploy/serve/confinement/sandbox.h"
#include "spdlog/spdlog.h"

namespace backseat::cli {
namespace {

class InotifyWatch final : public ModeWatch {
 public:
  InotifyWatch(KeptModes modes, UniqueFd events)
      : modes_(std::move(modes)), events_(std::move(events)), thread_([this] { Run(); }) {}
  ~InotifyWatch() override { ending_.Signal(); }

 private:
  void Run() const {
    std::array<pollfd, 2> sources{{{events_.get(), POLLIN, 0}, {ending_.fd(), POLLIN, 0}}};
    std::array<char, sizeof(inotify_event) + NAME_MAX + 1> event{};
    while (!ending_.Clear()) {
      poll(sources.data(), sources.size(), -1);
      std::ignore = read(events_.get(), event.data(), event.size());
      for (const std::filesystem::path& path : modes_.Restore()) {
        spdlog::warn("put back the mode of {}; stop the server to change it", path.string());
      }
    }
  }

  const KeptModes modes_;
  const UniqueFd events_;
  const Wakeup ending_;
  std::jthread thread_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<ModeWatch>> WatchModes(KeptModes modes) {
  const auto failed = [] {
    return absl::ErrnoToStatus(errno,
                               "cannot watch the server's files; raise the limits in "
                               "/proc/sys/fs/inotify");
  };
  UniqueFd events(inotify_init1(IN_CLOEXEC | IN_NONBLOCK));
  if (!events.valid()) return failed();
  for (const std::filesystem::path& path : modes.paths()) {
    // Its folder's watch still tells of a file that cannot have one.
    if (inotify_add_watch(events.get(), path.c_str(), IN_ATTRIB) < 0 && errno == ENOSPC) {
      return failed();
    }
  }
  return std::make_unique<InotifyWatch>(std::move(modes), std::move(events));
}

}  // namespace backseat::cli
