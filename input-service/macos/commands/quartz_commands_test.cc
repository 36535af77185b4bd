#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "input-service/macos/ax/fake_api.h"
#include "input-service/macos/commands/launch_plan.h"
#include "input-service/macos/commands/pasteboard.h"
#include "input-service/macos/commands/quartz_window_control.h"
#include "input-service/macos/quartz/fake_session.h"

namespace backseat::quartz {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

TEST(LaunchPlanTest, OnlyBundlesAreLaunched) {
  for (const char* inside : {"", "/", "/Contents/MacOS/My App"}) {
    const auto plan = PlanLaunch({std::string("/Applications/My App.app") + inside}, {});
    EXPECT_EQ(plan.value_or(LaunchPlan()).bundle_path, "/Applications/My App.app");
  }
  EXPECT_EQ(PlanLaunch({"com.apple.TextEdit"}, {})->bundle_id, "com.apple.TextEdit");
  for (const char* program : {"/bin/sh", "open", "bin/My.app", "/opt/x.application/run"}) {
    EXPECT_FALSE(PlanLaunch({program}, {}).ok()) << program;
  }
}

TEST(LaunchPlanTest, TheCallersPathsAndAddressesAreDocuments) {
  const auto plan =
      PlanLaunch({"a.b", "/own"}, {"/tmp/a b", "--proxy=http://p", "https://example.com"});
  EXPECT_THAT(plan->arguments, ElementsAre("/own", "--proxy=http://p"));
  EXPECT_THAT(plan->documents, ElementsAre("/tmp/a b", "https://example.com"));
}

class FakePasteboard final : public Pasteboard {
 public:
  int64_t ChangeCount() override { return count_; }
  std::vector<std::vector<std::string>> Types() override {
    std::vector<std::vector<std::string>> types;
    for (const Item& item : items) {
      types.emplace_back();
      for (const auto& [type, bytes] : item) types.back().push_back(type);
    }
    return types;
  }
  std::optional<std::string> Data(size_t item, const std::string& type) override {
    const auto found = std::ranges::find(items.at(item), type, &Item::value_type::first);
    return found == items.at(item).end() ? std::nullopt : std::optional(found->second);
  }
  std::optional<int64_t> Replace(const std::vector<Item>& content) override {
    items = content;
    return ++count_;
  }
  std::optional<int64_t> Promise(const Item& others, std::function<std::string()> text) override {
    provide = std::move(text);
    return Replace({others});
  }

  std::vector<Item> items;
  std::function<std::string()> provide;

 private:
  int64_t count_ = 0;
};

class PasteboardTest : public testing::Test {
 protected:
  PasteboardTest() {
    pasteboard_.Replace(copied_);
    request_.set_dispatch_id("batch");
    request_.mutable_clipboard()->set_caller("agent");
    request_.mutable_clipboard()->set_may_read(true);
    *request_.mutable_clipboard()->mutable_apps() = AppFilter().ToProto();
  }
  std::unique_ptr<ClipboardLoan> Lend() {
    return *clipboard_->Lend("ours", {}, request_, NeverHalt);
  }
  absl::StatusOr<std::optional<std::string>> Read() {
    return clipboard_->ReadText(request_.clipboard(), NeverHalt);
  }
  absl::Status Press(const std::string& chord) {
    v1::Action action;
    action.mutable_press_key()->set_chord(chord);
    return clipboard_->Prepare(UseOf(action, request_), request_, NeverHalt);
  }

  // What a new service makes of the pasteboards as they are now.
  std::vector<Pasteboard::Item> AfterAKill() {
    FakePasteboard general = pasteboard_;
    FakePasteboard spare = spare_;
    MakeClipboard(general, spare, session_).reset();
    EXPECT_THAT(spare.items, IsEmpty());
    return general.items;
  }

