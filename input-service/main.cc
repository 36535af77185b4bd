#include <memory>

#include "backseat/ipc/v1/input.grpc.pb.h"
#include "common/base/logging.h"
#include "common/base/status_macros.h"
#include "common/os/files.h"
#include "common/os/main_loop.h"
#include "common/rpc/service_host.h"
#include "common/state/state_dir.h"
#include "input-service/backend.h"
#include "input-service/commands/desktop_commands.h"
#include "input-service/dispatch/conversation.h"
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

  BACKSEAT_HANDLE(Inspect, InspectTarget(*request))
  BACKSEAT_HANDLE(AwaitTreeChange, AwaitChange(*request, HangUpOf(*context)))
  BACKSEAT_HANDLE(ReleaseHold, LetUp(request->hold_id()))
  BACKSEAT_HANDLE(ListOpenWindows, commands_.ListOpenWindows())
  BACKSEAT_HANDLE(ReadClipboard, commands_.ReadClipboard(*request, HangUpOf(*context)))

  grpc::Status RaiseFence(grpc::ServerContext* context, const api::RaiseFenceRequest* request,
                          api::RaiseFenceResponse* /*response*/) override {
    const absl::StatusOr<VerifiedGrant> grant = host_.Admit(*context, *request);
    if (grant.ok()) dispatcher_.RaiseFence(*grant);
    return ToGrpc(grant.status(), *context);
  }

  grpc::Status Dispatch(grpc::ServerContext* context, Conversation::Stream* stream) override {
    return ToGrpc(Converse(*context, *stream), *context);
  }

 private:
  api::InspectResponse InspectTarget(const api::InspectRequest& request) {
    api::InspectResponse response;
    if (!request.target().has_window()) {
      response.mutable_focus()->set_window_id(system_.FocusedWindow());
      if (request.tree()) response.mutable_tree()->set_quality(v1::TREE_QUALITY_UNAVAILABLE);
      return response;
    }
    response = elements_.Inspect(request);
    if (response.tree().nodes().empty()) return response;
    const std::optional<TargetState> after = system_.Look(request.target());
    if (after && after->shown) *response.mutable_bounds() = after->bounds.ToProto();
    return response;
  }

  api::AwaitTreeChangeResponse AwaitChange(const api::AwaitTreeChangeRequest& request,
                                           const Cancellation& cancellation) {
    const Instant deadline = SystemClock().Now() + FromProto(request.timeout());
    api::AwaitTreeChangeResponse response;
    response.set_changed(elements_.AwaitTreeChange(request.window(), request.tree_version(),
                                                   deadline, cancellation));
    return response;
  }

  api::ReleaseHoldResponse LetUp(const std::string& hold_id) {
    dispatcher_.ReleaseHold(hold_id);
    return {};
  }

  absl::Status Converse(const grpc::ServerContext& context, Conversation::Stream& stream) {
    api::DispatchRequest first;
    RETURN_IF_ERROR(host_.Check(context, first));
    // An action that is refused ends the call here.
    if (!stream.Write({}) || !stream.Read(&first)) return absl::OkStatus();
    const api::Batch& batch = first.batch();
    ASSIGN_OR_RETURN(VerifiedGrant grant, host_.gate().Admit(first.grant(), batch));

    Conversation conversation(stream);
    api::DispatchResponse message;
    *message.mutable_report() = RunBatch(batch, std::move(grant), conversation);
    stream.Write(message);
    while (const std::optional<api::DispatchRequest> next = conversation.Next()) {
      if (next->has_ask_if_drawn()) {
        message.set_has_drawn(
            system_.HasDrawn(next->ask_if_drawn(), HaltCheck(conversation.cancellation())));
        stream.Write(message);
      }
      if (!next->has_await_rest()) continue;
      const Rest rest =
          system_.AwaitRest(next->await_rest().window(), FromProto(next->await_rest().timeout()),
                            HaltCheck(conversation.cancellation()));
      message.set_was_busy(rest != Rest::kAtOnce);
      stream.Write(message);
    }
    if (context.IsCancelled()) return absl::OkStatus();
    message.Clear();
    const auto seen = commands_.Disturbances(batch.dispatch_id());
    message.mutable_disturbances()->Add(seen.begin(), seen.end());
    stream.WriteLast(message, {});
    return absl::OkStatus();
  }

  api::BatchReport RunBatch(const api::Batch& batch, VerifiedGrant grant,
                            Conversation& conversation) {
    api::Batch watched = batch;
    const auto on_seat = [&](bool taken) {
      watched.set_delivery(taken ? v1::DELIVERY_FOREGROUND : v1::DELIVERY_BACKGROUND);
      guard_.Begin(watched);
      commands_.clipboard().NoteSeat(batch, taken);
    };
    if (batch.delivery() != v1::DELIVERY_FOREGROUND) on_seat(false);
    const auto on_pointer = [&](DesktopPoint point) { guard_.FollowPointer(batch, point); };
    api::BatchReport report = dispatcher_.Dispatch(
        batch, std::move(grant), conversation.cancellation(), {on_seat, on_pointer},
        std::bind_front(&Conversation::Ask, &conversation));
    guard_.End(batch);
    commands_.clipboard().EndBatch(batch);
    const auto seen = commands_.Disturbances(batch.dispatch_id());
    report.mutable_disturbances()->Add(seen.begin(), seen.end());
    return report;
  }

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
  const auto elements =
      MakeElements(std::move(backend.accessibility), SystemClock(), state_layout::kSecretFields);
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
