#include <algorithm>
#include <array>
#include <functional>

#include "common/base/status_macros.h"
#include "common/x11/popups.h"
#include "common/x11/property.h"
#include "common/x11/top_levels.h"
#include "input-service/commands/window_control.h"
#include "input-service/x11/routes/barriers.h"
#include "input-service/x11/screen_queries.h"
#include "input-service/x11/x11_backend.h"

namespace backseat::x11 {
namespace {

// ICCCM's WM_STATE.
constexpr uint32_t kWithdrawn = 0;
constexpr uint32_t kIconic = 3;
// EWMH's source of a request on the person's behalf, which window managers obey.
constexpr uint32_t kPager = 2;
constexpr uint32_t kRemoveState = 0;

xcb_window_t IdOf(const v1::Window& window) { return static_cast<xcb_window_t>(window.id()); }

class X11WindowControl final : public WindowControl {
 public:
  explicit X11WindowControl(std::unique_ptr<Connection> x) : x_(std::move(x)), barriers_(*x_) {}

  std::vector<WindowFacts> List() override {
    const xcb_window_t focused = FocusedFrame(*x_);
    std::vector<WindowFacts> windows;
    const std::vector<TopLevel> all = ScanTopLevels(*x_);
    for (const TopLevel& top : all) {
      if (top.ours || top.input_only || top.IsPopup() || top.type == WindowType::kFurniture) {
        continue;
      }
      if (!top.shown && StateOf(top.id) == kWithdrawn) continue;
      WindowFacts& listed = windows.emplace_back(FactsOf(top, all));
      // openbox restores a window by flying its title bar in, so it is not where it seems yet.
      listed.set_on_screen(top.shown && top.frame_bounds.height >= top.bounds.height);
      listed.set_minimized(!listed.on_screen() && (top.shown || IsMinimized(top.id)));
      listed.set_focused(top.frame == focused);
    }
    return windows;
  }

  std::optional<Halt> Move(const v1::Window& window, DesktopPoint origin) override {
    return Place(IdOf(window), [origin](DesktopRect bounds) {
      return DesktopRect{origin.x, origin.y, bounds.width, bounds.height};
    });
  }

  std::optional<Halt> Resize(const v1::Window& window, double width, double height) override {
    return Place(IdOf(window), [width, height](DesktopRect bounds) {
      return DesktopRect{bounds.x, bounds.y, width, height};
    });
  }

  std::optional<Halt> Minimize(const v1::Window& window) override {
    if (!Property(*x_, IdOf(window), "WM_STATE").exists()) {
      return Halt{v1::REASON_ACTION_UNAVAILABLE,
                  "only a window manager can minimize a window; start one on this display"};
    }
    return Ask(IdOf(window), "WM_CHANGE_STATE", {kIconic});
  }

  std::optional<Halt> Restore(const v1::Window& window) override {
    const xcb_window_t id = IdOf(window);
    // To the very back: openbox crashes on a sibling that has closed, as any may at any moment.
    Ask(id, "_NET_RESTACK_WINDOW", {kPager, XCB_NONE, XCB_STACK_MODE_BELOW});
    RemoveStates(id, "_NET_WM_STATE_HIDDEN", "_NET_WM_STATE_SHADED");
    // Mapping is the standard way, but window managers take it as a wish for the focus.
    if (IsMinimized(id)) {
      xcb_map_window(x_->get(), id);
      x_->Sync();
    }
    return std::nullopt;
  }

  std::optional<Halt> Focus(const v1::Window& window) override {
    if (WindowManagerSupports(*x_, "_NET_ACTIVE_WINDOW")) {
      return Ask(IdOf(window), "_NET_ACTIVE_WINDOW", {kPager, barriers_.ServerTime()});
    }
    const uint32_t above = XCB_STACK_MODE_ABOVE;
    xcb_configure_window(x_->get(), IdOf(window), XCB_CONFIG_WINDOW_STACK_MODE, &above);
    xcb_set_input_focus(x_->get(), XCB_INPUT_FOCUS_POINTER_ROOT, IdOf(window), XCB_CURRENT_TIME);
    x_->Sync();
    return std::nullopt;
  }

