#include "capture-service/macos/streaming_backend.h"

#include <libyuv/planar_functions.h>

#include <algorithm>
#include <cmath>

#include "absl/strings/str_cat.h"
#include "capture-service/backend.h"
#include "capture-service/macos/screen.h"
#include "common/base/status_macros.h"
#include "common/macos/attachments.h"

namespace backseat::capture {
namespace {

using window_list::ListedWindow;

// For a while after a read an action's effects are awaited, and the list is polled briskly.
constexpr Duration kBriskTime = std::chrono::seconds(3);
constexpr Duration kBriskInterval = std::chrono::milliseconds(20);
constexpr Duration kCalmInterval = std::chrono::milliseconds(200);
// The largest texture of any Mac.
constexpr int kLongestEdge = 16384;

SurfaceId SurfaceOf(const ListedWindow& window) { return {SurfaceId::Kind::kWindow, window.id}; }
SurfaceId SurfaceOf(const v1::Display& display) {
  return {SurfaceId::Kind::kDisplay, display.id()};
}

absl::StatusOr<PixelRect> SizeInPixels(const DesktopRect& bounds, double scale) {
  const auto pixels = [&](double points) {
    return std::max(1, static_cast<int>(std::lround(points * scale)));
  };
  const PixelRect size{0, 0, pixels(bounds.width), pixels(bounds.height)};
  if (std::max(size.width, size.height) > kLongestEdge) {
    return absl::ResourceExhaustedError(
        absl::StrCat("the target is over ", kLongestEdge, " pixels long; make it smaller"));
  }
  return size;
}

// A window's corners are round, and some windows can be seen through.
Pixels OverBackdrop(const Pixels& from) {
  Pixels to = Pixels::Backdrop(from.width(), from.height());
  libyuv::ARGBBlend(from.bytes(), from.stride_bytes(), to.bytes(), to.stride_bytes(), to.bytes(),
                    to.stride_bytes(), to.width(), to.height());
  return to;
}

absl::StatusOr<const ListedWindow*> FindReadable(std::span<const ListedWindow> windows,
                                                 std::span<const v1::Display> displays,
                                                 const v1::Window& wanted) {
  const ListedWindow* window = window_list::FindWindow(windows, wanted);
  if (window == nullptr || !window->shown || DisplayHolding(displays, window->bounds) == nullptr) {
    return absl::NotFoundError(
        absl::StrCat("window ", wanted.id(),
                     " has closed, or is minimized, off screen or on another Space; list the "
                     "windows again"));
  }
  // ScreenCaptureKit itself may ignore this.
  if (!window->shareable) {
    return absl::NotFoundError(absl::StrCat(
        "the app of window ", wanted.id(), " keeps it from being captured; choose another window"));
  }
  return window;
}

std::vector<uint64_t> AppWindows(std::span<const ListedWindow> windows, int32_t pid) {
  std::vector<uint64_t> ids;
  for (const ListedWindow& window : windows) {
    if (window.pid == pid && window_list::IsVisible(window) &&
        window_list::OwnerOf(windows, window) == nullptr) {
      ids.push_back(window.id);
    }
  }
  std::ranges::sort(ids);
  return ids;
}

std::vector<uint32_t> KeptOutOfDisplays(std::span<const ListedWindow> windows) {
  std::vector<uint32_t> ids;
  for (const ListedWindow& window : windows) {
    if (!window.shareable || window.ours) ids.push_back(window.id);
  }
  std::ranges::sort(ids);
  return ids;
}

absl::Status MovedMeanwhile() {
  return absl::AbortedError("windows moved or changed their size during the capture; try again");
}

}  // namespace

absl::StatusOr<ipc::v1::DesktopFacts> StreamingBackend::ReadFacts() {
  // Without the permission the list still comes, but with no titles and no true sharing states.
  if (!screen_.MayRecord()) return ScreenRecordingMissing();
  const std::vector<v1::Display> displays = screen_.Displays();
  const std::vector<ListedWindow> windows = screen_.AllWindows();
  ipc::v1::DesktopFacts desktop;
  desktop.set_platform("macos");
  desktop.set_screen_locked(screen_.IsLocked());
  desktop.mutable_displays()->Add(displays.begin(), displays.end());
  for (const ListedWindow& window : windows) {
    *desktop.add_windows() = OnDisplays(FactsOf(window, windows), displays);
  }
  return desktop;
}

// The window server shows a window only once it is drawn, so there is nothing to wait for.
absl::StatusOr<Frame> StreamingBackend::Read(const ipc::v1::Target& target, When /*when*/) {
  if (!screen_.MayRecord()) return ScreenRecordingMissing();
  return target.has_display() ? ReadDisplay(target.display().id()) : ReadWindow(target.window());
}

absl::StatusOr<Pixels> StreamingBackend::Sample(SurfaceId surface, const PixelRect& area) {
  const std::optional<Pixels> latest = pool_.Latest(surface);
  if (!latest || !latest->rect().Covers(area)) return MovedMeanwhile();
  return latest->Crop(area).Clone();
}

absl::StatusOr<Frame> StreamingBackend::ReadWindow(const v1::Window& wanted) {
  const std::vector<v1::Display> displays = screen_.Displays();
  const std::vector<ListedWindow> windows = screen_.ShownWindows();
  ASSIGN_OR_RETURN(const ListedWindow* window, FindReadable(windows, displays, wanted));
  const v1::Display& display = *DisplayHolding(displays, window->bounds);
  ASSIGN_OR_RETURN(const PixelRect size, SizeInPixels(window->bounds, display.scale()));

  Frame frame;
  *frame.target.mutable_window() = OnDisplays(FactsOf(*window, windows), displays).window();
  frame.display_id = display.id();
  frame.scale = display.scale();
  frame.app_windows = AppWindows(windows, window->pid);
  const absl::Status read = [&]() -> absl::Status {
    ASSIGN_OR_RETURN(const Pixels picture, pool_.Picture({SurfaceOf(*window), size, {}}));
    frame.layers.push_back({SurfaceOf(*window), window->bounds, OverBackdrop(picture)});
    return absl::OkStatus();
  }();

  std::vector<ListedWindow> attachments;
  if (read.ok()) attachments = window_list::AttachmentsOf(windows, *window);
  std::ranges::reverse(attachments);
  for (const ListedWindow& attachment : attachments) {
    absl::StatusOr<Layer> layer = ReadAttachment(attachment, frame.scale);
    if (layer.ok()) {
      frame.layers.push_back(*std::move(layer));
    } else if (!absl::IsNotFound(layer.status()) && !absl::IsResourceExhausted(layer.status())) {
      return layer.status();
    }
  }

  const std::vector<ListedWindow> later = screen_.ShownWindows();
  ASSIGN_OR_RETURN(const ListedWindow* after, FindReadable(later, displays, wanted));
  // ScreenCaptureKit learns of a new window a moment after the list does.
  if (after->bounds != window->bounds || absl::IsNotFound(read)) return MovedMeanwhile();
  RETURN_IF_ERROR(read);
  return frame;
}

absl::StatusOr<Layer> StreamingBackend::ReadAttachment(const ListedWindow& window, double scale) {
  ASSIGN_OR_RETURN(const PixelRect size, SizeInPixels(window.bounds, scale));
  if (!window.shareable) {
    // A click there would land on it, so the image must not show what is under it.
    return Layer{SurfaceOf(window), window.bounds, Pixels::Backdrop(size.width, size.height)};
  }
  ASSIGN_OR_RETURN(const Pixels picture, pool_.Picture({SurfaceOf(window), size, {}}));
  return Layer{SurfaceOf(window), window.bounds, picture.Clone(), /*translucent=*/true};
}

absl::StatusOr<Frame> StreamingBackend::ReadDisplay(uint32_t id) {
  ASSIGN_OR_RETURN(const v1::Display display, FindDisplay(screen_.Displays(), id));
  const auto bounds = DesktopRect::From(display.bounds());
  ASSIGN_OR_RETURN(const PixelRect size, SizeInPixels(bounds, display.scale()));
  const Subject subject{SurfaceOf(display), size, KeptOutOfDisplays(screen_.ShownWindows())};
  ASSIGN_OR_RETURN(const Pixels picture, pool_.Picture(subject));
  if (!std::ranges::includes(subject.excluded, KeptOutOfDisplays(screen_.ShownWindows()))) {
    return MovedMeanwhile();
  }
  Frame frame;
  *frame.target.mutable_display() = display;
  frame.display_id = id;
  frame.scale = display.scale();
  frame.layers.push_back({subject.surface, bounds, picture.Clone()});
  return frame;
}

Duration StreamingBackend::Poll() {
  const std::optional<Instant> last_read = pool_.LastRead();
  if (!last_read) return kCalmInterval;
  const Instant now = clock_.Now();
  if (now - *last_read > kBriskTime && now - polled_at_ < kCalmInterval) return kBriskInterval;
  polled_at_ = now;

  Layout layout;
  std::vector<SurfaceId> readable;
  for (const v1::Display& display : screen_.Displays()) {
    layout.emplace_back(SurfaceOf(display), DesktopRect::From(display.bounds()));
    readable.push_back(SurfaceOf(display));
  }
  for (const ListedWindow& window : screen_.ShownWindows()) {
    if (window_list::IsVisible(window)) layout.emplace_back(SurfaceOf(window), window.bounds);
    if (window.shareable) readable.push_back(SurfaceOf(window));
  }
  if (layout != layout_) listener_.OnLayoutChanged();
  layout_ = std::move(layout);
  pool_.Tend([&](SurfaceId surface) { return std::ranges::count(readable, surface) > 0; });
  return kBriskInterval;
}

}  // namespace backseat::capture