  ipc::v1::Batch request_;
  const std::vector<Pasteboard::Item> copied_{{{"public.rtf", "{rich}"}, {kTextType, "one"}},
                                              {{"public.png", std::string("\0\1", 2)}},
                                              {{kTextType, "two"}}};
  FakePasteboard pasteboard_;
  FakePasteboard spare_;
  FakeSession session_;
  const std::unique_ptr<Clipboard> clipboard_ = MakeClipboard(pasteboard_, spare_, session_);
};

TEST_F(PasteboardTest, EveryItemAndTypeComesBackInOrder) {
  std::unique_ptr<ClipboardLoan> loan = Lend();
  EXPECT_FALSE(loan->LastRead());
  EXPECT_EQ(pasteboard_.provide(), "ours");
  EXPECT_TRUE(loan->LastRead());
  loan.reset();
  EXPECT_EQ(pasteboard_.items, copied_);
  EXPECT_THAT(spare_.items, IsEmpty());
}

TEST_F(PasteboardTest, AKillDuringAPasteLosesNothing) {
  const std::unique_ptr<ClipboardLoan> loan = Lend();
  ++session_.devices.clicks_so_far;
  EXPECT_EQ(AfterAKill(), copied_);
  const std::vector<Pasteboard::Item> newer{{{kTextType, "newer"}, {"public.rtf", "{newer}"}}};
  pasteboard_.Replace(newer);
  EXPECT_EQ(AfterAKill(), newer);
}

TEST_F(PasteboardTest, AKillDuringACopyUndoesOnlyWhatCannotBeThePersons) {
  ASSERT_TRUE(Press("cmd+c").ok());
  const std::vector<Pasteboard::Item> newer{{{kTextType, "newer"}, {"public.rtf", "{newer}"}}};
  pasteboard_.Replace(newer);
  EXPECT_EQ(AfterAKill(), copied_);
  ++session_.devices.modifier_changes_so_far;
  EXPECT_EQ(AfterAKill(), newer);
}

TEST_F(PasteboardTest, WhatThePersonCopiesMeanwhileStays) {
  std::unique_ptr<ClipboardLoan> loan = Lend();
  pasteboard_.Replace({Pasteboard::Item{{kTextType, "newer"}}});
  loan.reset();
  EXPECT_EQ(*Read(), "newer");
}

TEST_F(PasteboardTest, ALoanThatLingersEndsBeforeTheNextUse) {
  Lend()->Linger(std::chrono::hours(1));
  EXPECT_NE(pasteboard_.items, copied_);
  EXPECT_EQ(*Read(), "one\ntwo");
}

TEST_F(PasteboardTest, ABackgroundCopyIsTheCallersOwn) {
  ASSERT_TRUE(Press("cmd+c").ok());
  pasteboard_.Replace({Pasteboard::Item{{kTextType, "agent's"}}});
  clipboard_->EndBatch(request_);
  EXPECT_EQ(pasteboard_.items, copied_);
  ASSERT_TRUE(Press("cmd+v").ok());
  EXPECT_EQ(pasteboard_.Data(0, kTextType), "agent's");
  clipboard_->EndBatch(request_);
  EXPECT_EQ(*Read(), "agent's");
  request_.mutable_clipboard()->set_caller("other");
  EXPECT_EQ(*Read(), "one\ntwo");
}

TEST_F(PasteboardTest, ACopyThatMayBeThePersonsIsNotTheCallers) {
  ASSERT_TRUE(Press("cmd+c").ok());
  pasteboard_.Replace({Pasteboard::Item{{kTextType, "agent's"}}});
  ++session_.devices.modifier_changes_so_far;
  pasteboard_.Replace({Pasteboard::Item{{kTextType, "person's"}}});
  clipboard_->EndBatch(request_);
  EXPECT_EQ(pasteboard_.Data(0, kTextType), "person's");
  EXPECT_TRUE(absl::IsAborted(Read().status()));
  EXPECT_TRUE(absl::IsAborted(Press("cmd+v")));
}

TEST_F(PasteboardTest, APersonWhoOnlyClicksDuringACopyKeepsTheirContent) {
  ASSERT_TRUE(Press("cmd+c").ok());
  ++session_.devices.clicks_so_far;
  pasteboard_.Replace({Pasteboard::Item{{kTextType, "agent's"}}});
  clipboard_->EndBatch(request_);
  EXPECT_EQ(pasteboard_.items, copied_);
}

TEST_F(PasteboardTest, ACallerThatMayNotReadActsOnAnEmptyPasteboard) {
  request_.mutable_clipboard()->set_may_read(false);
  EXPECT_TRUE(absl::IsPermissionDenied(Press("cmd+v")));
  ASSERT_TRUE(Press("Enter").ok());
  EXPECT_THAT(pasteboard_.items, IsEmpty());
  clipboard_->EndBatch(request_);
  EXPECT_TRUE(absl::IsPermissionDenied(Read().status()));
  EXPECT_EQ(pasteboard_.items, copied_);
}

TEST_F(PasteboardTest, ConcealedContentIsNeitherReadNorReplaced) {
  const auto count = pasteboard_.Replace(
      {Pasteboard::Item{{kTextType, "hunter2"}, {"org.nspasteboard.ConcealedType", ""}}});
  EXPECT_TRUE(absl::IsPermissionDenied(Read().status()));
  EXPECT_TRUE(absl::IsPermissionDenied(Press("Enter")));
  EXPECT_TRUE(absl::IsPermissionDenied(clipboard_->Lend("x", {}, request_, NeverHalt).status()));
  EXPECT_EQ(pasteboard_.ChangeCount(), count);
}

class QuartzWindowControlTest : public testing::Test {
 protected:
  QuartzWindowControlTest() {
    for (const uint32_t id : {ax::FakeApi::kWindowId, 78U}) {
      session_.windows.push_back({.id = id, .pid = 5, .bounds = {0, 0, 400, 300}});
    }
    window_.set_id(ax::FakeApi::kWindowId);
    window_.set_pid(5);
  }

