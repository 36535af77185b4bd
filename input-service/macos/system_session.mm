// quartz::Session, over Core Graphics.

#import <AppKit/AppKit.h>
#import <Carbon/Carbon.h>
#include <dlfcn.h>
#include <libproc.h>
#include <objc/runtime.h>
#include <unistd.h>

#include <array>
#include <map>
#include <mutex>
#include <set>

#include "common/macos/cf_ref.h"
#include "common/macos/window_list.h"
#include "input-service/macos/quartz/session.h"

namespace backseat::quartz {
namespace {

using macos::CfRef;

static_assert(static_cast<CGEventType>(Type::kLeftDown) == kCGEventLeftMouseDown &&
              static_cast<CGEventType>(Type::kLeftUp) == kCGEventLeftMouseUp &&
              static_cast<CGEventType>(Type::kRightDown) == kCGEventRightMouseDown &&
              static_cast<CGEventType>(Type::kRightUp) == kCGEventRightMouseUp &&
              static_cast<CGEventType>(Type::kMoved) == kCGEventMouseMoved &&
              static_cast<CGEventType>(Type::kLeftDragged) == kCGEventLeftMouseDragged &&
              static_cast<CGEventType>(Type::kRightDragged) == kCGEventRightMouseDragged &&
              static_cast<CGEventType>(Type::kKeyDown) == kCGEventKeyDown &&
              static_cast<CGEventType>(Type::kKeyUp) == kCGEventKeyUp &&
              static_cast<CGEventType>(Type::kFlagsChanged) == kCGEventFlagsChanged &&
              static_cast<CGEventType>(Type::kWheel) == kCGEventScrollWheel &&
              static_cast<CGEventType>(Type::kOtherDown) == kCGEventOtherMouseDown &&
              static_cast<CGEventType>(Type::kOtherUp) == kCGEventOtherMouseUp &&
              static_cast<CGEventType>(Type::kOtherDragged) == kCGEventOtherMouseDragged);
static_assert(kShiftFlag == kCGEventFlagMaskShift && kControlFlag == kCGEventFlagMaskControl &&
              kOptionFlag == kCGEventFlagMaskAlternate && kCommandFlag == kCGEventFlagMaskCommand &&
              kKeypadFlag == kCGEventFlagMaskNumericPad &&
              kFunctionFlag == kCGEventFlagMaskSecondaryFn);
static_assert(kEventNumberField == kCGMouseEventNumber &&
              kClickStateField == kCGMouseEventClickState &&
              kButtonField == kCGMouseEventButtonNumber && kDeltaXField == kCGMouseEventDeltaX &&
              kDeltaYField == kCGMouseEventDeltaY && kSubtypeField == kCGMouseEventSubtype &&
              kTargetPidField == kCGEventTargetUnixProcessID &&
              kWindowUnderPointerField == kCGMouseEventWindowUnderMousePointer &&
              kHandlingWindowField == kCGMouseEventWindowUnderMousePointerThatCanHandleThisEvent);

// Null where this macOS has no such function. SkyLight stays loaded.
template <typename Function>
Function* Private(const char* name) {
  dlopen("/System/Library/PrivateFrameworks/SkyLight.framework/SkyLight", RTLD_LAZY | RTLD_GLOBAL);
  return reinterpret_cast<Function*>(dlsym(RTLD_DEFAULT, name));
}

CfRef<CGEventRef> Create(const Post& post) {
  if (post.IsKey()) {
    return CfRef(CGEventCreateKeyboardEvent(nullptr, post.code, post.type != Type::kKeyUp));
  }
  if (post.type == Type::kWheel) {
    return CfRef(CGEventCreateScrollWheelEvent2(nullptr, kCGScrollEventUnitLine, 2, post.wheel_y,
                                                post.wheel_x, 0));
  }
  return CfRef(CGEventCreateMouseEvent(nullptr, static_cast<CGEventType>(post.type),
                                       CGPoint{post.location.x, post.location.y},
                                       static_cast<CGMouseButton>(post.code)));
}

// On the main thread only: the TIS functions trap on any other.
KeyLayout ReadLayout() {
  const CfRef source(TISCopyCurrentKeyboardLayoutInputSource());
  const auto data = static_cast<CFDataRef>(
      source ? TISGetInputSourceProperty(source.get(), kTISPropertyUnicodeKeyLayoutData) : nullptr);
  if (data == nullptr) return {};
  const auto* layout = reinterpret_cast<const UCKeyboardLayout*>(CFDataGetBytePtr(data));
  const UInt32 keyboard = LMGetKbdType();
  return KeyLayout([&](uint16_t code, uint64_t flags) -> char32_t {
    const auto bit = [flags](uint64_t flag, UInt32 key) {
      return (flags & flag) != 0 ? key >> 8 : 0;
    };
    const UInt32 modifiers =
        bit(kCommandFlag, cmdKey) | bit(kShiftFlag, shiftKey) | bit(kOptionFlag, optionKey);
    UInt32 dead_key = 0;
    std::array<UniChar, 4> text{};
    UniCharCount length = 0;
    const OSStatus status = UCKeyTranslate(layout, code, kUCKeyActionDown, modifiers, keyboard, 0,
                                           &dead_key, text.size(), &length, text.data());
    return status == noErr && length == 1 ? text[0] : 0;
  });
}

std::vector<std::string> WalkRegions(int32_t pid) {
  // PROC_PIDREGIONPATHINFO2, which is in no public header, passes over memory without a file.
  constexpr int kNextFile = 22;
  std::set<std::string> files;
  proc_regionwithpathinfo region{};
  for (uint64_t at = 0; proc_pidinfo(pid, kNextFile, at, &region, sizeof region) > 0;) {
    files.emplace(region.prp_vip.vip_path);
    const uint64_t end = region.prp_prinfo.pri_address + region.prp_prinfo.pri_size;
    if (end <= std::exchange(at, end)) break;
  }
  // A Catalyst or iOS app. Its toolkit is in the shared cache, which is mapped without names.
  @autoreleasepool {
    NSURL* place = [NSRunningApplication runningApplicationWithProcessIdentifier:pid].bundleURL;
    if (place != nil &&
        [[NSBundle bundleWithURL:place] objectForInfoDictionaryKey:@"UIDeviceFamily"] != nil)
      files.emplace("/UIKit.framework/UIKit");
  }
  return {files.begin(), files.end()};
}

using MakeMessage = id (*)(Class, SEL, void* record, int32_t pid, uint32_t version);
struct Authenticator {
  void (*const attach)(CGEventRef,
                       id) = Private<void(CGEventRef, id)>("SLEventSetAuthenticationMessage");
  const Class type = objc_getClass("SLSEventAuthenticationMessage");
  const SEL selector = sel_registerName("messageWithEventRecord:pid:version:");
  const Method method = type == nil ? nullptr : class_getClassMethod(type, selector);

