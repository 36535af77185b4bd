// quartz::DeviceTap, over an event tap. It has a thread of its own, as the person's keys wait for
// it.

#import <ApplicationServices/ApplicationServices.h>
#import <Carbon/Carbon.h>
#include <unistd.h>

#include <atomic>
#include <deque>
#include <mutex>
#include <thread>

#include "common/macos/cf_ref.h"
#include "input-service/macos/quartz/session.h"

namespace backseat::quartz {
namespace {

using macos::CfRef;

CGEventMask MaskFor(TapPlace place) {
  CGEventMask mask = 0;
  for (const Type type :
       {Type::kLeftDown, Type::kRightDown, Type::kOtherDown, Type::kMoved, Type::kLeftDragged,
        Type::kWheel, Type::kKeyDown, Type::kKeyUp, Type::kFlagsChanged}) {
    if (place == TapPlace::kAllInput || HeardEvent{type}.IsKey())
      mask |= CGEventMask{1} << static_cast<int>(type);
  }
  return mask;
}

class SystemTap final : public DeviceTap {
 public:
  SystemTap(TapPlace place, TapListener listener)
      : listener_(std::move(listener)),
        port_(CGEventTapCreate(
            place == TapPlace::kAllInput ? kCGSessionEventTap : kCGAnnotatedSessionEventTap,
            kCGHeadInsertEventTap, kCGEventTapOptionDefault, MaskFor(place), Hear, this)) {
    if (port_) thread_ = std::thread([this] { Run(); });
  }
  SystemTap(const SystemTap&) = delete;
  SystemTap& operator=(const SystemTap&) = delete;
  ~SystemTap() override {
    stopping_ = true;
    if (thread_.joinable()) thread_.join();
  }

  bool works() const { return static_cast<bool>(port_); }

  bool IsDeaf() override {
    return IsSecureEventInputEnabled() || !CGEventTapIsEnabled(port_.get());
  }

  size_t HeldKeys() override {
    const std::scoped_lock lock(mutex_);
    return held_.size();
  }

  void PassOn(size_t most) override {
    const std::scoped_lock lock(mutex_);
    for (; most > 0 && !held_.empty(); --most, held_.pop_front()) {
      CGEventRef key = held_.front().get();
      CGEventSetIntegerValueField(key, kCGEventSourceUnixProcessID, getpid());
      CGEventSetIntegerValueField(key, kCGEventTargetUnixProcessID, 0);
      CGEventSetIntegerValueField(key, kCGEventTargetProcessSerialNumber, 0);
      CGEventPost(kCGSessionEventTap, key);
    }
  }

 private:
  void Run() {
    const CfRef<CFRunLoopSourceRef> source(CFMachPortCreateRunLoopSource(nullptr, port_.get(), 0));
    CFRunLoopAddSource(CFRunLoopGetCurrent(), source.get(), kCFRunLoopDefaultMode);
    while (!stopping_) CFRunLoopRunInMode(kCFRunLoopDefaultMode, 0.02, false);
    CFMachPortInvalidate(port_.get());
  }

  static CGEventRef Hear(CGEventTapProxy, CGEventType type, CGEventRef event, void* self) {
    SystemTap& tap = *static_cast<SystemTap*>(self);
    // The higher types say that the system has turned the tap off.
    if (type > kCGEventOtherMouseDragged ||
        CGEventGetIntegerValueField(event, kCGEventSourceUnixProcessID) == getpid())
      return event;
    const HeardEvent heard{
        static_cast<Type>(type),
        static_cast<int32_t>(CGEventGetIntegerValueField(event, kCGEventTargetUnixProcessID))};
    const std::scoped_lock lock(tap.mutex_);
    const bool holds = tap.listener_(heard) || !tap.held_.empty();
    if (!holds || !heard.IsKey()) return event;
    tap.held_.emplace_back(CGEventCreateCopy(event));
    return nullptr;
  }

  const TapListener listener_;
  std::mutex mutex_;
  std::deque<CfRef<CGEventRef>> held_;
  const CfRef<CFMachPortRef> port_;
  std::atomic<bool> stopping_ = false;
  std::thread thread_;
};

}  // namespace

std::unique_ptr<DeviceTap> OpenSystemTap(TapPlace place, TapListener listener) {
  auto tap = std::make_unique<SystemTap>(place, std::move(listener));
  return tap->works() ? std::move(tap) : nullptr;
}

}  // namespace backseat::quartz
