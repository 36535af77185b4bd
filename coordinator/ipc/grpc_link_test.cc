#include "coordinator/ipc/grpc_link.h"

#include <atomic>
#include <filesystem>
#include <future>

#include "backseat/ipc/v1/control.grpc.pb.h"
#include "backseat/ipc/v1/input.grpc.pb.h"
#include "common/base/fake_clock.h"
#include "common/crypto/digest.h"
#include "common/rpc/grant.h"
#include "common/state/state_dir.h"
#include "grpcpp/grpcpp.h"
#include "gtest/gtest.h"

namespace backseat {
namespace {

namespace api = ipc::v1;

// An input service that fails its next calls and batches as it is told to.
class FakeInput final : public api::InputService::Service {
 public:
  grpc::Status RaiseFence(grpc::ServerContext* /*context*/,
                          const api::RaiseFenceRequest* /*request*/,
                          api::RaiseFenceResponse* /*response*/) override {
    ++fence;
    return grpc::Status::OK;
  }
  grpc::Status Inspect(grpc::ServerContext* context, const api::InspectRequest* /*request*/,
                       api::InspectResponse* /*response*/) override {
    EXPECT_EQ(context->client_metadata().count(kPassMetadataKey), 1U);
    EXPECT_EQ(context->client_metadata().count(kGrantMetadataKey), 0U);
    return Ending();
  }
  // A batch without actions ends at once, and any other at the next message.
  grpc::Status Dispatch(
      grpc::ServerContext* /*context*/,
      grpc::ServerReaderWriter<api::DispatchResponse, api::DispatchRequest>* stream) override {
    api::DispatchRequest message;
    if (!stream->Write({}) || !stream->Read(&message)) return grpc::Status::OK;
    EXPECT_FALSE(message.grant().empty());
    if (grpc::Status ending = Ending(); !ending.ok()) return ending;
    if (!message.batch().actions().empty()) stream->Read(&message);
    api::DispatchResponse reply;
    reply.mutable_report()->set_reason(message.cancel() ? v1::REASON_CANCELLED
                                                        : v1::REASON_UNSPECIFIED);
    stream->Write(reply);
    return grpc::Status::OK;
  }
  grpc::Status Ending() { return ++calls <= failures ? grpc::Status(code, "") : grpc::Status::OK; }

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
    return link_->Call(api::InspectRequest(), options).ok();
  }
  absl::StatusOr<api::BatchReport> Run(const api::Batch& batch = {}) {
    return link_->OpenDispatch(cancellation_).value()->Run(batch, std::chrono::minutes(1), nullptr);
  }

  const Cancellation cancellation_;
  const std::filesystem::path folder_ = std::filesystem::path(testing::TempDir()) / RandomHex(8);
  FakeInput input_;
  FakeControl control_{input_};
  std::unique_ptr<grpc::Server> server_;
  const std::unique_ptr<ServiceLink> link_ = LinkToInput(SystemClock(), SigningKey::Generate());
};

TEST_F(GrpcLinkTest, AGrantThatExpiredOnItsWayEndsNobodysBatch) {
  input_.failures = 2;
  EXPECT_FALSE(Run().ok());
  EXPECT_TRUE(Call());
  EXPECT_EQ(input_.fence, 1);
}

TEST_F(GrpcLinkTest, ABatchWithoutAReportIsFencedOffOnceAndSoIsAStop) {
  input_.failures = 1;
  input_.code = grpc::UNAVAILABLE;
  EXPECT_FALSE(Run().ok());
  EXPECT_TRUE(Call() && Call());
  EXPECT_EQ(input_.fence, 2);
  EXPECT_TRUE(link_->RaiseFence().ok());
  EXPECT_EQ(input_.fence, 3);
}

TEST_F(GrpcLinkTest, ACancelIsPassedOnToARunningBatchAndKeepsALaterOneFromBeingSent) {
  api::Batch batch;
  batch.add_actions();
  auto running = std::async(std::launch::async, [&] { return Run(batch); });
  while (input_.calls == 0) std::this_thread::yield();
  cancellation_.Cancel();
  EXPECT_EQ(running.get()->reason(), v1::REASON_CANCELLED);
  EXPECT_TRUE(absl::IsCancelled(Run(batch).status()));
  EXPECT_EQ(input_.calls, 1);
  EXPECT_EQ(input_.fence, 1);
}

TEST_F(GrpcLinkTest, AnOpenCallGoesStaleWithTimeOrAFence) {
  FakeClock clock;
  const auto link = LinkToInput(clock, SigningKey::Generate());
  const auto early = link->OpenDispatch({}).value();
  EXPECT_FALSE(early->IsStale());
  clock.Advance(std::chrono::seconds(1));
  EXPECT_TRUE(early->IsStale());
  const auto later = link->OpenDispatch({}).value();
  EXPECT_FALSE(later->IsStale());
  ASSERT_TRUE(link->RaiseFence().ok());
  EXPECT_TRUE(later->IsStale());
}

TEST_F(GrpcLinkTest, ACallThatKeepsFailingIsRepeatedWithPauses) {
  input_.failures = 1'000'000;
  EXPECT_FALSE(Call({.timeout = std::chrono::milliseconds(300)}));
  EXPECT_LE(input_.calls, 101);
}

}  // namespace
}  // namespace backseat