  // Not through the window manager, which would kill an app that does not take the message.
  std::optional<Halt> Close(const v1::Window& window) override {
    const xcb_atom_t delete_window = x_->Atom("WM_DELETE_WINDOW");
    if (!Property(*x_, IdOf(window), "WM_PROTOCOLS").Contains(delete_window)) {
      return Halt{v1::REASON_ACTION_UNAVAILABLE,
                  "the app takes no request to close a window; use its own menu or keys, or quit "
                  "it with force"};
    }
    xcb_client_message_event_t message{};
    message.response_type = XCB_CLIENT_MESSAGE;
    message.format = 32;
    message.window = IdOf(window);
    message.type = x_->Atom("WM_PROTOCOLS");
    message.data.data32[0] = delete_window;
    message.data.data32[1] = barriers_.ServerTime();
    SendEvent(*x_, IdOf(window), message);
    x_->Sync();
    return std::nullopt;
  }

  std::optional<Halt> Quit(const std::vector<v1::Window>& windows) override {
    return CloseMainWindows(*this, windows);
  }

 private:
  uint32_t StateOf(xcb_window_t window) const {
    return Property(*x_, window, "WM_STATE").ValueOr(kWithdrawn);
  }

  // Some window managers call a window on another workspace iconic too.
  bool IsMinimized(xcb_window_t window) const {
    const Property states(*x_, window, "_NET_WM_STATE");
    if (states.Contains(x_->Atom("_NET_WM_STATE_HIDDEN")) ||
        states.Contains(x_->Atom("_NET_WM_STATE_SHADED"))) {
      return true;
    }
    return StateOf(window) == kIconic && !WindowManagerSupports(*x_, "_NET_WM_STATE_HIDDEN");
  }

  std::optional<Halt> Ask(xcb_window_t window, const char* type,
                          const std::vector<uint32_t>& data) {
    AskWindowManager(*x_, window, type, data);
    barriers_.AwaitWindowManager();
    return std::nullopt;
  }

  void RemoveStates(xcb_window_t window, const char* one, const char* other) {
    const Property states(*x_, window, "_NET_WM_STATE");
    if (!states.Contains(x_->Atom(one)) && !states.Contains(x_->Atom(other))) return;
    Ask(window, "_NET_WM_STATE", {kRemoveState, x_->Atom(one), x_->Atom(other), kPager});
  }

  // All four numbers are given, since window managers disagree on what stays when some are not.
  std::optional<Halt> Place(xcb_window_t window,
                            const std::function<DesktopRect(DesktopRect)>& change) {
    // In these states a window manager keeps the bounds to itself.
    RemoveStates(window, "_NET_WM_STATE_FULLSCREEN", "_NET_WM_STATE_FULLSCREEN");
    RemoveStates(window, "_NET_WM_STATE_MAXIMIZED_VERT", "_NET_WM_STATE_MAXIMIZED_HORZ");
    const std::vector<TopLevel> windows = ScanTopLevels(*x_);
    const TopLevel* now = FindTopLevel(windows, window);
    if (now == nullptr) return Halt{v1::REASON_WINDOW_GONE, "the window has closed"};
    const DesktopRect to = change(now->bounds);
    const auto word = [](double units) { return static_cast<uint32_t>(UnitAt(units)); };
    const std::array values{word(to.x), word(to.y), word(to.width), word(to.height)};
    constexpr uint32_t kFields = XCB_CONFIG_WINDOW_X | XCB_CONFIG_WINDOW_Y |
                                 XCB_CONFIG_WINDOW_WIDTH | XCB_CONFIG_WINDOW_HEIGHT;
    if (WindowManagerSupports(*x_, "_NET_MOVERESIZE_WINDOW")) {
      // Static gravity places the window itself, whatever frame it has.
      const uint32_t how = XCB_GRAVITY_STATIC | kFields << 8U | kPager << 12U;
      return Ask(window, "_NET_MOVERESIZE_WINDOW",
                 {how, values[0], values[1], values[2], values[3]});
    }
    xcb_configure_window(x_->get(), window, kFields, values.data());
    x_->Sync();
    return std::nullopt;
  }

  const std::unique_ptr<Connection> x_;
  Barriers barriers_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<WindowControl>> ConnectToWindowControl() {
  ASSIGN_OR_RETURN(auto x, Connection::Open());
  return std::make_unique<X11WindowControl>(std::move(x));
}

}  // namespace backseat::x11
