#include "coordinator/watch/frames/subscription.h"

#include <gtest/gtest.h>

#include <atomic>

namespace backseat {
namespace {

// Answers the first call with a frame, and every later one with `failure`.
class FailingCapture final : public ServiceLink {
 public:
  explicit FailingCapture(absl::Status failure) : failure_(std::move(failure)) {}
  absl::Status AwaitReady() override { return absl::OkStatus(); }
  absl::Status RaiseFence() override { return absl::OkStatus(); }

  std::atomic<int> calls = 0;

 protected:
  absl::Status Exchange(const google::protobuf::Message& /*request*/,
                        google::protobuf::Message& response, const CallOptions&) override {
    if (++calls > 1) return failure_;
    dynamic_cast<ipc::v1::NextFrameResponse&>(response).mutable_frame();
    return absl::OkStatus();
  }

 private:
  const absl::Status failure_;
};

TEST(SubscriptionTest, ALostServiceIsTriedAgainAndALostPermissionIsNot) {
  for (const auto& [failure, calls] : {std::pair(absl::UnavailableError("down"), 4),
                                       std::pair(absl::FailedPreconditionError("denied"), 2)}) {
    FailingCapture capture(failure);
    SecretCovers secrets(capture);
    FrameFeeds feeds({capture, capture}, secrets, SystemClock());
    Subscription subscription = *feeds.Subscribe({});
    EXPECT_TRUE(subscription.Next({}).ok());
    EXPECT_EQ(subscription.Next(std::chrono::minutes(1)).status(), failure);
    EXPECT_EQ(capture.calls, calls);
  }
}

}  // namespace
}  // namespace backseat
