#include "common/base/utf8.h"

#include <utf8proc.h>

#include <array>
#include <cstdlib>
#include <memory>

#include "absl/strings/match.h"
#include "absl/strings/str_format.h"
#include "absl/strings/strip.h"

namespace backseat {
namespace {

constexpr char32_t kReplacement = 0xFFFD;

const utf8proc_uint8_t* Bytes(absl::string_view text) {
  return reinterpret_cast<const utf8proc_uint8_t*>(text.data());
}

bool NeedsEscape(char32_t c) {
  const bool control = c < 0x20 || (c >= 0x7F && c < 0xA0);
  const bool breaks_or_turns_line = (c >= 0x2028 && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
  return control || breaks_or_turns_line;
}

}  // namespace

std::u32string DecodeUtf8(absl::string_view text) {
  std::u32string decoded;
  while (!text.empty()) {
    utf8proc_int32_t c = 0;
    const auto size = utf8proc_iterate(Bytes(text), static_cast<utf8proc_ssize_t>(text.size()), &c);
    decoded.push_back(size > 0 ? static_cast<char32_t>(c) : kReplacement);
    text.remove_prefix(size > 0 ? size : 1);
  }
  return decoded;
}

std::string EncodeUtf8(std::u32string_view text) {
  std::string encoded;
  for (const char32_t c : text) {
    std::array<utf8proc_uint8_t, 4> bytes{};
    const auto size = utf8proc_encode_char(static_cast<utf8proc_int32_t>(c), bytes.data());
    encoded.append(bytes.begin(), bytes.begin() + size);
  }
  return encoded;
}

std::string ToValidUtf8(absl::string_view text) { return EncodeUtf8(DecodeUtf8(text)); }

size_t CountCharacters(absl::string_view text) { return DecodeUtf8(text).size(); }

absl::string_view WithoutByteOrderMark(absl::string_view text) {
  return absl::StripPrefix(text, "\xEF\xBB\xBF");
}

std::string FoldCase(absl::string_view text) {
  const std::string valid = ToValidUtf8(text);
  utf8proc_uint8_t* folded = nullptr;
  const auto size = utf8proc_map(Bytes(valid), static_cast<utf8proc_ssize_t>(valid.size()), &folded,
                                 static_cast<utf8proc_option_t>(  // NOLINT: the options are bits.
                                     UTF8PROC_CASEFOLD | UTF8PROC_COMPOSE));
  const std::unique_ptr<utf8proc_uint8_t, decltype(&std::free)> owner(folded, std::free);
  return size < 0 ? valid : std::string(folded, folded + size);
}

bool ContainsIgnoringCase(absl::string_view text, absl::string_view part) {
  return part.empty() || absl::StrContains(FoldCase(text), FoldCase(part));
}

std::string Quote(absl::string_view text, size_t max_characters) {
  const std::u32string decoded = DecodeUtf8(text);
  std::string quoted = "\"";
  for (const char32_t& c : std::u32string_view(decoded).substr(0, max_characters)) {
    if (c == '"' || c == '\\') {
      quoted += {'\\', static_cast<char>(c)};
    } else if (c == '\n' || c == '\t') {
      quoted += c == '\n' ? "\\n" : "\\t";
    } else if (NeedsEscape(c)) {
      absl::StrAppendFormat(&quoted, "\\u%04x", static_cast<unsigned>(c));
    } else {
      quoted += EncodeUtf8({&c, 1});
    }
  }
  return quoted + (decoded.size() > max_characters ? "…\"" : "\"");
}

}  // namespace backseat
