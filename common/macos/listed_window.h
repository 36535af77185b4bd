#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "backseat/v1/window.pb.h"
#include "common/model/geometry.h"

// The macOS window list as plain values. It is built and tested on every platform.
namespace backseat::window_list {

// CGWindowLevel values.
inline constexpr int32_t kNormalLayer = 0;
inline constexpr int32_t kModalPanelLayer = 8;
inline constexpr int32_t kMenuLayer = 101;
inline constexpr int32_t kDraggingLayer = 500;

// Marks a window as Backseat's own in any process, such as an app that embeds the mirror.
inline constexpr const char* kOwnWindowTitle = "Backseat mirror";

struct ListedWindow {
  // The CGWindowID.
  uint32_t id = 0;
  int32_t pid = 0;
  // When the process started, in microseconds; 0 if the system will not say.
  uint64_t process_generation = 0;
  std::string app;
  std::string executable;
  // As in v1::Window.
  std::string bundle_id;
  std::string bundle_name;
  // Empty in a process without Screen Recording, such as the input service.
  std::string title;
  // In points, with the title bar and without the shadow.
  DesktopRect bounds;
  int32_t layer = 0;
  double alpha = 1;
  // Means nothing in a process without Screen Recording.
  bool shareable = false;
  // Not minimized, hidden or on another Space. It may be covered, or beyond every display.
  bool shown = false;
  // The window that it is attached to and moves with, or 0.
  uint32_t parent_id = 0;
  bool ours = false;
};

// One entry of CGWindowListCopyWindowInfo. Booleans are numbers, and the keys of an inner
// dictionary follow a dot: "kCGWindowBounds.X".
using WindowRecord = std::map<std::string, std::variant<double, std::string>, std::less<>>;

struct ProcessFacts {
  uint64_t start_seconds = 0;
  uint64_t start_microseconds = 0;
  // Of the executable.
  std::string name;
  std::string path = {};
  std::string bundle_id = {};
};

// What the list itself does not say.
class WindowLookups {
 public:
  virtual ~WindowLookups() = default;
  // Empty if the system will not say.
  virtual ProcessFacts Process(int32_t pid) const = 0;
  // The parent of each of `ids` that has one.
  virtual std::map<uint32_t, uint32_t> Parents(std::span<const uint32_t> ids) const = 0;
};

// Front to back, each id once. Only the list of shown windows is in stacking order, so it comes
// first, and `all` adds the rest. Entries without a number, an owner or sane bounds are dropped,
// and so is the badge that macOS puts on a window that is being streamed.
std::vector<ListedWindow> ParseWindowList(std::span<const WindowRecord> shown,
                                          std::span<const WindowRecord> all,
                                          const WindowLookups& lookups);

// Null if there is none, or if it is now another process's.
const ListedWindow* FindWindow(std::span<const ListedWindow> windows, const v1::Window& identity);
const ListedWindow* FindWindow(std::span<const ListedWindow> windows, uint64_t id);

struct DisplayRecord {
  uint32_t id = 0;
  // In points.
  DesktopRect bounds;
  // The width of its present mode in pixels, over that in points; 0 if it has no mode.
  double backing_scale = 0;
  bool main = false;
};

// The main one first. Of displays that mirror each other, one is kept.
std::vector<v1::Display> ParseDisplays(std::span<const DisplayRecord> records);

}  // namespace backseat::window_list
