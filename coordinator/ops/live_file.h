#pragma once

#include <filesystem>
#include <memory>
#include <mutex>
#include <string>

#include "absl/status/statusor.h"
#include "common/os/files.h"
#include "spdlog/spdlog.h"

namespace backseat {

// A small file that is read at every use, so that a change counts at once, and parsed when it has
// changed. `Content` has a static Parse(text, file name). Thread-safe.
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
    absl::StatusOr<std::string> text = ReadFile(path_);
    if (text == text_) return reading_;
    text_ = std::move(text);
    absl::StatusOr<Content> parsed =
        text_.ok() ? Content::Parse(*text_, path_.string()) : text_.status();
    reading_.problem = parsed.status();
    if (reading_.content && parsed.ok()) spdlog::info("read {} again", path_.string());
    if (reading_.content && !parsed.ok()) {
      spdlog::error("{} ({})", std::string(parsed.status().message()), consequence_);
    }
    if (parsed.ok()) reading_.content = std::make_shared<const Content>(*std::move(parsed));
    return reading_;
  }

 private:
  const std::filesystem::path path_;
  const char* const consequence_;
  std::mutex mutex_;
  absl::StatusOr<std::string> text_;
  Version reading_;
};

}  // namespace backseat
