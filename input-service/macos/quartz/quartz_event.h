#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "common/base/clock.h"
#include "common/model/geometry.h"

// macOS events as plain values, so that their planning is built and tested on every platform.
namespace backseat::quartz {

// CGEventType.
enum class Type : uint8_t {
  kLeftDown = 1,
  kLeftUp = 2,
  kRightDown = 3,
  kRightUp = 4,
  kMoved = 5,
  kLeftDragged = 6,
  kRightDragged = 7,
  kKeyDown = 10,
  kKeyUp = 11,
  kFlagsChanged = 12,
  kWheel = 22,
  kOtherDown = 25,
  kOtherUp = 26,
  kOtherDragged = 27,
};

// CGEventFlags.
inline constexpr uint64_t kShiftFlag = 0x20000;
inline constexpr uint64_t kControlFlag = 0x40000;
inline constexpr uint64_t kOptionFlag = 0x80000;
inline constexpr uint64_t kCommandFlag = 0x100000;
inline constexpr uint64_t kKeypadFlag = 0x200000;
inline constexpr uint64_t kFunctionFlag = 0x800000;

// CGEventField.
inline constexpr uint32_t kEventNumberField = 0;
inline constexpr uint32_t kClickStateField = 1;
inline constexpr uint32_t kButtonField = 3;
inline constexpr uint32_t kDeltaXField = 4;
inline constexpr uint32_t kDeltaYField = 5;
inline constexpr uint32_t kSubtypeField = 7;
inline constexpr uint32_t kTargetPidField = 40;
inline constexpr uint32_t kWindowUnderPointerField = 91;
inline constexpr uint32_t kHandlingWindowField = 92;
// Undocumented. Without both, a pointer event that is posted to a pid reaches no window.
inline constexpr uint32_t kWindowField = 51;
inline constexpr uint32_t kRoutingField = 58;
// Any number serves in kRoutingField; this one is known to.
inline constexpr int64_t kRoutingValue = 12345;
// That of a trackpad's click.
inline constexpr int64_t kTouchSubtype = 3;

// In no window. Some apps take a negative point or NaN for 0,0, and macOS 27 resizes at -1,-1.
inline constexpr DesktopPoint kNowhere{300'000, 300'000};

struct Post {
  // The least time since the post before.
  Duration delay{};
  Type type = Type::kMoved;
  // Always set, or the modifiers that the person holds would leak in.
  uint64_t flags = 0;
  // The CGMouseButton or the CGKeyCode.
  uint16_t code = 0;
  DesktopPoint location{};
  // From the window's top left.
  std::optional<DesktopPoint> window_location{};
  std::map<uint32_t, int64_t> fields{};
  // In lines; positive is up and left.
  int wheel_y = 0;
  int wheel_x = 0;
  // What a key types, in place of what the layout would make of it.
  std::u16string text{};
  // With the message without which Chromium drops a key. Menus never see such a key.
  bool authenticated = false;

  bool IsKey() const { return type >= Type::kKeyDown && type <= Type::kFlagsChanged; }
  bool operator==(const Post&) const = default;
};

}  // namespace backseat::quartz
