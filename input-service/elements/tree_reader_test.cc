#include "input-service/elements/tree_reader.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <random>

#include "common/base/utf8.h"
#include "input-service/elements/fake_accessibility.h"

namespace backseat {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

class TreeReaderTest : public testing::Test {
 protected:
  ipc::v1::Tree Read(const TreeLimits& limits = {}, bool raw = false) {
    return ReadTree(window_, raw, Instant::max(), limits).value().tree;
  }

  // Each element as "depth role name".
  static std::vector<std::string> Outline(const ipc::v1::Tree& tree) {
    std::vector<std::string> lines;
    for (const ipc::v1::Node& node : tree.nodes()) {
      lines.push_back(
          absl::StrCat(node.depth(), " ", node.element().role(), " ", node.element().name()));
    }
    return lines;
  }

  FakeApp app_;
  FakeWindow window_{app_};
};

TEST_F(TreeReaderTest, AnEmptyWrapperGivesWayToItsChildrenUnlessTheTreeIsRaw) {
  app_.Add(app_.Add("window", "generic").handle, "button", "OK");
  EXPECT_THAT(Outline(Read()), ElementsAre("0 window ", "1 button OK"));
  EXPECT_THAT(Outline(Read({}, true)), ElementsAre("0 window ", "1 generic ", "2 button OK"));
}

TEST_F(TreeReaderTest, AWrapperThatTellsOrOffersAnythingStays) {
  app_.Add("window", "generic", "Named");
  app_.Add("window", "generic").description = "Help";
  app_.Add("window", "generic").text = "Words";
  app_.Add("window", "generic").actions = {"click"};
  app_.Add("window", "generic").states = {State::kFocusable};
  app_.Add("window", "generic").states = {State::kSelected};
  app_.Add("window", "generic").number = Number{};
  EXPECT_EQ(Read().nodes_size(), 8);
}

TEST_F(TreeReaderTest, WhatIsInsideAHiddenElementShowsOnlyInTheRawTree) {
  Facts& page = app_.Add("window", "group");
  page.states = {State::kHidden};
  app_.Add(page.handle, "button", "Inside");
  EXPECT_THAT(Outline(Read()), ElementsAre("0 window "));
  const v1::Element inside = Read({}, true).nodes(2).element();
  EXPECT_THAT(inside.states(), ElementsAre("hidden"));
  EXPECT_FALSE(inside.has_bounds());
}

class OldPagesTest : public TreeReaderTest {
 protected:
  OldPagesTest() { app_.quirks.keeps_old_pages = true; }

  // Returns its one button.
  Facts& AddPage(const std::string& title, const std::string& button, bool is_page = true) {
    Facts& page = app_.Add("window", "group", title);
    page.is_page = is_page;
    return app_.Add(app_.Add(page.handle, "generic").handle, "button", button);
  }

