#include "input-service/dispatch/recovery_notes.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "common/os/files.h"
#include "spdlog/spdlog.h"

namespace backseat {
namespace {

constexpr const char* kHeader = "backseat-input-notes 1\n";

std::vector<Note> Parse(absl::string_view text) {
  if (!absl::ConsumePrefix(&text, kHeader)) return {};
  std::vector<Note> notes;
  for (const absl::string_view line : absl::StrSplit(text, '\n')) {
    if (line == "end") return notes;
    const std::vector<absl::string_view> words = absl::StrSplit(line, ' ');
    Note& note = notes.emplace_back(Note{std::string(words[0]), {}});
    for (size_t i = 1; i < words.size(); ++i) {
      if (!absl::SimpleAtoi(words[i], &note.values.emplace_back())) return {};
    }
  }
  return {};
}

}  // namespace

absl::StatusOr<std::unique_ptr<RecoveryNotes>> RecoveryNotes::Open(
    const std::filesystem::path& path) {
  const std::string text = ReadFile(path).value_or("");
  UniqueFd file(open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600));
  if (!file.valid()) return absl::ErrnoToStatus(errno, "cannot open " + path.string());
  return std::unique_ptr<RecoveryNotes>(
      new RecoveryNotes(std::move(file), Parse(text), text.size()));
}

void RecoveryNotes::Set(const void* owner, std::vector<Note> notes) {
  const std::scoped_lock lock(mutex_);
  if (notes.empty()) {
    if (notes_.erase(owner) == 0) return;
  } else {
    notes_[owner] = std::move(notes);
  }
  std::string text = kHeader;
  for (const auto& [ignored, owned] : notes_) {
    for (const Note& note : owned) {
      text += note.kind;
      for (const int64_t value : note.values) absl::StrAppend(&text, " ", value);
      text += '\n';
    }
  }
  text += "end\n";
  // Earlier notes tell which keys were typed, so none of them may stay behind the end.
  const size_t length = text.size();
  text.resize(std::max(length, std::exchange(written_, length)), '\n');
  // One write in place takes microseconds, where replacing the file would wait for the disk.
  if (pwrite(file_.get(), text.data(), text.size(), 0) < 0) {
    spdlog::warn("{}", absl::ErrnoToStatus(errno, "cannot write the recovery notes").ToString());
  }
}

}  // namespace backseat
