#include "input-service/dispatch/keys/typed_text.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "common/base/utf8.h"

namespace backseat {
namespace {

// Stands for a child element, such as a paragraph of a rich editor, whose text is not given.
constexpr char32_t kEmbedded = 0xFFFC;
constexpr char32_t kNoBreakSpace = 0xA0;
// Editors and terminals in a page take keys through a hidden field, of a cell or a line at most.
constexpr double kNarrowestField = 24;
constexpr double kLowestField = 8;
constexpr double kLowestTextArea = 32;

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

// A mask may drop anything else.
bool IsSubstance(char32_t c) {
  return c >= 0x80 || absl::ascii_isalnum(static_cast<unsigned char>(c));
}

bool IsLineBreak(char32_t c) { return c == U'\n' || c == U'\r' || c == 0x2028 || c == 0x2029; }

// What is left of a text whatever mask, case or number format it is shown in.
std::u32string SubstanceOf(std::u32string_view text) {
  const auto is_digit = [](char32_t c) { return c >= U'0' && c <= U'9'; };
  if (const size_t point = text.find_last_not_of(U"0123456789");
      point != std::u32string_view::npos && (text[point] == U'.' || text[point] == U',')) {
    text = text.substr(0, text.find_last_not_of(U'0') + 1);
  }
  std::u32string substance;
  for (const char32_t c : text) {
    const bool leads = c == U'0' && (substance.empty() || !is_digit(substance.back()));
    if (!IsSubstance(c) || leads) continue;
    substance += c < 0x80 ? absl::ascii_tolower(static_cast<unsigned char>(c)) : c;
  }
  return substance;
}

}  // namespace

TypedText::TypedText(const Facts& control, const TextState& before)
    : field_(IsPlainField(control)),
      paragraph_(control.native_role == "paragraph"),
      multiline_(control.Is(State::kMultiline)),
      password_(control.Is(State::kPassword) || before.hidden),
      before_(Normalized(DecodeUtf8(before.text))),
      replaced_{std::min(before.selection.start, before_.size()),
                std::min(before.selection.end, before_.size())},
      now_(before_),
      selection_(before.selection),
      embeds_(before_.find(kEmbedded) != std::u32string::npos) {}

std::optional<TypedText> TypedText::FoundIn(const Facts& control, const TextState& now,
                                            const std::u32string& typed) {
  std::u32string text = Normalized(DecodeUtf8(now.text));
  size_t start = text.rfind(Normalized(typed));
  if ((control.Is(State::kPassword) || now.hidden) && text.size() == typed.size()) start = 0;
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
  password_ = password_ || now.hidden;
  if (text == now_ && now.selection == selection_) return false;
  const bool was_replacing = now_ == before_ && replaced_.start != replaced_.end;
  rewritten_ = rewritten_ || (text.size() < now_.size() && !was_replacing);
  embeds_ = embeds_ || text.find(kEmbedded) != std::u32string::npos;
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
  if (OffersCompletion(typed)) inserted = inserted->substr(0, wanted.size());
  if (*inserted == wanted) return Echo::kExact;
  if (!inserted->empty() && !rewritten_ && wanted.starts_with(*inserted)) return Echo::kCutShort;
  return IsConversion(*inserted, wanted) ? Echo::kConverted : Echo::kOther;
}

size_t TypedText::CountMissing(std::u32string_view typed) const {
  const Echo echo = Judge(typed);
  if (echo == Echo::kCutShort) return typed.size() - Inserted().value_or(U"").size();
  return echo == Echo::kNothing && is_plain() ? typed.size() : 0;
}

bool TypedText::HasGaps(std::u32string_view typed) const {
  const std::u32string_view inserted = Inserted().value_or(U"");
  if (inserted.empty()) return false;
  // A field for tags or addresses takes each out of its text once it is ended.
  if (typed.size() > inserted.size() && typed.ends_with(inserted)) {
    const char32_t end = typed[typed.size() - inserted.size() - 1];
    if (end == U',' || end == U';' || (end == U' ' && rewritten_)) return false;
  }
  const std::u32string shown = SubstanceOf(inserted);
  const std::u32string wanted = SubstanceOf(Normalized(std::u32string(typed)));
  size_t found = 0;
  for (const char32_t c : wanted) found += found < shown.size() && shown[found] == c ? 1 : 0;
  return found == shown.size() && found < wanted.size();
}

bool TypedText::ProvesFailure(std::u32string_view typed) const {
  if (!is_plain() || password_) return false;
  const Echo echo = Judge(typed);
  if (echo == Echo::kConverted || (echo == Echo::kOther && HasGaps(typed))) return true;
  const std::u32string_view missing = typed.substr(typed.size() - CountMissing(typed));
  return std::ranges::any_of(missing, IsSubstance) &&
         (!multiline_ || typed.size() > kLongestCommand);
}

bool TypedText::OffersCompletion(std::u32string_view typed) const {
  const size_t length = Inserted().value_or(U"").size();
  return !password_ && length > typed.size() &&
         selection_ == TextRange{replaced_.start + typed.size(), replaced_.start + length};
}

Echo TypedText::JudgeKey(char32_t key, const TypedText& before) const {
  // Where there is one line only, Enter is a command.
  if (!(is_plain() || paragraph_) || (key == U'\n' && !multiline_)) return Echo::kOther;
  const std::u32string_view earlier = before.now_;
  const auto has_more = [&](const auto& counts) {
    return std::ranges::count_if(now_, counts) > std::ranges::count_if(earlier, counts);
  };
  if (key == U'\n' && has_more(IsLineBreak)) return Echo::kOther;
  if (now_ == earlier) {
    return key == U'\n' && selection_ == before.selection_ ? Echo::kNothing : Echo::kOther;
  }
  // The key may have set off a correction, and then done its work.
  const size_t caret = std::min(selection_.start, now_.size());
  if (caret > 0 && now_[caret - 1] == key && !has_more(IsLineBreak)) return Echo::kOther;
  // A completion leaves what came before the word.
  const size_t word = earlier.substr(0, before.selection_.start).find_last_of(U" \t\n") + 1;
  return has_more(IsSubstance) && now_.starts_with(earlier.substr(0, word)) ? Echo::kConverted
                                                                            : Echo::kOther;
}

}  // namespace backseat
