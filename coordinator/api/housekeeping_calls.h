#pragma once

#include <filesystem>

#include "backseat/v1/desktop.pb.h"
#include "coordinator/act/action_tools.h"
#include "coordinator/journal/exchange_folder.h"

namespace backseat {

// The calls for secrets, files and resets. Thread-safe. Requests must have passed CheckRequest.
class HousekeepingCalls {
 public:
  // `own_home` says that the desktop's apps have the state directory's home folder.
  HousekeepingCalls(const ActionTools& tools, const std::filesystem::path& state_dir, bool own_home)
      : tools_(tools), state_dir_(state_dir), own_home_(own_home), exchange_(state_dir) {}

  absl::StatusOr<v1::StoreSecretResponse> Serve(const Call&, const v1::StoreSecretRequest&);
  absl::StatusOr<v1::ListSecretsResponse> Serve(const Call&, const v1::ListSecretsRequest&) const;
  absl::StatusOr<v1::DeleteSecretResponse> Serve(const Call&, const v1::DeleteSecretRequest&);

  absl::StatusOr<v1::PutFileResponse> Serve(const Call&, const v1::PutFileRequest& head,
                                            const ExchangeFolder::Source& rest);
  absl::Status Serve(const Call&, const v1::FetchFileRequest&, const Sink<v1::FetchFileResponse>&);
  absl::StatusOr<v1::ListFilesResponse> Serve(const Call&, const v1::ListFilesRequest&);
  absl::StatusOr<v1::DeleteFileResponse> Serve(const Call&, const v1::DeleteFileRequest&);

  absl::StatusOr<v1::ResetDesktopResponse> Serve(const Call&, const v1::ResetDesktopRequest&);

 private:
  absl::Status Reset() const;

  const ActionTools tools_;
  const std::filesystem::path state_dir_;
  const bool own_home_;
  ExchangeFolder exchange_;
};

}  // namespace backseat
