#pragma once

#include <functional>

#include "absl/status/statusor.h"
#include "backseat/v1/desktop.pb.h"
#include "common/base/clock.h"
#include "common/base/status_macros.h"
#include "google/protobuf/message.h"

namespace backseat {

// Asked now and then during a wait; true ends it.
using Cancelled = std::function<bool()>;

struct CallOptions {
  // Also the lifetime of the call's grant.
  Duration timeout = std::chrono::seconds(10);
  Cancelled cancelled = nullptr;
  // How often `cancelled` is asked.
  Duration cancel_poll = std::chrono::milliseconds(5);
  // The call sends input, so it is never repeated. If it fails with anything but
  // UNAUTHENTICATED it may have run, and the link is not ready until the service
  // has acknowledged a higher fence or has been replaced.
  bool sends_input = false;
  // For a method that streams: is shown each message. The last is the call's response.
  std::function<void(const google::protobuf::Message&)> on_message = nullptr;
};

// The way to the capture or the input service. Thread-safe. A call waits a few
// seconds for a service that is being restarted.
class ServiceLink {
 public:
  virtual ~ServiceLink() = default;

  // OK once no grant from before this coordinator, or that it gave up on, can
  // still act. Makes no call when that is already known.
  virtual absl::Status AwaitReady() = 0;
  // Gives up on every grant so far. OK once none of them can act, and nothing is held.
  virtual absl::Status RaiseFence() = 0;
  // As the service last told them. Never waits.
  virtual std::vector<v1::Capability> Capabilities() { return {}; }

  // Calls the method that takes this type of request, under a fresh grant.
  template <typename Response>
  absl::StatusOr<Response> Call(const google::protobuf::Message& request,
                                const CallOptions& options = {}) {
    Response response;
    RETURN_IF_ERROR(Exchange(request, response, options));
    return response;
  }

 protected:
  virtual absl::Status Exchange(const google::protobuf::Message& request,
                                google::protobuf::Message& response,
                                const CallOptions& options) = 0;
};

}  // namespace backseat
