#include "coordinator/api/desktop_service.h"

#include "backseat/v1/desktop.grpc.pb.h"
#include "common/base/error_reason.h"
#include "common/rpc/grant.h"
#include "common/rpc/service_host.h"
#include "coordinator/api/event_calls.h"
#include "coordinator/api/health.h"
#include "coordinator/api/identity.h"
#include "coordinator/api/request_checks.h"
#include "coordinator/ops/drain.h"
#include "coordinator/ops/metrics.h"
#include "spdlog/spdlog.h"

namespace backseat {
namespace {

using grpc::ServerContext;

std::optional<std::string> DesktopNamedIn(const ServerContext& context) {
  const auto named = context.client_metadata().find("backseat-desktop");
  if (named == context.client_metadata().end()) return std::nullopt;
  return std::string(named->second.data(), named->second.size());
}

// Runs a whole call, and counts it.
grpc::Status Metered(ServerContext& context, const google::protobuf::Message& request,
                     const std::function<absl::Status()>& serve) {
  const Instant start = SystemClock().Now();
  const absl::Status end = serve();
  metrics::CountRpc(RpcNameOf(request), end.code(), SystemClock().Now() - start);
  return ToGrpc(end, context);
}

#define BACKSEAT_SERVE(Name)                                                  \
  grpc::Status Name(ServerContext* context, const v1::Name##Request* request, \
                    v1::Name##Response* response) override {                  \
    return Handle(*context, *request, response);                              \
  }
#define BACKSEAT_STREAM(Name)                                                  \
  grpc::Status Name(ServerContext* context, const v1::Name##Request* request,  \
                    grpc::ServerWriter<v1::Name##Response>* writer) override { \
    return Stream(*context, *request, *writer);                                \
  }

class DesktopService final : public ServiceWithEvents {
 public:
  DesktopService(Gatekeeper& gatekeeper, const Fleet& fleet, Drain& drain, Coordinator& coordinator)
      : gatekeeper_(gatekeeper), fleet_(fleet), drain_(drain), coordinator_(coordinator) {}

  grpc::Status ListDesktops(ServerContext* context, const v1::ListDesktopsRequest* request,
                            v1::ListDesktopsResponse* response) override {
    return Metered(*context, *request, [&]() -> absl::Status {
      RETURN_IF_ERROR(gatekeeper_.Admit(IdentityOf(*context), *request).status());
      ASSIGN_OR_RETURN(const std::vector<std::string> names, fleet_.Names());
      response->mutable_names()->Assign(names.begin(), names.end());
      return absl::OkStatus();
    });
  }
  grpc::Status Act(ServerContext* context, const v1::ActRequest* request,
                   v1::ActResponse* response) override {
    if (const std::shared_ptr<void> running = drain_.Enter()) {
      return Handle(*context, *request, response);
    }
    return Metered(*context, *request, [] {
      return WithReason(absl::UnavailableError("the server is stopping, and this call ran nothing; "
                                               "try again, with the same request_id"),
                        "SHUTTING_DOWN");
    });
  }

  grpc::Status PutFile(ServerContext* context, grpc::ServerReader<v1::PutFileRequest>* reader,
                       v1::PutFileResponse* response) override {
    v1::PutFileRequest head;
    reader->Read(&head);
    const ExchangeFolder::Source rest = [&]() -> std::optional<std::string> {
      v1::PutFileRequest next;
      return reader->Read(&next) ? std::optional(std::move(*next.mutable_data())) : std::nullopt;
    };
    return Handle(*context, head, response, rest);
  }

  // Most such calls are idle for hours, so they hold no thread.
  EventCalls& event_calls() { return event_calls_; }

  BACKSEAT_SERVE(GetDesktop)
  BACKSEAT_SERVE(ListWindows)
  BACKSEAT_SERVE(Observe)
  BACKSEAT_SERVE(GetAction)
  BACKSEAT_SERVE(CancelAction)
  BACKSEAT_SERVE(Release)
  BACKSEAT_SERVE(WaitFor)
  BACKSEAT_SERVE(ListApps)
  BACKSEAT_SERVE(ReadClipboard)
  BACKSEAT_SERVE(OpenSession)
  BACKSEAT_SERVE(CloseSession)
  BACKSEAT_SERVE(Stop)
  BACKSEAT_SERVE(Resume)
  BACKSEAT_SERVE(StartRecording)
  BACKSEAT_SERVE(StopRecording)
  BACKSEAT_SERVE(ListRecordings)
  BACKSEAT_SERVE(DeleteRecording)
  BACKSEAT_SERVE(AskForHelp)
  BACKSEAT_SERVE(ListAsks)
  BACKSEAT_SERVE(Answer)
  BACKSEAT_SERVE(TakeOver)
  BACKSEAT_SERVE(SendInput)
  BACKSEAT_SERVE(HandBack)
  BACKSEAT_SERVE(StoreSecret)
  BACKSEAT_SERVE(ListSecrets)
  BACKSEAT_SERVE(DeleteSecret)
  BACKSEAT_SERVE(ListFiles)
  BACKSEAT_SERVE(DeleteFile)
  BACKSEAT_SERVE(ResetDesktop)
  BACKSEAT_STREAM(ExportRun)
  BACKSEAT_STREAM(FetchFile)
  BACKSEAT_STREAM(ReadJournal)
  BACKSEAT_STREAM(StreamFrames)
  BACKSEAT_STREAM(FetchRecording)

