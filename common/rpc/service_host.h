#pragma once

#include <filesystem>
#include <functional>
#include <vector>

#include "absl/status/statusor.h"
#include "backseat/v1/desktop.pb.h"
#include "common/os/peer_check.h"
#include "common/rpc/grant.h"
#include "common/rpc/rpc_status.h"
#include "grpcpp/grpcpp.h"

namespace backseat {

// Makes the state directory if need be, and makes it the working directory.
absl::Status EnterStateDir(const std::filesystem::path& state_dir);

// Each may be left out.
struct ServerHooks {
  std::function<void(grpc::ServerBuilder&)> add_ports = nullptr;
  // Before the socket opens.
  std::function<void(grpc::Server&)> started = nullptr;
  // Follows `started` in every case, while calls are still taken.
  std::function<void()> stopping = nullptr;
};

// Serves `services`, with health and reflection, on a unix socket until a stop
// signal. Calls that outlast `stopping` and a short grace are cancelled.
// INTERNAL if a port cannot be opened.
absl::Status ServeUntilStopped(const std::filesystem::path& socket, PeerCheck check,
                               const std::vector<grpc::Service*>& services,
                               const ServerHooks& hooks);

// The private side of the capture or input service. Enter the state directory first.
class ServiceHost {
 public:
  explicit ServiceHost(std::vector<v1::Capability> capabilities);

  // Every handler starts with this.
  absl::StatusOr<VerifiedGrant> Admit(const grpc::ServerContext& context,
                                      const google::protobuf::Message& request);

  // A whole handler: `work` takes the VerifiedGrant and returns a StatusOr<Response>.
  template <typename Response, typename Work>
  grpc::Status Handle(grpc::ServerContext* context, const google::protobuf::Message* request,
                      Response* response, Work work) {
    absl::StatusOr<VerifiedGrant> grant = Admit(*context, *request);
    if (!grant.ok()) return ToGrpc(grant.status(), *context);
    return Reply<Response>(work(*std::move(grant)), response, *context);
  }

  GrantGate& gate() { return gate_; }

  // ServeUntilStopped, with the control service beside `service`.
  absl::Status Serve(
      const std::filesystem::path& socket, grpc::Service& service,
      const std::function<void()>& stopping = [] {});

 private:
  GrantGate gate_;
  const std::vector<v1::Capability> capabilities_;
};

}  // namespace backseat
