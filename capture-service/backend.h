#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "backseat/ipc/v1/capture.pb.h"
#include "backseat/v1/window.pb.h"
#include "capture-service/image/frame.h"
#include "common/model/geometry.h"
#include "common/model/windows.h"
#include "common/os/backend_choice.h"

namespace backseat::capture {

// Where the person is. Apps draw differently for it, and that is no change of their content.
struct Presence {
  static constexpr uint64_t kPressesKept = 8;

  DesktopPoint pointer{-1, -1};
  // Differs whenever another window has the keyboard.
  uint64_t focus = 0;
  // How often they have pressed a button of the mouse, and where. The oldest place gives way.
  uint64_t presses = 0;
  std::array<DesktopPoint, kPressesKept> pressed_at = {};

  void NotePress(DesktopPoint point) { pressed_at[presses++ % kPressesKept] = point; }
  bool HasPressedIn(const DesktopRect& area, const Presence& since) const {
    for (uint64_t i = presses; i > since.presses && presses - i < kPressesKept; --i) {
      if (area.Contains(pressed_at[(i - 1) % kPressesKept])) return true;
    }
    return false;
  }
};

// The platform's account of its windows and displays. Thread-safe.
class WindowSource {
 public:
  virtual ~WindowSource() = default;
  virtual absl::StatusOr<ipc::v1::DesktopFacts> ReadFacts() = 0;
  // In the target's coordinates.
  virtual Presence SensePresence(const ipc::v1::Target& /*target*/) { return {}; }
};

// Hears of changes on the platform's thread, so it must not block or call the FrameSource. A
// report may cover more than what changed, or a repaint with the same pixels.
class ChangeListener {
 public:
  virtual ~ChangeListener() = default;

  // `whole` is the surface's present size, and `area` the part of it that was drawn.
  virtual void OnPainted(SurfaceId surface, const PixelRect& whole, const PixelRect& area) = 0;
  // The surface was closed or put away.
  virtual void OnGone(SurfaceId surface) = 0;
  // Some window or display appeared, went, moved or changed its size.
  virtual void OnLayoutChanged() = 0;
};

// The platform's pixels. Thread-safe. A platform reports changes to the ChangeListener that it was
// made with: for every surface if that is cheap, and otherwise from a surface's first Read on.
class FrameSource {
 public:
  enum class When : uint8_t {
    kNow,
    // A window that has only just appeared or changed its size gets a moment to draw itself.
    kOnceDrawn,
  };

  virtual ~FrameSource() = default;

  // A window's layers never hold another app's pixels, whatever covers it. NOT_FOUND: the target
  // is gone, off screen or another process's. ABORTED: its bounds changed during the call.
  virtual absl::StatusOr<Frame> Read(const ipc::v1::Target& target, When when) = 0;

  // Returns once all earlier drawing has been reported, with a number that changes whenever
  // anything but pixels does. Nothing if the platform cannot vouch for that.
  virtual std::optional<uint64_t> CatchUp() { return std::nullopt; }

  // A part of one surface, which may hold other apps' pixels unless its Layer says otherwise.
  virtual absl::StatusOr<Pixels> Sample(SurfaceId surface, const PixelRect& area) = 0;
};

// All that a platform supplies to the capture service.
class Backend : public WindowSource, public FrameSource {
 public:
  virtual std::vector<v1::Capability> Capabilities() const = 0;
};

// `listener` outlives the result.
using Connect = absl::StatusOr<std::unique_ptr<Backend>>(ChangeListener& listener);
Connect ConnectToWayland, ConnectToX11, ConnectToMacos;

// Those of this build, in order of preference.
#ifdef __APPLE__
inline constexpr BackendKind<Connect> kBackends[] = {{"macos", nullptr, ConnectToMacos}};
// If this is the command line of a probe for the permission, runs that and returns its exit code.
std::optional<int> RunHelper(const std::vector<std::string>& words);
#else
inline constexpr BackendKind<Connect> kBackends[] = {
    {"wayland", wayland::InSession, ConnectToWayland}, {"x11", nullptr, ConnectToX11}};
inline std::optional<int> RunHelper(const std::vector<std::string>&) { return std::nullopt; }
#endif

template <typename Displays>
absl::StatusOr<v1::Display> FindDisplay(const Displays& displays, uint32_t id) {
  const auto found = std::ranges::find(displays, id, &v1::Display::id);
  if (found != displays.end()) return *found;
  return absl::NotFoundError(absl::StrCat("display ", id, " is gone; list the displays again"));
}

}  // namespace backseat::capture
