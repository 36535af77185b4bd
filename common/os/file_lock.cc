#include "common/os/file_lock.h"

#include <fcntl.h>
#include <sys/file.h>

#include <cerrno>
#include <thread>

namespace backseat {

absl::StatusOr<UniqueFd> LockFile(const std::filesystem::path& path, Instant deadline) {
  UniqueFd file(open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600));
  if (!file.valid()) return absl::ErrnoToStatus(errno, "cannot open " + path.string());
  // flock has no timeout of its own.
  while (flock(file.get(), LOCK_EX | LOCK_NB) != 0) {
    if (errno != EWOULDBLOCK) return absl::ErrnoToStatus(errno, "cannot lock " + path.string());
    if (SystemClock().Now() >= deadline) {
      return absl::AlreadyExistsError("another process holds " + path.string());
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
  return file;
}

}  // namespace backseat