  const bool works = attach != nullptr && method != nullptr &&
                     Sign(Create({.type = Type::kKeyDown}).get(), getpid());

  bool Sign(CGEventRef event, int32_t pid) const {
    if (event == nullptr) return false;
    // An event is Core Foundation's header, a number, and then the address of its record.
    void* record = reinterpret_cast<void**>(event)[3];
    @autoreleasepool {
      id message = reinterpret_cast<MakeMessage>(method_getImplementation(method))(type, selector,
                                                                                   record, pid, 0);
      if (message != nil) attach(event, message);
      return message != nil;
    }
  }
};

class RealSession final : public Session {
 public:
  std::vector<window_list::ListedWindow> Windows(bool hidden) override {
    return macos::ReadWindows(hidden ? macos::WindowScope::kAll : macos::WindowScope::kShown);
  }

  std::vector<v1::Display> Displays() override { return macos::ReadDisplays(); }

  int32_t FrontPid() override {
    @autoreleasepool {
      return NSWorkspace.sharedWorkspace.frontmostApplication.processIdentifier;
    }
  }

  // A toolkit is loaded before its first window, so one walk serves for a process's life.
  std::vector<std::string> MappedFiles(int32_t pid) override {
    proc_bsdinfo info{};
    if (proc_pidinfo(pid, PROC_PIDTBSDINFO, 0, &info, sizeof info) <= 0) return {};
    const std::scoped_lock lock(mutex_);
    if (mapped_.size() > kMostRemembered) mapped_.clear();
    std::vector<std::string>& files = mapped_[{pid, info.pbi_start_tvsec}];
    if (files.empty()) files = WalkRegions(pid);
    return files;
  }

