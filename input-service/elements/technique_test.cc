#include "input-service/elements/technique.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

namespace backseat {
namespace {

Facts Field(Flags<Ability> abilities, Flags<State> states = {State::kEditable}) {
  return {.role = "textbox", .states = states, .abilities = abilities};
}

Facts Slider(Number number) {
  return {.role = "slider", .number = number, .abilities = {Ability::kSetNumber}};
}

TEST(TechniqueTest, OnlyAPlainLeftClickBecomesAnAction) {
  const Facts button{.role = "button", .actions = {"showmenu", "press"}};
  v1::Click plain;
  v1::Click twice;
  v1::Click right;
  v1::Click modified;
  twice.set_count(2);
  right.set_button(v1::BUTTON_RIGHT);
  modified.add_modifiers("ctrl");
  EXPECT_EQ(ActionForClick(plain, button), 1U);
  for (const v1::Click& click : {twice, right, modified})
    EXPECT_FALSE(ActionForClick(click, button));
}

TEST(TechniqueTest, AClickOnATextFieldNeverActivatesIt) {
  EXPECT_FALSE(ActionForClick({}, {.role = "textbox", .actions = {"activate"}}));
}

TEST(TechniqueTest, AnActionThatTheAppWouldMissOrHangInStandsForNoClick) {
  const Facts box{.role = "checkbox", .actions = {"toggle"}};
  EXPECT_EQ(ActionForClick({}, box), 0U);
  EXPECT_FALSE(ActionForClick({}, box, {.toggles_silently = true}));
  EXPECT_FALSE(ActionForClick({}, box, {.pressing = Pressing::kMayHang}));
}

TEST(TechniqueTest, TextIsTypedOnlyWhereItCannotBeEdited) {
  EXPECT_EQ(ChooseWriting(Field({Ability::kSelectText, Ability::kEditText}), "a\tb").value(),
            Writing::kEdit);
  EXPECT_EQ(ChooseWriting(Field({Ability::kSelectText}), "ab").value(), Writing::kType);
  EXPECT_FALSE(ChooseWriting(Field({Ability::kSelectText}, {}), "ab").ok());
}

TEST(TechniqueTest, TextThatWouldSubmitAFormOrLeaveTheFieldIsRefused) {
  EXPECT_FALSE(ChooseWriting(Field({Ability::kSelectText}), "a\n").ok());
  const Facts notes = Field({Ability::kSelectText}, {State::kEditable, State::kMultiline});
  EXPECT_TRUE(ChooseWriting(notes, "a\nb").ok());
  EXPECT_FALSE(ChooseWriting(notes, "a\tb").ok());
}

TEST(TechniqueTest, ANumberMustBeFiniteAndInRange) {
  const Number range{.min = 0, .max = 100};
  EXPECT_EQ(ParseNumber(range, "100").value(), 100);
  for (const char* bad : {"", "ten", "nan", "inf", "-1", "100.5"}) {
    EXPECT_FALSE(ParseNumber(range, bad).ok()) << bad;
  }
}

TEST(TechniqueTest, AStepStaysInRangeAndIsAHundredthWhereTheAppNamesNone) {
  EXPECT_EQ(Stepped(Slider({98, 0, 100, 5}), 1).value(), 100);
  EXPECT_EQ(Stepped(Slider({50, 0, 100, 5}), -1).value(), 45);
  EXPECT_DOUBLE_EQ(Stepped(Slider({0.5, 0, 1, 0}), 1).value(), 0.51);
  EXPECT_FALSE(Stepped(Slider({100, 0, 100, 5}), 1).ok());
  EXPECT_FALSE(Stepped({.role = "button"}, 1).ok());
}

TEST(TechniqueTest, ARadioButtonCannotBeSwitchedOff) {
  EXPECT_FALSE(ParseToggle({.role = "radio", .states = {State::kChecked}}, "false").ok());
  EXPECT_FALSE(ParseToggle({.role = "checkbox"}, "yes").ok());
  EXPECT_TRUE(ParseToggle({.role = "checkbox"}, "TRUE").value());
}

TEST(TechniqueTest, ALabelMatchesWithoutCaseEllipsisOrShortcutButNeverInPart) {
  const std::vector<std::string> labels = {"Save As…", "Save\tCtrl+S", "Öffnen...  ",
                                           "Print… Ctrl+P"};
  EXPECT_EQ(MatchLabel(labels, "save as..."), 0U);
  EXPECT_EQ(MatchLabel(labels, "Save"), 1U);
  EXPECT_EQ(MatchLabel(labels, "öffnen"), 2U);
  EXPECT_EQ(MatchLabel(labels, "Print"), 3U);
  EXPECT_FALSE(MatchLabel(labels, "Sav"));
}

TEST(TechniqueTest, AnExactLabelWinsOverAnEarlierLooseOne) {
  EXPECT_EQ(MatchLabel({"Find…", "Find"}, "Find"), 1U);
}

}  // namespace
}  // namespace backseat
