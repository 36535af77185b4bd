// quartz::Session, over Core Graphics.

#import <AppKit/AppKit.h>
#import <Carbon/Carbon.h>
#include <dlfcn.h>
#include <libproc.h>

#include <array>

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
static_assert(kClickStateField == kCGMouseEventClickState &&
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

  std::filesystem::path ExecutableOf(int32_t pid) override {
    std::array<char, PROC_PIDPATHINFO_MAXSIZE> path{};
    return proc_pidpath(pid, path.data(), path.size()) > 0 ? path.data() : "";
  }

  Devices ReadDevices() override {
    const CfRef now(CGEventCreate(nullptr));
    const CGPoint pointer = now ? CGEventGetLocation(now.get()) : CGPoint{};
    return {
        {pointer.x, pointer.y},
        CGEventSourceCounterForEventType(kCGEventSourceStateHIDSystemState, kCGEventLeftMouseDown),
        CGEventSourceFlagsState(kCGEventSourceStateHIDSystemState)};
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

  bool KeysAreSecured() override {
    // Carbon does not promise that this is safe on other threads.
    __block bool secured = false;
    dispatch_sync(dispatch_get_main_queue(), ^{
      secured = IsSecureEventInputEnabled() != 0;
    });
    return secured;
  }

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
    if (pid == 0) {
      CGEventPost(kCGHIDEventTap, event.get());
    } else {
      CGEventPostToPid(pid, event.get());
    }
  }

  bool CanSendFocus() override { return process_for_pid_ != nullptr && post_record_ != nullptr; }

  void SendFocus(int32_t pid, const FocusRecord& record) override {
    ProcessSerialNumber process{};
    FocusRecord bytes = record;
    if (CanSendFocus() && process_for_pid_(pid, &process) == noErr) {
      post_record_(&process, bytes.data());
    }
  }

 private:
  // Public, but deprecated with no successor that gives a serial number.
  OSStatus (*const process_for_pid_)(pid_t, ProcessSerialNumber*) =
      Private<OSStatus(pid_t, ProcessSerialNumber*)>("GetProcessForPID");
  CGError (*const post_record_)(ProcessSerialNumber*, uint8_t*) =
      Private<CGError(ProcessSerialNumber*, uint8_t*)>("SLPSPostEventRecordTo");
  void (*const set_window_location_)(CGEventRef, CGPoint) =
      Private<void(CGEventRef, CGPoint)>("CGEventSetWindowLocation");
};

}  // namespace

Session& SystemSession() {
  static auto* const kSession = new RealSession();
  return *kSession;
}

}  // namespace backseat::quartz
