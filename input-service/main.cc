#include <memory>

#include "backseat/ipc/v1/input.grpc.pb.h"
#include "common/base/logging.h"
#include "common/base/status_macros.h"
#include "common/os/file_lock.h"
#include "common/os/main_loop.h"
#include "common/os/stop_signals.h"
#include "common/rpc/service_flags.h"
#include "common/rpc/service_host.h"
#include "common/state/state_layout.h"
#include "input-service/backend.h"
#include "input-service/commands/desktop_commands.h"
#include "input-service/dispatch/dispatcher.h"
#include "input-service/focus/focus_guard.h"

namespace backseat {
namespace {

namespace api = ipc::v1;

// Held from before recovery, which would undo the work of a run that still lives.
constexpr const char* kRecoveryLock = "run/input-notes.lock";

class InputService final : public api::InputService::Service {
 public:
  InputService(ServiceHost& host, WindowSystem& system, Elements& elements, Dispatcher& dispatcher,
               FocusGuard& guard, DesktopCommands& commands)
      : host_(host),
        system_(system),
        elements_(elements),
        dispatcher_(dispatcher),
        guard_(guard),
        commands_(commands) {}

  grpc::Status Inspect(grpc::ServerContext* context, const api::InspectRequest* request,
                       api::InspectResponse* response) override {
    return host_.Handle(context, request, response, [&](VerifiedGrant) {
      if (request->target().has_window()) return elements_.Inspect(*request);
      api::InspectResponse display;
      display.mutable_focus()->set_window_id(system_.FocusedWindow());
      if (request->tree()) display.mutable_tree()->set_quality(v1::TREE_QUALITY_UNAVAILABLE);
      return display;
    });
  }

  grpc::Status AwaitTreeChange(grpc::ServerContext* context,
                               const api::AwaitTreeChangeRequest* request,
                               api::AwaitTreeChangeResponse* response) override {
    return host_.Handle(context, request, response, [&](VerifiedGrant) {
      api::AwaitTreeChangeResponse answer;
      answer.set_changed(
          elements_.AwaitTreeChange(request->window(), request->tree_version(),
                                    SystemClock().Now() + FromProto(request->timeout()),
                                    [context] { return context->IsCancelled(); }));
      return answer;
    });
  }

  grpc::Status AwaitRest(grpc::ServerContext* context, const api::AwaitRestRequest* request,
                         api::AwaitRestResponse* response) override {
    return host_.Handle(context, request, response, [&](VerifiedGrant) {
      const Rest rest = system_.AwaitRest(request->window(), FromProto(request->timeout()),
                                          [context]() -> std::optional<Halt> {
                                            if (context->IsCancelled())
                                              return Halt{v1::REASON_CANCELLED, ""};
                                            return std::nullopt;
                                          });
      api::AwaitRestResponse answer;
      answer.set_was_busy(rest != Rest::kAtOnce);
      return answer;
    });
  }

  grpc::Status Dispatch(grpc::ServerContext* context, const api::DispatchRequest* request,
                        grpc::ServerWriter<api::DispatchResponse>* writer) override {
    const auto tell = [&](const api::GuardQuestion& question) {
      api::DispatchResponse message;
      *message.mutable_question() = question;
      writer->Write(message);
    };
    api::DispatchResponse response;
    grpc::Status status = host_.Handle(context, request, &response, [&](VerifiedGrant grant) {
      api::DispatchRequest watched = *request;
      const auto on_seat = [&](bool taken) {
        watched.set_delivery(taken ? v1::DELIVERY_FOREGROUND : v1::DELIVERY_BACKGROUND);
        guard_.Begin(watched);
        commands_.clipboard().NoteSeat(*request, taken);
      };
      if (request->delivery() != v1::DELIVERY_FOREGROUND) on_seat(false);
      const auto on_pointer = [&](DesktopPoint point) { guard_.FollowPointer(*request, point); };
      api::DispatchResponse report = dispatcher_.Dispatch(
          *request, std::move(grant), [context] { return context->IsCancelled(); },
          {on_seat, on_pointer}, tell);
      guard_.End(*request);
      commands_.clipboard().EndBatch(*request);
      const auto seen = commands_.Disturbances(request->dispatch_id());
      report.mutable_disturbances()->Add(seen.begin(), seen.end());
      return report;
    });
    if (status.ok()) writer->WriteLast(response, {});
    return status;
  }

