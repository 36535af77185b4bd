#include "coordinator/ipc/grpc_link.h"

#include <atomic>
#include <filesystem>

#include "backseat/ipc/v1/control.grpc.pb.h"
#include "backseat/ipc/v1/input.grpc.pb.h"
#include "common/crypto/digest.h"
#include "common/state/state_layout.h"
#include "grpcpp/grpcpp.h"
#include "gtest/gtest.h"

namespace backseat {
namespace {

namespace api = ipc::v1;

// An input service that fails its next Cancel calls as it is told to.
class FakeInput final : public api::InputService::Service {
 public:
  grpc::Status RaiseFence(grpc::ServerContext* /*context*/,
                          const api::RaiseFenceRequest* /*request*/,
                          api::RaiseFenceResponse* /*response*/) override {
    ++fence;
    return grpc::Status::OK;
  }
  grpc::Status Cancel(grpc::ServerContext* /*context*/, const api::CancelRequest* /*request*/,
                      api::CancelResponse* /*response*/) override {
    return ++calls <= failures ? grpc::Status(code, "") : grpc::Status::OK;
  }

  std::atomic<int> fence = 0;
  std::atomic<int> calls = 0;
  std::atomic<int> failures = 0;
  std::atomic<grpc::StatusCode> code = grpc::UNAUTHENTICATED;
};

class FakeControl final : public api::ControlService::Service {
 public:
  explicit FakeControl(const FakeInput& input) : input_(input) {}

  grpc::Status Hello(grpc::ServerContext* /*context*/, const api::HelloRequest* /*request*/,
                     api::HelloResponse* response) override {
    response->set_boot_nonce("one run");
    response->set_fence(input_.fence);
    return grpc::Status::OK;
  }

 private:
  const FakeInput& input_;
};

class GrpcLinkTest : public testing::Test {
 protected:
  GrpcLinkTest() {
    std::filesystem::create_directories(folder_ / "run");
    std::filesystem::current_path(folder_);
    server_ = grpc::ServerBuilder()
                  .AddListeningPort(absl::StrCat("unix:", state_layout::kInputSocket),
                                    grpc::InsecureServerCredentials())
                  .RegisterService(&input_)
                  .RegisterService(&control_)
                  .BuildAndStart();
    EXPECT_TRUE(link_->AwaitReady().ok());
    EXPECT_EQ(input_.fence, 1);
  }
  ~GrpcLinkTest() override {
    server_->Shutdown();
    std::filesystem::current_path(folder_.parent_path());
    std::filesystem::remove_all(folder_);
  }

  bool Call(const CallOptions& options = {}) {
    return link_->Call<api::CancelResponse>(api::CancelRequest(), options).ok();
  }

  const std::filesystem::path folder_ = std::filesystem::path(testing::TempDir()) / RandomHex(8);
  FakeInput input_;
  FakeControl control_{input_};
  std::unique_ptr<grpc::Server> server_;
  const std::unique_ptr<ServiceLink> link_ = LinkToInput(SystemClock(), SigningKey::Generate());
};

TEST_F(GrpcLinkTest, AGrantThatExpiredOnItsWayEndsNobodysBatch) {
  input_.failures = 2;
  EXPECT_FALSE(Call({.sends_input = true}));
  EXPECT_TRUE(Call());
  EXPECT_EQ(input_.fence, 1);
}

TEST_F(GrpcLinkTest, ABatchWithoutAReportIsFencedOffOnceAndSoIsAStop) {
  input_.failures = 1;
  input_.code = grpc::UNAVAILABLE;
  EXPECT_FALSE(Call({.sends_input = true}));
  EXPECT_TRUE(Call() && Call());
  EXPECT_EQ(input_.fence, 2);
  EXPECT_TRUE(link_->RaiseFence().ok());
  EXPECT_EQ(input_.fence, 3);
}

TEST_F(GrpcLinkTest, ACallThatKeepsFailingIsRepeatedWithPauses) {
  input_.failures = 1'000'000;
  EXPECT_FALSE(Call({.timeout = std::chrono::milliseconds(300)}));
  EXPECT_LE(input_.calls, 101);
}

}  // namespace
}  // namespace backseat
