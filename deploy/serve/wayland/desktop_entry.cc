#include "deploy/serve/wayland/desktop_entry.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <absl/strings/strip.h>

namespace backseat::cli {
namespace {

constexpr absl::string_view kMainGroup = "[Desktop Entry]";
constexpr absl::string_view kRunWords = "\" run --session -- ";
// Its value is "copy" or "own".
constexpr absl::string_view kEntryMark = "X-Backseat";
// The bus would start the app by another file, so this key is put out of use.
constexpr absl::string_view kByBus = "DBusActivatable";
constexpr absl::string_view kSetAside = "X-Backseat-";

struct EntryLine {
  absl::string_view key;
  // The line up to the value, and from there on.
  absl::string_view head;
  absl::string_view value;
};

EntryLine ParseEntryLine(absl::string_view line) {
  const size_t equals = line.find('=');
  if (equals == absl::string_view::npos) return {"", line, ""};
  const size_t start = std::min(line.find_first_not_of(" \t", equals + 1), line.size());
  return {absl::StripAsciiWhitespace(line.substr(0, equals)), line.substr(0, start),
          line.substr(start)};
}

bool IsMainGroup(absl::string_view line) {
  return absl::StripAsciiWhitespace(absl::StripPrefix(line, "\xef\xbb\xbf")) == kMainGroup;
}

// A word of a command is escaped twice: as a word, and as a value.
std::string EscapedWord(const std::string& word) {
  return absl::StrReplaceAll(word, {{"\\", R"(\\\\)"},
                                    {"\"", R"(\\")"},
                                    {"`", R"(\\`)"},
                                    {"$", R"(\\$)"},
                                    {"%", "%%"},
                                    {"\n", R"(\n)"}});
}

std::string Restored(absl::string_view entry) {
  std::vector<std::string> lines;
  for (absl::string_view line : absl::StrSplit(entry, '\n')) {
    const auto [key, head, value] = ParseEntryLine(line);
    const size_t ours = value.find(kRunWords);
    if (key == "Exec" && ours != absl::string_view::npos) {
      lines.push_back(absl::StrCat(head, value.substr(ours + kRunWords.size())));
    } else if (key != kEntryMark) {
      lines.emplace_back(absl::StripPrefix(line, kSetAside));
    }
  }
  return absl::StrJoin(lines, "\n");
}

}  // namespace

std::string EntryValue(absl::string_view entry, absl::string_view key) {
  bool in_main = false;
  for (const absl::string_view line : absl::StrSplit(entry, '\n')) {
    in_main = IsMainGroup(line) || (in_main && !absl::StartsWith(line, "["));
    const EntryLine parsed = ParseEntryLine(line);
    if (in_main && parsed.key == key) return std::string(absl::StripAsciiWhitespace(parsed.value));
  }
  return "";
}

bool HasProxy(absl::string_view entry) { return !EntryValue(entry, kEntryMark).empty(); }

std::optional<std::string> WithoutProxy(absl::string_view entry) {
  if (EntryValue(entry, kEntryMark) == "copy") return std::nullopt;
  return Restored(entry);
}

std::string WithProxy(absl::string_view entry, const std::string& backseat, bool is_copy) {
  const char* kind = is_copy || !WithoutProxy(entry) ? "=copy" : "=own";
  std::vector<std::string> lines;
  for (const std::string& line : std::vector<std::string>(absl::StrSplit(Restored(entry), '\n'))) {
    const auto [key, head, value] = ParseEntryLine(line);
    if (key == "Exec" && !absl::StripAsciiWhitespace(value).empty()) {
      lines.push_back(absl::StrCat(head, "\"", EscapedWord(backseat), kRunWords, value));
    } else {
      lines.push_back(absl::StrCat(key == kByBus ? kSetAside : "", line));
    }
    if (IsMainGroup(line)) lines.push_back(absl::StrCat(kEntryMark, kind));
  }
  return absl::StrJoin(lines, "\n");
}

}  // namespace backseat::cli
