#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "backseat/ipc/v1/target.pb.h"
#include "backseat/v1/recording.pb.h"
#include "common/os/unique_fd.h"
#include "coordinator/journal/content_store.h"

namespace backseat {

// Where the last whole fragment of a fragmented MP4 file ends: what lies before that plays.
// `known` is 0, or an earlier answer for the same file.
uint64_t PlayableLength(int file, uint64_t known = 0);

struct StoredRecording {
  v1::Recording recording;
  v1::StartRecordingRequest request;
  // The apps that its caller could see.
  ipc::v1::AppFilter apps;
};

// A folder of videos, each with a file of facts beside it. Thread-safe.
class RecordingStore {
 public:
  // Marks as interrupted what a crash left running.
  static absl::StatusOr<std::unique_ptr<RecordingStore>> Open(const std::filesystem::path& folder,
                                                              Retention retention);

  // Gives the empty video, to be written. It is locked for as long as any process has it open.
  absl::StatusOr<UniqueFd> Add(const StoredRecording& stored);
  // Cuts the video after its last whole fragment.
  void End(const std::string& id, v1::RecordingState state, const std::string& message,
           WallTime time);
  void Remove(const std::string& id);

  std::optional<StoredRecording> Find(const std::string& id) const;
  // Oldest first.
  std::vector<StoredRecording> List() const;
  absl::StatusOr<UniqueFd> OpenVideo(const std::string& id) const;

  // RESOURCE_EXHAUSTED when the disk is so full that the journal needs the rest.
  absl::Status CheckSpace() const;
  // Small enough that the running ones together stay within the retention.
  uint64_t MostBytesOfOne() const;
  // Removes ended recordings, oldest first, until the rest is within the retention.
  void Prune(WallTime now);

 private:
  RecordingStore(std::filesystem::path folder, Retention retention)
      : folder_(std::move(folder)), retention_(retention) {}

  std::filesystem::path VideoPath(const std::string& id) const { return folder_ / (id + ".mp4"); }
  std::filesystem::path FactsPath(const std::string& id) const { return folder_ / (id + ".info"); }
  StoredRecording Measured(StoredRecording stored) const;
  // `backseat purge` removes files behind our back.
  bool IsPurged(const StoredRecording& stored) const;
  void Recover(const std::string& id);

  const std::filesystem::path folder_;
  const Retention retention_;
  mutable std::mutex mutex_;
  std::map<std::string, StoredRecording> recordings_;
};

}  // namespace backseat
