#include "input-service/dispatch/keys/typed_text.h"

#include <gtest/gtest.h>

#include "common/base/utf8.h"

namespace backseat {
namespace {

Facts Field(Flags<State> states = {State::kEditable}, double height = 20) {
  return {.role = "textbox", .bounds = DesktopRect{0, 0, 200, height}, .states = states};
}

TextState AtEnd(const std::string& text) {
  return {text, {CountCharacters(text), CountCharacters(text)}};
}

TypedText Showing(const std::string& text, const Facts& control = Field()) {
  TypedText typed(control, {});
  typed.See(AtEnd(text));
  return typed;
}

TEST(TypedTextTest, TextIsExactWhereTheSelectionWas) {
  TypedText text(Field(), {"one two three", {4, 7}});
  text.See({"one 2 three", {5, 5}});
  EXPECT_EQ(text.Judge(U"2"), Echo::kExact);
}

TEST(TypedTextTest, TextThatWasThereBeforeIsNoEcho) {
  const TypedText text(Field(), {"same", {0, 4}});
  EXPECT_EQ(text.Judge(U"same"), Echo::kNothing);
}

TEST(TypedTextTest, ASelectedCompletionIsNoPartOfTheEcho) {
  TypedText text(Field(), {});
  text.See({"/usr/", {3, 5}});
  EXPECT_EQ(text.Judge(U"/us"), Echo::kExact);
  EXPECT_TRUE(text.OffersCompletion(U"/us"));
}

TEST(TypedTextTest, LostAndConvertedTextProvesFailure) {
  EXPECT_TRUE(Showing("").ProvesFailure(U"a"));
  EXPECT_TRUE(Showing("abc").ProvesFailure(U"abcd"));
  EXPECT_EQ(Showing("abc").CountMissing(U"abcd"), 1U);
  EXPECT_TRUE(Showing("你好").ProvesFailure(U"nihao "));
  EXPECT_TRUE(Showing("ghbdtn привет").ProvesFailure(U"ghbdtn ghbdtn"));
  EXPECT_TRUE(Showing("Zo Ångström").ProvesFailure(U"Zoë Ångström"));
  EXPECT_TRUE(Showing("a\uF600").ProvesFailure(U"a😀"));
}

TEST(TypedTextTest, MasksAndCorrectionsProveNothing) {
  EXPECT_FALSE(Showing("(555) 12").ProvesFailure(U"55512"));
  EXPECT_FALSE(Showing("The café — “©” 🙂").ProvesFailure(U"teh cafe -- \"(c)\" :)"));
  EXPECT_FALSE(Showing("Привет").ProvesFailure(U"привет"));
  EXPECT_FALSE(Showing("abc").ProvesFailure(U"abc "));
}

TEST(TypedTextTest, LettersOrDigitsMissingAmongTheOthersProveFailure) {
  EXPECT_TRUE(Showing("hll big world").ProvesFailure(U"hello big world"));
  EXPECT_TRUE(Showing("llo").ProvesFailure(U"hello"));
  EXPECT_TRUE(Showing("(55) 12").ProvesFailure(U"55512"));
  EXPECT_TRUE(Showing("105").ProvesFailure(U"1005"));
}

TEST(TypedTextTest, FormatsAndTagsLeaveNoGaps) {
  EXPECT_FALSE(Showing("7").ProvesFailure(U"007"));
  EXPECT_FALSE(Showing("$1,200.5").ProvesFailure(U"1200.50"));
  EXPECT_FALSE(Showing("AB12CD").ProvesFailure(U"ab-12 cd"));
  EXPECT_FALSE(Showing("blue").ProvesFailure(U"red,blue"));
}

TEST(TypedTextTest, AKeyThatCompletesAWordIsToldFromOneThatDoesItsWork) {
  const Facts editor = Field({State::kEditable, State::kMultiline}, 300);
  const auto judge = [](const Facts& control, char32_t key, const std::string& after) {
    return Showing(after, control).JudgeKey(key, Showing("x = comp", control));
  };
  EXPECT_EQ(judge(editor, U'\n', "x = compute"), Echo::kConverted);
  EXPECT_EQ(judge(editor, U'\t', "x = compute"), Echo::kConverted);
  EXPECT_EQ(judge(editor, U'\n', "x = comp"), Echo::kNothing);
  EXPECT_EQ(judge(editor, U'\n', "x = comp\n    \nend"), Echo::kOther);
  EXPECT_EQ(judge(editor, U'\t', "x = comp    "), Echo::kOther);
  EXPECT_EQ(judge(editor, U'\t', "x = corrected\t"), Echo::kOther);
  EXPECT_EQ(judge(editor, U'\n', ""), Echo::kOther);
  EXPECT_EQ(judge(Field(), U'\n', "x = computed"), Echo::kOther);
}

TEST(TypedTextTest, AFieldThatClearsItselfProvesNothing) {
  TypedText text = Showing("tag");
  text.See({});
  EXPECT_FALSE(text.ProvesFailure(U"tag,"));
}

TEST(TypedTextTest, SilenceProvesNothingOfPasswordsAndEditors) {
  const Flags<State> editor = {State::kEditable, State::kMultiline};
  EXPECT_FALSE(Showing("", Field({State::kEditable, State::kPassword})).ProvesFailure(U"secret"));
  EXPECT_FALSE(Showing("", Field(editor, 15)).ProvesFailure(U"hidden field"));
  EXPECT_FALSE(Showing("", Field(editor, 300)).ProvesFailure(U"yy"));
  EXPECT_TRUE(Showing("", Field(editor, 300)).ProvesFailure(U"a sentence"));
  EXPECT_FALSE(TypedText(Field(editor, 300), AtEnd("\uFFFC")).ProvesFailure(U"a sentence"));
}

}  // namespace
}  // namespace backseat
