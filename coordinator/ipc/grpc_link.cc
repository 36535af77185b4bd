#include "coordinator/ipc/grpc_link.h"

#include <mutex>
#include <thread>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"
#include "backseat/ipc/v1/control.pb.h"
#include "backseat/ipc/v1/input.pb.h"
#include "common/base/error_reason.h"
#include "common/rpc/grant.h"
#include "common/rpc/rpc_name.h"
#include "common/rpc/rpc_status.h"
#include "common/state/state_layout.h"
#include "coordinator/ops/metrics.h"
#include "grpcpp/generic/generic_stub.h"
#include "grpcpp/impl/codegen/proto_utils.h"

namespace backseat {
namespace {

using google::protobuf::Message;
using std::chrono::milliseconds;

constexpr Duration kRestartPatience = std::chrono::seconds(5);
constexpr milliseconds kRetryPause(3);
constexpr milliseconds kLockPoll(50);
// A service that answers no ping for this long is frozen.
constexpr int kPingEveryMs = 1000;
constexpr int kPingTimeoutMs = 5000;

struct Service {
  const char* program;
  const char* grpc_name;
  const char* socket;
  bool fenced;
};

// One connection to one run of a service.
struct Session {
  std::shared_ptr<grpc::Channel> channel;
  std::string boot_nonce;
  uint64_t fence = 0;
};

std::shared_ptr<grpc::Channel> NewChannel(const char* socket) {
  grpc::ChannelArguments arguments;
  arguments.SetMaxReceiveMessageSize(-1);
  arguments.SetInt(GRPC_ARG_ENABLE_RETRIES, 0);
  // A shared subchannel would bring its reconnection back-off along.
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIME_MS, kPingEveryMs);
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, kPingTimeoutMs);
  arguments.SetInt(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  return grpc::CreateCustomChannel(absl::StrCat("unix:", socket),
                                   grpc::InsecureChannelCredentials(), arguments);
}

class GrpcLink final : public ServiceLink {
 public:
  GrpcLink(const Clock& clock, SigningKey key, Service service)
      : clock_(clock), key_(std::move(key)), service_(service) {}

  absl::Status AwaitReady() override { return Connect(clock_.Now() + kRestartPatience).status(); }

  absl::Status RaiseFence() override {
    const Instant give_up = clock_.Now() + kRestartPatience;
    std::unique_lock lock(mutex_, give_up);
    if (!lock) return Lost(absl::DeadlineExceededError("no answer"));
    session_.reset();
    must_fence_ = true;
    lock.unlock();
    return Connect(give_up).status();
  }

  std::vector<v1::Capability> Capabilities() override {
    const std::scoped_lock lock(capabilities_mutex_);
    return capabilities_;
  }

 protected:
  absl::Status Exchange(const Message& request, Message& response,
                        const CallOptions& options) override {
    const Instant start = clock_.Now();
    const absl::Cleanup count = [&] {
      metrics::CountServiceCall(RpcNameOf(request), clock_.Now() - start);
    };
    const Instant give_up = start + std::min(kRestartPatience, options.timeout);
    while (true) {
      ASSIGN_OR_RETURN(const std::shared_ptr<const Session> session,
                       Connect(give_up, options.sends_input ? nullptr : options.cancelled));
      // Asked with the fence in hand: a stop from now on raises it, and an earlier one shows here.
      const bool withdrawn = options.sends_input && options.cancelled && options.cancelled();
      absl::Status status = withdrawn ? absl::UnauthenticatedError("the grant was withdrawn")
                                      : Send(*session, request, response, options);
      const bool lost = absl::IsUnavailable(status) || absl::IsUnauthenticated(status);
      if (status.ok() || (!lost && !options.sends_input)) return status;
      Forget(*session, /*may_act=*/options.sends_input && !absl::IsUnauthenticated(status));
      if (options.sends_input) return status;
      if (clock_.Now() >= give_up) return Lost(status);
      std::this_thread::sleep_for(kRetryPause);
    }
  }

 private:
  absl::StatusOr<std::shared_ptr<const Session>> Connect(Instant give_up,
                                                         const Cancelled& cancelled = nullptr) {
    const auto abandoned = [&] { return cancelled && cancelled(); };
    std::unique_lock lock(mutex_, std::defer_lock);
    while (!lock.try_lock_for(kLockPoll)) {
      if (abandoned()) return absl::CancelledError("the call was cancelled");
      if (clock_.Now() >= give_up) return Lost(absl::DeadlineExceededError("no answer"));
    }
    while (!session_) {
      if (abandoned()) return absl::CancelledError("the call was cancelled");
      absl::StatusOr<Session> greeted = Greet(give_up);
      if (greeted.ok()) {
        session_ = std::make_shared<const Session>(*std::move(greeted));
      } else if (clock_.Now() >= give_up) {
        return Lost(greeted.status());
      } else {
        std::this_thread::sleep_for(kRetryPause);
      }
    }
    return session_;
  }

