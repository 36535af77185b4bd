#include "common/macos/listed_window.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <optional>
#include <string_view>
#include <utility>

#include "common/base/utf8.h"

namespace backseat::window_list {
namespace {

// In points, far beyond any desktop. The window server gives infinite bounds to some windows.
constexpr double kFarthest = 1e6;
constexpr auto kOwnPrograms = std::to_array<std::string_view>(
    {"backseat", "backseat-capture", "backseat-coordinator", "backseat-input", "backseat-mirror"});

template <typename T>
std::optional<T> Get(const WindowRecord& record, std::string_view key) {
  const auto found = record.find(key);
  if (found == record.end() || !std::holds_alternative<T>(found->second)) return std::nullopt;
  return std::get<T>(found->second);
}

std::optional<double> Within(const WindowRecord& record, std::string_view key, double least,
                             double most) {
  const std::optional<double> number = Get<double>(record, key);
  return number && *number >= least && *number <= most ? number : std::nullopt;
}

std::optional<ListedWindow> ParseWindow(const WindowRecord& record) {
  using Int = std::numeric_limits<int32_t>;
  const auto id = Within(record, "kCGWindowNumber", 1, std::numeric_limits<uint32_t>::max());
  const auto pid = Within(record, "kCGWindowOwnerPID", 1, Int::max());
  const auto x = Within(record, "kCGWindowBounds.X", -kFarthest, kFarthest);
  const auto y = Within(record, "kCGWindowBounds.Y", -kFarthest, kFarthest);
  const auto width = Within(record, "kCGWindowBounds.Width", 0, kFarthest);
  const auto height = Within(record, "kCGWindowBounds.Height", 0, kFarthest);
  if (!id || !pid || !x || !y || !width || !height) return std::nullopt;

  ListedWindow window;
  window.id = static_cast<uint32_t>(*id);
  window.pid = static_cast<int32_t>(*pid);
  window.app = ToValidUtf8(Get<std::string>(record, "kCGWindowOwnerName").value_or(""));
  window.title = ToValidUtf8(Get<std::string>(record, "kCGWindowName").value_or(""));
  window.bounds = {*x, *y, *width, *height};
  window.layer =
      static_cast<int32_t>(Within(record, "kCGWindowLayer", Int::min(), Int::max()).value_or(0));
  window.alpha = Within(record, "kCGWindowAlpha", 0, 1).value_or(1);
  window.shareable = Get<double>(record, "kCGWindowSharingState").value_or(0) > 0;
  window.shown = Get<double>(record, "kCGWindowIsOnscreen").value_or(0) > 0;
  return window;
}

std::pair<bool, double> Rank(const ListedWindow& window) {
  return {window.shown, window.bounds.Area()};
}

// Of entries with one id, the largest shown one takes the place of the first.
std::vector<ListedWindow> OnePerId(std::span<const WindowRecord> records) {
  std::vector<ListedWindow> windows;
  std::map<uint32_t, size_t> places;
  for (const WindowRecord& record : records) {
    std::optional<ListedWindow> window = ParseWindow(record);
    if (!window) continue;
    const auto [place, is_new] = places.try_emplace(window->id, windows.size());
    if (is_new) {
      windows.push_back(*std::move(window));
    } else if (Rank(*window) > Rank(windows[place->second])) {
      windows[place->second] = *std::move(window);
    }
  }
  return windows;
}

// It covers the window's three buttons, and counts as the app's own, in front of the window.
bool IsSharingBadge(const ListedWindow& badge, std::span<const ListedWindow> behind) {
  constexpr DesktopRect kCorner{0, 0, 130, 60};
  const DesktopRect& at = badge.bounds;
  if (at.width < 40 || at.width > 90 || at.height < 14 || at.height > 30) return false;
  return std::ranges::any_of(behind, [&](const ListedWindow& window) {
    return window.pid == badge.pid && window.layer == badge.layer &&
           window.bounds.height > kCorner.height &&
           kCorner.Covers({at.x - window.bounds.x, at.y - window.bounds.y, at.width, at.height});
  });
}

// "/Applications/Visual Studio Code.app/Contents/MacOS/Code" gives "Visual Studio Code".
std::string BundleNameOf(const std::string& executable) {
  const size_t end = executable.rfind(".app/");
  if (end == std::string::npos) return "";
  const size_t start = executable.rfind('/', end) + 1;
  return executable.substr(start, end - start);
}

}  // namespace

std::vector<ListedWindow> ParseWindowList(std::span<const WindowRecord> shown,
                                          std::span<const WindowRecord> all,
                                          const WindowLookups& lookups) {
  std::vector<ListedWindow> windows = OnePerId(shown);
  std::vector<uint32_t> shown_ids(windows.size());
  std::ranges::transform(windows, shown_ids.begin(), &ListedWindow::id);
  for (ListedWindow& window : OnePerId(all)) {
    if (std::ranges::count(shown_ids, window.id) == 0) windows.push_back(std::move(window));
  }

  for (size_t i = windows.size(); i-- > 0;) {
    if (IsSharingBadge(windows[i], std::span(windows).subspan(i + 1)))
      windows.erase(windows.begin() + static_cast<ptrdiff_t>(i));
  }
  const std::map<uint32_t, uint32_t> parents = lookups.Parents(shown_ids);
  std::map<int32_t, ProcessFacts> processes;
  for (ListedWindow& window : windows) {
    const auto [process, is_new] = processes.try_emplace(window.pid);
    ProcessFacts& facts = process->second;
    if (is_new) facts = lookups.Process(window.pid);
    window.process_generation = (facts.start_seconds * 1'000'000) + facts.start_microseconds;
    window.ours =
        std::ranges::count(kOwnPrograms, facts.name) > 0 || window.title == kOwnWindowTitle;
    window.executable = ToValidUtf8(facts.path.empty() ? facts.name : facts.path);
    window.bundle_id = ToValidUtf8(facts.bundle_id);
    window.bundle_name = BundleNameOf(window.executable);
    if (window.app.empty()) window.app = ToValidUtf8(facts.name);
    if (parents.contains(window.id)) window.parent_id = parents.at(window.id);
  }
  return windows;
}

const ListedWindow* FindWindow(std::span<const ListedWindow> windows, uint64_t id) {
  const auto found = std::ranges::find(windows, id, &ListedWindow::id);
  return found == windows.end() ? nullptr : &*found;
}

const ListedWindow* FindWindow(std::span<const ListedWindow> windows, const v1::Window& identity) {
  const ListedWindow* window = FindWindow(windows, identity.id());
  const bool same = window != nullptr && window->pid == identity.pid() &&
                    window->process_generation == identity.process_generation();
  return same ? window : nullptr;
}

std::vector<v1::Display> ParseDisplays(std::span<const DisplayRecord> records) {
  std::vector<DisplayRecord> ordered(records.begin(), records.end());
  std::ranges::stable_partition(ordered, &DisplayRecord::main);
  std::vector<v1::Display> displays;
  for (const DisplayRecord& record : ordered) {
    const auto mirrors = [&](const v1::Display& other) {
      return DesktopRect::From(other.bounds()).Contains(record.bounds.Center());
    };
    if (record.bounds.empty() || std::ranges::any_of(displays, mirrors)) continue;
    v1::Display& display = displays.emplace_back();
    display.set_id(record.id);
    *display.mutable_bounds() = record.bounds.ToProto();
    // A backing scale is whole, even where the panel shows it at another size.
    display.set_scale(std::max(1.0, std::round(record.backing_scale)));
    display.set_main(displays.size() == 1);
  }
  return displays;
}

}  // namespace backseat::window_list
