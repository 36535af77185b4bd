// ax::Api, over AXUIElement.

#import <ApplicationServices/ApplicationServices.h>
#import <Foundation/Foundation.h>
#include <dlfcn.h>
#include <signal.h>

#include <array>
#include <cerrno>
#include <map>

#include "common/base/status_macros.h"
#include "input-service/macos/ax/ax_api.h"
#include "input-service/macos/ax_elements.h"

namespace backseat::ax {
namespace {

using macos::CfRef;
using macos::ToCFString;
using macos::ToUtf8;

static_assert(kInvalidElement == kAXErrorInvalidUIElement &&
              kCannotComplete == kAXErrorCannotComplete && kApiDisabled == kAXErrorAPIDisabled);

constexpr float kWatchSeconds = 0.25F;
constexpr std::array kNotifications = {"AXCreated",
                                       "AXUIElementDestroyed",
                                       "AXValueChanged",
                                       "AXTitleChanged",
                                       "AXLayoutChanged",
                                       "AXRowCountChanged",
                                       "AXSelectedChildrenChanged",
                                       "AXFocusedUIElementChanged",
                                       "AXMenuOpened",
                                       "AXMenuClosed",
                                       "AXLoadComplete"};

// `changed` is called on the main thread.
struct Watcher {
  CfRef<AXObserverRef> observer;
  std::function<void()> changed;
  std::mutex asking;
  // How many of kNotifications the app has answered for.
  size_t asked = 0;
};

void Notify(AXObserverRef, AXUIElementRef, CFStringRef, void* watcher) {
  static_cast<Watcher*>(watcher)->changed();
}

CfRef<CFTypeRef> ToCF(absl::string_view attribute, const Value& value) {
  if (const auto* pair = std::get_if<DesktopPoint>(&value)) {
    const CGPoint point{pair->x, pair->y};
    const CGSize size{pair->x, pair->y};
    return CfRef<CFTypeRef>(attribute == "AXSize" ? AXValueCreate(kAXValueTypeCGSize, &size)
                                                  : AXValueCreate(kAXValueTypeCGPoint, &point));
  }
  if (const auto* range = std::get_if<Range>(&value)) {
    const CFRange units =
        CFRangeMake(static_cast<CFIndex>(range->location), static_cast<CFIndex>(range->length));
    return CfRef<CFTypeRef>(AXValueCreate(kAXValueTypeCFRange, &units));
  }
  id object = nil;
  if (const auto* flag = std::get_if<bool>(&value)) object = [NSNumber numberWithBool:*flag];
  if (const auto* number = std::get_if<double>(&value))
    object = [NSNumber numberWithDouble:*number];
  if (const auto* text = std::get_if<std::string>(&value)) object = macos::ToNSString(*text);
  return CfRef<CFTypeRef>(CFBridgingRetain(object));
}

std::optional<Value> FromAxValue(AXValueRef value) {
  CGPoint point{};
  CGSize size{};
  CFRange range{};
  if (AXValueGetValue(value, kAXValueTypeCGPoint, &point)) return DesktopPoint{point.x, point.y};
  if (AXValueGetValue(value, kAXValueTypeCGSize, &size))
    return DesktopPoint{size.width, size.height};
  if (AXValueGetValue(value, kAXValueTypeCFRange, &range) && range.location >= 0 &&
      range.length >= 0) {
    return Range{static_cast<size_t>(range.location), static_cast<size_t>(range.length)};
  }
  return std::nullopt;
}

// A bulk read puts the error of each missing attribute in its slot.
AXError ErrorIn(CFTypeRef slot) {
  AXError error = kAXErrorSuccess;
  if (CFGetTypeID(slot) == AXValueGetTypeID()) {
    AXValueGetValue(static_cast<AXValueRef>(slot), kAXValueTypeAXError, &error);
  }
  return error;
}

class RealApi final : public Api {
 public:
  Handle App(int32_t pid) override {
    return elements_.HandleOf(CfRef(AXUIElementCreateApplication(pid)).get());
  }

