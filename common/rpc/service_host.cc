#include "common/rpc/service_host.h"

#include <unistd.h>

#include <cerrno>
#include <cstdlib>

#include "CLI/CLI.hpp"
#include "absl/synchronization/mutex.h"
#include "backseat/ipc/v1/control.grpc.pb.h"
#include "common/base/status_macros.h"
#include "common/os/files.h"
#include "common/os/main_loop.h"
#include "common/os/unix_listener.h"
#include "common/state/state_dir.h"
#include "grpcpp/ext/proto_server_reflection_plugin.h"
#include "grpcpp/server_posix.h"

namespace backseat {
namespace {

constexpr auto kStopGrace = std::chrono::seconds(1);
// Above the largest batch that the limits allow people to bring.
constexpr int kMaxRequestBytes = 16 << 20;

absl::string_view MetadataOf(const grpc::ServerContext& context, const char* key) {
  const auto found = context.client_metadata().find(key);
  if (found == context.client_metadata().end()) return "";
  return {found->second.data(), found->second.size()};
}

class ControlService final : public ipc::v1::ControlService::Service {
 public:
  ControlService(ServiceHost& host, std::span<const v1::Capability> capabilities)
      : host_(host), capabilities_(capabilities) {}

  BACKSEAT_HANDLE(Hello, Greeting())

 private:
  ipc::v1::HelloResponse Greeting() const {
    ipc::v1::HelloResponse hello;
    hello.set_boot_nonce(host_.gate().boot_nonce());
    hello.set_fence(host_.gate().fence());
    hello.set_pass(host_.gate().pass());
    hello.mutable_capabilities()->Add(capabilities_.begin(), capabilities_.end());
    return hello;
  }

  ServiceHost& host_;
  const std::span<const v1::Capability> capabilities_;
};

// OpenSSL takes a millisecond to parse a key, and a Hello comes each second.
class GrantKeyFile {
 public:
  absl::StatusOr<VerifyingKey> operator()() {
    ASSIGN_OR_RETURN(const std::string pem, ReadFile(state_layout::kGrantPublicKey));
    if (!key_.ok() || pem != pem_) key_ = VerifyingKey::FromPem(pem);
    pem_ = pem;
    return key_;
  }

 private:
  std::string pem_;
  absl::StatusOr<VerifyingKey> key_;
};

}  // namespace

std::filesystem::path ParseStateDirFlag(int argc, char** argv, const char* description) {
  CLI::App app(description);
  app.footer("`backseat serve` starts this program; it is not meant to be run by hand.");
  std::string state_dir;
  app.add_option("--state-dir", state_dir, "The coordinator's state directory")->required();
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    std::exit(app.exit(error));  // NOLINT(concurrency-mt-unsafe): no thread has started.
  }
  return state_dir;
}

absl::Status EnterStateDir(const std::filesystem::path& state_dir) {
  RETURN_IF_ERROR(ClaimStateDir(state_dir));
  if (chdir(state_dir.c_str()) != 0) {
    return absl::ErrnoToStatus(errno, "cannot enter " + state_dir.string());
  }
  return absl::OkStatus();
}

absl::Status ServeUntilStopped(const std::filesystem::path& socket, PeerCheck check,
                               const std::vector<grpc::Service*>& services,
                               const ServerHooks& hooks) {
  // Debian builds Abseil with its debugging checks, which gRPC would pay for at every lock.
  absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);
  // Never undone. After a large reply, gRPC's own teardown waits up to 10 s for one of its threads.
  grpc_init();
  grpc::EnableDefaultHealthCheckService(true);
  grpc::reflection::InitProtoReflectionServerBuilderPlugin();
  grpc::ServerBuilder builder;
  builder.SetMaxReceiveMessageSize(kMaxRequestBytes);
  // The coordinator pings during calls, to notice a frozen service.
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MAX_PING_STRIKES, 0);
  // Spare threads stay, rather than one being started for each call.
  builder.SetSyncServerOption(grpc::ServerBuilder::MAX_POLLERS, 4);
  for (grpc::Service* service : services) builder.RegisterService(service);
  if (hooks.configure) hooks.configure(builder);
  const std::unique_ptr<grpc::Server> server = builder.BuildAndStart();
  if (!server) return absl::InternalError("gRPC did not start");
  if (hooks.started) hooks.started(*server);
  auto listener = UnixListener::Start(socket, check, [&](UniqueFd peer) {
    grpc::AddInsecureChannelFromFd(server.get(), peer.Release());
  });
  if (listener.ok()) AwaitStopSignal();
  if (hooks.stopping) hooks.stopping();
  if (listener.ok()) listener->reset();
  server->Shutdown(std::chrono::system_clock::now() + kStopGrace);
  if (hooks.stopped) hooks.stopped();
  return listener.status();
}

Cancellation HangUpOf(const grpc::ServerContext& context, Duration within) {
  return Cancellation::When([&context] { return context.IsCancelled(); }, within);
}

ServiceHost::ServiceHost(std::vector<v1::Capability> capabilities)
    : gate_(SystemClock(), GrantKeyFile()), capabilities_(std::move(capabilities)) {}

absl::StatusOr<VerifiedGrant> ServiceHost::Admit(const grpc::ServerContext& context,
                                                 const google::protobuf::Message& request) {
  return gate_.Admit(MetadataOf(context, kGrantMetadataKey), request);
}

absl::Status ServiceHost::Check(const grpc::ServerContext& context,
                                const google::protobuf::Message& request) {
  return OnlyLooks(request) ? gate_.CheckPass(MetadataOf(context, kPassMetadataKey))
                            : Admit(context, request).status();
}

absl::Status ServiceHost::Serve(const std::filesystem::path& socket, grpc::Service& service,
                                const std::function<void()>& stopping) {
  // While an earlier run lives it may still send, so it must not be replaced.
  ASSIGN_OR_RETURN(const UniqueFd lock,
                   LockFile(socket.string() + ".lock", SystemClock().Now() + kLockPatience));
  ControlService control(*this, capabilities_);
  return ServeUntilStopped(socket, CheckPeerIsCoordinator, {&service, &control},
                           {.stopping = stopping});
}

}  // namespace backseat
