#pragma once

#include <sys/stat.h>

#include <ctime>
#include <filesystem>
#include <memory>
#include <mutex>
#include <string>
#include <tuple>

#include "absl/status/statusor.h"
#include "common/os/files.h"
#include "spdlog/spdlog.h"

namespace backseat {

// A small file that is read again when it has changed. That is asked at every use, so a change
// counts at once. `Content` has a static Parse(text, file name). Thread-safe.
template <typename Content>
class LiveFile {
 public:
  struct Version {
    // Why the file cannot be used as it is now.
    absl::Status problem;
    // The last content that was good. Null if there never was one.
    std::shared_ptr<const Content> content;
  };

  // `consequence` follows the log's word of a problem.
  LiveFile(std::filesystem::path path, const char* consequence)
      : path_(std::move(path)), consequence_(consequence) {}

  Version Read() {
    const std::scoped_lock lock(mutex_);
    const std::time_t now = std::time(nullptr);
    struct stat facts = {};
    stat(path_.c_str(), &facts);
    const Stamp stamp{facts.st_dev, facts.st_ino, facts.st_size, facts.st_ctime};
    if (stamp == stamp_) return version_;
    absl::StatusOr<std::string> text = ReadFile(path_);
    // A second change within the same second would leave the same stamp.
    stamp_ = text.ok() && now > facts.st_ctime + 1 ? std::optional(stamp) : std::nullopt;
    if (text == text_) return version_;
    text_ = std::move(text);
    absl::StatusOr<Content> parsed =
        text_.ok() ? Content::Parse(*text_, path_.string()) : text_.status();
    version_.problem = parsed.status();
    if (version_.content && parsed.ok()) spdlog::info("read {} again", path_.string());
    if (version_.content && !parsed.ok()) {
      spdlog::error("{} ({})", std::string(parsed.status().message()), consequence_);
    }
    if (parsed.ok()) version_.content = std::make_shared<const Content>(*std::move(parsed));
    return version_;
  }

 private:
  using Stamp = std::tuple<dev_t, ino_t, off_t, std::time_t>;

  const std::filesystem::path path_;
  const char* const consequence_;
  std::mutex mutex_;
  std::optional<Stamp> stamp_;
  absl::StatusOr<std::string> text_;
  Version version_;
};

}  // namespace backseat
