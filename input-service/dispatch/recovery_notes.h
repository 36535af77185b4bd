#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "common/os/unique_fd.h"

namespace backseat {

// Relative to the state directory.
inline constexpr const char* kRecoveryNotesFile = "run/input-notes";

// One change to the desktop that would outlive a killed service, such as a key that is down.
struct Note {
  // One word.
  std::string kind;
  std::vector<int64_t> values;

  auto operator<=>(const Note&) const = default;
};

// A file that always lists what the next run has to undo. Thread-safe.
//
// It is text: the line "backseat-input-notes 1", a line for each note with its kind and values,
// and the line "end", after which anything may follow.
class RecoveryNotes {
 public:
  // The file keeps the last run's notes until the first Set.
  static absl::StatusOr<std::unique_ptr<RecoveryNotes>> Open(const std::filesystem::path& path);

  // Empty if the file was missing, cut short or of another version.
  const std::vector<Note>& left_behind() const { return left_behind_; }

  // Replaces the notes of `owner`. Note a change before making it.
  void Set(const void* owner, std::vector<Note> notes);

 private:
  RecoveryNotes(UniqueFd file, std::vector<Note> left_behind, size_t size)
      : file_(std::move(file)), left_behind_(std::move(left_behind)), written_(size) {}

  const UniqueFd file_;
  const std::vector<Note> left_behind_;
  std::mutex mutex_;
  std::map<const void*, std::vector<Note>> notes_;
  size_t written_;
};

}  // namespace backseat
