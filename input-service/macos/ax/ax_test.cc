#include <limits>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "input-service/elements/tree_reader.h"
#include "input-service/macos/ax/ax_queries.h"
#include "input-service/macos/ax/ax_vocabulary.h"
#include "input-service/macos/ax/ax_window.h"
#include "input-service/macos/ax/fake_api.h"

namespace backseat::ax {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Facts FactsFor(const std::string& role, const std::map<std::string, Value>& more = {}) {
  Attributes read;
  read.Set("AXRole", role);
  for (const auto& [name, value] : more) read.Set(name, value);
  return FactsOf(read);
}

TEST(AxVocabularyTest, RolesAreThoseOfLinuxAndAKnownSubroleWins) {
  const std::vector<std::array<std::string, 3>> cases = {
      {"AXButton", "", "button"},
      {"AXButton", "AXSortButton", "columnheader"},
      {"AXButton", "AXNeverHeardOf", "button"},
      {"AXCheckBox", "AXSwitch", "switch"},
      {"AXRadioButton", "AXTabButton", "tab"},
      {"AXTextField", "AXSearchField", "textbox"},
      {"AXPopUpButton", "", "combobox"},
      {"AXIncrementor", "", "spinbutton"},
      {"AXRow", "AXOutlineRow", "treeitem"},
      {"AXWindow", "AXDialog", "dialog"},
      {"AXWebArea", "", "document"},
      {"AXGroup", "", "generic"},
  };
  for (const auto& [role, subrole, expected] : cases) {
    EXPECT_EQ(FactsFor(role, {{"AXSubrole", subrole}}).role, expected) << role << " " << subrole;
  }
}

TEST(AxVocabularyTest, AValueIsAStateANumberOrATextByTheRole) {
  EXPECT_TRUE(FactsFor("AXCheckBox", {{"AXValue", 1.0}}).Is(State::kChecked));
  EXPECT_TRUE(FactsFor("AXCheckBox", {{"AXValue", true}}).Is(State::kChecked));
  EXPECT_EQ(FactsFor("AXCheckBox", {{"AXValue", 2.0}}).states, Flags<State>{State::kMixed});
  EXPECT_EQ(FactsFor("AXSlider", {{"AXValue", 3.0}}).number.value_or(Number()).current, 3);
  EXPECT_FALSE(FactsFor("AXHeading", {{"AXValue", 2.0}}).number);
  EXPECT_EQ(FactsFor("AXStaticText", {{"AXValue", std::string("Hi")}}).name, "Hi");
  EXPECT_TRUE(FactsFor("AXButton", {{"AXEnabled", false}}).Is(State::kDisabled));
  EXPECT_FALSE(FactsFor("AXGroup", {{"AXEnabled", false}}).Is(State::kDisabled));
}

TEST(AxVocabularyTest, AnElementThatIsNotLaidOutHasNoBounds) {
  const auto bounds = [](DesktopPoint origin, DesktopPoint size) {
    return FactsFor("AXButton", {{"AXPosition", origin}, {"AXSize", size}}).bounds;
  };
  EXPECT_TRUE(bounds({-1920, 20}, {40, 2e6}).has_value());
  using Limits = std::numeric_limits<double>;
  for (const double odd : {Limits::infinity(), Limits::quiet_NaN(), Limits::max()}) {
    EXPECT_FALSE(bounds({10, -odd}, {40, 20}).has_value()) << odd;
    EXPECT_FALSE(bounds({10, 20}, {odd, 20}).has_value()) << odd;
  }
}

TEST(AxVocabularyTest, APasswordNeverReachesACaller) {
  const Facts field = FactsFor("AXTextField", {{"AXSubrole", std::string("AXSecureTextField")},
                                               {"AXValue", std::string("hunter2")}});
  EXPECT_THAT(ToElement(field).DebugString(), testing::Not(HasSubstr("hunter2")));
}

TEST(AxVocabularyTest, ActionsGetPlainNamesAndRaisingIsNotOffered) {
  const Facts button = FactsFor("AXButton");
  EXPECT_EQ(ActionName("AXPress", button), "click");
  EXPECT_EQ(ActionName("AXIncrement", button), "increment");
  EXPECT_EQ(ActionName("Name:Archive\nTarget:0x0\nSelector:(null)", button), "Archive");
  EXPECT_EQ(ActionName("AXRaise", button), "");
}

TEST(AxVocabularyTest, RangesConvertBetweenCharactersAndUtf16Units) {
  const std::string text = "a😀é😀b";
  EXPECT_EQ(ToUtf16(text, {2, 4}), (Range{3, 3}));
  EXPECT_EQ(ToUtf16(text, {4, 99}), (Range{6, 1}));
  for (size_t start = 0; start <= 5; ++start) {
    for (size_t end = start; end <= 5; ++end) {
      EXPECT_EQ(FromUtf16(text, ToUtf16(text, {start, end})), (TextRange{start, end}));
    }
  }
}

TEST(AxQueriesTest, ErrorsAreTyped) {
  EXPECT_TRUE(StatusOf(0).ok());
  EXPECT_TRUE(absl::IsPermissionDenied(StatusOf(-25211)));
  EXPECT_THAT(std::string(StatusOf(-25211).message()),
              HasSubstr("Privacy & Security > Accessibility"));
  EXPECT_TRUE(absl::IsAborted(StatusOf(-25202)));
  EXPECT_TRUE(absl::IsDeadlineExceeded(StatusOf(-25204)));
  for (const int32_t unsupported : {-25205, -25206, -25208}) {
    EXPECT_TRUE(absl::IsFailedPrecondition(StatusOf(unsupported)));
  }
}

class AxWindowTest : public testing::Test {
 protected:
  absl::StatusOr<std::unique_ptr<AccessibleWindow>> Open(uint32_t id = FakeApi::kWindowId) {
    v1::Window window;
    window.set_id(id);
    return OpenWindow(api_, window, {.surfaces = {{100, 100, 400, 300}}}, Instant::max());
  }

