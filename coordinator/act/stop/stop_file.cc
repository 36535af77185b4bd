#include "coordinator/act/stop/stop_file.h"

#include <fcntl.h>

#include <cerrno>

#include "absl/strings/strip.h"
#include "common/os/files.h"
#include "common/os/unique_fd.h"
#include "common/state/state_layout.h"
#include "google/protobuf/util/json_util.h"
#include "spdlog/spdlog.h"

namespace backseat {
namespace {

namespace fs = std::filesystem;

constexpr const char* kStopFile = "stop";
constexpr const char* kStopFormat = "backseat-stop 1\n";
// Enough for the longest name and note with every byte escaped.
constexpr size_t kStopFileBytes = 8192;

fs::path SpareIn(const fs::path& state_dir) {
  return state_dir / state_layout::kRun / "stop-spare";
}

}  // namespace

std::optional<v1::StopState> ReadStop(const fs::path& state_dir) {
  const absl::StatusOr<std::string> content = ReadFile(state_dir / kStopFile);
  if (absl::IsNotFound(content.status())) return std::nullopt;
  absl::string_view json = content.ok() ? *content : absl::string_view();
  v1::StopState stop;
  if (!absl::ConsumePrefix(&json, kStopFormat) ||
      !google::protobuf::util::JsonStringToMessage(std::string(json), &stop).ok()) {
    return v1::StopState();
  }
  return stop;
}

void ReserveStop(const fs::path& state_dir) {
  std::error_code error;
  if (fs::file_size(SpareIn(state_dir), error) == kStopFileBytes) return;
  ReplaceFile(SpareIn(state_dir), std::string(kStopFileBytes, ' '), Survives::kProcessCrash)
      .IgnoreError();
}

absl::Status WriteStop(const fs::path& state_dir, const v1::StopState& stop) {
  std::string json;
  static_cast<void>(google::protobuf::util::MessageToJsonString(stop, &json));
  std::string content = kStopFormat + json;
  content.resize(std::max(content.size(), kStopFileBytes - 1), ' ');
  content += '\n';

  // Writing over the spare and renaming it takes no new block and no new inode.
  const fs::path spare = SpareIn(state_dir);
  const UniqueFd file(open(spare.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600));
  if (!file.valid()) return absl::ErrnoToStatus(errno, "cannot write " + spare.string());
  if (write(file.get(), content.data(), content.size()) != std::ssize(content) ||
      fsync(file.get()) != 0) {
    spdlog::warn("the stop is stored without who made it and why");
  }
  const fs::path path = state_dir / kStopFile;
  if (rename(spare.c_str(), path.c_str()) != 0) {
    return absl::ErrnoToStatus(errno, "cannot write " + path.string());
  }
  return SyncDirectory(state_dir);
}

absl::Status RemoveStop(const fs::path& state_dir) {
  const fs::path path = state_dir / kStopFile;
  if (unlink(path.c_str()) != 0 && errno != ENOENT) {
    return absl::ErrnoToStatus(errno, "cannot remove " + path.string());
  }
  ReserveStop(state_dir);
  return SyncDirectory(state_dir);
}

}  // namespace backseat
