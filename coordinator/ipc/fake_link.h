#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "common/rpc/grant.h"
#include "coordinator/ipc/service_link.h"

namespace backseat {

// For tests: a service that answers as it is told to, and lists its calls.
class FakeLink final : public ServiceLink {
 public:
  using Runner = std::function<absl::StatusOr<ipc::v1::BatchReport>(const ipc::v1::Batch&)>;

  template <typename Request, typename Response = ResponseTo<Request>::Type>
  void On(
      const std::function<absl::Status(const Request&, std::type_identity_t<Response>&)>& answer) {
    answers_[RpcNameOf(Request())] = [answer](const Message& request, Message& response) {
      return answer(static_cast<const Request&>(request), static_cast<Response&>(response));
    };
  }
  // The calls since it was last asked.
  std::vector<std::string> TakeCalls() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(calls_, {});
  }

  absl::Status AwaitReady() override { return health; }
  absl::Status RaiseFence() override { return health; }
  absl::StatusOr<std::unique_ptr<DispatchCall>> OpenDispatch(const Cancellation&) override {
    RETURN_IF_ERROR(Note("Dispatch"));
    return std::make_unique<FakeDispatch>(*this);
  }

  // What every call fails with.
  absl::Status health;
  Runner run;

 protected:
  using Message = google::protobuf::Message;

  absl::Status Exchange(const Message& request, Message& response, const CallOptions&) override {
    RETURN_IF_ERROR(Note(RpcNameOf(request)));
    return answers_.at(RpcNameOf(request))(request, response);
  }

 private:
  class FakeDispatch final : public DispatchCall {
   public:
    explicit FakeDispatch(const FakeLink& link) : link_(link) {}
    bool IsStale() const override { return !link_.health.ok(); }
    absl::StatusOr<ipc::v1::BatchReport> Run(const ipc::v1::Batch& batch, Duration,
                                             const Answer&) override {
      return link_.run(batch);
    }
    bool AwaitRest(const v1::Window&, Duration) override { return false; }
    std::vector<v1::Disturbance> Finish() override { return {}; }

   private:
    const FakeLink& link_;
  };

  absl::Status Note(const std::string& name) {
    const std::scoped_lock lock(mutex_);
    calls_.push_back(name);
    return health;
  }

  std::map<std::string, std::function<absl::Status(const Message&, Message&)>> answers_;
  std::mutex mutex_;
  std::vector<std::string> calls_;
};

}  // namespace backseat
