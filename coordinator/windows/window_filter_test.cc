#include "coordinator/windows/window_filter.h"

#include <map>
#include <random>

#include "common/base/error_reason.h"
#include "common/model/geometry.h"
#include "coordinator/windows/window_selector.h"
#include "gmock/gmock.h"

namespace backseat {
namespace {

using ipc::v1::WindowFacts;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

class WindowsTest : public testing::Test {
 protected:
  // A usable window, behind those added before.
  WindowFacts& Add(uint64_t id, int pid = 1, const std::string& title = "Notes") {
    WindowFacts& facts = *desktop_.add_windows();
    facts.mutable_window()->set_id(id);
    facts.mutable_window()->set_pid(pid);
    facts.mutable_window()->set_app("Editor");
    facts.mutable_window()->set_title(title);
    Resize(facts, 120, 90);
    facts.set_alpha(1);
    facts.set_shareable(true);
    facts.set_on_screen(true);
    return facts;
  }
  void AddModal(uint64_t id, uint64_t owner, int pid = 1) {
    v1::Window& dialog = *Add(id, pid).mutable_window();
    dialog.set_modal(true);
    dialog.set_owner_id(owner);
  }
  static void Resize(WindowFacts& facts, double width, double height) {
    *facts.mutable_window()->mutable_bounds() = DesktopRect{0, 0, width, height}.ToProto();
  }
  v1::HiddenReason Reason(size_t index = 0) {
    return FilterWindows(desktop_).windows.at(index).window().hidden_reason();
  }
  absl::StatusOr<v1::Window> Select(uint64_t id, const std::string& title = "") {
    v1::WindowSelector selector;
    selector.set_id(id);
    selector.set_title(title);
    return SelectWindow(FilterWindows(desktop_), selector);
  }
  uint64_t BlockerOf(uint64_t id) {
    const WindowList list = FilterWindows(desktop_);
    const v1::Window* dialog = BlockingDialog(list.windows, *Select(id));
    return dialog == nullptr ? 0 : dialog->id();
  }

