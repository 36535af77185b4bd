#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <vector>

#include "common/macos/listed_window.h"
#include "input-service/macos/quartz/key_layout.h"
#include "input-service/macos/quartz/quartz_event.h"

namespace backseat::quartz {

// A message of the window server's that tells an app it has gained or lost the focus.
using FocusRecord = std::array<uint8_t, 248>;

// What the person's own devices are doing; posted events do not count.
struct Devices {
  DesktopPoint pointer;
  uint32_t clicks_so_far = 0;
  uint64_t flags = 0;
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
  virtual std::filesystem::path ExecutableOf(int32_t pid) = 0;
  virtual Devices ReadDevices() = 0;
  virtual KeyLayout Layout() = 0;

  // The system has granted Accessibility; without it posts vanish silently.
  virtual bool MayPost() = 0;
  // Some app has turned on secure input, as password fields do.
  virtual bool KeysAreSecured() = 0;
  virtual bool ScreenIsLocked() = 0;
  // With `pid` 0, as from the real pointer or keyboard. Ignores Post::delay.
  virtual void Send(int32_t pid, const Post& post) = 0;

  // The private calls behind SendFocus are there.
  virtual bool CanSendFocus() = 0;
  virtual void SendFocus(int32_t pid, const FocusRecord& record) = 0;
};

// The real one. Only a Mac defines it.
Session& SystemSession();

}  // namespace backseat::quartz