  absl::StatusOr<Session> Greet(Instant give_up) {
    Session session{NewChannel(service_.socket), "", 0};
    ipc::v1::HelloResponse hello;
    RETURN_IF_ERROR(
        Send(session, ipc::v1::HelloRequest(), hello, {.timeout = give_up - clock_.Now()}));
    session.boot_nonce = hello.boot_nonce();
    session.fence = hello.fence();
    std::unique_lock lock(capabilities_mutex_);
    capabilities_.clear();
    for (const int one : hello.capabilities())
      capabilities_.push_back(static_cast<v1::Capability>(one));
    lock.unlock();
    if (!service_.fenced || !must_fence_) return session;
    ++session.fence;
    ipc::v1::RaiseFenceResponse raised;
    RETURN_IF_ERROR(
        Send(session, ipc::v1::RaiseFenceRequest(), raised, {.timeout = give_up - clock_.Now()}));
    must_fence_ = false;
    return session;
  }

  // A raised fence ends everyone's batches, so only a batch that `may_act` unseen calls for one.
  void Forget(const Session& failed, bool may_act) {
    const std::scoped_lock lock(mutex_);
    const bool fenced_off =
        session_ && (session_->boot_nonce != failed.boot_nonce || session_->fence > failed.fence);
    if (may_act && !fenced_off) must_fence_ = true;
    if (must_fence_ || session_.get() == &failed) session_.reset();
  }

  absl::Status Send(const Session& session, const Message& request, Message& response,
                    const CallOptions& options) const {
    grpc::ClientContext context;
    context.set_deadline(gpr_time_add(gpr_now(GPR_CLOCK_MONOTONIC),
                                      gpr_time_from_nanos(options.timeout.count(), GPR_TIMESPAN)));
    context.AddMetadata(
        kGrantMetadataKey,
        MintGrant(request, {session.boot_nonce, session.fence, clock_.Now() + options.timeout},
                  key_));

    grpc::CompletionQueue queue;
    grpc::TemplatedGenericStub<Message, Message> stub(session.channel);
    const std::string method = MethodFor(request);
    const gpr_timespec poll = options.cancelled
                                  ? gpr_time_from_nanos(options.cancel_poll.count(), GPR_TIMESPAN)
                                  : gpr_inf_future(GPR_CLOCK_MONOTONIC);
    void* tag = &queue;
    const auto await = [&] {
      bool ok = false;
      while (queue.AsyncNext(&tag, &ok, poll) == grpc::CompletionQueue::TIMEOUT) {
        if (options.cancelled && options.cancelled()) context.TryCancel();
      }
      return ok;
    };
    grpc::Status status;
    if (options.on_message) {
      // The headers then leave with the request, and their sending is not told of.
      context.set_initial_metadata_corked(true);
      const auto call = stub.PrepareCall(&context, method, &queue);
      call->StartCall(tag);
      call->WriteLast(request, {}, tag);
      for (bool open = await(); open;) {
        call->Read(&response, tag);
        open = await();
        if (open) options.on_message(response);
      }
      call->Finish(&status, tag);
      await();
    } else {
      const auto call = stub.PrepareUnaryCall(&context, method, request, &queue);
      call->StartCall();
      call->Finish(&response, &status, tag);
      await();
    }
    return FromGrpc(status, context);
  }

  std::string MethodFor(const Message& request) const {
    const bool hello = request.GetDescriptor() == ipc::v1::HelloRequest::descriptor();
    return absl::StrCat("/backseat.ipc.v1.", hello ? "ControlService" : service_.grpc_name, "/",
                        RpcNameOf(request));
  }

  absl::Status Lost(const absl::Status& cause) const {
    return WithReason(absl::UnavailableError(
                          absl::StrCat(service_.program, " is down or frozen (", cause.message(),
                                       "); see the server's log, and try again")),
                      "SERVICE_LOST");
  }

  const Clock& clock_;
  const SigningKey key_;
  const Service service_;
  // Held while connecting, so that callers wait for one greeting.
  std::timed_mutex mutex_;
  std::shared_ptr<const Session> session_;
  // The next greeting raises the fence. At first that is against an earlier coordinator's grants.
  bool must_fence_ = true;
  std::mutex capabilities_mutex_;
  std::vector<v1::Capability> capabilities_;
};

}  // namespace

std::unique_ptr<ServiceLink> LinkToCapture(const Clock& clock, SigningKey grant_key) {
  return std::make_unique<GrpcLink>(
      clock, std::move(grant_key),
      Service{"backseat-capture", "CaptureService", state_layout::kCaptureSocket, false});
}

std::unique_ptr<ServiceLink> LinkToInput(const Clock& clock, SigningKey grant_key) {
  return std::make_unique<GrpcLink>(
      clock, std::move(grant_key),
      Service{"backseat-input", "InputService", state_layout::kInputSocket, true});
}

}  // namespace backseat
