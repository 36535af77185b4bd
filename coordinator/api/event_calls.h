#pragma once

#include <grpcpp/grpcpp.h>

#include <functional>
#include <list>
#include <memory>
#include <mutex>
#include <thread>

#include "absl/status/statusor.h"
#include "backseat/v1/desktop.grpc.pb.h"
#include "common/base/worker.h"
#include "coordinator/access/gatekeeper.h"
#include "coordinator/watch/events/event_stream.h"

namespace backseat {

// Not gRPC's callbacks: with one such method all calls are read by their threads, which pause for a
// tenth of each idle second.
using ServiceWithEvents =
    v1::DesktopService::WithAsyncMethod_WatchEvents<v1::DesktopService::Service>;

// Writes the events of all WatchEvents calls from one thread, which never waits for a caller. It
// must outlive the gRPC server.
class EventCalls {
 public:
  // What the service does for a call. The first may block.
  struct Hooks {
    std::function<absl::StatusOr<Admission>(const grpc::ServerContext&,
                                            const v1::WatchEventsRequest&)>
        admit;
    std::function<grpc::Status(grpc::ServerContext&, const absl::Status&, Duration lasted)>
        conclude;
  };

  EventCalls(ServiceWithEvents& service, Hooks hooks, EventStreams& streams, Cancellation closing);
  ~EventCalls();

  void AddTo(grpc::ServerBuilder& builder);
  // Call it once the server runs.
  void Start();
  // Call it between the server's shutdown and its end, since the last completions refer to it.
  void Close();

 private:
  class OneCall;
  struct Bell;

  // Each call that comes does it again.
  void AwaitCall();
  void Pump(const Worker& worker);

  ServiceWithEvents& service_;
  const Hooks hooks_;
  EventStreams& streams_;
  const Cancellation closing_;
  std::unique_ptr<grpc::ServerCompletionQueue> completions_;
  std::thread completer_;
  std::mutex mutex_;
  std::list<std::shared_ptr<OneCall>> calls_;
  const std::shared_ptr<Bell> bell_;
  Worker pump_;
  const Cancellation::Registration waking_;
};

}  // namespace backseat