  FakeSession session_;
  ax::FakeApi ax_;
  v1::Window window_;
  const std::unique_ptr<WindowControl> control_ =
      MakeWindowControl(session_, ax_, [](int32_t) { return true; });
};

TEST_F(QuartzWindowControlTest, AHiddenWindowIsOpenOnlyIfItsAppListsIt) {
  const std::vector<WindowFacts> listed = control_->List();
  ASSERT_EQ(listed.size(), 1U);
  EXPECT_EQ(listed[0].window().id(), ax::FakeApi::kWindowId);
  EXPECT_TRUE(listed[0].minimized());
}

TEST_F(QuartzWindowControlTest, RestoringShowsAHiddenAppAndActivatesNothing) {
  ax_.elements["app"].attributes["AXHidden"] = true;
  EXPECT_FALSE(control_->Restore(window_));
  EXPECT_THAT(ax_.changes, ElementsAre("app AXHidden", "window AXMinimized"));
}

TEST_F(QuartzWindowControlTest, OnlyACommandThatTimedOutItselfMayHaveRun) {
  const auto reason = [&] { return control_->Close(window_).value_or(Halt{}).reason; };
  EXPECT_EQ(reason(), v1::REASON_ACTION_UNAVAILABLE);
  ax_.Add("window", "close", "AXButton");
  ax_.elements["window"].attributes["AXCloseButton"] = ax::Handles{"close"};
  ax_.read_error = ax::kCannotComplete;
  EXPECT_EQ(reason(), v1::REASON_ACTION_UNAVAILABLE);
  EXPECT_THAT(ax_.changes, IsEmpty());
  ax_.read_error = 0;
  ax_.change_error = ax::kCannotComplete;
  EXPECT_EQ(reason(), v1::REASON_APP_UNRESPONSIVE);
  EXPECT_THAT(ax_.changes, ElementsAre("close AXPress"));
}

}  // namespace
}  // namespace backseat::quartz
