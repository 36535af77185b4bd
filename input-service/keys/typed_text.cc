#include "input-service/keys/typed_text.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "common/utf8.h"

namespace backseat {
namespace {

// Stands for a child element, such as a paragraph of a rich editor, whose text is not given.
constexpr char32_t kEmbedded = 0xFFFC;
constexpr char32_t kNoBreakSpace = 0xA0;
// Editors and terminals in a page take keys through a hidden field, of a cell or a line at most.
constexpr double kNarrowestField = 24;
constexpr double kLowestField = 8;
constexpr double kLowestTextArea = 32;
// In an editor, so few letters may well be a command that changes nothing.
constexpr size_t kLongestCommand = 4;

std::u32string Normalized(std::u32string text) {
  // Rich editors keep a space visible by this.
  std::ranges::replace(text, kNoBreakSpace, U' ');
  return text;
}

bool IsPlainField(const Facts& control) {
  const bool multiline = control.Is(State::kMultiline);
  const bool is_field = control.Is(State::kEditable) ? control.HasRole({"textbox", "combobox"})
                                                     : control.role == "textbox" && !multiline;
  return is_field && !control.Is(State::kOffscreen) && control.bounds &&
         control.bounds->width >= kNarrowestField &&
         control.bounds->height >= (multiline ? kLowestTextArea : kLowestField);
}

// Not Latin, punctuation, a symbol or an emoji, which are what autocorrection brings in.
bool IsOfAnotherScript(char32_t c) {
  return (c >= 0x370 && c < 0x1E00) || (c >= 0x2E80 && c < 0xFE00) || (c >= 0xFF00 && c < 0xFFF0) ||
         c == 0xFFFD;
}

bool IsConversion(std::u32string_view inserted, std::u32string_view typed) {
  const auto has = [](std::u32string_view text, char32_t c) {
    return text.find(c) != std::u32string_view::npos;
  };
  // A change of case, or a completion, leaves what was typed.
  if (ContainsIgnoringCase(EncodeUtf8(inserted), EncodeUtf8(typed))) return false;
  const bool cut_to_16_bits = std::ranges::any_of(typed, [&](char32_t c) {
    return c > 0xFFFF && !has(inserted, c) && has(inserted, c & 0xFFFFU) &&
           !has(typed, c & 0xFFFFU);
  });
  // Within such a script, a conversion cannot be told from a correction.
  return cut_to_16_bits || (std::ranges::any_of(inserted, IsOfAnotherScript) &&
                            std::ranges::none_of(typed, IsOfAnotherScript));
}

// Whether `inserted` is `typed` without some characters beyond ASCII, which a layout may lack.
bool LacksRareCharacters(std::u32string_view inserted, std::u32string_view typed) {
  bool lacks = false;
  for (const char32_t c : Normalized(std::u32string(typed))) {
    if (inserted.starts_with(c)) {
      inserted.remove_prefix(1);
    } else if (c < 0x80) {
      return false;
    } else {
      lacks = true;
    }
  }
  return lacks && inserted.empty();
}

// A mask may drop anything else.
bool IsSubstance(char32_t c) {
  return c >= 0x80 || absl::ascii_isalnum(static_cast<unsigned char>(c));
}

}  // namespace

TypedText::TypedText(const Facts& control, const TextState& before)
    : plain_(IsPlainField(control)),
      multiline_(control.Is(State::kMultiline)),
      password_(control.Is(State::kPassword)),
      before_(Normalized(DecodeUtf8(before.text))),
      replaced_{std::min(before.selection.start, before_.size()),
                std::min(before.selection.end, before_.size())},
      now_(before_),
      selection_(before.selection) {
  plain_ = plain_ && before_.find(kEmbedded) == std::u32string::npos;
}

std::optional<TypedText> TypedText::FoundIn(const Facts& control, const TextState& now,
                                            const std::u32string& typed) {
  std::u32string text = Normalized(DecodeUtf8(now.text));
  size_t start = text.rfind(Normalized(typed));
  if (control.Is(State::kPassword) && text.size() == typed.size()) start = 0;
  if (start == std::u32string::npos) return std::nullopt;
  // What is selected after them is an offer to complete them.
  const size_t end = start + typed.size();
  if (now.selection.start != end) return std::nullopt;
  text.erase(start, std::max(end, now.selection.end) - start);
  TypedText found(control, {EncodeUtf8(text), {start, start}});
  found.See(now);
  return found;
}

bool TypedText::See(const TextState& now) {
  std::u32string text = Normalized(DecodeUtf8(now.text));
  if (text == now_ && now.selection == selection_) return false;
  const bool was_replacing = now_ == before_ && replaced_.start != replaced_.end;
  rewritten_ = rewritten_ || (text.size() < now_.size() && !was_replacing);
  plain_ = plain_ && text.find(kEmbedded) == std::u32string::npos;
  now_ = std::move(text);
  selection_ = now.selection;
  return true;
}

std::optional<std::u32string_view> TypedText::Inserted() const {
  const std::u32string_view before = before_;
  const std::u32string_view now = now_;
  const std::u32string_view head = before.substr(0, replaced_.start);
  std::u32string_view tail = before.substr(replaced_.end);
  // A browser drops the line break that held an empty line open.
  if (tail == U"\n" && !now.ends_with(tail)) tail = {};
  if (now.size() < head.size() + tail.size() || !now.starts_with(head) || !now.ends_with(tail)) {
    return std::nullopt;
  }
  return now.substr(head.size(), now.size() - head.size() - tail.size());
}

Echo TypedText::Judge(std::u32string_view typed) const {
  if (now_ == before_ && selection_ == replaced_) return rewritten_ ? Echo::kOther : Echo::kNothing;
  std::optional<std::u32string_view> inserted = Inserted();
  if (!inserted) return Echo::kOther;
  if (password_) {
    if (inserted->size() == typed.size()) return Echo::kExact;
    return inserted->size() < typed.size() ? Echo::kCutShort : Echo::kOther;
  }
  const std::u32string wanted = Normalized(std::u32string(typed));
  // The app offers a completion by selecting it.
  if (selection_ ==
      TextRange{replaced_.start + wanted.size(), replaced_.start + inserted->size()}) {
    inserted = inserted->substr(0, wanted.size());
  }
  if (*inserted == wanted) return Echo::kExact;
  if (!inserted->empty() && !rewritten_ && wanted.starts_with(*inserted)) return Echo::kCutShort;
  return IsConversion(*inserted, wanted) ? Echo::kConverted : Echo::kOther;
}

size_t TypedText::CountMissing(std::u32string_view typed) const {
  const Echo echo = Judge(typed);
  if (echo == Echo::kCutShort) return typed.size() - Inserted().value_or(U"").size();
  return echo == Echo::kNothing && plain_ ? typed.size() : 0;
}

bool TypedText::ProvesFailure(std::u32string_view typed) const {
  if (!plain_ || password_) return false;
  if (Judge(typed) == Echo::kConverted) return true;
  if (const auto inserted = Inserted();
      inserted && !inserted->empty() && LacksRareCharacters(*inserted, typed)) {
    return true;
  }
  const std::u32string_view missing = typed.substr(typed.size() - CountMissing(typed));
  return std::ranges::any_of(missing, IsSubstance) &&
         (!multiline_ || typed.size() > kLongestCommand);
}

}  // namespace backseat
