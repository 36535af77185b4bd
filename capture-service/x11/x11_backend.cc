#include <xcb/composite.h>
#include <xcb/randr.h>
#include <xcb/shape.h>
#include <xcb/xinput.h>

#include <atomic>

#include "absl/strings/str_cat.h"
#include "capture-service/backend.h"
#include "capture-service/service/undrawn.h"
#include "capture-service/x11/image_reader.h"
#include "capture-service/x11/screen_queries.h"
#include "capture-service/x11/surface_watch.h"
#include "common/base/status_macros.h"
#include "common/linux/saver_services.h"
#include "common/x11/popups.h"
#include "common/x11/screen.h"

namespace backseat::capture {
namespace {

absl::Status ChangedMeanwhile() {
  return absl::AbortedError("the window changed its size while it was read; try again");
}

PixelRect ToPixels(const DesktopRect& bounds) { return PixelsUnder(bounds, {}, 1); }

struct Layout {
  uint64_t version = 0;
  std::vector<v1::Display> displays;
  std::vector<x11::TopLevel> windows;
  bool has_locker_window = false;
};

// The target and its popups, as one scan saw them.
struct WindowParts {
  ipc::v1::WindowFacts facts;
  // In the order of Frame::layers.
  std::vector<x11::TopLevel> windows;
  std::vector<uint64_t> app_windows;
};

class X11Backend final : public Backend {
 public:
  X11Backend(std::unique_ptr<x11::Connection> x, std::unique_ptr<x11::Connection> attacher,
             ChangeListener& listener)
      : x_(std::move(x)), reader_(*x_, std::move(attacher)), watch_(*x_, reader_, listener) {
    xcb_create_window(x_->get(), 0, never_shown_, x_->root(), -1, -1, 1, 1, 0,
                      XCB_WINDOW_CLASS_INPUT_ONLY, XCB_COPY_FROM_PARENT, 0, nullptr);
  }

  // Fails early, with the cause, on a server whose pixels cannot be read.
  absl::Status Probe() { return reader_.Read(x_->root(), {0, 0, 1, 1}).status(); }

  std::vector<v1::Capability> Capabilities() const override {
    return {v1::CAPABILITY_COVERED_WINDOWS, v1::CAPABILITY_DISPLAYS};
  }

  absl::StatusOr<ipc::v1::DesktopFacts> ReadFacts() override {
    const std::shared_ptr<const Layout> layout = CurrentLayout();
    const auto& [version, displays, windows, has_locker_window] = *layout;
    ipc::v1::DesktopFacts desktop;
    desktop.set_platform("x11");
    desktop.set_screen_locked(IsLocked(has_locker_window));
    desktop.mutable_displays()->Add(displays.begin(), displays.end());
    for (const x11::TopLevel& window : windows) {
      if (window.x_client == x_->ClientOf(xcb_get_setup(x_->get())->resource_id_base)) continue;
      *desktop.add_windows() = OnDisplays(FactsOf(window, windows), displays);
    }
    return desktop;
  }

  Presence SensePresence(const ipc::v1::Target& /*target*/) override {
    const auto pointer_cookie = xcb_query_pointer(x_->get(), x_->root());
    const auto focus = x_->Await(xcb_get_input_focus_reply, xcb_get_input_focus(x_->get()));
    const auto pointer = x_->Await(xcb_query_pointer_reply, pointer_cookie);
    Presence presence = watch_.Presses();
    if (pointer) presence.pointer = {1.0 * pointer->root_x, 1.0 * pointer->root_y};
    if (focus) presence.focus = focus->focus;
    return presence;
  }

  absl::StatusOr<Frame> Read(const ipc::v1::Target& target, When when) override {
    return target.has_display() ? ReadDisplay(target.display().id())
                                : ReadWindow(target.window(), when);
  }

  std::optional<uint64_t> CatchUp() override {
    const uint64_t version = watch_.CatchUp();
    std::unique_lock lock(layout_mutex_);
    const bool has_locker_window = layout_ && layout_->has_locker_window;
    lock.unlock();
    // Neither a grab nor a screen saver's word comes with an event.
    IsLocked(has_locker_window);
    return version + lock_changes_;
  }

