#pragma once

#include <string>

#include "input-service/elements/focus_reader.h"

// Which moves of the focus belong to typing.
namespace backseat {

bool TakesText(const Facts& control);
// A space or Enter sets it off.
bool IsPressable(const Facts& control);
// So narrow that it may be meant for one character of a code.
bool IsSmallBox(const Facts& control);
// An entry of a list of completions claims the focus while its field still gets the keys.
bool IsSuggestion(const Facts& control);

// Whether the rest of a text was meant for `to`, which has the focus after `key`, a tab or a line
// break.
bool MayFollowKey(char32_t key, const Control& from, const Control& to);

// Whether the app passes the typing on by design, as from one box of a code to the next, or from a
// cell to its editor. `from` shows `text`.
bool PassesTypingOn(const Control& from, std::u32string_view text, const Control& to);

// Whether `typed` has run over the end of a page, where the rest of its paragraph is an element of
// its own. `from` shows `text`, and `to` shows `rest`.
bool FlowsOn(const Facts& from, std::u32string_view text, const Facts& to, const TextState& rest,
             std::u32string_view typed);

}  // namespace backseat
