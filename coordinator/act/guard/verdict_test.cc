#include "coordinator/act/guard/pixel_verdict.h"
#include "coordinator/act/guard/text_verdict.h"
#include "coordinator/act/guard/tree_verdict.h"
#include "gmock/gmock.h"
#include "google/protobuf/text_format.h"

namespace backseat {
namespace {

using ipc::v1::Node;
using testing::ElementsAre;
using testing::IsEmpty;

constexpr auto kContent = ipc::v1::CHANGE_KIND_CONTENT;
constexpr auto kTicking = ipc::v1::CHANGE_KIND_TICKING;
constexpr auto kAnimation = ipc::v1::CHANGE_KIND_ANIMATION;
constexpr DesktopRect kWindow{0, 0, 1600, 1000};
constexpr const char* kKey = "actions { press_key { chord: 'Enter' } }";

class VerdictTest : public testing::Test {
 protected:
  // Its id and its handle are its number among the nodes.
  v1::Element& Add(int depth, const char* role, const std::string& name,
                   const DesktopRect& bounds) {
    const std::string id = std::to_string(nodes_.size());
    Node& node = nodes_.emplace_back();
    node.set_handle(id);
    node.set_depth(depth);
    v1::Element& element = *node.mutable_element();
    element.set_id(id);
    element.set_role(role);
    element.set_name(name);
    *element.mutable_bounds() = bounds.ToProto();
    return element;
  }

  // The button of row n has the id 3n + 3.
  void AddList(const char* item_role = "listitem") {
    Add(0, "list", "", {0, 100, 1500, 400});
    for (int row = 0; row < 10; ++row) {
      const double y = 100 + (40.0 * row);
      Add(1, item_role, "", {0, y, 1500, 40});
      Add(2, "text", "customer " + std::to_string(row), {10, y + 10, 100, 20});
      Add(2, "button", "Delete", {1400, y + 5, 80, 30});
    }
  }

  void Ask(const std::string& actions) {
    ASSERT_TRUE(google::protobuf::TextFormat::ParseFromString(actions, &request_));
    auto info = std::make_shared<ObservationInfo>();
    *info->target.mutable_window() = window_;
    *info->target.mutable_window()->mutable_bounds() = kWindow.ToProto();
    *info->frame.mutable_bounds() = kWindow.ToProto();
    info->frame.set_scale(1);
    info->follows_action = follows_action_;
    auto content = std::make_shared<ObservationContent>();
    content->nodes = nodes_;
    Lease lease;
    lease.info = info;
    lease.content = content;
    contexts_ = ContextsOf(lease, request_, WindowList());
  }

  void Click(int x, int y) {
    Ask(absl::StrFormat("actions { click { point { x: %d y: %d } } }", x, y));
  }

  PixelVerdict Judge(const std::vector<DesktopRect>& areas, ipc::v1::ChangeKind kind = kContent) {
    std::vector<ipc::v1::Change> changes;
    for (const DesktopRect& area : areas) {
      *changes.emplace_back().mutable_bounds() = area.ToProto();
      changes.back().set_kind(kind);
      changes.back().set_soon(soon_);
      changes.back().set_flowing(flowing_);
    }
    return JudgePixels(changes, contexts_, request_.guard_whole_window());
  }

  bool Refuses(double x, double y, ipc::v1::ChangeKind kind = kContent) {
    return !Judge({{x, y, 40, 14}}, kind).refused.empty();
  }

  // The id of the node that has changed, or "".
  std::string ChangeIn(const std::vector<Node>& now, bool disturbed = false) {
    const Node* node =
        TreeComparison{nodes_, now, {&kWindow, 1}, {}, disturbed}.FirstChange(contexts_.front());
    return node == nullptr ? "" : node->element().id();
  }

