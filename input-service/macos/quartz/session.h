#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "common/macos/listed_window.h"
#include "input-service/macos/quartz/key_layout.h"
#include "input-service/macos/quartz/quartz_event.h"

namespace backseat::quartz {

// A message of the window server's that tells an app which of its windows has the focus. It has
// 248 bytes, but macOS 14 reads past them, and aborts unless it finds zeros.
using FocusRecord = std::array<uint8_t, 256>;

// What the real devices are doing. Events that are posted to a process do not count.
struct Devices {
  DesktopPoint pointer;
  uint32_t clicks_so_far = 0;
  uint64_t flags = 0;
  // Since any of them was used. Zero while a button is down.
  Duration idle{};
};

// An event of the person's devices, without its key.
struct HeardEvent {
  Type type = Type::kMoved;
  // The process that it is on its way to. Only TapPlace::kRoutedKeys knows.
  int32_t pid = 0;

  bool IsKey() const { return Post{.type = type}.IsKey(); }
};

enum class TapPlace : uint8_t { kAllInput, kRoutedKeys };

// Called on a thread of the tap's. True holds a key back, and all keys after it.
using TapListener = std::function<bool(const HeardEvent&)>;

// Hears of all input but ours, for as long as it exists. It keeps held keys in memory only.
class DeviceTap {
 public:
  virtual ~DeviceTap() = default;

  // As while secure input is on: keys go by, unheard.
  virtual bool IsDeaf() = 0;
  virtual size_t HeldKeys() = 0;
  // The oldest go to the app that is in front by now.
  virtual void PassOn(size_t most) = 0;
};

// The macOS login session: the calls that the input service makes of it, and no decisions.
// Thread-safe.
class Session {
 public:
  virtual ~Session() = default;

  // Front to back. Without `hidden`, only those that are shown.
  virtual std::vector<window_list::ListedWindow> Windows(bool hidden) = 0;
  virtual std::vector<v1::Display> Displays() = 0;
  // 0 if there is none.
  virtual int32_t FrontPid() = 0;
  // The files that the process has mapped, but for the system's libraries, of which only UIKit is
  // named. Empty if it will not say.
  virtual std::vector<std::string> MappedFiles(int32_t pid) = 0;
  virtual Devices ReadDevices() = 0;
  // Null if the system refuses.
  virtual std::unique_ptr<DeviceTap> TapDevices(TapPlace place, TapListener listener) = 0;
  virtual KeyLayout Layout() = 0;

  // The system has granted Accessibility; without it posts vanish silently.
  virtual bool MayPost() = 0;
  virtual bool ScreenIsLocked() = 0;
  // With `pid` 0, as from the real pointer or keyboard. Ignores Post::delay.
  virtual void Send(int32_t pid, const Post& post) = 0;

  // The private calls behind SendFocus are there.
  virtual bool CanSendFocus() = 0;
  // And those behind Post::authenticated, which came with macOS 15.
  virtual bool CanAuthenticate() = 0;
  // False if the window server did not take it.
  virtual bool SendFocus(int32_t pid, const FocusRecord& record) = 0;
};

// The real ones. Only a Mac defines them.
Session& SystemSession();
std::unique_ptr<DeviceTap> OpenSystemTap(TapPlace place, TapListener listener);

}  // namespace backseat::quartz
