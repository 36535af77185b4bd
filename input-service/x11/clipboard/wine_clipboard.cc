#include "input-service/x11/clipboard/wine_clipboard.h"

#include <string>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "common/os/files.h"
#include "common/x11/top_levels.h"
#include "input-service/x11/toolkit.h"

namespace backseat::x11 {
namespace {

std::string ProcessFile(int32_t pid, const char* name) {
  return ReadFile(absl::StrCat("/proc/", pid, "/", name)).value_or("");
}

bool IsExplorer(int32_t pid) { return ProcessFile(pid, "comm") == "explorer.exe\n"; }

// Empty for the default one.
std::string WinePrefixOf(int32_t pid) {
  const std::string variables = ProcessFile(pid, "environ");
  for (const absl::string_view variable : absl::StrSplit(variables, '\0')) {
    if (absl::StartsWith(variable, "WINEPREFIX=")) return std::string(variable);
  }
  return "";
}

}  // namespace

std::optional<int32_t> WineClipboardProcess(const Connection& x, int32_t pid) {
  if (ToolkitOf(ToolkitSigns{.files = MappedFiles(pid)}) != Toolkit::kWine) return std::nullopt;
  // While Wine starts, the only one with a window may be an earlier one that is about to end.
  if (IsExplorer(pid)) return pid;
  for (const TopLevel& window : ScanTopLevels(x)) {
    const int32_t other = window.process.pid;
    if (IsExplorer(other) && WinePrefixOf(other) == WinePrefixOf(pid)) {
      return other;
    }
  }
  return std::nullopt;
}

}  // namespace backseat::x11
