#include "common/base/utf8.h"

#include "gtest/gtest.h"

namespace backseat {
namespace {

TEST(Utf8Test, BadBytesBecomeReplacementCharacters) {
  EXPECT_EQ(ToValidUtf8("a\xff\xed\xa0\x80é"), "a����é");
  EXPECT_EQ(CountCharacters("a😀b"), 3U);
}

TEST(Utf8Test, MatchingIgnoresCaseAndCompositionBeyondAscii) {
  EXPECT_TRUE(ContainsIgnoringCase("Éditeur – ПРИВЕТ", "éditeur – привет"));
  EXPECT_TRUE(ContainsIgnoringCase("Cafe\u0301", "CAFÉ"));
  EXPECT_FALSE(ContainsIgnoringCase("Editor", "éditeur"));
}

TEST(Utf8Test, QuotedTextCannotBreakOutOfItsLineOrSteerATerminal) {
  EXPECT_EQ(Quote("a\"\\\n\x1b[2J\u009b\u2028"), R"("a\"\\\n\u001b[2J\u009b\u2028")");
  EXPECT_EQ(Quote("äöüß", 2), "\"äö…\"");
}

}  // namespace
}  // namespace backseat
