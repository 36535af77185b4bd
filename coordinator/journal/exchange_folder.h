#pragma once

#include <filesystem>
#include <functional>
#include <mutex>
#include <string>

#include "absl/status/statusor.h"
#include "backseat/v1/desktop.pb.h"
#include "common/os/unique_fd.h"

namespace backseat {

// INVALID_ARGUMENT unless this can be ExchangedFile.name.
absl::Status CheckFileName(const std::string& name);
absl::Status CheckFileSize(uint64_t bytes, uint64_t most_bytes);

// The one folder that callers write and read files in. Apps may change it at any time, so each use
// goes by a descriptor and follows no link. Names must have passed CheckFileName. Thread-safe.
class ExchangeFolder {
 public:
  // Gives the next piece, or nothing at the end.
  using Source = std::function<std::optional<std::string>()>;
  // Makes the file appear.
  using Publish = std::function<absl::Status()>;

  // Removes what a crash has left of uploads.
  explicit ExchangeFolder(const std::filesystem::path& state_dir);

  // Once all is on disk, `commit` decides. Nothing stays unless it publishes.
  absl::Status Put(
      const v1::PutFileRequest& head, const Source& source,
      const std::function<absl::Status(const v1::ExchangedFile&, const Publish&)>& commit);

  // `begin` gets the digest before any piece leaves.
  absl::Status Fetch(const std::string& name, uint64_t most_bytes,
                     const std::function<absl::Status(const v1::ExchangedFile&)>& begin,
                     const std::function<bool(absl::string_view)>& take) const;

  absl::StatusOr<v1::ListFilesResponse> List() const;
  // NOT_FOUND unless it is a plain file.
  absl::Status CheckPresent(const std::string& name) const;
  absl::Status Remove(const std::string& name) const;

 private:
  absl::StatusOr<UniqueFd> OpenFolder() const;
  absl::StatusOr<UniqueFd> OpenFile(const std::string& name) const;
  absl::StatusOr<UniqueFd> Reserve(int folder, const std::string& draft, uint64_t bytes);
  v1::ExchangedFile Describe(const std::string& name, uint64_t bytes) const;

  const std::filesystem::path path_;
  std::mutex reserving_;
};

}  // namespace backseat
