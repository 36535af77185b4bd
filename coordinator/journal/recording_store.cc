#include "coordinator/journal/recording_store.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <string_view>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "common/base/error_reason.h"
#include "common/base/status_macros.h"
#include "common/os/files.h"
#include "coordinator/ops/limits.h"
#include "google/protobuf/util/json_util.h"
#include "google/protobuf/util/time_util.h"
#include "spdlog/spdlog.h"

namespace backseat {
namespace {

namespace fs = std::filesystem;
namespace json = google::protobuf::util;

// The first line. The recording, its request and its apps follow, each a line of protobuf's JSON.
constexpr const char* kRecordingFormat = "backseat-recording 1";
constexpr uintmax_t kReservedBytes = 32 << 20;

absl::Status WriteFacts(const fs::path& path, const StoredRecording& stored) {
  std::string recording;
  std::string request;
  std::string apps;
  static_cast<void>(json::MessageToJsonString(stored.apps, &apps));
  static_cast<void>(json::MessageToJsonString(stored.recording, &recording));
  static_cast<void>(json::MessageToJsonString(stored.request, &request));
  return ReplaceFile(
      path, absl::StrCat(kRecordingFormat, "\n", recording, "\n", request, "\n", apps, "\n"),
      Survives::kPowerLoss);
}

absl::StatusOr<StoredRecording> ReadFacts(const fs::path& path) {
  ASSIGN_OR_RETURN(const std::string text, ReadFile(path));
  const std::vector<std::string> lines = absl::StrSplit(text, '\n', absl::SkipWhitespace());
  if (lines.empty() || absl::StripAsciiWhitespace(lines[0]) != kRecordingFormat) {
    return absl::FailedPreconditionError(absl::StrCat("it does not begin with \"", kRecordingFormat,
                                                      "\"; a later Backseat may read it"));
  }
  StoredRecording stored;
  if (lines.size() != 4 || !json::JsonStringToMessage(lines[3], &stored.apps).ok() ||
      !json::JsonStringToMessage(lines[1], &stored.recording).ok() ||
      !json::JsonStringToMessage(lines[2], &stored.request).ok() ||
      stored.recording.id() != path.stem()) {
    return absl::DataLossError("it is damaged; the video beside it may still play");
  }
  return stored;
}

}  // namespace

// A file is a row of boxes, each led by its length and its type. A fragment is an index and then
// its data, and is far too short for the 64-bit form of a length.
uint64_t PlayableLength(int file, uint64_t known) {
  struct stat facts = {};
  if (fstat(file, &facts) != 0) return known;
  std::array<char, 8> head{};
  auto at = static_cast<off_t>(known);
  while (pread(file, head.data(), head.size(), at) == std::ssize(head)) {
    off_t length = 0;
    for (int i = 0; i < 4; ++i) length = (length * 256) + static_cast<uint8_t>(head[i]);
    if (length < std::ssize(head) || length > facts.st_size - at) break;
    at += length;
    const std::string_view type(&head[4], 4);
    if (type != "ftyp" && type != "moof") known = at;
  }
  return known;
}

absl::StatusOr<std::unique_ptr<RecordingStore>> RecordingStore::Open(const fs::path& folder,
                                                                     Retention retention) {
  RETURN_IF_ERROR(MakePrivateDirectory(folder));
  std::unique_ptr<RecordingStore> store(new RecordingStore(folder, retention));
  ASSIGN_OR_RETURN(const std::vector<fs::path> paths, ListFolder(folder));
  for (const fs::path& path : paths) {
    if (path.extension() != ".info") continue;
    if (const absl::StatusOr<StoredRecording> stored = ReadFacts(path); stored.ok()) {
      store->recordings_[stored->recording.id()] = *stored;
    } else {
      spdlog::warn("leaving {} alone: {}", path.string(), std::string(stored.status().message()));
    }
  }
  for (const StoredRecording& stored : store->List()) {
    if (stored.recording.state() == v1::RECORDING_STATE_RUNNING) {
      store->Recover(stored.recording.id());
    }
  }
  return store;
}

void RecordingStore::Recover(const std::string& id) {
  // The encoder of a coordinator that was killed takes a moment to finish the file.
  LockFile(VideoPath(id), SystemClock().Now() + kLockPatience).IgnoreError();
  struct stat facts = {};
  stat(VideoPath(id).c_str(), &facts);
  End(id, v1::RECORDING_STATE_INTERRUPTED, "the server died",
      std::chrono::system_clock::from_time_t(facts.st_mtime + 1));
}

absl::StatusOr<UniqueFd> RecordingStore::Add(const StoredRecording& stored) {
  const std::string& id = stored.recording.id();
  const std::scoped_lock lock(mutex_);
  RETURN_IF_ERROR(CheckSpace());
  // The facts come first and go last, so that no video is ever left that nothing would prune.
  RETURN_IF_ERROR(WriteFacts(FactsPath(id), stored));
  recordings_[id] = stored;
  return LockFile(VideoPath(id), {});
}

void RecordingStore::End(const std::string& id, v1::RecordingState state,
                         const std::string& message, WallTime time) {
  // An encoder that still has the file keeps it whole. Readers stop at the same place anyway.
  if (const absl::StatusOr<UniqueFd> video = LockFile(VideoPath(id), {}); video.ok()) {
    std::error_code ignored;
    if (state == v1::RECORDING_STATE_INTERRUPTED) {
      fs::resize_file(VideoPath(id), PlayableLength(video->get()), ignored);
    }
    SyncFile(video->get());
  }
  const std::scoped_lock lock(mutex_);
  StoredRecording& stored = recordings_.at(id);
  stored.recording.set_state(state);
  stored.recording.set_message(message);
  *stored.recording.mutable_end_time() = ToProto(time);
  // If this fails, the next start takes the recording for an interrupted one.
  if (const absl::Status written = WriteFacts(FactsPath(id), stored); !written.ok()) {
    spdlog::warn("{}", std::string(written.message()));
  }
}

void RecordingStore::Remove(const std::string& id) {
  const std::scoped_lock lock(mutex_);
  if (recordings_.erase(id) == 0) return;
  std::error_code ignored;
  fs::remove(VideoPath(id), ignored);
  fs::remove(FactsPath(id), ignored);
}

StoredRecording RecordingStore::Measured(StoredRecording stored) const {
  std::error_code missing;
  const uintmax_t size = fs::file_size(VideoPath(stored.recording.id()), missing);
  stored.recording.set_size_bytes(missing ? 0 : size);
  return stored;
}

bool RecordingStore::IsPurged(const StoredRecording& stored) const {
  std::error_code unknown;
  return stored.recording.state() != v1::RECORDING_STATE_RUNNING &&
         !fs::exists(FactsPath(stored.recording.id()), unknown) && !unknown;
}

std::optional<StoredRecording> RecordingStore::Find(const std::string& id) const {
  const std::scoped_lock lock(mutex_);
  const auto found = recordings_.find(id);
  if (found == recordings_.end() || IsPurged(found->second)) return std::nullopt;
  return Measured(found->second);
}

std::vector<StoredRecording> RecordingStore::List() const {
  const std::scoped_lock lock(mutex_);
  std::vector<StoredRecording> list;
  list.reserve(recordings_.size());
  for (const auto& [id, stored] : recordings_) {
    if (!IsPurged(stored)) list.push_back(Measured(stored));
  }
  std::ranges::sort(list, [](const StoredRecording& a, const StoredRecording& b) {
    return a.recording.start_time() < b.recording.start_time();
  });
  return list;
}

absl::StatusOr<UniqueFd> RecordingStore::OpenVideo(const std::string& id) const {
  UniqueFd video(open(VideoPath(id).c_str(), O_RDONLY | O_CLOEXEC));
  if (!video.valid()) return absl::ErrnoToStatus(errno, "cannot open the recording's video");
  return video;
}

absl::Status RecordingStore::CheckSpace() const {
  std::error_code unknown;
  if (fs::space(folder_, unknown).available >= kReservedBytes) return absl::OkStatus();
  return WithReason(
      absl::ResourceExhaustedError(
          "the state directory's disk is full; free some space, or delete recordings"),
      "STORAGE_FULL");
}

uint64_t RecordingStore::MostBytesOfOne() const {
  return retention_.max_bytes / limits::kRunningRecordings;
}

void RecordingStore::Prune(WallTime now) {
  const std::vector<StoredRecording> list = List();
  uint64_t total = 0;
  for (const StoredRecording& stored : list) total += stored.recording.size_bytes();
  const auto oldest_kept =
      ToProto(std::chrono::floor<WallTime::duration>(now - retention_.max_age));
  for (const StoredRecording& stored : list) {
    const v1::Recording& recording = stored.recording;
    if (recording.state() == v1::RECORDING_STATE_RUNNING) continue;
    if (total <= retention_.max_bytes && recording.end_time() >= oldest_kept) continue;
    Remove(recording.id());
    total -= recording.size_bytes();
  }
}

}  // namespace backseat