  absl::StatusOr<Pixels> Sample(SurfaceId surface, const PixelRect& area) override {
    if (surface.kind == SurfaceId::Kind::kDisplay) {
      const PixelRect place = ToPixels(watch_.DisplayBounds(surface.number));
      ASSIGN_OR_RETURN(auto image, reader_.Read(x_->root(), area.Moved(place.x, place.y)));
      return std::move(image.pixels);
    }
    const auto window = static_cast<xcb_window_t>(surface.number);
    const std::optional<SurfaceWatch::State> state = watch_.StateOf(window);
    if (!state) return ChangedMeanwhile();
    const auto offset_cookie = xcb_translate_coordinates(x_->get(), window, state->frame, 0, 0);
    const auto frame = x_->Await(xcb_get_geometry_reply, xcb_get_geometry(x_->get(), state->frame));
    const auto offset = x_->Await(xcb_translate_coordinates_reply, offset_cookie);
    if (!frame || !offset) return ChangedMeanwhile();
    const PixelRect in_frame =
        area.Moved(offset->dst_x + frame->border_width, offset->dst_y + frame->border_width);
    ASSIGN_OR_RETURN(auto image, reader_.ReadRedirected(state->frame, in_frame));
    return std::move(image.pixels);
  }

 private:
  // A scan takes hundreds of requests, so it is kept until an event says that it may be stale.
  std::shared_ptr<const Layout> CurrentLayout() {
    const uint64_t version = watch_.CatchUp();
    const std::scoped_lock lock(layout_mutex_);
    if (!layout_ || layout_->version < version) {
      Layout layout{version, ReadDisplays(*x_), x11::ScanTopLevels(*x_)};
      std::vector<DesktopRect> monitors;
      monitors.reserve(layout.displays.size());
      for (const auto& each : layout.displays) monitors.push_back(DesktopRect::From(each.bounds()));
      layout.has_locker_window = x11::HasLockerWindow(layout.windows, monitors);
      layout_ = std::make_shared<Layout>(std::move(layout));
    }
    return layout_;
  }

  // It asks the server only while there is a locker's window.
  bool IsLocked(bool has_locker_window) {
    const bool locked =
        savers_.AnyIsActive() || (has_locker_window && x11::IsKeyboardGrabbed(*x_, never_shown_));
    if (locked_.exchange(locked) != locked) ++lock_changes_;
    return locked;
  }

  absl::StatusOr<Frame> ReadDisplay(uint32_t id) {
    ASSIGN_OR_RETURN(const v1::Display display, FindDisplay(ReadDisplays(*x_), id));
    const auto bounds = DesktopRect::From(display.bounds());
    ASSIGN_OR_RETURN(auto image, reader_.Read(x_->root(), ToPixels(bounds)));
    Frame frame;
    *frame.target.mutable_display() = display;
    frame.display_id = id;
    frame.layers.push_back({{SurfaceId::Kind::kDisplay, id}, bounds, std::move(image.pixels)});
    return frame;
  }

  absl::StatusOr<WindowParts> FindScene(const v1::Window& wanted) {
    const std::shared_ptr<const Layout> layout = CurrentLayout();
    const std::vector<x11::TopLevel>& windows = layout->windows;
    const auto window = std::ranges::find(windows, wanted.id(), &x11::TopLevel::id);
    if (window == windows.end() ||
        window->process != x11::Process{wanted.pid(), wanted.process_generation()}) {
      return absl::NotFoundError(
          absl::StrCat("window ", wanted.id(), " has closed; list the windows again"));
    }
    WindowParts parts{OnDisplays(FactsOf(*window, windows), layout->displays),
                      x11::PopupsOf(windows, *window),
                      {}};
    if (!parts.facts.on_screen() || !parts.facts.shareable()) {
      return absl::NotFoundError(absl::StrCat(
          "window ", wanted.id(), " is minimized or off screen; bring it back onto a display"));
    }
    parts.windows.push_back(*window);
    std::ranges::reverse(parts.windows);
    for (const x11::TopLevel& other : windows) {
      if (other.shown && !other.IsPopup() && x11::SameApp(other, *window)) {
        parts.app_windows.push_back(other.id);
      }
    }
    std::ranges::sort(parts.app_windows);
    return parts;
  }

