#include "common/os/unix_listener.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>

#include <array>
#include <cerrno>

#include "absl/strings/str_cat.h"
#include "common/base/status_macros.h"
#include "spdlog/spdlog.h"

namespace backseat {
namespace {

UniqueFd Adopt(int fd) {
  if (fd >= 0) {
    fcntl(fd, F_SETFD, FD_CLOEXEC);
    fcntl(fd, F_SETFL, O_NONBLOCK);
  }
  return UniqueFd(fd);
}

}  // namespace

absl::Status CheckSocketPath(const std::filesystem::path& path) {
  constexpr size_t kLongest = sizeof(sockaddr_un::sun_path) - 1;
  if (path.native().size() > kLongest) {
    return absl::InvalidArgumentError(absl::StrCat("the socket's path ", path.string(), " is over ",
                                                   kLongest, " bytes; give a shorter one"));
  }
  std::error_code missing;
  const auto found = std::filesystem::symlink_status(path, missing);
  if (std::filesystem::exists(found) && !std::filesystem::is_socket(found)) {
    return absl::InvalidArgumentError(
        absl::StrCat(path.string(), " exists and is not a socket; give another path"));
  }
  return absl::OkStatus();
}

absl::StatusOr<std::unique_ptr<UnixListener>> UnixListener::Start(const std::filesystem::path& path,
                                                                  PeerCheck check, Accept accept) {
  RETURN_IF_ERROR(CheckSocketPath(path));
  sockaddr_un address{};
  address.sun_family = AF_UNIX;
  path.native().copy(address.sun_path, sizeof(address.sun_path));
  unlink(path.c_str());

  UniqueFd listening = Adopt(socket(AF_UNIX, SOCK_STREAM, 0));
  std::array<int, 2> ends{};
  if (!listening.valid() ||
      bind(listening.get(), reinterpret_cast<sockaddr*>(&address), sizeof(address)) != 0 ||
      chmod(path.c_str(), 0600) != 0 || listen(listening.get(), SOMAXCONN) != 0 ||
      pipe(ends.data()) != 0) {
    return absl::ErrnoToStatus(errno, "cannot listen on " + path.string());
  }
  std::unique_ptr<UnixListener> listener(new UnixListener());
  listener->path_ = path;
  listener->socket_ = std::move(listening);
  listener->stopped_ = Adopt(ends[0]);
  listener->stop_ = Adopt(ends[1]);
  listener->thread_ = std::thread(&UnixListener::Run, listener.get(), check, std::move(accept));
  return listener;
}

UnixListener::~UnixListener() {
  stop_ = UniqueFd();
  thread_.join();
  unlink(path_.c_str());
}

void UnixListener::Run(PeerCheck check, const Accept& accept) {
  std::array<pollfd, 2> waits{{{stopped_.get(), POLLIN, 0}, {socket_.get(), POLLIN, 0}}};
  while (poll(waits.data(), waits.size(), -1) < 0 || waits[0].revents == 0) {
    UniqueFd peer = Adopt(::accept(socket_.get(), nullptr, nullptr));
    if (!peer.valid()) {
      // Out of descriptors, the socket stays readable: do not spin on it.
      if (errno == EMFILE || errno == ENFILE) poll(waits.data(), 1, 100);
    } else if (const absl::Status checked = check(peer.get()); checked.ok()) {
      accept(std::move(peer));
    } else {
      spdlog::warn("closed a connection: {}", std::string(checked.message()));
    }
  }
}

}  // namespace backseat
