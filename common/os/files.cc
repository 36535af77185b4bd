#include "common/os/files.h"

#include <fcntl.h>
#include <sys/file.h>

#include <array>
#include <cerrno>
#include <cstdlib>
#include <thread>

#include "absl/strings/str_cat.h"
#include "common/base/status_macros.h"
#include "common/os/unique_fd.h"

namespace backseat {
namespace {

absl::Status Failed(absl::string_view verb, const std::filesystem::path& path, int error = errno) {
  return absl::ErrnoToStatus(error, absl::StrCat("cannot ", verb, " ", path.string()));
}

}  // namespace

absl::StatusOr<std::string> ReadFile(const std::filesystem::path& path) {
  const UniqueFd file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file.valid()) return Failed("open", path);
  std::string content;
  std::array<char, 65536> buffer;
  while (true) {
    const ssize_t count = read(file.get(), buffer.data(), buffer.size());
    if (count == 0) return content;
    if (count > 0) content.append(buffer.data(), count);
    if (count < 0 && errno != EINTR) return Failed("read", path);
  }
}

absl::StatusOr<std::vector<std::filesystem::path>> ListFolder(const std::filesystem::path& folder) {
  std::vector<std::filesystem::path> paths;
  RETURN_IF_ERROR(
      VisitFolder(folder, [&](const std::filesystem::path& path) { paths.push_back(path); }));
  return paths;
}

absl::Status VisitFolder(const std::filesystem::path& folder,
                         const std::function<void(const std::filesystem::path&)>& visit) {
  std::error_code error;
  for (std::filesystem::directory_iterator it(folder, error), end; !error && it != end;
       it.increment(error)) {
    visit(it->path());
  }
  return error ? Failed("read", folder, error.value()) : absl::OkStatus();
}

absl::Status WriteAll(int file, absl::string_view content, const std::filesystem::path& name) {
  while (!content.empty()) {
    const ssize_t written = write(file, content.data(), content.size());
    if (written < 0 && errno != EINTR) return Failed("write", name);
    if (written > 0) content.remove_prefix(written);
  }
  return absl::OkStatus();
}

absl::Status ReplaceFile(const std::filesystem::path& path, absl::string_view content,
                         Survives survives) {
  const bool sync = survives == Survives::kPowerLoss;
  std::string draft = path.string() + ".draft-XXXXXX";
  const UniqueFd file(mkostemp(draft.data(), O_CLOEXEC));
  if (!file.valid()) return Failed("write", path);
  absl::Status written = WriteAll(file.get(), content, path);
  if (written.ok() &&
      ((sync && !SyncFile(file.get())) || rename(draft.c_str(), path.c_str()) != 0)) {
    written = Failed("write", path);
  }
  if (!written.ok()) {
    unlink(draft.c_str());
    return written;
  }
  if (!sync) return absl::OkStatus();
  return SyncDirectory(path.has_parent_path() ? path.parent_path() : ".");
}

bool SyncFile(int file) {
#ifdef F_FULLFSYNC
  // Only a network volume lacks it, and there the server keeps the data.
  if (fcntl(file, F_FULLFSYNC) == 0) return true;
  if (errno != ENOTSUP && errno != ENOTTY && errno != EINVAL) return false;
#endif
  return fsync(file) == 0;
}

absl::Status SyncDirectory(const std::filesystem::path& folder) {
  const UniqueFd directory(open(folder.c_str(), O_RDONLY | O_CLOEXEC));
  return directory.valid() && SyncFile(directory.get()) ? absl::OkStatus() : Failed("sync", folder);
}

absl::Status MakePrivateDirectory(const std::filesystem::path& path) {
  std::error_code error;
  std::filesystem::create_directories(path, error);
  if (!error) std::filesystem::permissions(path, std::filesystem::perms::owner_all, error);
  return error ? Failed("make the directory", path, error.value()) : absl::OkStatus();
}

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
