#include "common/model/key_chord.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <string>
#include <utility>

namespace backseat {
namespace {

using enum Modifier;
using ::testing::HasSubstr;
using ::testing::Not;

TEST(KeyChordTest, TakesTheSpellingsOfXdotoolAndTheDom) {
  const std::vector<std::pair<std::string, Chord>> cases = {
      {"Return", {{}, NamedKey::kEnter}},
      {"ENTER", {{}, NamedKey::kEnter}},
      {"Page_Down", {{}, NamedKey::kPageDown}},
      {"ARROWUP", {{}, NamedKey::kUp}},
      {"alt+F4", {{kAlt}, FunctionKey(4)}},
      {"f24", {{}, NamedKey::kF24}},
      {"KP_9", {{}, NamedKey::kKeypad9}},
      {"NumpadAdd", {{}, NamedKey::kKeypadAdd}},
      {"Control_L+minus", {{kControl}, U'-'}},
      {"META+BracketLeft", {{kCommand}, U'['}},
      {"option + KeyS", {{kAlt}, U's'}},
      {"ctrl+shift+ctrl+Digit1", {{kControl, kShift}, U'1'}},
      {"space", {{}, U' '}},
      {"ctrl+ ", {{kControl}, U' '}},
      {"+", {{}, U'+'}},
      {"ctrl++", {{kControl}, U'+'}},
      {"ctrl + +", {{kControl}, U'+'}},
      {"ctrl+-", {{kControl}, U'-'}},
      {"_", {{}, U'_'}},
      {"super", {{}, kCommand}},
      {"ctrl+shift", {{kControl}, kShift}},
      {"shift+shift", {{}, kShift}},
  };
  for (const auto& [text, chord] : cases) {
    const absl::StatusOr<Chord> parsed = ParseChord(text);
    ASSERT_TRUE(parsed.ok()) << text;
    EXPECT_TRUE(*parsed == chord) << text;
  }
}

TEST(KeyChordTest, LetterCaseNeverImpliesShift) {
  EXPECT_TRUE(ParseChord("CTRL+S").value() == (Chord{{kControl}, U's'}));
  EXPECT_TRUE(ParseChord("É").value() == (Chord{{}, U'é'}));
}

TEST(KeyChordTest, RefusesWhatIsNoChordWithoutQuotingIt) {
  for (const char* text : {"", "ctrl+", "++", "a+b", "hunter2", "hunter2+a", "ctrl+hunter2", "F25",
                           "F0", "\x01", "ctrl+a ctrl+c", "+a"}) {
    const absl::Status status = ParseChord(text).status();
    EXPECT_TRUE(absl::IsInvalidArgument(status)) << text;
    EXPECT_THAT(std::string(status.message()), Not(HasSubstr("hunter2")));
  }
  EXPECT_FALSE(ParseModifier("a").ok());
  EXPECT_FALSE(ParseKey("ctrl+a").ok());
}

TEST(KeyChordTest, AnyPrintableKeyWithAnyModifiersInAnyCaseComesBack) {
  std::mt19937 random(7);
  std::vector<std::pair<std::string, Modifier>> names = {
      {"shift", kShift}, {"ctrl", kControl}, {"alt", kAlt}, {"cmd", kCommand}};
  for (int round = 0; round < 2000; ++round) {
    std::ranges::shuffle(names, random);
    std::string text;
    Chord chord;
    for (size_t i = random() % 5; i > 0; --i) {
      text += names[i - 1].first + "+";
      chord.modifiers.push_back(names[i - 1].second);
    }
    text += static_cast<char>(' ' + (random() % 95));
    chord.key = static_cast<char32_t>(std::tolower(text.back()));
    for (char& c : text) c = static_cast<char>(random() % 2 == 0 ? std::toupper(c) : c);
    EXPECT_TRUE(ParseChord(text).value() == chord) << text;
  }
}

}  // namespace
}  // namespace backseat