  grpc::Status AnswerGuard(grpc::ServerContext* context, const api::AnswerGuardRequest* request,
                           api::AnswerGuardResponse* response) override {
    return host_.Handle(context, request, response, [&](VerifiedGrant) {
      dispatcher_.AnswerGuard(*request);
      return api::AnswerGuardResponse();
    });
  }

  grpc::Status Cancel(grpc::ServerContext* context, const api::CancelRequest* request,
                      api::CancelResponse* response) override {
    return host_.Handle(context, request, response, [&](VerifiedGrant) {
      dispatcher_.Cancel(request->dispatch_id());
      return api::CancelResponse();
    });
  }

  grpc::Status GetDisturbances(grpc::ServerContext* context,
                               const api::GetDisturbancesRequest* request,
                               api::GetDisturbancesResponse* response) override {
    return host_.Handle(context, request, response, [&](VerifiedGrant) {
      const auto seen = commands_.Disturbances(request->dispatch_id());
      api::GetDisturbancesResponse answer;
      answer.mutable_disturbances()->Assign(seen.begin(), seen.end());
      return answer;
    });
  }

  grpc::Status ReleaseHold(grpc::ServerContext* context, const api::ReleaseHoldRequest* request,
                           api::ReleaseHoldResponse* response) override {
    return host_.Handle(context, request, response, [&](VerifiedGrant) {
      dispatcher_.ReleaseHold(request->hold_id());
      return api::ReleaseHoldResponse();
    });
  }

  grpc::Status ListOpenWindows(grpc::ServerContext* context,
                               const api::ListOpenWindowsRequest* request,
                               api::ListOpenWindowsResponse* response) override {
    return host_.Handle(context, request, response,
                        [&](VerifiedGrant) { return commands_.ListOpenWindows(); });
  }

  grpc::Status ReadClipboard(grpc::ServerContext* context, const api::ReadClipboardRequest* request,
                             api::ReadClipboardResponse* response) override {
    return host_.Handle(context, request, response, [&](VerifiedGrant) {
      return commands_.ReadClipboard(*request, [context] { return context->IsCancelled(); });
    });
  }

  grpc::Status RaiseFence(grpc::ServerContext* context, const api::RaiseFenceRequest* request,
                          api::RaiseFenceResponse* response) override {
    return host_.Handle(context, request, response, [&](VerifiedGrant grant) {
      dispatcher_.RaiseFence(grant);
      return api::RaiseFenceResponse();
    });
  }

 private:
  ServiceHost& host_;
  WindowSystem& system_;
  Elements& elements_;
  Dispatcher& dispatcher_;
  FocusGuard& guard_;
  DesktopCommands& commands_;
};

absl::Status Run(const std::filesystem::path& state_dir) {
  RETURN_IF_ERROR(EnterStateDir(state_dir));
  ASSIGN_OR_RETURN(const UniqueFd lock,
                   LockFile(kRecoveryLock, SystemClock().Now() + kLockPatience));
  ASSIGN_OR_RETURN(InputBackend backend, ChooseBackend(kInputBackends).connect());
  WindowSystem& system = *backend.window_system;
  const auto elements = MakeElements(std::move(backend.accessibility), SystemClock());
  FocusGuard guard(SystemClock(), *backend.seat);
  DesktopCommands commands(guard, *backend.window_control, *backend.launcher, *backend.clipboard);
  ServiceHost host(backend.capabilities);
  Dispatcher dispatcher(SystemClock(), host.gate(), system, *elements, commands);
  InputService service(host, system, *elements, dispatcher, guard, commands);
  return host.Serve(state_layout::kInputSocket, service, [&] { dispatcher.Stop(); });
}

}  // namespace
}  // namespace backseat

int main(int argc, char** argv) {
  backseat::BlockStopSignals();
  backseat::InitLogging("input");
  if (const auto code = backseat::RunHelper({argv, argv + argc})) return *code;
  const std::filesystem::path state_dir = backseat::ParseStateDirFlag(
      argc, argv, "Delivers Backseat's input and reads element trees. `backseat serve` runs it.");
  return backseat::RunBesideMainLoop(
      [&] { return backseat::ExitCodeFor(backseat::Run(state_dir)); });
}
