#include <gtest/gtest.h>

#include <random>

#include "absl/strings/match.h"
#include "backseat/ipc/v1/capture.pb.h"
#include "common/base/error_reason.h"
#include "common/base/fake_clock.h"
#include "common/state/access/policy.h"
#include "coordinator/access/permissions.h"
#include "coordinator/access/usage.h"

namespace backseat {
namespace {

using std::chrono::seconds;

TEST(PermissionsTest, EveryRpcHasARule) {
  const auto* service = v1::ActRequest::descriptor()->file()->FindServiceByName("DesktopService");
  for (int i = 0; i < service->method_count(); ++i) {
    const std::string name(service->method(i)->name());
    EXPECT_TRUE(RuleFor(name).has_value()) << name;
    EXPECT_EQ(service->method(i)->input_type()->name(), name + "Request");
  }
}

TEST(PermissionsTest, NoActionRunsOnTheScopesToObserveAndToAdminister) {
  Rights rights;
  rights.scopes = {Scope::kObserve, Scope::kAdmin, Scope::kForeground};
  for (int i = 0; i < v1::Action::descriptor()->field_count(); ++i) {
    v1::ActRequest request;
    const auto* kind = v1::Action::descriptor()->field(i);
    v1::Action::GetReflection()->MutableMessage(request.add_actions(), kind);
    EXPECT_TRUE(WhyDenied(Caller("watcher", rights), request).has_value()) << kind->name();
  }
}

TEST(UsageTest, ARateAllowsAMinutesWorthAtOnceAndComesBackEvenly) {
  FakeClock clock;
  Usage usage(clock);
  const CallerLimits limits{.calls_per_minute = 100, .actions_per_minute = 6};
  EXPECT_TRUE(usage.Take("a", limits, 6).ok());
  const absl::Status limited = usage.Take("a", limits, 2).status();
  EXPECT_EQ(ReasonOf(limited), "RATE_LIMITED");
  EXPECT_TRUE(absl::EndsWith(limited.message(), "call again in 20 s")) << limited;
  EXPECT_TRUE(usage.Take("a", limits, 0).ok());
  EXPECT_TRUE(usage.Take("b", limits, 6).ok());
  clock.Advance(seconds(19));
  EXPECT_FALSE(usage.Take("a", limits, 2).ok());
  clock.Advance(seconds(1));
  EXPECT_TRUE(usage.Take("a", limits, 2).ok());
}

TEST(UsageTest, ACallHoldsItsPlaceUntilItEnds) {
  const FakeClock clock;
  Usage usage(clock);
  const CallerLimits limits{.concurrent_calls = 1};
  absl::StatusOr<Usage::Slot> first = usage.Take("a", limits, 0);
  EXPECT_FALSE(usage.Take("a", limits, 0).ok());
  first->reset();
  EXPECT_TRUE(usage.Take("a", limits, 0).ok());
}

TEST(AppFilterTest, APatternMatchesAWholeNameInAnyCase) {
  const AppFilter apps{{"libre*", "Émail", "a[1]?"}, {"*-base"}};
  for (const char* app : {"LibreOffice-Calc", "éMAIL", "A[1]?"})
    EXPECT_TRUE(apps.Allows(app)) << app;
  for (const char* app : {"", "xlibre", "libreoffice-BASE", "émail2", "a1x"}) {
    EXPECT_FALSE(apps.Allows(app)) << app;
  }
}

TEST(AppFilterTest, AWindowAlsoGoesByItsOwnerOrItsProcess) {
  ipc::v1::DesktopFacts desktop;
  const auto add = [&](int32_t pid, const char* app, uint64_t owner = 0, int layer = 0) {
    ipc::v1::WindowFacts& facts = *desktop.add_windows();
    facts.mutable_window()->set_id(desktop.windows_size());
    facts.mutable_window()->set_pid(pid);
    facts.mutable_window()->set_app(app);
    facts.mutable_window()->set_owner_id(owner);
    facts.set_layer(static_cast<ipc::v1::WindowFacts::Layer>(layer));
  };
  add(10, "Editor");
  add(10, "Dialog", 1);
  add(10, "", 2, 1);
  add(10, "");
  add(20, "Prompt", 1);
  add(30, "Other");
  add(40, "Panel", 0, 1);
  add(50, "Circle", 8);
  add(60, "Mirror");
  desktop.mutable_windows()->rbegin()->set_ours(true);
  const auto allowed = [&](const AppFilter& apps) {
    std::vector<uint64_t> ids;
    for (const auto& facts : desktop.windows()) {
      if (apps.Allows(facts, desktop)) ids.push_back(facts.window().id());
    }
    return ids;
  };
  EXPECT_EQ(allowed({{"editor"}, {}}), (std::vector<uint64_t>{1, 2, 3, 4}));
  EXPECT_EQ(allowed({{"*"}, {"editor"}}), (std::vector<uint64_t>{6, 8}));
  EXPECT_EQ(allowed({}).size(), 9U);
}

TEST(PolicyTest, ADamagedPolicyIsReadOrGetsAnErrorWithItsLine) {
  const std::string whole = R"(version = 1
[launch.editor]
command = ["mousepad"]
[callers.agent]
scopes = ["observe", "launch"]
deny_apps = ["Vault"]
limits = { calls_per_minute = 60 }
)";
  ASSERT_TRUE(Policy::Parse(whole, "p").ok());
  std::mt19937 random(6);  // NOLINT(bugprone-random-generator-seed)
  for (int round = 0; round < 3000; ++round) {
    std::string text = whole;
    text[random() % text.size()] = static_cast<char>(random());
    text.erase(random() % text.size(), random() % 4);
    const absl::Status status = Policy::Parse(text, "p").status();
    const absl::string_view message = status.message();
    ASSERT_TRUE(status.ok() || (absl::StartsWith(message, "p:") && message[2] > '0')) << message;
  }
}

}  // namespace
}  // namespace backseat