  ipc::v1::DesktopFacts desktop_;
};

TEST_F(WindowsTest, TheFirstFailedCheckGivesTheReason) {
  WindowFacts& facts = Add(1);
  Add(2);
  EXPECT_EQ(Reason(), v1::HIDDEN_REASON_UNSPECIFIED);
  facts.set_ours(true);
  EXPECT_EQ(Reason(), v1::HIDDEN_REASON_OWN_WINDOW);
  facts.mutable_window()->clear_title();
  EXPECT_EQ(Reason(), v1::HIDDEN_REASON_UNTITLED);
  Resize(facts, 119, 90);
  EXPECT_EQ(Reason(), v1::HIDDEN_REASON_TOO_SMALL);
  Resize(facts, 120, 89);
  EXPECT_EQ(Reason(), v1::HIDDEN_REASON_TOO_SMALL);
  facts.set_on_screen(false);
  EXPECT_EQ(Reason(), v1::HIDDEN_REASON_OFF_SCREEN);
  facts.set_shareable(false);
  EXPECT_EQ(Reason(), v1::HIDDEN_REASON_NOT_SHAREABLE);
  facts.set_alpha(0.01);
  EXPECT_EQ(Reason(), v1::HIDDEN_REASON_TRANSPARENT);
  facts.set_layer(WindowFacts::LAYER_POPUP);
  EXPECT_EQ(Reason(), v1::HIDDEN_REASON_LAYER);
}

TEST_F(WindowsTest, AnUntitledWindowIsUsableAsItsAppsSoleCandidate) {
  Add(1, 1, "");
  Add(2, 1).set_layer(WindowFacts::LAYER_POPUP);
  Add(3, 2);
  EXPECT_EQ(Reason(), v1::HIDDEN_REASON_UNSPECIFIED);
}

TEST_F(WindowsTest, RandomListsKeepTheBestEntryOfEachIdAndNothingBarredIsUsable) {
  std::mt19937 random(2);
  for (int round = 0; round < 300; ++round) {
    desktop_.Clear();
    std::map<uint64_t, std::pair<bool, double>> best;
    for (int i = 0; i < 12; ++i) {
      WindowFacts& facts = Add(1 + (random() % 6), static_cast<int>(random() % 3));
      const auto width = static_cast<double>(100 + (random() % 100));
      Resize(facts, width, 100);
      facts.set_on_screen(random() % 2 == 0);
      facts.set_ours(random() % 5 == 0);
      auto& rank = best[facts.window().id()];
      rank = std::max(rank, {facts.on_screen(), width});
    }
    const WindowList list = FilterWindows(desktop_);
    ASSERT_EQ(list.windows.size(), best.size());
    for (const WindowFacts& judged : list.windows) {
      const bool on_screen = WhyBarred(judged) != v1::HIDDEN_REASON_OFF_SCREEN;
      ASSERT_EQ(std::pair(on_screen, judged.window().bounds().width()), best[judged.window().id()]);
      ASSERT_TRUE(IsReachable(judged) ||
                  judged.window().hidden_reason() != v1::HIDDEN_REASON_UNSPECIFIED);
    }
  }
}

TEST_F(WindowsTest, AnIdWaivesAllButShareableOnScreenAndOurs) {
  WindowFacts& facts = Add(1, 1, "");
  facts.set_layer(WindowFacts::LAYER_POPUP);
  facts.set_alpha(0);
  Resize(facts, 1, 1);
  EXPECT_TRUE(Select(1).ok());
  facts.set_ours(true);
  EXPECT_THAT(Select(1).status().ToString(),
              AllOf(HasSubstr("NOT_FOUND"), HasSubstr("OWN_WINDOW")));
  facts.set_on_screen(false);
  EXPECT_THAT(Select(1).status().ToString(), HasSubstr("OFF_SCREEN"));
  facts.set_shareable(false);
  EXPECT_TRUE(absl::IsFailedPrecondition(Select(1).status()));
}

TEST_F(WindowsTest, OneProcessGivesItsFrontmostMatchAndSeveralAreAnErrorThatListsThem) {
  Add(11);
  Add(12);
  EXPECT_EQ(Select(0, "NOTES")->id(), 11U);
  Add(13, 2);
  const absl::Status status = Select(0, "notes").status();
  EXPECT_EQ(ReasonOf(status), "WINDOW_AMBIGUOUS");
  EXPECT_THAT(status.ToString(), AllOf(HasSubstr("window 11"), HasSubstr("window 13")));
}

TEST_F(WindowsTest, AnErrorAboutManyWindowsStillFitsInMetadata) {
  std::string title;
  for (int i = 0; i < 500; ++i) title += "😀";
  for (int i = 1; i <= 500; ++i) Add(i, i, title).set_layer(WindowFacts::LAYER_POPUP);
  const absl::Status status = Select(0, "😀").status();
  EXPECT_THAT(status.ToString(), HasSubstr("more"));
  EXPECT_LT(3 * status.message().size(), 8000U);
}

TEST_F(WindowsTest, TheLastOfAChainOfModalDialogsBlocksTheOthersAndNoOtherDocument) {
  Add(1);
  Add(2);
  AddModal(3, 1);
  AddModal(4, 3);
  EXPECT_THAT((std::vector{BlockerOf(1), BlockerOf(2), BlockerOf(3), BlockerOf(4)}),
              ElementsAre(4, 0, 4, 0));
}

TEST_F(WindowsTest, AModalDialogWithoutAnOwnerBlocksItsOwnAppOnly) {
  Add(1);
  Add(2, 2);
  AddModal(3, 0);
  EXPECT_THAT((std::vector{BlockerOf(1), BlockerOf(2), BlockerOf(3)}), ElementsAre(3, 0, 0));
}

TEST_F(WindowsTest, APopupThatCallsItselfModalBlocksNothing) {
  Add(1);
  AddModal(2, 1);
  desktop_.mutable_windows(1)->set_layer(WindowFacts::LAYER_POPUP);
  EXPECT_EQ(BlockerOf(1), 0U);
}

TEST_F(WindowsTest, OpenedWindowsLeaveOutPopupsAndOtherApps) {
  ipc::v1::Target target;
  *target.mutable_window() = Add(1).window();
  const WindowList before = FilterWindows(desktop_);
  Add(2).set_layer(WindowFacts::LAYER_POPUP);
  Add(3, 2);
  Resize(Add(4), 100, 50);
  AddModal(5, 1, 3);
  EXPECT_THAT(
      OpenedWindows(before, FilterWindows(desktop_), target),
      ElementsAre(testing::Property(&v1::Window::id, 4), testing::Property(&v1::Window::id, 5)));
}

}  // namespace
}  // namespace backseat
