#include "input-service/elements/text_actions.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "common/utf8.h"
#include "input-service/elements/technique.h"

namespace backseat {
namespace {

bool CheckRange(ElementStep& step, const Facts& element, TextRange range, size_t length) {
  if (range.start <= range.end && range.end <= length) return true;
  return step.Unavailable(absl::StrCat(
      "the position is past the end of ", Mention(element),
      element.Is(State::kPassword) ? "" : absl::StrCat(", which has ", length, " characters")));
}

// By a click, since asking for the focus makes apps present their window.
bool Focus(ElementStep& step, const Facts& element) {
  if (!step.MayType()) return false;
  const auto has_focus = [&] {
    const std::optional<Facts> now = step.Look(element.handle);
    return now && now->Is(State::kFocused);
  };
  if (has_focus() || (step.ClickOn(element) && step.Await(has_focus))) return true;
  return step.Fail({v1::REASON_FOCUS_CHANGED,
                    absl::StrCat(Mention(element),
                                 " did not take the focus when clicked, so nothing was typed; "
                                 "something may cover it")});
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
  if (range == TextRange{0, length}) {
    // Also takes in what the text leaves out, such as the paragraphs of a rich editor.
    step.Press("mod+a");
  } else if (!in_place && step.Apply(element, change::SelectText{range}) &&
             !step.Await([&] { return HasSelection(step, element, range); })) {
    step.Unavailable(absl::StrCat(Mention(element), " did not move its caret; nothing was typed"));
  }
  if (!text.empty()) {
    step.Type(text);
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

  if (*writing == Writing::kType) {
    TypeOver(step, element, range, *before, text);
  } else if (step.Apply(element, range == TextRange{0, length}
                                     ? Change(change::SetText{text})
                                     : Change(change::ReplaceText{range, text}))) {
    step.SetCount(CountCharacters(text));
  }
  // A password cannot be read back.
  if (element.Is(State::kPassword)) return;
  step.VerifyThat(element, [&, wanted = EncodeUtf8(expected)](const Facts&) {
    const std::optional<TextState> now = step.ReadText(element);
    return now && now->text == wanted;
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
  step.Verify([&] { return HasSelection(step, element, range); });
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
  step.VerifyThat(cell, [&](const Facts& now) {
    // A formula or a formatted number never reads back as typed, so end the wait there.
    if (now.text != text && now.text != cell.text) step.Unavailable("the cell shows another text");
    return now.text == text;
  });
}

}  // namespace backseat