  Devices ReadDevices() override {
    const CfRef now(CGEventCreate(nullptr));
    const CGPoint pointer = now ? CGEventGetLocation(now.get()) : CGPoint{};
    constexpr CGEventSourceStateID kReal = kCGEventSourceStateHIDSystemState;
    const std::chrono::duration<double> idle(
        CGEventSourceSecondsSinceLastEventType(kReal, static_cast<CGEventType>(~0U)));
    const bool holds = CGEventSourceButtonState(kReal, kCGMouseButtonLeft) ||
                       CGEventSourceButtonState(kReal, kCGMouseButtonRight);
    return {{pointer.x, pointer.y},
            CGEventSourceCounterForEventType(kReal, kCGEventLeftMouseDown),
            CGEventSourceFlagsState(kReal),
            holds ? Duration() : std::chrono::duration_cast<Duration>(idle)};
  }

  std::unique_ptr<DeviceTap> TapDevices(TapPlace place, TapListener listener) override {
    return OpenSystemTap(place, std::move(listener));
  }

  KeyLayout Layout() override {
    __block KeyLayout layout;
    dispatch_sync(dispatch_get_main_queue(), ^{
      layout = ReadLayout();
    });
    return layout;
  }

  bool MayPost() override { return CGPreflightPostEventAccess(); }

  bool ScreenIsLocked() override { return macos::ScreenIsLocked(); }

  void Send(int32_t pid, const Post& post) override {
    const CfRef<CGEventRef> event = Create(post);
    if (!event) return;
    CGEventSetType(event.get(), static_cast<CGEventType>(post.type));
    CGEventSetFlags(event.get(), static_cast<CGEventFlags>(post.flags));
    if (!post.IsKey()) CGEventSetLocation(event.get(), CGPoint{post.location.x, post.location.y});
    for (const auto& [field, value] : post.fields) {
      CGEventSetIntegerValueField(event.get(), static_cast<CGEventField>(field), value);
    }
    if (const auto& local = post.window_location; local && set_window_location_ != nullptr) {
      set_window_location_(event.get(), CGPoint{local->x, local->y});
    }
    if (!post.text.empty()) {
      CGEventKeyboardSetUnicodeString(event.get(), post.text.size(),
                                      reinterpret_cast<const UniChar*>(post.text.data()));
    }
    if (post.authenticated && CanAuthenticate()) authenticator_.Sign(event.get(), pid);
    if (pid == 0) {
      CGEventPost(kCGHIDEventTap, event.get());
    } else if (post_to_pid_ != nullptr) {
      post_to_pid_(pid, event.get());
    } else {
      CGEventPostToPid(pid, event.get());
    }
  }

  bool CanSendFocus() override { return process_for_pid_ != nullptr && post_record_ != nullptr; }

  bool CanAuthenticate() override { return post_to_pid_ != nullptr && authenticator_.works; }

  bool SendFocus(int32_t pid, const FocusRecord& record) override {
    ProcessSerialNumber process{};
    FocusRecord bytes = record;
    return CanSendFocus() && process_for_pid_(pid, &process) == noErr &&
           post_record_(&process, bytes.data()) == kCGErrorSuccess;
  }

 private:
  static constexpr size_t kMostRemembered = 256;

  // Public, but deprecated with no successor that gives a serial number.
  OSStatus (*const process_for_pid_)(pid_t, ProcessSerialNumber*) =
      Private<OSStatus(pid_t, ProcessSerialNumber*)>("GetProcessForPID");
  CGError (*const post_record_)(ProcessSerialNumber*, uint8_t*) =
      Private<CGError(ProcessSerialNumber*, uint8_t*)>("SLPSPostEventRecordTo");
  void (*const set_window_location_)(CGEventRef, CGPoint) =
      Private<void(CGEventRef, CGPoint)>("CGEventSetWindowLocation");
  void (*const post_to_pid_)(pid_t,
                             CGEventRef) = Private<void(pid_t, CGEventRef)>("SLEventPostToPid");
  const Authenticator authenticator_{};
  std::mutex mutex_;
  // By pid and start.
  std::map<std::pair<int32_t, uint64_t>, std::vector<std::string>> mapped_;
};

}  // namespace

Session& SystemSession() {
  static auto* const kSession = new RealSession();
  return *kSession;
}

}  // namespace backseat::quartz
