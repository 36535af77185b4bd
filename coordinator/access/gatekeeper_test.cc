#include "coordinator/access/gatekeeper.h"

#include <gtest/gtest.h>

#include "absl/strings/match.h"
#include "backseat/v1/desktop.pb.h"
#include "common/base/error_reason.h"
#include "common/base/fake_clock.h"
#include "common/crypto/digest.h"
#include "coordinator/access/permissions.h"
#include "coordinator/ops/limits.h"

namespace backseat {
namespace {

class FakeCapture final : public ServiceLink {
 public:
  absl::Status AwaitReady() override { return absl::OkStatus(); }
  absl::Status RaiseFence() override { return absl::OkStatus(); }

  bool locked = false;
  absl::Status health;
  int calls = 0;

 protected:
  absl::Status Exchange(const google::protobuf::Message& /*request*/,
                        google::protobuf::Message& response, const CallOptions&) override {
    ++calls;
    dynamic_cast<ipc::v1::SurveyResponse&>(response).mutable_facts()->set_screen_locked(locked);
    return health;
  }
};

class GatekeeperTest : public testing::Test {
 protected:
  void SetUp() override {
    std::filesystem::create_directories(folder_);
    Issue(/*revoked=*/false);
    SetTable("");
    auto opened = Gatekeeper::Open({folder_ / "policy", folder_ / "issued"}, clock_);
    ASSERT_TRUE(opened.ok()) << opened.status();
    gatekeeper_ = *std::move(opened);
    gatekeeper_->Follow(lock_);
    click_.set_request_id("1");
    click_.add_actions()->mutable_click();
  }
  ~GatekeeperTest() override { std::filesystem::remove_all(folder_); }

  void Write(const char* name, const std::string& text) const {
    ASSERT_TRUE(ReplaceFile(folder_ / name, text, Survives::kProcessCrash).ok());
  }
  void Issue(bool revoked) const {
    Write("issued", CredentialList{{{token_.sha256, {"a", revoked}}}, {}}.ToToml());
  }
  void SetTable(const std::string& lines) const {
    Write("policy", "version = 1\n[callers.a]\nscopes = ['observe', 'act', 'clipboard']\n" + lines);
  }
  absl::StatusOr<Admission> Admit(const google::protobuf::Message& request) const {
    return gatekeeper_->Admit(token_, request);
  }

  const std::filesystem::path folder_ =
      std::filesystem::temp_directory_path() / ("backseat-" + RandomHex(8));
  const TokenIdentity token_{Sha256Hex("token")};
  FakeClock clock_;
  FakeCapture capture_;
  LockWatch lock_{capture_};
  std::unique_ptr<Gatekeeper> gatekeeper_;
  v1::ActRequest click_;
};

TEST_F(GatekeeperTest, WorkGoesOnBehindALockScreenByDefaultAndNobodyLooksForOne) {
  capture_.locked = true;
  EXPECT_TRUE(Admit(v1::ObserveRequest()).ok());
  EXPECT_FALSE(WhyDenied(Admit(click_)->caller, click_).has_value());
  lock_.UpdateIfWanted();
  EXPECT_EQ(capture_.calls, 0);
}

TEST_F(GatekeeperTest, APolicyForbidsSeeingAndActingBehindALockScreenAndNothingElse) {
  SetTable("allow_while_locked = false");
  capture_.locked = true;
  const auto* service = v1::ActRequest::descriptor()->file()->FindServiceByName("DesktopService");
  std::set<std::string> refused;
  for (int i = 0; i < service->method_count(); ++i) {
    const auto admitted =
        Admit(*google::protobuf::MessageFactory::generated_factory()->GetPrototype(
            service->method(i)->input_type()));
    if (absl::StrContains(admitted.status().message(), "the screen is locked")) {
      refused.emplace(service->method(i)->name());
    }
  }
  EXPECT_EQ(refused, (std::set<std::string>{"ListApps", "ListWindows", "Observe", "OpenSession",
                                            "ReadClipboard", "StartRecording", "StreamFrames",
                                            "WaitFor", "WatchEvents"}));
  EXPECT_TRUE(Admit(v1::GetDesktopRequest())->caller.StillValid().ok());
  EXPECT_EQ(WhyDenied(Admit(click_)->caller, click_).value_or(v1::ActionResult()).reason(),
            v1::REASON_POLICY_DENIED);
  capture_.locked = false;
  EXPECT_FALSE(WhyDenied(Admit(click_)->caller, click_).has_value());
  capture_.health = absl::UnavailableError("down");
  EXPECT_FALSE(Admit(v1::ReadClipboardRequest()).ok());
}

TEST_F(GatekeeperTest, ALockScreenEndsWhatRunsIfThePolicyForbidsIt) {
  SetTable("allow_while_locked = false");
  const Caller streaming = Admit(v1::StreamFramesRequest())->caller;
  const Caller acting = Admit(click_)->caller;
  capture_.locked = true;
  lock_.UpdateIfWanted();
  EXPECT_EQ(ReasonOf(streaming.StillValid()), "POLICY_DENIED");
  EXPECT_EQ(ReasonOf(acting.StillValid()), "POLICY_DENIED");
}

TEST_F(GatekeeperTest, AFailedReadOfTheCredentialsEndsWhatRunsOnlyIfItLasts) {
  const Caller acting = Admit(click_)->caller;
  for (int round = 0; round < 2; ++round) {
    Issue(/*revoked=*/false);
    EXPECT_TRUE(acting.StillValid().ok());
    std::filesystem::remove(folder_ / "issued");
    EXPECT_TRUE(acting.StillValid().ok());
    EXPECT_TRUE(absl::IsUnavailable(Admit(click_).status()));
    clock_.Advance(std::chrono::seconds(9));
    EXPECT_TRUE(acting.StillValid().ok());
  }
  clock_.Advance(std::chrono::seconds(1));
  EXPECT_FALSE(acting.StillValid().ok());
}

TEST_F(GatekeeperTest, ARevocationEndsWhatRunsAndAFailedReadDoesNotUndoIt) {
  const Caller acting = Admit(click_)->caller;
  Issue(/*revoked=*/true);
  EXPECT_TRUE(absl::IsUnauthenticated(acting.StillValid()));
  Write("issued", "");
  EXPECT_TRUE(absl::IsUnauthenticated(acting.StillValid()));
}

TEST_F(GatekeeperTest, TooManyWaitingRepeatsGetAnErrorThatPromisesNothing) {
  SetTable("limits.concurrent_calls = 1");
  std::vector<absl::StatusOr<Admission>> open;
  for (uint32_t i = 0; i <= limits::kWaitingRetriesPerCaller; ++i) {
    ASSERT_TRUE(open.emplace_back(Admit(click_)).ok());
  }
  EXPECT_TRUE(absl::IsUnavailable(Admit(click_).status()));
}

}  // namespace
}  // namespace backseat