  absl::StatusOr<Frame> ReadWindow(const v1::Window& wanted, When when) {
    ASSIGN_OR_RETURN(WindowParts parts, FindScene(wanted));
    bool waited = false;
    for (const x11::TopLevel& window : parts.windows) {
      if (!watch_.StateOf(window.id)) watch_.CatchUp(window.id);
      if (when == When::kOnceDrawn && watch_.AwaitDrawn(window.id)) waited = true;
    }
    if (waited) {
      ASSIGN_OR_RETURN(parts, FindScene(wanted));
    }

    Frame frame;
    *frame.target.mutable_window() = parts.facts.window();
    frame.display_id = parts.facts.display_id();
    frame.app_windows = std::move(parts.app_windows);
    for (const x11::TopLevel& window : parts.windows) {
      const bool popup = !frame.layers.empty();
      absl::StatusOr<Layer> layer = ReadLayer(window, popup);
      if (layer.ok()) {
        frame.layers.push_back(*std::move(layer));
      } else if (!popup || !absl::IsResourceExhausted(layer.status())) {
        return layer.status();
      }
    }
    return frame;
  }

  absl::StatusOr<Layer> ReadLayer(const x11::TopLevel& window, bool popup) {
    const PixelRect frame = ToPixels(window.frame_bounds);
    const PixelRect in_frame = ToPixels(window.bounds).Moved(-frame.x, -frame.y);
    const PixelRect whole{0, 0, in_frame.width, in_frame.height};
    const std::optional<SurfaceWatch::State> state = watch_.StateOf(window.id);
    if (!state || state->whole != whole) return ChangedMeanwhile();
    ASSIGN_OR_RETURN(auto image, reader_.ReadRedirected(window.frame, in_frame));
    std::vector<PixelRect> foreign = OutsideShape(*x_, window.id, whole);
    foreign.insert(foreign.end(), state->unpainted.begin(), state->unpainted.end());
    std::optional<Pixels> marked;
    if (state->marked) {
      if (state->marked->whole() != whole) return ChangedMeanwhile();
      ASSIGN_OR_RETURN(auto copy, reader_.Read(state->marked->pixmap(), whole));
      if (HasUndrawn(image.pixels, copy.pixels)) marked = std::move(copy.pixels);
    }

    // A map or a resize during the read would have brought in other apps' pixels.
    watch_.CatchUp();
    const std::optional<SurfaceWatch::State> after = watch_.StateOf(window.id);
    if (!after || after->epoch != state->epoch) return ChangedMeanwhile();

    if (state->marked && !marked) watch_.ForgetMarks(window.id, state->epoch);

    const Pixels& pixels = image.pixels;
    const bool all_own = foreign.empty() && !marked;
    const bool translucent = popup && (image.has_alpha || !all_own);
    if (translucent && !image.has_alpha) MakeOpaque(pixels);
    const uint32_t blank = popup ? 0 : kBackdrop;
    if (marked) FillUndrawn(pixels, *marked, blank);
    for (const PixelRect& part : foreign) pixels.Fill(part, blank);
    return Layer{{SurfaceId::Kind::kWindow, window.id},
                 window.bounds,
                 pixels,
                 translucent,
                 /*as_sampled=*/all_own && !translucent,
                 window.type == x11::WindowType::kTooltip};
  }

  static void MakeOpaque(const Pixels& pixels) {
    for (int y = 0; y < pixels.height(); ++y) {
      for (uint32_t& pixel : std::span(pixels.Row(y), pixels.width())) pixel |= 0xff000000;
    }
  }

  std::unique_ptr<x11::Connection> x_;
  ImageReader reader_;
  SurfaceWatch watch_;
  const xcb_window_t never_shown_ = xcb_generate_id(x_->get());
  SaverServices savers_;
  std::atomic<bool> locked_ = false;
  std::atomic<uint64_t> lock_changes_ = 0;
  std::mutex layout_mutex_;
  std::shared_ptr<const Layout> layout_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Backend>> ConnectToX11(ChangeListener& listener) {
  ASSIGN_OR_RETURN(std::unique_ptr<x11::Connection> x,
                   x11::Connection::Open({&xcb_composite_id, &xcb_damage_id, &xcb_randr_id,
                                          &xcb_shape_id, &xcb_shm_id, &xcb_input_id}));
  // These extensions serve a client only once it has named its version.
  x->Await(xcb_composite_query_version_reply, xcb_composite_query_version(x->get(), 0, 4));
  x->Await(xcb_damage_query_version_reply, xcb_damage_query_version(x->get(), 1, 1));
  x->Await(xcb_randr_query_version_reply, xcb_randr_query_version(x->get(), 1, 5));
  ASSIGN_OR_RETURN(std::unique_ptr<x11::Connection> attacher, x11::Connection::Open({&xcb_shm_id}));
  auto backend = std::make_unique<X11Backend>(std::move(x), std::move(attacher), listener);
  RETURN_IF_ERROR(backend->Probe());
  return backend;
}

}  // namespace backseat::capture