  absl::StatusOr<Attributes> Read(const Handle& handle, std::span<const char* const> names,
                                  Instant deadline) override {
    ASSIGN_OR_RETURN(const auto element, Ready(handle, deadline));
    @autoreleasepool {
      NSMutableArray<NSString*>* asked = [NSMutableArray array];
      for (const char* name : names) [asked addObject:macos::ToNSString(name)];
      CfRef<CFArrayRef> slots;
      RETURN_IF_ERROR(StatusOf(AXUIElementCopyMultipleAttributeValues(
          element.get(), (__bridge CFArrayRef)asked, AXCopyMultipleAttributeOptions{},
          slots.Receive())));
      Attributes read;
      const CFIndex count = slots ? CFArrayGetCount(slots.get()) : 0;
      for (CFIndex i = 0; i < count && static_cast<size_t>(i) < names.size(); ++i) {
        const CFTypeRef slot = CFArrayGetValueAtIndex(slots.get(), i);
        if (const AXError error = ErrorIn(slot); error == kAXErrorInvalidUIElement) {
          return StatusOf(error);
        }
        if (std::optional<Value> value = FromCF(slot)) read.Set(names[i], *std::move(value));
      }
      return read;
    }
  }

  absl::StatusOr<std::vector<std::string>> Actions(const Handle& handle,
                                                   Instant deadline) override {
    ASSIGN_OR_RETURN(const auto element, Ready(handle, deadline));
    CfRef<CFArrayRef> names;
    RETURN_IF_ERROR(StatusOf(AXUIElementCopyActionNames(element.get(), names.Receive())));
    std::vector<std::string> actions;
    @autoreleasepool {
      for (CFIndex i = 0; names && i < CFArrayGetCount(names.get()); ++i) {
        const CFTypeRef name = CFArrayGetValueAtIndex(names.get(), i);
        if (CFGetTypeID(name) == CFStringGetTypeID()) {
          actions.push_back(ToUtf8(static_cast<CFStringRef>(name)));
        }
      }
    }
    return actions;
  }

  absl::StatusOr<bool> IsSettable(const Handle& handle, const char* name,
                                  Instant deadline) override {
    ASSIGN_OR_RETURN(const auto element, Ready(handle, deadline));
    Boolean settable = 0;
    RETURN_IF_ERROR(
        StatusOf(AXUIElementIsAttributeSettable(element.get(), ToCFString(name).get(), &settable)));
    return settable != 0;
  }

  absl::Status Write(const Handle& handle, const char* name, const Value& value,
                     Instant deadline) override {
    ASSIGN_OR_RETURN(const auto element, Ready(handle, deadline));
    @autoreleasepool {
      const CfRef<CFTypeRef> object = ToCF(name, value);
      if (!object) return StatusOf(kAXErrorIllegalArgument);
      return StatusOf(
          AXUIElementSetAttributeValue(element.get(), ToCFString(name).get(), object.get()));
    }
  }

  absl::Status Perform(const Handle& handle, const std::string& action, Instant deadline) override {
    ASSIGN_OR_RETURN(const auto element, Ready(handle, deadline));
    return StatusOf(AXUIElementPerformAction(element.get(), ToCFString(action).get()));
  }

  absl::StatusOr<uint32_t> WindowOf(const Handle& handle, Instant deadline) override {
    if (get_window_ == nullptr) return StatusOf(kAXErrorNotImplemented);
    ASSIGN_OR_RETURN(const auto element, Ready(handle, deadline));
    uint32_t window = 0;
    RETURN_IF_ERROR(StatusOf(get_window_(element.get(), &window)));
    return window;
  }

  absl::StatusOr<Handle> ElementAt(int32_t pid, DesktopPoint point, Instant deadline) override {
    ASSIGN_OR_RETURN(const auto app, Ready(App(pid), deadline));
    CfRef<AXUIElementRef> hit;
    RETURN_IF_ERROR(StatusOf(AXUIElementCopyElementAtPosition(
        app.get(), static_cast<float>(point.x), static_cast<float>(point.y), hit.Receive())));
    if (!hit) return StatusOf(kAXErrorNoValue);
    return elements_.HandleOf(hit.get());
  }

  void Watch(const v1::Window& window, std::function<void()> changed) override {
    const std::shared_ptr<Watcher> watcher = WatcherOf(window, std::move(changed));
    if (!watcher) return;
    const std::unique_lock lock(watcher->asking, std::try_to_lock);
    if (!lock) return;
    const CfRef app(AXUIElementCreateApplication(window.pid()));
    AXUIElementSetMessagingTimeout(app.get(), kWatchSeconds);
    for (size_t& next = watcher->asked; next < kNotifications.size(); ++next) {
      const AXError error =
          AXObserverAddNotification(watcher->observer.get(), app.get(),
                                    ToCFString(kNotifications.at(next)).get(), watcher.get());
      // A busy app is asked again at the next call. Apps refuse those that they never send.
      if (error == kAXErrorCannotComplete) break;
    }
  }

