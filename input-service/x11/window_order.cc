#include "input-service/x11/window_order.h"

#include <algorithm>
#include <ranges>
#include <thread>

#include "common/x11/top_levels.h"
#include "input-service/x11/screen_queries.h"

namespace backseat::x11 {
namespace {

// The request comes from a pager, which window managers obey, and not from an app.
constexpr uint32_t kAsPager = 2;
// An app may have to take the focus itself, and a busy one is slow to.
constexpr Duration kPatienceForFocus = std::chrono::seconds(2);
constexpr Duration kFocusRetryAfter = std::chrono::milliseconds(20);

}  // namespace

void Activate(const Connection& x, Barriers& barriers, xcb_window_t window) {
  if (WindowManagerSupports(x, "_NET_ACTIVE_WINDOW")) {
    AskWindowManager(x, window, "_NET_ACTIVE_WINDOW", {kAsPager, barriers.ServerTime()});
    x.Sync();
    barriers.AwaitWindowManager();
    return;
  }
  const uint32_t above = XCB_STACK_MODE_ABOVE;
  xcb_configure_window(x.get(), window, XCB_CONFIG_WINDOW_STACK_MODE, &above);
  xcb_set_input_focus(x.get(), XCB_INPUT_FOCUS_POINTER_ROOT, window, XCB_CURRENT_TIME);
  x.Sync();
}

WindowOrder::WindowOrder(const Connection& x, Barriers& barriers) : x_(x), barriers_(barriers) {
  const xcb_window_t frame = FocusedFrame(x_);
  const auto focused =
      std::ranges::find(stack_, frame, [&](xcb_window_t window) { return FrameOf(x_, window); });
  if (frame != XCB_NONE && focused != stack_.end()) focused_ = *focused;
}

std::vector<xcb_window_t> WindowOrder::Stack() const {
  std::vector<xcb_window_t> stack;
  const std::vector<TopLevel> windows = ScanTopLevels(x_);
  for (const TopLevel& window : std::views::reverse(windows)) {
    if (window.shown && !window.IsPopup() && window.type != WindowType::kFurniture) {
      stack.push_back(window.id);
    }
  }
  return stack;
}

bool WindowOrder::Restore() const {
  const std::vector<xcb_window_t> now = Stack();
  // Those that are in order from the back stay; each of the others is raised in its turn.
  auto in_order = now.begin();
  for (const xcb_window_t window : stack_) {
    if (std::ranges::count(now, window) == 0) continue;
    in_order = std::find(in_order, now.end(), window);
    if (in_order != now.end()) continue;
    if (WindowManagerSupports(x_, "_NET_RESTACK_WINDOW")) {
      AskWindowManager(x_, window, "_NET_RESTACK_WINDOW",
                       {kAsPager, XCB_NONE, XCB_STACK_MODE_ABOVE});
    } else {
      Activate(x_, barriers_, window);
    }
  }
  if (focused_ == XCB_NONE) return true;
  const Instant deadline = SystemClock().Now() + kPatienceForFocus;
  while (IsViewable(x_, focused_)) {
    Activate(x_, barriers_, focused_);
    if (FocusedFrame(x_) == FrameOf(x_, focused_)) break;
    if (SystemClock().Now() > deadline) return false;
    std::this_thread::sleep_for(kFocusRetryAfter);
  }
  return true;
}

}  // namespace backseat::x11
