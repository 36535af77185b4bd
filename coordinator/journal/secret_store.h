#pragma once

#include <filesystem>
#include <map>
#include <mutex>
#include <string>

#include "absl/status/statusor.h"
#include "backseat/v1/secret.pb.h"

namespace backseat {

// The passwords that callers type by name, in one file of the state directory. Thread-safe.
class SecretStore {
 public:
  using Secrets = std::map<std::string, v1::StoreSecretRequest>;

  explicit SecretStore(const std::filesystem::path& state_dir);

  // Errors quote nothing of the file.
  absl::StatusOr<Secrets> Read() const;
  absl::Status Put(const v1::StoreSecretRequest& secret);
  absl::Status Remove(const std::string& name);

 private:
  absl::Status Write(const Secrets& secrets) const;

  const std::filesystem::path file_;
  std::mutex changing_;
};

}  // namespace backseat
