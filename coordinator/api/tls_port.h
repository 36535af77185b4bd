#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "coordinator/access/gatekeeper.h"

namespace grpc {
class ServerBuilder;
class ServerCredentials;
}  // namespace grpc

namespace backseat {

// A TCP port that speaks only TLS. New connections get the certificates as they are on disk.
class TlsPort {
 public:
  // gRPC would start with bad files, and fail each handshake.
  static absl::Status CheckCredentials(const std::filesystem::path& credentials);

  TlsPort(std::string address, const std::filesystem::path& credentials, Gatekeeper& gatekeeper);

  void AddTo(grpc::ServerBuilder& builder) const;
  // For a server that did not start with this port.
  absl::Status CannotListen() const;

 private:
  std::string address_;
  std::shared_ptr<grpc::ServerCredentials> credentials_;
};

}  // namespace backseat
