#include "common/macos/window_list.h"

#import <AppKit/AppKit.h>
#include <dlfcn.h>
#include <libproc.h>

#include <array>
#include <cstring>

#include <CoreGraphics/CoreGraphics.h>
#include <mutex>
#include "common/macos/cf_ref.h"
#include "spdlog/spdlog.h"

namespace backseat::macos {
namespace {

using window_list::WindowRecord;

void AddEntries(NSDictionary* dictionary, const std::string& prefix, WindowRecord& record) {
  for (NSString* key in dictionary.allKeys) {
    const std::string name = prefix + ToUtf8(key);
    id value = dictionary[key];
    if ([value isKindOfClass:[NSNumber class]]) {
      record[name] = static_cast<NSNumber*>(value).doubleValue;
    } else if ([value isKindOfClass:[NSString class]]) {
      record[name] = ToUtf8(static_cast<NSString*>(value));
    } else if ([value isKindOfClass:[NSDictionary class]]) {
      AddEntries(value, name + ".", record);
    }
  }
}

std::vector<WindowRecord> ReadRecords(CGWindowListOption option) {
  const CfRef<CFArrayRef> list(
      CGWindowListCopyWindowInfo(option | kCGWindowListExcludeDesktopElements, kCGNullWindowID));
  std::vector<WindowRecord> records;
  for (NSDictionary* entry in (__bridge NSArray*)list.get()) {
    AddEntries(entry, "", records.emplace_back());
  }
  return records;
}

// No public call tells a process without Accessibility which window another is attached to.
struct SkyLight {
  int (*connection)() = nullptr;
  CFTypeRef (*query)(int connection, CFArrayRef ids, int count) = nullptr;
  CFTypeRef (*copy_iterator)(CFTypeRef query) = nullptr;
  bool (*advance)(CFTypeRef iterator) = nullptr;
  uint32_t (*window_id)(CFTypeRef iterator) = nullptr;
  uint32_t (*parent_id)(CFTypeRef iterator) = nullptr;

  static std::optional<SkyLight> Load() {
    void* library =
        dlopen("/System/Library/PrivateFrameworks/SkyLight.framework/SkyLight", RTLD_LAZY);
    const auto find = [&]<typename Function>(Function& function, const char* name) {
      function = reinterpret_cast<Function>(dlsym(library, name));
      return function != nullptr;
    };
    SkyLight calls;
    if (library != nullptr && find(calls.connection, "SLSMainConnectionID") &&
        find(calls.query, "SLSWindowQueryWindows") &&
        find(calls.copy_iterator, "SLSWindowQueryResultCopyWindows") &&
        find(calls.advance, "SLSWindowIteratorAdvance") &&
        find(calls.window_id, "SLSWindowIteratorGetWindowID") &&
        find(calls.parent_id, "SLSWindowIteratorGetParentID")) {
      return calls;
    }
    spdlog::warn("this macOS does not tell windows' parents; sheets count as separate windows");
    return std::nullopt;
  }
};

// The list is read many times a second, and Launch Services is slow.
std::string BundleIdOf(int32_t pid, const std::string& path) {
  static auto& mutex = *new std::mutex;
  static auto& known = *new std::map<std::string, std::string>;
  const std::scoped_lock lock(mutex);
  if (const auto found = known.find(path); found != known.end()) return found->second;
  NSRunningApplication* app = [NSRunningApplication runningApplicationWithProcessIdentifier:pid];
  std::string id = ToUtf8(app.bundleIdentifier);
  // An app that is starting may not be known yet.
  if (!path.empty() && (app != nil || path.find(".app/") == std::string::npos)) known[path] = id;
  return id;
}

class SystemLookups final : public window_list::WindowLookups {
 public:
  window_list::ProcessFacts Process(int32_t pid) const override {
    std::array<char, PROC_PIDPATHINFO_MAXSIZE> buffer{};
    const std::string path =
        proc_pidpath(pid, buffer.data(), buffer.size()) > 0 ? buffer.data() : "";
    // Unlike the path, this is not told of another user's process, such as a password prompt.
    proc_bsdinfo info{};
    if (proc_pidinfo(pid, PROC_PIDTBSDINFO, 0, &info, PROC_PIDTBSDINFO_SIZE) !=
        static_cast<int>(PROC_PIDTBSDINFO_SIZE)) {
      return {0, 0, "", path, BundleIdOf(pid, path)};
    }
    return {info.pbi_start_tvsec, info.pbi_start_tvusec,
            std::string(info.pbi_name, strnlen(info.pbi_name, sizeof(info.pbi_name))), path,
            BundleIdOf(pid, path)};
  }