  std::vector<std::string> Buttons(bool raw = false) {
    std::vector<std::string> buttons;
    const ipc::v1::Tree tree = Read({}, raw);
    for (const ipc::v1::Node& node : tree.nodes()) {
      if (node.element().role() != "button") continue;
      buttons.push_back(node.element().name());
      for (const std::string& state : node.element().states()) buttons.back() += " " + state;
    }
    return buttons;
  }
};

TEST_F(OldPagesTest, WhatIsOnPagesInOnePlaceIsUnconfirmed) {
  AddPage("One", "Keep");
  app_.Add("window", "button", "Next");
  EXPECT_THAT(Buttons(), ElementsAre("Keep", "Next"));
  AddPage("Two", "Erase");
  EXPECT_THAT(Buttons(), ElementsAre("Keep unconfirmed", "Next", "Erase unconfirmed"));
  EXPECT_THAT(Outline(Read()), Not(Contains(HasSubstr("generic"))));
  app_.quirks.keeps_old_pages = false;
  EXPECT_THAT(Buttons(), ElementsAre("Keep", "Next", "Erase"));
}

TEST_F(OldPagesTest, TheFocusProvesWhichPageShows) {
  AddPage("One", "Keep");
  AddPage("Two", "Erase").states = {State::kFocused};
  EXPECT_THAT(Buttons(), ElementsAre("Erase"));
  EXPECT_THAT(Buttons(/*raw=*/true), ElementsAre("Keep hidden", "Erase"));
}

TEST_F(OldPagesTest, ASelectedTabProvesItOnlyIfItsNameFitsOnePage) {
  AddPage("One", "Keep");
  AddPage("Two", "Erase");
  app_.Add("window", "tab", "One").states = {State::kSelected};
  EXPECT_THAT(Buttons(), ElementsAre("Keep"));
  AddPage("One", "Again");
  EXPECT_THAT(Buttons(), testing::Each(HasSubstr("unconfirmed")));
}

TEST_F(OldPagesTest, AGroupInThePlaceOfTheFocusedOneMayStillShow) {
  AddPage("One", "Keep", /*is_page=*/false).states = {State::kFocused};
  AddPage("Two", "Erase", /*is_page=*/false);
  EXPECT_THAT(Buttons(), ElementsAre("Keep", "Erase unconfirmed"));
}

TEST_F(TreeReaderTest, NothingOfAPasswordIsInEitherTree) {
  Facts& field = app_.Add("window", "textbox");
  field.states = {State::kPassword};
  field.text = "hunter2";
  app_.Add(field.handle, "text", "hunter2");
  for (const bool raw : {false, true}) {
    EXPECT_THAT(Read({}, raw).DebugString(), Not(HasSubstr("hunter2")));
  }
  EXPECT_EQ(Read().nodes(1).element().value(), "••••••••");
}

TEST_F(TreeReaderTest, ALongValueIsCutBetweenCharactersAndSaysSo) {
  app_.Add("window", "textbox").text = EncodeUtf8(std::u32string(kMaxValueCharacters + 1, U'é'));
  const v1::Element element = Read().nodes(1).element();
  EXPECT_EQ(element.value().size(), 2 * kMaxValueCharacters);
  EXPECT_THAT(element.states(), ElementsAre("truncated"));
}

TEST_F(TreeReaderTest, BoundsAreThePartThatAScrollPaneLeavesVisible) {
  Facts& pane = app_.Add("window", "list");
  pane.clips = true;
  pane.bounds = {0, 0, 200, 20};
  app_.Add(pane.handle, "listitem");
  app_.Add(pane.handle, "listitem").bounds = {10, 30, 100, 20};
  const ipc::v1::Tree tree = Read();
  EXPECT_EQ(DesktopRect::From(tree.nodes(2).element().bounds()), (DesktopRect{10, 10, 100, 10}));
  EXPECT_THAT(tree.nodes(3).element().states(), ElementsAre("offscreen"));
  EXPECT_FALSE(tree.nodes(3).element().has_bounds());
}

TEST_F(TreeReaderTest, ATreeAtTheLimitIsCompleteAndOneMoreElementTruncatesIt) {
  for (int i = 0; i < 9; ++i) app_.Add(app_.Add("window", "generic").handle, "button");
  EXPECT_EQ(Read({.elements = 10}).quality(), v1::TREE_QUALITY_COMPLETE);
  app_.Add("window", "button");
  const ipc::v1::Tree tree = Read({.elements = 10});
  EXPECT_EQ(tree.quality(), v1::TREE_QUALITY_TRUNCATED);
  EXPECT_EQ(tree.nodes_size(), 10);
}

TEST_F(TreeReaderTest, TheLimitCutsOffWhatIsOffScreenFirst) {
  Facts& away = app_.Add("window", "list");
  away.bounds = {0, 900, 100, 100};
  for (int i = 0; i < 20; ++i) app_.Add(away.handle, "listitem");
  app_.Add(app_.Add(app_.Add("window", "group").handle, "group").handle, "button", "Seen");
  EXPECT_THAT(Outline(Read({.elements = 8})), Contains("3 button Seen"));
}

TEST_F(TreeReaderTest, ATreeDeeperThan128LevelsIsTruncated) {
  Handle parent = "window";
  for (int i = 1; i < 128; ++i) parent = app_.Add(parent, "group").handle;
  EXPECT_EQ(Read().quality(), v1::TREE_QUALITY_COMPLETE);
  app_.Add(parent, "group");
  EXPECT_THAT(Read().problem().message(), HasSubstr("128 levels"));
}

TEST_F(TreeReaderTest, AnAppThatStopsAnsweringMidwayGivesWhatWasReadAsTruncated) {
  app_.Add(app_.Add("window", "group").handle, "button");
  app_.patience = 2;
  const ipc::v1::Tree tree = Read();
  EXPECT_EQ(tree.quality(), v1::TREE_QUALITY_TRUNCATED);
  EXPECT_EQ(tree.nodes_size(), 2);
}

TEST_F(TreeReaderTest, AnEmptyFrameOrAnEmptyDocumentIsSparse) {
  app_.Add("window", "generic");
  EXPECT_EQ(Read().quality(), v1::TREE_QUALITY_SPARSE);
  app_.Add("window", "button", "Back");
  const Handle document = app_.Add("window", "document").handle;
  EXPECT_EQ(Read().quality(), v1::TREE_QUALITY_SPARSE);
  app_.Add(document, "text", "Hello");
  app_.Add(document, "document");
  EXPECT_EQ(Read().quality(), v1::TREE_QUALITY_COMPLETE);
}

TEST_F(TreeReaderTest, ABrowsersPageIsSparseUntilItHasBounds) {
  app_.quirks.fills_in_late = true;
  Facts& document = app_.Add("window", "document", "Page");
  app_.Add(document.handle, "button", "OK");
  app_.Add("window", "document", "Folded sidebar").bounds.reset();
  EXPECT_EQ(Read().quality(), v1::TREE_QUALITY_COMPLETE);
  document.bounds.reset();
  EXPECT_EQ(Read().quality(), v1::TREE_QUALITY_SPARSE);
}

TEST_F(TreeReaderTest, ABrowsersWindowWithATabIsSparseUntilItHasAPage) {
  app_.quirks.fills_in_late = true;
  app_.Add("window", "button", "Reload");
  EXPECT_EQ(Read().quality(), v1::TREE_QUALITY_COMPLETE);
  app_.Add("window", "tab", "Page");
  EXPECT_EQ(Read().quality(), v1::TREE_QUALITY_SPARSE);
  app_.Add("window", "document", "Page");
  EXPECT_EQ(Read().quality(), v1::TREE_QUALITY_COMPLETE);
}

TEST_F(TreeReaderTest, TheInnermostClaimToTheFocusWins) {
  Facts& table = app_.Add("window", "table");
  table.states = {State::kFocused};
  app_.Add(table.handle, "cell", "A1").states = {State::kFocused};
  EXPECT_FALSE(Read().nodes(1).element().focused());
  EXPECT_TRUE(Read().nodes(2).element().focused());
  EXPECT_EQ(FindFocus(window_, Instant::max()).value().value_or(Facts{}).name, "A1");
}

TEST(TreeReaderPropertyTest, AnyGraphGivesEachTellingElementOnceAtAValidDepth) {
  for (unsigned seed = 0; seed < 50; ++seed) {
    std::mt19937 random(seed);
    FakeApp app;
    std::vector<Handle> all = {"window"};
    int telling = 1;
    const auto any = [&] { return all[random() % all.size()]; };
    for (int i = 0; i < 60; ++i) {
      const bool wrapper = random() % 2 == 0;
      telling += wrapper ? 0 : 1;
      all.push_back(app.Add(any(), wrapper ? "generic" : "button").handle);
      // Cycles, shared children, and children that are gone.
      if (i % 10 == 0) app.elements[any()].children.push_back(any());
      if (i % 15 == 0) app.elements[any()].children.emplace_back("gone");
    }
    FakeWindow window(app);
    const ipc::v1::Tree tree = ReadTree(window, false, Instant::max()).value().tree;
    ASSERT_EQ(tree.nodes_size(), telling) << "seed " << seed;
    for (int i = 1; i < tree.nodes_size(); ++i) {
      ASSERT_LE(tree.nodes(i).depth(), tree.nodes(i - 1).depth() + 1) << "seed " << seed;
    }
  }
}

}  // namespace
}  // namespace backseat