 private:
  // The call counts against its caller's limits for as long as the result exists.
  template <typename Request>
  absl::StatusOr<Admission> Admit(const ServerContext& context, const Request& request) {
    const Identity identity = IdentityOf(context);
    ASSIGN_OR_RETURN(Admission admission, gatekeeper_.Admit(identity, request));
    const bool is_remote = !std::holds_alternative<LocalIdentity>(identity);
    RETURN_IF_ERROR(fleet_.Admit(DesktopNamedIn(context), is_remote));
    if (absl::Status checked = CheckRequest(request); !checked.ok()) {
      RETURN_IF_ERROR(gatekeeper_.Charge(admission, request));
      return checked;
    }
    return admission;
  }

  // Only an Act does harm by running on.
  static Call CallOf(ServerContext& context, const Caller& caller, bool acts = false) {
    using std::chrono::milliseconds;
    const Cancellation lapsed = Cancellation::When([caller] { return !caller.StillValid().ok(); },
                                                   milliseconds(acts ? 20 : 100));
    return {caller, lapsed,
            Cancellation::AnyOf({lapsed, HangUpOf(context, milliseconds(acts ? 5 : 100))})};
  }

  // Hands the call to the part that takes such a request.
  auto Serve(const Call& call, const auto&... arguments) {
    if constexpr (requires { coordinator_.person().Serve(call, arguments...); }) {
      return coordinator_.person().Serve(call, arguments...);
    } else if constexpr (requires { coordinator_.housekeeping().Serve(call, arguments...); }) {
      return coordinator_.housekeeping().Serve(call, arguments...);
    } else {
      return coordinator_.Serve(call, arguments...);
    }
  }

  template <typename Request, typename Response>
  grpc::Status Handle(ServerContext& context, const Request& request, Response* response,
                      const auto&... more) {
    return Metered(context, request, [&]() -> absl::Status {
      ASSIGN_OR_RETURN(Admission admitted, Admit(context, request));
      Call call = CallOf(context, admitted.caller, std::is_same_v<Request, v1::ActRequest>);
      call.charge = [&] { return gatekeeper_.Charge(admitted, request); };
      absl::StatusOr<Response> served = Serve(call, request, more...);
      // A caller is always told what became of its input.
      if (!std::is_same_v<Request, v1::ActRequest>) {
        RETURN_IF_ERROR(admitted.caller.StillValid());
      }
      ASSIGN_OR_RETURN(*response, std::move(served));
      return absl::OkStatus();
    });
  }

  template <typename Request, typename Response>
  grpc::Status Stream(ServerContext& context, const Request& request,
                      grpc::ServerWriter<Response>& writer) {
    return Metered(context, request, [&]() -> absl::Status {
      ASSIGN_OR_RETURN(const Admission admitted, Admit(context, request));
      const Sink<Response> sink = [&](const Response& message) {
        if constexpr (requires { message.has_end(); }) {
          if (message.has_end()) return writer.Write(message);
        }
        return admitted.caller.StillValid().ok() && writer.Write(message);
      };
      Call call = CallOf(context, admitted.caller);
      call.cut_off = [&] { context.TryCancel(); };
      absl::Status end = Serve(call, request, sink);
      RETURN_IF_ERROR(admitted.caller.StillValid());
      return end;
    });
  }

  Gatekeeper& gatekeeper_;
  const Fleet& fleet_;
  Drain& drain_;
  Coordinator& coordinator_;
  EventCalls event_calls_{
      *this,
      {[this](const auto& context, const auto& request) { return Admit(context, request); },
       [](ServerContext& context, const absl::Status& end, Duration lasted) {
         metrics::CountRpc(RpcNameOf(v1::WatchEventsRequest()), end.code(), lasted);
         return ToGrpc(end, context);
       }},
      coordinator_.event_streams(),
      coordinator_.streams().closing()};
};

}  // namespace

absl::Status ServeDesktop(const Serving& serving, Gatekeeper& gatekeeper,
                          Coordinator& coordinator) {
  Drain drain;
  DesktopService service(gatekeeper, serving.fleet, drain, coordinator);
  grpc::HealthCheckServiceInterface* health = nullptr;
  std::optional<HealthWatch> watch;
  ServerHooks hooks;
  hooks.configure = [&](grpc::ServerBuilder& builder) {
    service.event_calls().AddTo(builder);
    if (serving.port) serving.port->AddTo(builder);
  };
  hooks.started = [&](grpc::Server& server) {
    service.event_calls().Start();
    health = server.GetHealthCheckService();
    watch.emplace(serving.services, [&](const std::string& name, bool is_serving) {
      health->SetServingStatus(name, is_serving);
    });
  };
  hooks.stopping = [&] {
    drain.Close();
    health->Shutdown();
    if (!drain.AwaitEmpty(serving.stop_grace))
      spdlog::warn("cancelling the actions that still run");
    coordinator.CancelActions();
    coordinator.EndStreams();
    watch.reset();
  };
  hooks.stopped = [&] { service.event_calls().Close(); };
  const absl::Status end =
      ServeUntilStopped(serving.socket, CheckPeerIsThisUser, {&service}, hooks);
  return serving.port && absl::IsInternal(end) ? serving.port->CannotListen() : end;
}

}  // namespace backseat
