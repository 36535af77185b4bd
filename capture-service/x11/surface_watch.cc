#include "capture-service/x11/surface_watch.h"

#include <xcb/composite.h>
#include <xcb/randr.h>
#include <xcb/shape.h>

#include "capture-service/x11/screen_queries.h"
#include "common/x11/events.h"
#include "common/x11/property.h"
#include "common/x11/top_levels.h"

namespace backseat::capture {
namespace {

using std::chrono::milliseconds;

// A window has drawn itself when all of it has been painted and it has then been quiet. When the
// service starts, every app repaints at once, and nothing is known yet of what is animating.
constexpr Duration kQuiet = milliseconds(35);
constexpr Duration kQuietAtStart = milliseconds(150);
// Counted from the map or resize: the limits for a window that keeps painting, and for one that
// does not paint at all.
constexpr Duration kBusyPatience = milliseconds(400);
constexpr Duration kBlankPatience = milliseconds(1000);
constexpr Duration kRepaintAfter = milliseconds(100);

constexpr uint32_t kWindowEvents = XCB_EVENT_MASK_STRUCTURE_NOTIFY | XCB_EVENT_MASK_PROPERTY_CHANGE;
constexpr uint8_t kSentByClient = 0x80;
constexpr uint8_t kMoreDamageFollows = 0x80;

SurfaceId WindowSurface(xcb_window_t window) { return {SurfaceId::Kind::kWindow, window}; }

void SelectEvents(const x11::Connection& x, xcb_window_t window, uint32_t mask) {
  xcb_change_window_attributes(x.get(), window, XCB_CW_EVENT_MASK, &mask);
}

xcb_damage_damage_t WatchDamage(const x11::Connection& x, xcb_window_t window) {
  const xcb_damage_damage_t damage = xcb_generate_id(x.get());
  xcb_damage_create(x.get(), damage, window, XCB_DAMAGE_REPORT_LEVEL_RAW_RECTANGLES);
  return damage;
}

// As if the windows had been uncovered: the server paints their backgrounds, and the app the rest.
void Expose(const x11::Connection& x, const std::vector<xcb_window_t>& windows) {
  for (const xcb_window_t window : windows) xcb_clear_area(x.get(), 1, window, 0, 0, 0, 0);
  xcb_flush(x.get());
}

// Events carry the number of the last request that the server had handled. All that one operation
// of another client causes comes before a mark that is set on hearing of it.
uint32_t Mark(const x11::Connection& x) {
  const uint32_t sequence = xcb_no_operation(x.get()).sequence;
  xcb_flush(x.get());
  return sequence;
}

bool Precedes(uint32_t one, uint32_t other) { return static_cast<int32_t>(one - other) < 0; }

// Whether an event came after the request at `mark`. Numbers wrap, so a mark is dropped once
// passed.
bool Reached(std::optional<uint32_t>& mark, uint32_t sequence) {
  if (mark && !Precedes(sequence, *mark)) mark.reset();
  return !mark;
}

using x11::As;

}  // namespace

SurfaceWatch::SurfaceWatch(const x11::Connection& x, ImageReader& reader, ChangeListener& listener)
    : x_(x),
      reader_(reader),
      listener_(listener),
      damage_event_(xcb_get_extension_data(x.get(), &xcb_damage_id)->first_event),
      screen_change_event_(xcb_get_extension_data(x.get(), &xcb_randr_id)->first_event),
      shape_event_(xcb_get_extension_data(x.get(), &xcb_shape_id)->first_event),
      user_time_(x.Atom("_NET_WM_USER_TIME")),
      mailbox_(xcb_generate_id(x.get())) {
  xcb_create_window(x.get(), 0, mailbox_, x.root(), -1, -1, 1, 1, 0, XCB_WINDOW_CLASS_INPUT_ONLY,
                    XCB_COPY_FROM_PARENT, 0, nullptr);
  {
    const x11::ServerGrab grab(x);
    SelectEvents(x, x.root(), XCB_EVENT_MASK_SUBSTRUCTURE_NOTIFY | kWindowEvents);
    xcb_randr_select_input(x.get(), x.root(), XCB_RANDR_NOTIFY_MASK_SCREEN_CHANGE);
    displays_ = ReadDisplays(x);
    WatchDamage(x, x.root());
    for (const x11::TopLevel& window : x11::ScanTopLevels(x)) {
      SelectEvents(x, window.frame, kWindowEvents);
      Adopt(window.id, Content::kOwnWhereVisible);
    }
    // This holds for later windows too, so an app that hangs has left its pixels behind.
    xcb_composite_redirect_subwindows(x.get(), x.root(), XCB_COMPOSITE_REDIRECT_AUTOMATIC);
  }
  for (auto& [window, surface] : surfaces_) MarkInherited(window, surface, Mark(x));
  ListenToPresses(x);
  xcb_flush(x.get());
  events_.emplace(x, [this](const xcb_generic_event_t& event) {
    const std::scoped_lock lock(mutex_);
    Handle(event);
  });
}

uint64_t SurfaceWatch::CatchUp(xcb_window_t window) {
  std::unique_lock lock(mutex_);
  const uint32_t number = ++messages_sent_;
  xcb_client_message_event_t message{};
  message.response_type = XCB_CLIENT_MESSAGE;
  message.format = 32;
  message.window = mailbox_;
  message.data.data32[0] = number;
  message.data.data32[1] = window;
  xcb_send_event(x_.get(), 0, mailbox_, 0, reinterpret_cast<const char*>(&message));
  xcb_flush(x_.get());
  progressed_.wait(lock, [&] { return static_cast<int32_t>(messages_received_ - number) >= 0; });
  return layout_version_;
}

std::optional<SurfaceWatch::State> SurfaceWatch::StateOf(xcb_window_t window) {
  const std::scoped_lock lock(mutex_);
  const auto found = surfaces_.find(window);
  if (found == surfaces_.end()) return std::nullopt;
  const Surface& surface = found->second;
  return State{surface.frame, surface.whole, surface.epoch, surface.unpainted.Rects(),
               surface.marked};
}

void SurfaceWatch::ForgetMarks(xcb_window_t window, uint64_t epoch) {
  const std::scoped_lock lock(mutex_);
  const auto found = surfaces_.find(window);
  if (found != surfaces_.end() && found->second.epoch == epoch) found->second.marked.reset();
}

DesktopRect SurfaceWatch::DisplayBounds(uint64_t id) {
  const std::scoped_lock lock(mutex_);
  const auto found = std::ranges::find(displays_, id, &v1::Display::id);
  return found == displays_.end() ? DesktopRect{} : DesktopRect::From(found->bounds());
}

Presence SurfaceWatch::Presses() {
  const std::scoped_lock lock(mutex_);
  return presses_;
}

bool SurfaceWatch::AwaitDrawn(xcb_window_t window) {
  std::unique_lock lock(mutex_);
  for (bool waited = false;; waited = true) {
    const auto found = surfaces_.find(window);
    if (found == surfaces_.end() || found->second.drawn) return waited;
    Surface& surface = found->second;
    const Instant now = SystemClock().Now();
    Instant until =
        std::min(surface.painted_at + surface.quiet, surface.invalidated_at + kBusyPatience);
    if (!surface.unpainted.empty()) {
      // Nothing is ever painted outside the shape, and readers leave that out anyway.
      for (const PixelRect& cut : OutsideShape(x_, window, surface.whole)) {
        surface.unpainted.Remove(cut);
      }
    }
    if (!surface.unpainted.empty()) {
      // An app does not repaint what it believes a resize has kept.
      if (!surface.asked_to_repaint && now >= surface.invalidated_at + kRepaintAfter) {
        Expose(x_, WithDescendants(x_, window));
        surface.asked_to_repaint = true;
        surface.invalidated_at = now;
      }
      until = surface.invalidated_at + (surface.asked_to_repaint ? kBlankPatience : kRepaintAfter);
    }
    if (now >= until) {
      surface.drawn = true;
      return waited;
    }
    progressed_.wait_until(lock, until);
  }
}

// Errors arrive here too, about windows that closed under a request, and are ignored. So are
// events that another client made up.
void SurfaceWatch::Handle(const xcb_generic_event_t& event) {
  if (event.response_type == damage_event_) {
    OnDamage(As<xcb_damage_notify_event_t>(event), event.full_sequence);
    return;
  }
  if (TakePress(x_, event, presses_)) return;
  // Toolkits stamp their window at each click and key.
  const bool stamp = event.response_type == XCB_PROPERTY_NOTIFY &&
                     As<xcb_property_notify_event_t>(event).atom == user_time_;
  if (event.response_type != 0 && (event.response_type & kSentByClient) == 0 && !stamp) {
    ++layout_version_;
  }
  if (event.response_type == screen_change_event_) {
    displays_ = ReadDisplays(x_);
    listener_.OnLayoutChanged();
    return;
  }
  if (event.response_type == shape_event_) {
    const auto& change = As<xcb_shape_notify_event_t>(event);
    if (change.shape_kind != XCB_SHAPE_SK_INPUT) OnShape(change, event.full_sequence);
    return;
  }
  switch (event.response_type) {
    case XCB_CLIENT_MESSAGE | kSentByClient: {
      const auto& message = As<xcb_client_message_event_t>(event);
      if (message.window != mailbox_) return;
      if (message.data.data32[1] != XCB_NONE) Adopt(message.data.data32[1], Content::kUnknown);
      messages_received_ = message.data.data32[0];
      progressed_.notify_all();
      return;
    }
    case XCB_CREATE_NOTIFY:
      Adopt(As<xcb_create_notify_event_t>(event).window, Content::kUnknown);
      return;
    case XCB_REPARENT_NOTIFY:
      OnReparent(As<xcb_reparent_notify_event_t>(event).window);
      return;
    case XCB_CONFIGURE_NOTIFY:
      OnConfigure(As<xcb_configure_notify_event_t>(event), event.full_sequence);
      return;
    case XCB_MAP_NOTIFY: {
      const xcb_window_t mapped = As<xcb_map_notify_event_t>(event).window;
      for (auto& [window, surface] : surfaces_) {
        if (window != mapped && surface.frame != mapped) continue;
        Invalidate(surface);
        if (surface.frame == window && Reached(surface.watched_from, event.full_sequence)) {
          surface.skip_one_before = Mark(x_);
        }
        MarkInherited(window, surface, event.full_sequence);
      }
      listener_.OnLayoutChanged();
      return;
    }
    case XCB_UNMAP_NOTIFY: {
      const xcb_window_t window = As<xcb_unmap_notify_event_t>(event).window;
      const auto found = surfaces_.find(window);
      if (found != surfaces_.end() && Reached(found->second.marked_at, event.full_sequence)) {
        Invalidate(found->second);
        found->second.marked.reset();
      }
      listener_.OnGone(WindowSurface(window));
      return;
    }
    case XCB_DESTROY_NOTIFY: {
      const xcb_window_t window = As<xcb_destroy_notify_event_t>(event).window;
      // The server frees the Damage with its window.
      surfaces_.erase(window);
      progressed_.notify_all();
      listener_.OnGone(WindowSurface(window));
      return;
    }
    default:
      return;
  }
}

void SurfaceWatch::Adopt(xcb_window_t window, Content content) {
  if (surfaces_.contains(window)) return;
  SelectEvents(x_, window, kWindowEvents);
  xcb_shape_select_input(x_.get(), window, 1);
  const xcb_damage_damage_t damage = WatchDamage(x_, window);
  const auto attributes_cookie = xcb_get_window_attributes(x_.get(), window);
  const auto size = x_.Await(xcb_get_geometry_reply, xcb_get_geometry(x_.get(), window));
  const auto attributes = x_.Await(xcb_get_window_attributes_reply, attributes_cookie);
  if (!size || !attributes) return;
  if (attributes->_class == XCB_WINDOW_CLASS_INPUT_ONLY) {
    // Programs write to these to learn the time and to pass on the clipboard. Each write would
    // cost a scan of the windows, and a whole read of the target.
    SelectEvents(x_, window, XCB_EVENT_MASK_STRUCTURE_NOTIFY);
    xcb_flush(x_.get());
    return;
  }

  Surface& surface = surfaces_[window];
  surface.frame = x11::FrameOf(x_, window);
  surface.whole = {0, 0, size->width, size->height};
  surface.damage = damage;
  Invalidate(surface);
  // A new Damage first reports the visible part. Before redirection, that is the window's own.
  if (content == Content::kOwnWhereVisible) {
    surface.quiet = kQuietAtStart;
    return;
  }
  surface.watched_from = surface.trusted_from = attributes_cookie.sequence;
  if (attributes->map_state != XCB_MAP_STATE_VIEWABLE) return;
  // It was mapped before it could be watched, so there is no telling what has been painted.
  const std::vector<xcb_window_t> inside = WithDescendants(x_, window);
  const auto watched = [&](xcb_window_t each) {
    return each != window && surfaces_.contains(each);
  };
  if (std::ranges::any_of(inside, watched) && !x11::Property(x_, window, "WM_CLASS").exists()) {
    Drop(window);
    return;
  }
  if (!MarkInherited(window, surface, attributes_cookie.sequence)) Expose(x_, inside);
}

void SurfaceWatch::Drop(xcb_window_t window) {
  const auto entry = surfaces_.extract(window);
  if (entry.empty()) return;
  xcb_damage_destroy(x_.get(), entry.mapped().damage);
  xcb_flush(x_.get());
  listener_.OnGone(WindowSurface(window));
}

void SurfaceWatch::Invalidate(Surface& surface) {
  surface.epoch = ++epochs_;
  surface.unpainted.Clear();
  surface.unpainted.Add(surface.whole);
  surface.skip_one_before.reset();
  surface.asked_to_repaint = false;
  surface.drawn = false;
  surface.quiet = kQuiet;
  surface.invalidated_at = SystemClock().Now();
}

bool SurfaceWatch::MarkInherited(xcb_window_t window, Surface& surface, uint32_t since) {
  if (!Reached(surface.marked_at, since)) return false;
  xcb_shape_select_input(x_.get(), surface.frame, 1);
  const auto frame = x_.Await(xcb_get_geometry_reply, xcb_get_geometry(x_.get(), surface.frame));
  const std::vector<xcb_window_t> inside = WithDescendants(x_, window);
  // Its size is read after this, so a later resize must be marked again.
  const uint32_t began = Mark(x_);
  const std::optional<Marking> marking = MarkBareParts(x_, reader_, inside);
  if (!marking || !frame) return false;
  surface.markings.emplace_back(marking->began, marking->ended);
  surface.marked_at = began;
  surface.frame_size = {0, 0, frame->width, frame->height};
  surface.marked = marking->copy;
  if (!surface.marked) return false;
  const Duration quiet = surface.quiet;
  Invalidate(surface);
  surface.quiet = quiet;
  surface.trusted_from = marking->ended;
  Expose(x_, inside);
  return true;
}

// What a shape lets in has never been drawn.
void SurfaceWatch::OnShape(const xcb_shape_notify_event_t& event, uint32_t sequence) {
  const std::pair which(event.affected_window, event.shape_kind);
  for (auto& [window, surface] : surfaces_) {
    if (window != event.affected_window && surface.frame != event.affected_window) continue;
    if (event.shaped != 0) surface.unshaped.erase(which);
    // Openbox takes away a shape that is not there whenever GTK lays out its window.
    if (event.shaped != 0 || surface.unshaped.insert(which).second) {
      MarkInherited(window, surface, sequence);
    }
  }
}

void SurfaceWatch::OnDamage(const xcb_damage_notify_event_t& event, uint32_t sequence) {
  const PixelRect area{event.area.x, event.area.y, event.area.width, event.area.height};
  if (event.drawable == x_.root()) {
    for (const v1::Display& display : displays_) {
      const PixelRect place = PixelsUnder(DesktopRect::From(display.bounds()), {}, 1);
      const PixelRect part = area.Intersection(place).Moved(-place.x, -place.y);
      if (part.empty()) continue;
      listener_.OnPainted({SurfaceId::Kind::kDisplay, display.id()},
                          {0, 0, place.width, place.height}, part);
    }
    return;
  }
  const auto found = surfaces_.find(event.drawable);
  if (found == surfaces_.end()) return;
  Surface& surface = found->second;
  auto& markings = surface.markings;
  while (!markings.empty() && !Precedes(sequence, markings.front().second)) markings.pop_front();
  if (!markings.empty() && !Precedes(sequence, markings.front().first)) return;
  if (!Reached(surface.skip_one_before, sequence)) {
    if ((event.level & kMoreDamageFollows) == 0) surface.skip_one_before.reset();
  } else if (Reached(surface.trusted_from, sequence) && !surface.unpainted.empty()) {
    surface.unpainted.Remove(area);
    if (surface.unpainted.empty()) progressed_.notify_all();
  }
  const PixelRect inside = area.Intersection(surface.whole);
  if (inside.empty()) return;
  surface.painted_at = SystemClock().Now();
  listener_.OnPainted(WindowSurface(event.drawable), surface.whole, inside);
}

void SurfaceWatch::OnConfigure(const xcb_configure_notify_event_t& event, uint32_t sequence) {
  if (event.window == x_.root()) displays_ = ReadDisplays(x_);
  if (event.event == x_.root()) {
    for (auto& [window, surface] : surfaces_) {
      if (surface.frame != event.window) continue;
      if (!surface.unpainted.empty()) surface.skip_one_before = Mark(x_);
      // A frame of a new size has a new off-screen copy, whether or not its window follows.
      if (window != event.window &&
          surface.frame_size != PixelRect{0, 0, event.width, event.height}) {
        MarkInherited(window, surface, sequence);
      }
    }
  }
  const auto found = surfaces_.find(event.window);
  const PixelRect whole{0, 0, event.width, event.height};
  if (found != surfaces_.end() && Reached(found->second.watched_from, sequence) &&
      found->second.whole != whole) {
    found->second.whole = whole;
    Invalidate(found->second);
    // A resize copies pixels about in many ways. All of that precedes this request.
    // A marking since then has had all of the window repainted.
    Surface& surface = found->second;
    if (!surface.marked || Reached(surface.marked_at, sequence)) surface.trusted_from = Mark(x_);
    MarkInherited(event.window, surface, sequence);
  }
  listener_.OnLayoutChanged();
}

void SurfaceWatch::OnReparent(xcb_window_t window) {
  const xcb_window_t frame = x11::FrameOf(x_, window);
  if (frame == window) Adopt(window, Content::kUnknown);
  const auto found = surfaces_.find(window);
  if (found == surfaces_.end()) return;
  found->second.frame = frame;
  found->second.unshaped.clear();
  // A window manager's frame needs no watching. An app that embeds a window has a class.
  if (frame != window && !x11::Property(x_, frame, "WM_CLASS").exists()) Drop(frame);
}

}  // namespace backseat::capture