 private:
  // The element, with its next call bounded by the deadline.
  absl::StatusOr<CfRef<AXUIElementRef>> Ready(const Handle& handle, Instant deadline) {
    CfRef<AXUIElementRef> element = elements_.Find(handle);
    if (!element) return StatusOf(kAXErrorInvalidUIElement);
    // A timeout of 0 would mean the system's default.
    const std::chrono::duration<float> left = deadline - SystemClock().Now();
    if (left.count() <= 0) return StatusOf(kAXErrorCannotComplete);
    AXUIElementSetMessagingTimeout(element.get(), left.count());
    return element;
  }

  std::optional<Value> FromCF(CFTypeRef value) {
    const CFTypeID type = CFGetTypeID(value);
    if (type == CFStringGetTypeID()) return ToUtf8(static_cast<CFStringRef>(value));
    if (type == CFBooleanGetTypeID())
      return CFBooleanGetValue(static_cast<CFBooleanRef>(value)) != 0;
    if (type == CFNumberGetTypeID()) return ((__bridge NSNumber*)value).doubleValue;
    if (type == AXValueGetTypeID()) return FromAxValue(static_cast<AXValueRef>(value));
    std::vector<Handle> handles;
    const auto add = [&](CFTypeRef item) {
      if (CFGetTypeID(item) != AXUIElementGetTypeID()) return;
      handles.push_back(elements_.HandleOf(static_cast<AXUIElementRef>(item)));
    };
    if (type == CFArrayGetTypeID()) {
      const auto array = static_cast<CFArrayRef>(value);
      for (CFIndex i = 0; i < CFArrayGetCount(array); ++i) add(CFArrayGetValueAtIndex(array, i));
      return handles;
    }
    add(value);
    return handles.empty() ? std::nullopt : std::optional<Value>(handles);
  }

  // Null if the process cannot be observed.
  std::shared_ptr<Watcher> WatcherOf(const v1::Window& window, std::function<void()> changed) {
    const std::scoped_lock lock(mutex_);
    ForgetEndedProcesses();
    const std::pair<int32_t, uint64_t> process(window.pid(), window.process_generation());
    if (const auto found = watchers_.find(process); found != watchers_.end()) return found->second;
    const auto watcher = std::make_shared<Watcher>();
    watcher->changed = std::move(changed);
    if (AXObserverCreate(window.pid(), Notify, watcher->observer.Receive()) != kAXErrorSuccess) {
      return nullptr;
    }
    CFRunLoopAddSource(CFRunLoopGetMain(), AXObserverGetRunLoopSource(watcher->observer.get()),
                       kCFRunLoopDefaultMode);
    return watchers_[process] = watcher;
  }

  void ForgetEndedProcesses() {
    std::erase_if(watchers_, [](const auto& entry) {
      if (kill(entry.first.first, 0) == 0 || errno != ESRCH) return false;
      // On the main thread, so that no callback is running when the watcher goes.
      const std::shared_ptr<Watcher> watcher = entry.second;
      dispatch_async(dispatch_get_main_queue(), ^{
        CFRunLoopRemoveSource(CFRunLoopGetMain(),
                              AXObserverGetRunLoopSource(watcher->observer.get()),
                              kCFRunLoopDefaultMode);
      });
      return true;
    });
  }

  using GetWindow = AXError (*)(AXUIElementRef, uint32_t*);
  // Private; null where this macOS lacks it, and then no window has a tree.
  const GetWindow get_window_ =
      reinterpret_cast<GetWindow>(dlsym(RTLD_DEFAULT, "_AXUIElementGetWindow"));
  macos::AxElements elements_;
  std::mutex mutex_;
  // By pid and generation.
  std::map<std::pair<int32_t, uint64_t>, std::shared_ptr<Watcher>> watchers_;
};

}  // namespace

Api& SystemApi() {
  static auto* const kApi = new RealApi();
  return *kApi;
}

}  // namespace backseat::ax
