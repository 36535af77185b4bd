#include "input-service/wayland/shy_windows.h"

#include <vector>

#include "common/x11/events.h"
#include "common/x11/property.h"
#include "input-service/x11/screen_queries.h"

namespace backseat::wayland {
namespace {

// From a window's last hint to its mapping, and from that to the compositor's choice of the focus.
constexpr Duration kShyFor = std::chrono::milliseconds(250);

// Adds `wanted`, or else removes all. Returns those that the window had.
FocusHints ChangeFocusHints(const x11::Connection& x, xcb_window_t window,
                            std::optional<FocusHints> wanted) {
  const auto set = [&](const char* name, xcb_atom_t type, const std::vector<uint32_t>& words) {
    xcb_change_property(x.get(), XCB_PROP_MODE_REPLACE, window, x.Atom(name), type, 32,
                        static_cast<uint32_t>(words.size()), words.data());
  };
  const x11::Property old_hints(x, window, XCB_ATOM_WM_HINTS);
  const x11::Property old_protocols(x, window, "WM_PROTOCOLS");
  const xcb_atom_t take_focus = x.Atom("WM_TAKE_FOCUS");
  std::vector hints(old_hints.values().begin(), old_hints.values().end());
  std::vector protocols(old_protocols.values().begin(), old_protocols.values().end());
  hints.resize(9);
  // The first word has a flag for the second. Without it, a window is taken to want input.
  const FocusHints had{(hints[0] & 1U) == 0 || hints[1] != 0,
                       std::erase(protocols, take_focus) > 0};
  if (wanted ? wanted->input : had.input) {
    hints[0] |= 1U;
    hints[1] = wanted ? 1 : 0;
    set("WM_HINTS", XCB_ATOM_WM_HINTS, hints);
  }
  if (wanted ? wanted->take_focus : had.take_focus) {
    if (wanted) protocols.push_back(take_focus);
    set("WM_PROTOCOLS", XCB_ATOM_ATOM, protocols);
  }
  return had;
}

}  // namespace

FocusHints RemoveFocusHints(const x11::Connection& x, xcb_window_t window) {
  return ChangeFocusHints(x, window, std::nullopt);
}

void RestoreFocusHints(const x11::Connection& x, xcb_window_t window, FocusHints hints) {
  ChangeFocusHints(x, window, hints);
}

ShyWindows::ShyWindows(std::unique_ptr<x11::Connection> x)
    : x_(std::move(x)), thread_([this](const std::stop_token& stop) { Run(stop); }) {}

void ShyWindows::Set(const std::set<xcb_window_t>& windows) {
  const std::scoped_lock lock(mutex_);
  const uint32_t mask = windows.empty() ? 0 : XCB_EVENT_MASK_SUBSTRUCTURE_NOTIFY;
  if (windows.empty() != clients_.empty())
    xcb_change_window_attributes(x_->get(), x_->root(), XCB_CW_EVENT_MASK, &mask);
  clients_.clear();
  for (const xcb_window_t window : windows) {
    clients_.insert(x_->ClientOf(window));
    if (watched_.insert(window).second) Listen(window, true);
  }
  std::erase_if(watched_, [this](xcb_window_t window) {
    if (clients_.contains(x_->ClientOf(window))) return false;
    Listen(window, false);
    return true;
  });
  xcb_flush(x_->get());
  // That may have moved events into the queue.
  wakeup_.Signal();
}

bool ShyWindows::IsShy(xcb_window_t window) const {
  const std::scoped_lock lock(mutex_);
  return shy_.contains(window);
}

void ShyWindows::Run(const std::stop_token& stop) {
  const std::stop_callback wake(stop, [this] { wakeup_.Signal(); });
  std::unique_lock lock(mutex_);
  while (!stop.stop_requested()) {
    const std::optional<Instant> next = RestoreUpTo(SystemClock().Now());
    xcb_flush(x_->get());
    if (x11::HandleEvents(*x_, std::bind_front(&ShyWindows::Handle, this))) continue;
    x_->ExitIfLost();
    lock.unlock();
    x11::AwaitEvents(*x_, next, {wakeup_.fd()});
    wakeup_.Clear();
    lock.lock();
  }
  RestoreUpTo(Instant::max());
  x_->Sync();
}

void ShyWindows::Handle(const xcb_generic_event_t& event) {
  using x11::As;
  if (const auto* made = As<xcb_create_notify_event_t>(event, XCB_CREATE_NOTIFY)) {
    if (made->override_redirect != 0 || !clients_.contains(x_->ClientOf(made->window))) return;
    watched_.insert(made->window);
    Hush(made->window);
  } else if (const auto* change = As<xcb_property_notify_event_t>(event, XCB_PROPERTY_NOTIFY)) {
    // A toolkit writes its hints anew just before it shows a window.
    const bool is_hint = change->atom == XCB_ATOM_WM_HINTS || change->atom == protocols_;
    if (is_hint && watched_.contains(change->window) &&
        (shy_.contains(change->window) || !x11::IsViewable(*x_, change->window))) {
      Hush(change->window);
    }
  } else if (const auto* shown = As<xcb_map_notify_event_t>(event, XCB_MAP_NOTIFY)) {
    if (shown->event != x_->root() && shy_.contains(shown->window))
      shy_[shown->window].until = SystemClock().Now() + kShyFor;
  } else if (const auto* gone = As<xcb_destroy_notify_event_t>(event, XCB_DESTROY_NOTIFY)) {
    watched_.erase(gone->window);
    shy_.erase(gone->window);
  }
}

void ShyWindows::Listen(xcb_window_t window, bool on) const {
  const uint32_t mask = on ? XCB_EVENT_MASK_PROPERTY_CHANGE | XCB_EVENT_MASK_STRUCTURE_NOTIFY : 0;
  xcb_change_window_attributes(x_->get(), window, XCB_CW_EVENT_MASK, &mask);
}

// Under the grab, no hint of the app's is overwritten or missed, and the compositor reads none.
void ShyWindows::Hush(xcb_window_t window) {
  const x11::ServerGrab alone(*x_);
  Listen(window, false);
  const FocusHints had = RemoveFocusHints(*x_, window);
  Listen(window, true);
  Shy& shy = shy_[window];
  shy = {{shy.hints.input || had.input, shy.hints.take_focus || had.take_focus},
         SystemClock().Now() + kShyFor};
}

std::optional<Instant> ShyWindows::RestoreUpTo(Instant time) {
  std::optional<Instant> next;
  std::erase_if(shy_, [&](const auto& entry) {
    const auto& [window, shy] = entry;
    if (shy.until > time) {
      next = std::min(shy.until, next.value_or(shy.until));
      return false;
    }
    const x11::ServerGrab alone(*x_);
    Listen(window, false);
    RestoreFocusHints(*x_, window, shy.hints);
    Listen(window, watched_.contains(window));
    return true;
  });
  return next;
}

}  // namespace backseat::wayland