  v1::Window window_;
  bool follows_action_ = false;
  bool soon_ = false;
  bool flowing_ = false;
  std::vector<Node> nodes_;
  v1::ActRequest request_;
  std::vector<TargetContext> contexts_;
};

TEST_F(VerdictTest, TheGuardedStepIsTheFirstThatPressesWhateverLeadsUpToIt) {
  Ask("actions { move { point { x: 5 } } } actions { wait {} } actions { key_down { key: 'shift' } "
      "}"
      "actions { scroll { point { x: 1400 y: 900 } } } actions { button_down {} }");
  EXPECT_EQ(GuardedStep(request_), 4);
  EXPECT_TRUE(Refuses(1400, 800));
  EXPECT_FALSE(Refuses(10, 10));
  request_.set_allow_content_change(true);
  EXPECT_EQ(GuardedStep(request_), std::nullopt);
}

TEST_F(VerdictTest, WithoutATreeTheWholeRowAndAWideRegionCountAndTheRestIsReported) {
  Click(1400, 500);
  EXPECT_TRUE(Refuses(5, 495));
  EXPECT_TRUE(Refuses(1000, 250));
  EXPECT_TRUE(Refuses(1300, 100)) << "what heads it";
  const PixelVerdict verdict = Judge({{5, 600, 40, 14}});
  EXPECT_THAT(verdict.refused, IsEmpty());
  EXPECT_THAT(verdict.elsewhere, ElementsAre(DesktopRect{5, 600, 40, 14}));
  request_.set_guard_whole_window(true);
  EXPECT_TRUE(Refuses(5, 600));
  EXPECT_FALSE(Refuses(5, 600, ipc::v1::CHANGE_KIND_SLIGHT));
  request_.set_guard_whole_window(false);
  EXPECT_TRUE(Refuses(5, 600, ipc::v1::CHANGE_KIND_SELECTION));
}

TEST_F(VerdictTest, TheEndOfADragAndALaterClickCountToo) {
  Ask("actions { drag { path { x: 5 y: 200 } path { x: 1500 y: 200 } } } actions { click { point { "
      "x: 700 y: 990 } } }");
  EXPECT_TRUE(Refuses(1200, 400));
  EXPECT_TRUE(Refuses(400, 900));
  EXPECT_FALSE(Refuses(400, 600));
}

TEST_F(VerdictTest, WhatBarsShowSoonAfterAnActionIsItsAftermathButNotWhatTheDocumentDoes) {
  follows_action_ = true;
  Ask(kKey);
  EXPECT_TRUE(Refuses(700, 60));
  EXPECT_TRUE(Refuses(700, 500, ipc::v1::CHANGE_KIND_RECOLOURED));
  soon_ = true;
  EXPECT_FALSE(Refuses(700, 60));
  EXPECT_FALSE(Refuses(700, 980));
  EXPECT_FALSE(Refuses(700, 500, ipc::v1::CHANGE_KIND_RECOLOURED));
  EXPECT_TRUE(Refuses(700, 500));
  follows_action_ = false;
  Ask(kKey);
  EXPECT_TRUE(Refuses(700, 60));
}

TEST_F(VerdictTest, AllOfAFormAndOfADialogCounts) {
  Add(0, "form", "", {0, 0, 1000, 1000});
  Add(1, "button", "Pay", {20, 950, 80, 30});
  Ask("actions { click { element_id: '1' } }");
  EXPECT_TRUE(Refuses(900, 100));
  EXPECT_FALSE(Refuses(1100, 400));
  window_.set_owner_id(9);
  Ask("actions { click { element_id: '1' } }");
  EXPECT_TRUE(Refuses(1100, 400));
}

TEST_F(VerdictTest, InAListOtherItemsDoNotCountButWhatHeadsItDoes) {
  AddList();
  Click(1420, 200);
  EXPECT_TRUE(Refuses(10, 190));
  EXPECT_FALSE(Refuses(1200, 270));
  EXPECT_TRUE(Refuses(1200, 70));
}

TEST_F(VerdictTest, OtherRowsCountIfTheyOnlyLayOutAFormOrLieUnderSomethingElse) {
  AddList("row");
  nodes_[9].mutable_element()->set_name("Confirm");
  Click(1420, 200);
  EXPECT_TRUE(Refuses(1200, 270));
  Add(0, "button", "In an overlay", {0, 220, 200, 40});
  Click(20, 240);
  EXPECT_TRUE(Refuses(20, 160));
}

TEST_F(VerdictTest, ACommandInAToolbarDependsOnWhatIsSelected) {
  Add(0, "toolbar", "", {0, 0, 1600, 40});
  Add(1, "button", "Delete", {5, 5, 30, 30});
  Add(0, "cell", "customer", {0, 700, 200, 20}).add_states("selected");
  Click(10, 10);
  EXPECT_TRUE(Refuses(900, 702));
  EXPECT_TRUE(Refuses(900, 602));
  EXPECT_FALSE(Refuses(1500, 980));
}

TEST_F(VerdictTest, KeysForNoKnownPlaceDependOnAllButASmallThingInACorner) {
  Ask(kKey);
  EXPECT_TRUE(Refuses(800, 500, kTicking));
  EXPECT_TRUE(Refuses(5, 980)) << "a prompt";
  EXPECT_FALSE(Refuses(1500, 980));
  EXPECT_FALSE(Refuses(5, 980, kTicking));
  EXPECT_THAT(
      Judge({{1500, 900, 40, 14}, {1500, 940, 40, 14}, {1500, 980, 40, 14}}, kTicking).refused,
      testing::SizeIs(3));
}

TEST_F(VerdictTest, APopupStopsKeysAndWhatItCoversButATooltipDoesNotStopKeys) {
  Ask(kKey);
  EXPECT_TRUE(Refuses(800, 500, ipc::v1::CHANGE_KIND_POPUP));
  EXPECT_FALSE(Refuses(800, 500, ipc::v1::CHANGE_KIND_TOOLTIP));
  Click(810, 505);
  EXPECT_TRUE(Refuses(800, 500, ipc::v1::CHANGE_KIND_POPUP));
  EXPECT_FALSE(Refuses(800, 520, ipc::v1::CHANGE_KIND_POPUP));
}

TEST_F(VerdictTest, ASpinnerPassesButARowThatMovesNeedsTheTreesWord) {
  Click(800, 500);
  EXPECT_THAT(Judge({{830, 490, 24, 24}}, kAnimation).moving_rows, IsEmpty());
  EXPECT_THAT(Judge({{400, 100, 600, 300}}, kAnimation).moving_rows, IsEmpty());
  EXPECT_THAT(Judge({{400, 400, 600, 300}}, kAnimation).moving_rows, testing::SizeIs(1));
  EXPECT_THAT(Judge({{90, 453, 9, 14}, {90, 493, 9, 14}, {90, 533, 9, 14}}, kAnimation).moving_rows,
              testing::SizeIs(1))
      << "the last digits of a list";
}

TEST_F(VerdictTest, ACaretThatHasMovedStopsOnlyKeysAndNotAsTheLateAnswerToAnAction) {
  Click(800, 500);
  EXPECT_FALSE(Refuses(800, 500, ipc::v1::CHANGE_KIND_CARET_MOVED));
  follows_action_ = true;
  Ask(kKey);
  EXPECT_TRUE(Refuses(800, 500, ipc::v1::CHANGE_KIND_CARET_MOVED));
  EXPECT_FALSE(Refuses(800, 500, ipc::v1::CHANGE_KIND_BLOCK_CARET));
  EXPECT_THAT(
      Judge({{80, 500, 8, 16}, {160, 500, 8, 16}}, ipc::v1::CHANGE_KIND_BLOCK_CARET).refused,
      testing::SizeIs(2));
  soon_ = true;
  EXPECT_FALSE(Refuses(800, 500, ipc::v1::CHANGE_KIND_CARET_MOVED));
}

TEST_F(VerdictTest, ANewRingStopsOnlyKeysAndNotAsTheLateAnswerToAnAction) {
  Click(800, 500);
  EXPECT_FALSE(Refuses(800, 500, ipc::v1::CHANGE_KIND_RING_CAME));
  soon_ = true;
  Ask(kKey);
  EXPECT_TRUE(Refuses(1500, 950, ipc::v1::CHANGE_KIND_RING_CAME));
  follows_action_ = true;
  Ask(kKey);
  EXPECT_FALSE(Refuses(1500, 950, ipc::v1::CHANGE_KIND_RING_CAME));
  soon_ = false;
  EXPECT_TRUE(Refuses(1500, 950, ipc::v1::CHANGE_KIND_RING_CAME));
}

TEST_F(VerdictTest, WhatAHoverRevealsOrWhatFadesAfterAnActionPassesButNotOnTheTarget) {
  Click(800, 500);
  EXPECT_FALSE(Refuses(800, 540, ipc::v1::CHANGE_KIND_REVEALED));
  EXPECT_TRUE(Refuses(790, 495, ipc::v1::CHANGE_KIND_REVEALED));
  EXPECT_TRUE(Refuses(800, 540, ipc::v1::CHANGE_KIND_FADED));
  follows_action_ = true;
  Click(800, 500);
  EXPECT_FALSE(Refuses(800, 540, ipc::v1::CHANGE_KIND_FADED));
  EXPECT_TRUE(Refuses(790, 495, ipc::v1::CHANGE_KIND_FADED));
}

TEST_F(VerdictTest, AnInterruptPassesOnlyAloneAndToATerminalThatKeepsPrinting) {
  const std::string interrupt = "actions { press_key { chord: 'ctrl+c' } }";
  flowing_ = true;
  Ask(interrupt);
  EXPECT_TRUE(Refuses(800, 500));
  window_.set_app("XTerm");
  Ask(interrupt + kKey);
  EXPECT_TRUE(Refuses(800, 500));
  Ask(interrupt);
  EXPECT_FALSE(Refuses(800, 500));
  flowing_ = false;
  EXPECT_TRUE(Refuses(800, 500));
}

TEST_F(VerdictTest, AFarNumberMattersButAtAnEdgeOnlyAnAmount) {
  Click(100, 500);
  const FarText middle = Judge({{1300, 400, 40, 14}}).far_texts.at(0);
  EXPECT_TRUE(Matters(middle, "Quantity 30"));
  EXPECT_FALSE(Matters(middle, "Shares are up"));
  EXPECT_FALSE(Matters(middle, "Synced at 12:01"));
  FarText edited = middle;
  edited.edited = true;
  EXPECT_TRUE(Matters(edited, "Shirt, size XL"));
  EXPECT_FALSE(Matters(edited, "Synced at 12:01"));
  const FarText corner = Judge({{1500, 20, 40, 14}}).far_texts.at(0);
  for (const char* amount : {"Total $ 949", "9,49 €", "CHF 12"})
    EXPECT_TRUE(Matters(corner, amount));
  EXPECT_FALSE(Matters(corner, "129 orders"));
  EXPECT_THAT(Judge({{1300, 400, 40, 14}}, kTicking).far_texts, IsEmpty());
}

TEST_F(VerdictTest, OneTickingLineBesideTheTargetMayBeATimer) {
  Click(800, 500);
  EXPECT_TRUE(Judge({{700, 440, 8, 12}}, kTicking).ticking_line);
  EXPECT_FALSE(Judge({{700, 440, 8, 12}}).ticking_line);
  EXPECT_FALSE(Judge({{700, 440, 90, 12}}, kTicking).ticking_line);
  EXPECT_FALSE(Judge({{700, 440, 8, 12}, {700, 464, 8, 12}}, kTicking).ticking_line);
  for (const char* timer : {"Updated 3 s ago", "0:42.5", "2 min 5 sec"})
    EXPECT_TRUE(IsTimer(timer));
  for (const char* other : {"$12 at 12:00:03", "3 seats", "Pay", ""}) EXPECT_FALSE(IsTimer(other));
}

TEST_F(VerdictTest, TheTreeTellsOfARowThatShowsAnotherRecordInNewNodes) {
  AddList();
  Ask("actions { click { element_id: '9' } }");
  std::vector<Node> now = nodes_;
  for (size_t i = 2; i < now.size(); i += 3) now[i].set_handle("new" + now[i].handle());
  EXPECT_EQ(ChangeIn(now), "");
  now[5].mutable_element()->set_name("another row");
  EXPECT_EQ(ChangeIn(now), "");
  for (size_t i = 2; i + 3 < now.size(); i += 3)
    now[i].mutable_element()->set_name(nodes_[i + 3].element().name());
  EXPECT_EQ(ChangeIn(now), "8");
  EXPECT_EQ(ChangeIn(now, /*disturbed=*/true), "8");
}

TEST_F(VerdictTest, TheTreeTellsOfANamelessRowThatIsNoLongerSelected) {
  Add(0, "button", "Delete", {5, 5, 30, 30});
  Add(0, "listitem", "", {0, 100, 200, 20}).add_states("selected");
  Click(10, 10);
  std::vector<Node> now = nodes_;
  now[1].mutable_element()->clear_states();
  EXPECT_EQ(ChangeIn(now), "1");
}

TEST_F(VerdictTest, TheTreeTellsOfWhatIsOutOfView) {
  Add(0, "form", "", {0, 0, 1000, 1000});
  Add(1, "text", "Pay 10", {20, -500, 80, 30}).add_states("offscreen");
  Add(1, "button", "Pay", {20, 950, 80, 30});
  Ask("actions { click { element_id: '2' } }");
  EXPECT_TRUE(HasUnseenParts(nodes_, contexts_.front()));
  std::vector<Node> now = nodes_;
  EXPECT_EQ(ChangeIn(now), "");
  now[1].mutable_element()->set_name("Pay 900");
  EXPECT_EQ(ChangeIn(now), "1");
}

}  // namespace
}  // namespace backseat