  std::map<uint32_t, uint32_t> Parents(std::span<const uint32_t> ids) const override {
    static const std::optional<SkyLight> sky = SkyLight::Load();
    if (!sky || ids.empty()) return {};
    NSMutableArray<NSNumber*>* numbers = [NSMutableArray array];
    for (const uint32_t each : ids) [numbers addObject:@(each)];
    const CfRef<CFTypeRef> query(
        sky->query(sky->connection(), (__bridge CFArrayRef)numbers, static_cast<int>(ids.size())));
    const CfRef<CFTypeRef> iterator(query ? sky->copy_iterator(query.get()) : nullptr);
    std::map<uint32_t, uint32_t> parents;
    while (iterator && sky->advance(iterator.get())) {
      const uint32_t parent = sky->parent_id(iterator.get());
      if (parent != 0) parents[sky->window_id(iterator.get())] = parent;
    }
    return parents;
  }
};

double BackingScale(CGDirectDisplayID display) {
  const CfRef<CGDisplayModeRef> mode(CGDisplayCopyDisplayMode(display));
  const size_t points = mode ? CGDisplayModeGetWidth(mode.get()) : 0;
  if (points == 0) return 0;
  return static_cast<double>(CGDisplayModeGetPixelWidth(mode.get())) / static_cast<double>(points);
}

}  // namespace

std::vector<window_list::ListedWindow> ReadWindows(WindowScope scope) {
  @autoreleasepool {
    const std::vector<WindowRecord> shown = ReadRecords(kCGWindowListOptionOnScreenOnly);
    std::vector<WindowRecord> all;
    if (scope == WindowScope::kAll) all = ReadRecords(kCGWindowListOptionAll);
    return window_list::ParseWindowList(shown, all, SystemLookups());
  }
}

std::vector<v1::Display> ReadDisplays() {
  // Unlike the active list, this one keeps the displays that sleep, whose windows have pixels
  // still.
  std::array<CGDirectDisplayID, 64> ids{};
  uint32_t count = 0;
  if (CGGetOnlineDisplayList(static_cast<uint32_t>(ids.size()), ids.data(), &count) !=
      kCGErrorSuccess) {
    return {};
  }
  std::vector<window_list::DisplayRecord> records;
  for (const CGDirectDisplayID display : std::span(ids).first(count)) {
    const CGRect bounds = CGDisplayBounds(display);
    records.push_back({display,
                       {bounds.origin.x, bounds.origin.y, bounds.size.width, bounds.size.height},
                       BackingScale(display),
                       display == CGMainDisplayID()});
  }
  return window_list::ParseDisplays(records);
}

bool ScreenIsLocked() {
  const CfRef<CFDictionaryRef> session(CGSessionCopyCurrentDictionary());
  if (!session) return false;
  const auto is_set = [&](CFStringRef key) {
    const void* value = CFDictionaryGetValue(session.get(), key);
    return value != nullptr && CFEqual(value, kCFBooleanTrue) != 0;
  };
  // The first key is in no header, and is absent while the screen is not locked.
  return is_set(CFSTR("CGSSessionScreenIsLocked")) || !is_set(CFSTR("kCGSSessionOnConsoleKey"));
}

}  // namespace backseat::macos
