#pragma once

#include <filesystem>
#include <functional>
#include <vector>

#include "absl/status/statusor.h"
#include "backseat/v1/desktop.pb.h"
#include "common/base/cancellation.h"
#include "common/os/unix_listener.h"
#include "common/rpc/grant.h"
#include "common/rpc/rpc_status.h"
#include "grpcpp/grpcpp.h"

namespace backseat {

// The command line of the capture and input services: --state-dir DIR. Exits
// after --help or a mistake.
std::filesystem::path ParseStateDirFlag(int argc, char** argv, const char* description);

// Makes the state directory if need be, and makes it the working directory.
absl::Status EnterStateDir(const std::filesystem::path& state_dir);

// Each may be left out.
struct ServerHooks {
  std::function<void(grpc::ServerBuilder&)> configure = nullptr;
  // Before the socket opens.
  std::function<void(grpc::Server&)> started = nullptr;
  // Follows `started` in every case, while calls are still taken.
  std::function<void()> stopping = nullptr;
  // Follows that, when every call has ended and the server still exists.
  std::function<void()> stopped = nullptr;
};

// Serves `services`, with health and reflection, on a unix socket until a stop
// signal. Calls that outlast `stopping` and a short grace are cancelled.
// INTERNAL if a port cannot be opened.
absl::Status ServeUntilStopped(const std::filesystem::path& socket, PeerCheck check,
                               const std::vector<grpc::Service*>& services,
                               const ServerHooks& hooks);

// Cancelled soon after the caller has hung up. It must not outlive the handler.
Cancellation HangUpOf(const grpc::ServerContext& context,
                      Duration within = std::chrono::milliseconds(100));

// The private side of the capture or input service. Enter the state directory first.
class ServiceHost {
 public:
  explicit ServiceHost(std::vector<v1::Capability> capabilities);

  // By the grant in the call's metadata.
  absl::StatusOr<VerifiedGrant> Admit(const grpc::ServerContext& context,
                                      const google::protobuf::Message& request);
  // By that, or by the pass for a call that only looks. Every handler starts with one of the two.
  absl::Status Check(const grpc::ServerContext& context, const google::protobuf::Message& request);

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

// Defines the handler of a private call in a class with a ServiceHost `host_`. The rest of the
// arguments make the response, or a StatusOr of it, from `request` and `context`.
#define BACKSEAT_HANDLE(Name, ...)                                                       \
  grpc::Status Name(grpc::ServerContext* context, const ipc::v1::Name##Request* request, \
                    ipc::v1::Name##Response* response) override {                        \
    if (const absl::Status checked = host_.Check(*context, *request); !checked.ok())     \
      return ToGrpc(checked, *context);                                                  \
    return Reply<ipc::v1::Name##Response>(__VA_ARGS__, response, *context);              \
  }
