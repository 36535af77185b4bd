#include "input-service/x11/launch_stacking.h"

#include <algorithm>

#include "common/x11/owners.h"
#include "common/x11/property.h"
#include "input-service/x11/screen_queries.h"

namespace backseat::x11 {
namespace {

// For a slow app to show its first window.
constexpr Duration kUsherFor = std::chrono::seconds(60);
// From a window's creation to its mapping. Some are never mapped.
constexpr Duration kShowTime = std::chrono::seconds(3);
constexpr const char* kUserTimeWindow = "_NET_WM_USER_TIME_WINDOW";

void Select(const Connection& x, xcb_window_t window, uint32_t events) {
  xcb_change_window_attributes(x.get(), window, XCB_CW_EVENT_MASK, &events);
}

}  // namespace

LaunchStacking::LaunchStacking(std::unique_ptr<Connection> x)
    : x_(std::move(x)),
      front_(*x_),
      reader_(*x_, [this](const xcb_generic_event_t& event) { Handle(event); }) {}

absl::StatusOr<std::shared_ptr<const Launch>> LaunchStacking::StartBehind(const Start& start) {
  const std::scoped_lock lock(mutex_);
  Select(*x_, x_->root(), XCB_EVENT_MASK_SUBSTRUCTURE_NOTIFY | XCB_EVENT_MASK_PROPERTY_CHANGE);
  x_->Sync();
  auto launch = start();
  if (!launch.ok()) return launch;
  expected_.push_back({*launch, SystemClock().Now() + kUsherFor, {}});
  // For an app that makes and maps its window in one go.
  front_.Hold(kShowTime);
  return launch;
}

void LaunchStacking::Handle(const xcb_generic_event_t& event) {
  const std::scoped_lock lock(mutex_);
  if (const auto* created = As<xcb_create_notify_event_t>(event, XCB_CREATE_NOTIFY)) {
    if (created->override_redirect == 0) NoteCreated(created->window);
  } else if (const auto* mapped = As<xcb_map_notify_event_t>(event, XCB_MAP_NOTIFY)) {
    NoteMapped(mapped->window);
  } else if (const auto* change = As<xcb_property_notify_event_t>(event, XCB_PROPERTY_NOTIFY)) {
    if (change->atom == x_->Atom("_NET_ACTIVE_WINDOW")) front_.EndUnlessActive();
    if (change->atom == x_->Atom(kUserTimeWindow)) AskForNoFocus(change->window);
  }
  std::erase_if(expected_, [this](const Expected& each) {
    if (SystemClock().Now() < each.until) return false;
    for (const xcb_window_t window : each.windows) Select(*x_, window, 0);
    return true;
  });
  if (expected_.empty()) {
    front_.End();
    Select(*x_, x_->root(), 0);
  }
}

void LaunchStacking::NoteCreated(xcb_window_t window) {
  const int32_t pid = Owners(*x_).Of(window).pid;
  const auto own = std::ranges::find_if(
      expected_, [pid](const Expected& each) { return each.launch->Includes(pid); });
  if (own == expected_.end()) return;
  own->windows.insert(window);
  Select(*x_, window, XCB_EVENT_MASK_STRUCTURE_NOTIFY | XCB_EVENT_MASK_PROPERTY_CHANGE);
  AskForNoFocus(window);
  front_.Hold(kShowTime);
  if (IsViewable(*x_, window)) NoteMapped(window);
}

void LaunchStacking::NoteMapped(xcb_window_t window) {
  for (Expected& each : expected_) {
    if (each.windows.contains(window) && !Property(*x_, window, "_NET_WM_WINDOW_TYPE")
                                              .Contains(x_->Atom("_NET_WM_WINDOW_TYPE_SPLASH"))) {
      each.until = Instant();
    }
  }
}

// EWMH: a user time of 0 asks that the window not be focused when it is mapped. A toolkit may keep
// that time on a window of its own.
void LaunchStacking::AskForNoFocus(xcb_window_t window) const {
  const auto mark = [this](xcb_window_t holder) {
    const uint32_t never = 0;
    xcb_change_property(x_->get(), XCB_PROP_MODE_REPLACE, holder, x_->Atom("_NET_WM_USER_TIME"),
                        XCB_ATOM_CARDINAL, 32, 1, &never);
  };
  mark(window);
  const xcb_window_t other = Property(*x_, window, kUserTimeWindow).ValueOr(XCB_NONE);
  if (other != XCB_NONE) mark(other);
}

}  // namespace backseat::x11
