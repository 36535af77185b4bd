#include "input-service/x11/front_hold.h"

#include <utility>

#include "common/x11/property.h"
#include "input-service/x11/screen_queries.h"

namespace backseat::x11 {
namespace {

// On the root, for as long as a window is held; it names that window.
constexpr const char* kHeldProperty = "_BACKSEAT_HELD_ABOVE";
constexpr const char* kAboveState = "_NET_WM_STATE_ABOVE";

}  // namespace

FrontHold::FrontHold(const Connection& x)
    : x_(x), held_(Property(x, x.root(), kHeldProperty).ValueOr(XCB_NONE)), timer_([this] {
        std::unique_lock lock(mutex_);
        while (!closing_) {
          if (held_ == XCB_NONE) {
            changed_.wait(lock);
          } else if (SystemClock().Now() < until_) {
            changed_.wait_until(lock, until_);
          } else {
            Release();
          }
        }
        Release();
      }) {}

FrontHold::~FrontHold() {
  std::unique_lock lock(mutex_);
  closing_ = true;
  lock.unlock();
  changed_.notify_all();
  timer_.join();
}

void FrontHold::Hold(Duration time) {
  const std::scoped_lock lock(mutex_);
  until_ = SystemClock().Now() + time;
  if (held_ != XCB_NONE) return;
  const xcb_window_t active = ActiveWindow();
  const Property states(x_, active, "_NET_WM_STATE");
  // A layer that the person chose stays as it is.
  if (active == XCB_NONE || states.Contains(x_.Atom(kAboveState)) ||
      states.Contains(x_.Atom("_NET_WM_STATE_BELOW"))) {
    return;
  }
  held_ = active;
  xcb_change_property(x_.get(), XCB_PROP_MODE_REPLACE, x_.root(), x_.Atom(kHeldProperty),
                      XCB_ATOM_WINDOW, 32, 1, &held_);
  SetAbove(held_, true);
  changed_.notify_all();
}

void FrontHold::End() {
  const std::scoped_lock lock(mutex_);
  Release();
}

void FrontHold::EndUnlessActive() {
  const std::scoped_lock lock(mutex_);
  if (held_ != XCB_NONE && ActiveWindow() != held_) Release();
}

xcb_window_t FrontHold::ActiveWindow() const {
  return Property(x_, x_.root(), "_NET_ACTIVE_WINDOW").ValueOr(XCB_NONE);
}

void FrontHold::SetAbove(xcb_window_t window, bool above) const {
  AskWindowManager(x_, window, "_NET_WM_STATE", {above ? 1U : 0U, x_.Atom(kAboveState)});
}

void FrontHold::Release() {
  if (held_ == XCB_NONE) return;
  SetAbove(std::exchange(held_, XCB_NONE), false);
  xcb_delete_property(x_.get(), x_.root(), x_.Atom(kHeldProperty));
  x_.Sync();
}

}  // namespace backseat::x11
