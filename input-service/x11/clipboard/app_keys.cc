#include "input-service/x11/clipboard/app_keys.h"

#include <algorithm>
#include <array>
#include <string>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "common/os/files.h"
#include "common/x11/property.h"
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

// Linux has no larger pid.
constexpr unsigned kPidBits = 22;
// Marks an app on another machine, which goes by its X client.
constexpr AppKey kRemoteApp = AppKey{1} << 63U;
constexpr size_t kAppsRemembered = 512;
constexpr uint32_t kLongestOrigin = 65536;

AppKey KeyOf(const Process& process) {
  return (process.generation << kPidBits) | static_cast<AppKey>(process.pid);
}

// Chromium is told otherwise.
bool PassesInputOn(int32_t pid) {
  const std::string files = MappedFiles(pid);
  return std::ranges::any_of(
      std::array{"/libxul.so", "/libwebkit", "WebEngineCore.so", "/libcef.so", "/libawt_xawt.so"},
      [&](const char* library) { return absl::StrContains(files, library); });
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

AppKeys::App AppKeys::Of(xcb_window_t window) {
  const Process process = Owners(x_).Of(window);
  if (process.pid == 0) return {.key = kRemoteApp | x_.ClientOf(window)};
  if (const auto found = known_.find(KeyOf(process));
      found != known_.end() && (found->second.wine_reader == 0 || !HasEnded(found->second.key))) {
    return found->second;
  }
  if (known_.size() >= kAppsRemembered) known_.clear();
  const Toolkit toolkit = ToolkitOfWindow(x_, window, process.pid);
  // The window may be a hidden one, which lacks the marks of its toolkit.
  const bool is_chromium = ToolkitOfProcess(process.pid) == Toolkit::kChromium;
  App app{.key = KeyOf(process),
          .copies_in_silence = toolkit == Toolkit::kTk,
          .reads_cut_buffer = toolkit == Toolkit::kAthena || toolkit == Toolkit::kUnknown,
          .lags = is_chromium || PassesInputOn(process.pid),
          .glances = is_chromium};
  if (const std::optional<int32_t> wine = WineClipboardProcess(x_, process.pid)) {
    app.key = KeyOf({*wine, StartTicks(*wine)});
    app.wine_reader = *wine;
  }
  return known_[KeyOf(process)] = app;
}

bool AppKeys::HasEnded(AppKey app) {
  const auto pid = static_cast<int32_t>(app & ((AppKey{1} << kPidBits) - 1));
  return (app & kRemoteApp) == 0 && KeyOf({pid, StartTicks(pid)}) != app;
}

// Words that end in a zero byte: for each app E and its program, then N and each of its names.
void SetOrigin(const Connection& x, xcb_window_t holder, const std::vector<AppIdentity>& apps) {
  std::string bytes;
  for (const AppIdentity& app : apps) {
    absl::StrAppend(&bytes, "E", app.executable, absl::string_view("\0", 1));
    for (const std::string& name : app.names) {
      absl::StrAppend(&bytes, "N", name, absl::string_view("\0", 1));
    }
  }
  xcb_change_property(x.get(), XCB_PROP_MODE_REPLACE, holder, x.Atom(kOriginProperty),
                      XCB_ATOM_STRING, 8, static_cast<uint32_t>(bytes.size()), bytes.data());
}

std::vector<AppIdentity> OriginOf(const Connection& x, xcb_window_t owner) {
  std::vector<AppIdentity> apps;
  if (const Property named(x, owner, x.Atom(kOriginProperty), kLongestOrigin); named.exists()) {
    for (const absl::string_view word : absl::StrSplit(named.bytes(), '\0', absl::SkipEmpty())) {
      if (word[0] == 'E') apps.emplace_back().executable = std::string(word.substr(1));
      if (word[0] == 'N' && !apps.empty()) apps.back().names.emplace_back(word.substr(1));
    }
    return apps;
  }
  const Process process = Owners(x).Of(owner);
  AppIdentity& app = apps.emplace_back();
  if (process.pid != 0) app.executable = ExecutableOf(process.pid);
  // In Wine one process owns the selections for all.
  const bool in_wine = WineClipboardProcess(x, process.pid) == process.pid;
  for (const TopLevel& window : ScanTopLevels(x)) {
    if (window.app.empty() || std::ranges::count(app.names, window.app) > 0) continue;
    if (window.x_client == x.ClientOf(owner) || (process.pid != 0 && window.process == process) ||
        (in_wine && WineClipboardProcess(x, window.process.pid) == process.pid)) {
      app.names.push_back(window.app);
    }
  }
  return apps;
}

}  // namespace backseat::x11