  ipc::v1::Tree Tree() { return ReadTree(*Open().value(), false, Instant::max()).value().tree; }

  std::vector<std::string> Outline() {
    std::vector<std::string> lines;
    const ipc::v1::Tree tree = Tree();
    for (const ipc::v1::Node& node : tree.nodes()) {
      lines.push_back(absl::StrCat(node.element().role(), ":", node.element().name()));
    }
    return lines;
  }

  FakeApi api_;
};

TEST_F(AxWindowTest, AWindowWithNothingButItsTitleBarIsSparse) {
  api_.Add("window", "close", "AXButton").attributes["AXSubrole"] = std::string("AXCloseButton");
  EXPECT_THAT(Outline(), ElementsAre("window:", "button:Close"));
  EXPECT_EQ(Tree().quality(), v1::TREE_QUALITY_SPARSE);
  api_.Add("window", "ok", "AXButton", "OK");
  EXPECT_EQ(Tree().quality(), v1::TREE_QUALITY_COMPLETE);
}

TEST_F(AxWindowTest, OnlyTheMainWindowHasTheMenuBarAndNoneHasTheAppleMenu) {
  api_.Add("app", "bar", "AXMenuBar");
  api_.Add("bar", "apple", "AXMenuBarItem", "Apple");
  api_.Add("bar", "file", "AXMenuBarItem", "File");
  api_.elements["app"].attributes["AXMenuBar"] = Handles{"bar"};
  EXPECT_THAT(Outline(), ElementsAre("window:"));
  api_.elements["app"].attributes["AXMainWindow"] = Handles{"window"};
  EXPECT_THAT(Outline(), ElementsAre("window:", "menubar:", "menuitem:File"));
}

TEST_F(AxWindowTest, ATableGivesItsVisibleRowsAndAFieldItsLabel) {
  api_.Add("window", "table", "AXTable").attributes["AXVisibleRows"] = Handles{"two"};
  api_.Add("table", "one", "AXRow", "1");
  api_.Add("table", "two", "AXRow", "2");
  api_.Add("app", "label", "AXStaticText").attributes["AXValue"] = std::string("Name");
  api_.Add("window", "field", "AXTextField").attributes["AXTitleUIElement"] = Handles{"label"};
  EXPECT_THAT(Outline(), ElementsAre("window:", "table:", "row:2", "textbox:Name"));
}

TEST_F(AxWindowTest, ASheetIsFoundUnderItsWindowAndAnUnlistedWindowIsNot) {
  api_.Add("window", "sheet", "AXSheet").window = 78;
  EXPECT_THAT(Open(78).value()->Roots(), ElementsAre("sheet"));
  EXPECT_TRUE(absl::IsNotFound(Open(79).status()));
}

TEST_F(AxWindowTest, TheFocusInAnotherWindowOfTheAppIsNotThisOnes) {
  api_.Add("window", "field", "AXTextField");
  api_.Add("app", "other", "AXWindow").window = 78;
  api_.Add("other", "other field", "AXTextField");
  api_.elements["app"].attributes["AXFocusedUIElement"] = Handles{"field"};
  EXPECT_EQ(Open().value()->AskForFocus(Instant::max()).value(), Handles{"field"});
  api_.elements["app"].attributes["AXFocusedUIElement"] = Handles{"other field"};
  EXPECT_EQ(Open().value()->AskForFocus(Instant::max()).value(), Handles());
}

}  // namespace
}  // namespace backseat::ax
