#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "common/base/utf8.h"
#include "input-service/elements/element_actions.h"
#include "input-service/elements/technique.h"

namespace backseat {
namespace {

constexpr int kMaxParagraphs = 200;

bool CheckRange(ElementStep& step, const Facts& element, TextRange range, size_t length) {
  if (range.start <= range.end && range.end <= length) return true;
  return step.Unavailable(absl::StrCat(
      "the position is past the end of ", Mention(element),
      element.Is(State::kPassword) ? "" : absl::StrCat(", which has ", length, " characters")));
}

// A rich editor keeps its text in its paragraphs, and has a mark in the place of each.
// NOLINTNEXTLINE(misc-no-recursion): `budget` ends it.
std::optional<std::string> WholeText(ElementStep& step, const Facts& element, int& budget) {
  const std::optional<TextState> own = --budget < 0 ? std::nullopt : step.ReadText(element);
  if (!own) return std::nullopt;
  const std::vector<std::string> pieces = absl::StrSplit(own->text, "\uFFFC");
  if (pieces.size() == 1) return own->text;
  std::vector<Facts> inner = step.LookAt(element.children);
  std::erase_if(inner, [](const Facts& facts) { return facts.role == "text"; });
  if (inner.size() + 1 != pieces.size()) return std::nullopt;
  std::string whole = pieces.front();
  for (size_t i = 0; i < inner.size(); ++i) {
    const std::optional<std::string> text = WholeText(step, inner[i], budget);
    if (!text) return std::nullopt;
    if (inner[i].HasRole({"paragraph", "generic"}) && i > 0) whole += '\n';
    whole += *text + pieces[i + 1];
  }
  return whole;
}

std::optional<std::string> WholeText(ElementStep& step, const Facts& element) {
  int budget = kMaxParagraphs;
  return WholeText(step, element, budget);
}

// Where Enter sends a message, Shift+Enter mostly breaks the line. Halts unless it has.
bool BreakLine(ElementStep& step, const Facts& element) {
  const auto count_breaks = [&]() -> std::optional<size_t> {
    const auto text = WholeText(step, step.Look(element.handle).value_or(element));
    return text ? std::optional<size_t>(std::ranges::count(*text, '\n')) : std::nullopt;
  };
  const std::optional<size_t> before = count_breaks();
  if (!step.Press("shift+Enter")) return false;
  if (!before || step.Await([&] { return count_breaks() > before; }, 2 * kCatchUpTime)) return true;
  return step.Fail({v1::REASON_NOT_APPLIED,
                    absl::StrCat(Mention(element),
                                 " takes Shift+Enter for a command, not a line break; use paste, "
                                 "or leave out the line breaks")});
}

// Tries a line break in the emptied element, where it has no message to send.
void RehearseBreak(ElementStep& step, const Facts& element) {
  step.Press("mod+a");
  step.Press("Delete");
  step.Await([&] {
    const auto text = WholeText(step, step.Look(element.handle).value_or(element));
    return absl::StripAsciiWhitespace(text.value_or("")).empty();
  });
  BreakLine(step, element);
  step.SetCount(0);
}

void TypeLines(ElementStep& step, const Facts& element, const std::string& text, bool rehearsed) {
  const std::vector<std::string> lines = absl::StrSplit(text, '\n');
  size_t count = 0;
  for (size_t i = 0; i < lines.size() && step.ok(); ++i) {
    if (i > 0 && (i > 1 || rehearsed ? step.Press("shift+Enter") : BreakLine(step, element))) {
      ++count;
    }
    step.SetCount(0);
    if (!lines[i].empty()) step.Type(lines[i]);
    count += step.count();
  }
  step.SetCount(count);
}

bool HasSelection(ElementStep& step, const Facts& element, TextRange range) {
  const std::optional<TextState> now = step.ReadText(element);
  return now && now->selection == range;
}

void TypeOver(ElementStep& step, const Facts& element, TextRange range, const TextState& before,
              const std::string& text) {
  const size_t length = CountCharacters(before.text);
  const bool in_place = element.Is(State::kFocused) && range == before.selection;
  if (!Focus(step, element)) return;
  const bool rehearses = range == TextRange{0, length} && absl::StrContains(text, '\n');
  if (rehearses) RehearseBreak(step, element);
  if (range == TextRange{0, length}) {
    // Also takes in what the text leaves out, such as the paragraphs of a rich editor.
    step.Press("mod+a");
  } else if (!in_place && step.Apply(element, change::SelectText{range}) &&
             !step.Await([&] { return HasSelection(step, element, range); })) {
    step.Unavailable(absl::StrCat(Mention(element), " did not move its caret; nothing was typed"));
  }
  if (!text.empty()) {
    TypeLines(step, element, text, rehearses);
  } else if (range.start != range.end) {
    step.Press("Delete");
  }
}

// Puts `text` in place of what `pick` takes of the present text.
void Write(ElementStep& step, const Facts& element, const std::string& text,
           const std::function<TextRange(const TextState&)>& pick) {
  const absl::StatusOr<Writing> writing = ChooseWriting(element, text);
  if (!step.Allows(element, writing.status())) return;
  const std::optional<TextState> before = step.ReadText(element);
  if (!before) return;
  std::u32string expected = DecodeUtf8(before->text);
  const size_t length = expected.size();
  const TextRange range = pick(*before);
  if (!CheckRange(step, element, range, length)) return;
  expected.replace(range.start, range.end - range.start, DecodeUtf8(text));
  const std::optional<std::string> old_text = WholeText(step, element);

  const std::string wanted = EncodeUtf8(expected);
  if (*writing == Writing::kType && old_text == wanted && !element.Is(State::kPassword)) {
    // The text would read back before the keys had done anything.
    Focus(step, element);
  } else if (*writing == Writing::kType) {
    TypeOver(step, element, range, *before, text);
  } else if (step.Apply(element, range == TextRange{0, length}
                                     ? Change(change::SetText{text})
                                     : Change(change::ReplaceText{range, text}))) {
    step.SetCount(CountCharacters(text));
  }
  step.ReadBack(element, [&](const Facts& now) {
    const std::optional<std::string> new_text = WholeText(step, now);
    if (!old_text || !new_text) return Uptake::kOther;
    const bool hidden = element.Is(State::kPassword) || now.Is(State::kPassword);
    if (!hidden) return JudgeText(*old_text, wanted, *new_text);
    // Of a password only the length can be read back.
    return length != expected.size() && new_text == old_text ? Uptake::kMissing : Uptake::kAccepted;
  });
}

}  // namespace

void SetText(ElementStep& step, const Facts& element, const std::string& text) {
  Write(step, element, text,
        [](const TextState& state) { return TextRange{0, CountCharacters(state.text)}; });
}

void InsertText(ElementStep& step, const Facts& element, const v1::InsertText& insert) {
  Write(step, element, insert.text(), [&](const TextState& state) {
    return insert.has_offset() ? TextRange{insert.offset(), insert.offset()} : state.selection;
  });
}

void SelectText(ElementStep& step, const Facts& element, const v1::SelectText& select) {
  if (!element.Can(Ability::kSelectText)) {
    step.Unavailable(absl::StrCat(Mention(element), " has no text that can be selected"));
    return;
  }
  const std::optional<TextState> before = step.ReadText(element);
  if (!before) return;
  const size_t length = CountCharacters(before->text);
  const TextRange range{select.start(), select.has_end() ? select.end() : length};
  if (!CheckRange(step, element, range, length)) return;
  step.Apply(element, change::SelectText{range});
  step.ReadBack(element, [&](const Facts&) {
    const std::optional<TextState> now = step.ReadText(element);
    if (now && now->selection == range) return Uptake::kExact;
    return now && now->selection == before->selection ? Uptake::kMissing : Uptake::kOther;
  });
}

void TypeIntoCell(ElementStep& step, const Facts& cell, const std::string& text) {
  if (!step.Allows(cell, ChooseWriting(cell, text).status()) || !Focus(step, cell)) return;
  if (text.empty()) {
    step.Press("Delete");
  } else if (step.Type(text)) {
    // Drops what the app may have offered to complete the text with.
    step.Press("Delete");
    step.Press("Enter");
    if (step.ok()) step.SetCount(CountCharacters(text));
  }
  step.ReadBack(cell, [&](const Facts& now) {
    if (now.text == text) return Uptake::kExact;
    // A formula or a formatted number never reads back as typed, and may show what was there.
    if (now.text != cell.text || text.starts_with('=')) return Uptake::kAccepted;
    return JudgeText(cell.text, text, now.text);
  });
}

}  // namespace backseat
