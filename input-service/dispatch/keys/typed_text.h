#pragma once

#include <string>

#include "input-service/elements/accessibility.h"

namespace backseat {

// In an editor, so few letters may well be a command that changes nothing.
inline constexpr size_t kLongestCommand = 4;

// What a control's text shows of the characters that were typed into it.
enum class Echo : uint8_t {
  // They are there as typed. Of a password only the length tells.
  kExact,
  // Neither the text nor the caret has changed.
  kNothing,
  // Only their beginning is there.
  kCutShort,
  // In their place are characters that no mask or autocorrection would make of them.
  kConverted,
  // Anything else. The app may have reformatted them, or taken them for commands.
  kOther,
};

// Characters typed into one control, with no Tab or Enter among them, and how it read back.
class TypedText {
 public:
  TypedText(const Facts& control, const TextState& before);

  // For a control that was first read when `typed` had gone into it. Empty unless it holds them.
  static std::optional<TypedText> FoundIn(const Facts& control, const TextState& now,
                                          const std::u32string& typed);

  // Takes the control's latest reading. Returns whether it differs from the one before.
  bool See(const TextState& now);

  Echo Judge(std::u32string_view typed) const;
  // How many at the end of `typed` are known not to be in the control.
  size_t CountMissing(std::u32string_view typed) const;
  // Whether the reading proves that `typed` did not arrive as it was sent.
  bool ProvesFailure(std::u32string_view typed) const;

  // Whether `typed` is followed by a selected completion, which an Enter would accept.
  bool OffersCompletion(std::u32string_view typed) const;
  // What became of a Tab or Enter that left the focus here, and was sent when this was `before`.
  // kConverted if it completed a word, kNothing if an editor broke no line, and else kOther.
  Echo JudgeKey(char32_t key, const TypedText& before) const;

  // It is an ordinary field, which is expected to show each character that it takes.
  bool is_plain() const { return field_ && !embeds_; }
  // The same, but it shows them in elements of their own, whose text is not part of this one.
  bool is_rich() const { return field_ && embeds_; }
  bool is_password() const { return password_; }
  const std::u32string& text() const { return now_; }

 private:
  // What stands where the selection was. Empty if the text around that has changed too.
  std::optional<std::u32string_view> Inserted() const;
  // Whether some letters or digits of `typed` are missing among the others.
  bool HasGaps(std::u32string_view typed) const;

  bool field_;
  bool paragraph_;
  bool multiline_;
  bool password_;
  std::u32string before_;
  TextRange replaced_;
  std::u32string now_;
  TextRange selection_;
  bool embeds_;
  // Some reading was no continuation of the one before it.
  bool rewritten_ = false;
};

}  // namespace backseat
