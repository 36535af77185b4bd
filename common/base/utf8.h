#pragma once

#include <cstddef>
#include <string>

#include "absl/strings/string_view.h"

// None of these depends on the locale. Each takes a bad byte for U+FFFD.
namespace backseat {

std::u32string DecodeUtf8(absl::string_view text);
std::string EncodeUtf8(std::u32string_view text);
// Protobuf's strings must be valid, and what apps send need not be.
std::string ToValidUtf8(absl::string_view text);
size_t CountCharacters(absl::string_view text);
// Some editors start a file with one.
absl::string_view WithoutByteOrderMark(absl::string_view text);

// Texts that differ only in letter case or in how accents are composed fold alike.
std::string FoldCase(absl::string_view text);
bool ContainsIgnoringCase(absl::string_view text, absl::string_view part);

// An app's text in double quotes, on one line and harmless to a terminal:
// quotes, backslashes, control and direction characters are escaped as in JSON.
// Past `max_characters` it ends in an ellipsis.
std::string Quote(absl::string_view text, size_t max_characters = 80);

}  // namespace backseat
