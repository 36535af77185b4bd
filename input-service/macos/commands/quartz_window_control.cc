#include "input-service/macos/commands/quartz_window_control.h"

#include <algorithm>
#include <array>
#include <map>

#include "common/base/status_macros.h"
#include "common/macos/attachments.h"
#include "input-service/macos/ax/ax_queries.h"
#include "input-service/macos/quartz/lent_focus.h"

namespace backseat::quartz {
namespace {

using window_list::ListedWindow;

// Short, because every app with a hidden window is asked.
constexpr Duration kListTime = std::chrono::milliseconds(200);
constexpr Duration kCommandTime = std::chrono::seconds(2);

// `asked` says that the failed call was the command itself.
std::optional<Halt> HaltOf(const absl::Status& status, bool asked) {
  if (status.ok()) return std::nullopt;
  const std::string message(status.message());
  if (absl::IsPermissionDenied(status)) return Halt{v1::REASON_PERMISSION_MISSING, message};
  if (absl::IsDeadlineExceeded(status)) {
    return Halt{asked ? v1::REASON_APP_UNRESPONSIVE : v1::REASON_ACTION_UNAVAILABLE, message};
  }
  return Halt{v1::REASON_ACTION_UNAVAILABLE,
              "the app does not let this be done to the window; use its own menus or keys"};
}

class QuartzWindowControl final : public WindowControl {
 public:
  QuartzWindowControl(Session& session, ax::Api& ax, std::function<bool(int32_t)> terminate)
      : session_(session), ax_(ax), terminate_(std::move(terminate)) {}

  std::vector<WindowFacts> List() override {
    const std::vector<ListedWindow> listed = session_.Windows(/*hidden=*/true);
    const uint64_t front = FrontWindow(session_);
    std::map<int32_t, std::vector<uint32_t>> open_by_pid;
    std::vector<WindowFacts> windows;
    for (const ListedWindow& each : listed) {
      const bool ordinary =
          each.layer == window_list::kNormalLayer || each.layer == window_list::kModalPanelLayer;
      if (!ordinary || each.ours || (each.shown && !window_list::IsVisible(each))) continue;
      // The window server also keeps windows that were closed, or never shown.
      if (!each.shown) {
        const auto [open, is_new] = open_by_pid.try_emplace(each.pid);
        if (is_new) open->second = OpenWindowsOf(each.pid);
        if (std::ranges::count(open->second, each.id) == 0) continue;
      }
      WindowFacts& facts = windows.emplace_back(FactsOf(each, listed));
      facts.set_minimized(!each.shown);
      facts.set_focused(each.id == front);
    }
    return windows;
  }

  std::optional<Halt> Move(const v1::Window& window, DesktopPoint origin) override {
    return Set(window, "AXPosition", origin);
  }

  std::optional<Halt> Resize(const v1::Window& window, double width, double height) override {
    return Set(window, "AXSize", DesktopPoint{width, height});
  }

  std::optional<Halt> Minimize(const v1::Window& window) override {
    return Set(window, "AXMinimized", true);
  }

  std::optional<Halt> Restore(const v1::Window& window) override {
    const Handle app = ax_.App(window.pid());
    const auto facts = ax_.Read(app, std::array{"AXHidden"}, Deadline());
    if (!facts.ok() || !facts->Flag("AXHidden")) return Set(window, "AXMinimized", false);
    RETURN_IF_HALTED(HaltOf(ax_.Write(app, "AXHidden", false, Deadline()), /*asked=*/true));
    // Something has been done by now, so the read back alone tells how this goes.
    Set(window, "AXMinimized", false);
    return std::nullopt;
  }

  std::optional<Halt> Focus(const v1::Window& window) override {
    return HaltOf(ax::Activate(ax_, window.pid(), window.id(), Deadline()), /*asked=*/true);
  }

  std::optional<Halt> Close(const v1::Window& window) override {
    const auto button = [&]() -> absl::StatusOr<Handle> {
      ASSIGN_OR_RETURN(const Handle element, ElementOf(window));
      ASSIGN_OR_RETURN(const auto found, ax::ElementsOf(ax_, element, "AXCloseButton", Deadline()));
      if (found.empty()) return absl::NotFoundError("the window has no close button");
      return found.front();
    }();
    RETURN_IF_HALTED(HaltOf(button.status(), /*asked=*/false));
    const absl::Status pressed = ax_.Perform(*button, "AXPress", Deadline());
    // AppKit also gives an error for a press that worked; the window is read back anyway.
    return absl::IsFailedPrecondition(pressed) ? std::nullopt : HaltOf(pressed, /*asked=*/true);
  }

  std::optional<Halt> Quit(const std::vector<v1::Window>& windows) override {
    if (terminate_(windows.front().pid())) return std::nullopt;
    return Halt{v1::REASON_ACTION_UNAVAILABLE,
                "the app takes no request to quit; use its own menu, or quit it with force"};
  }

 private:
  static Instant Deadline() { return SystemClock().Now() + kCommandTime; }

  std::vector<uint32_t> OpenWindowsOf(int32_t pid) {
    const Instant deadline = SystemClock().Now() + kListTime;
    std::vector<uint32_t> ids;
    for (const Handle& element :
         ax::ElementsOf(ax_, ax_.App(pid), "AXWindows", deadline).value_or(std::vector<Handle>())) {
      if (const auto id = ax_.WindowOf(element, deadline); id.ok()) ids.push_back(*id);
    }
    return ids;
  }

  absl::StatusOr<Handle> ElementOf(const v1::Window& window) {
    return ax::FindWindow(ax_, window.pid(), window.id(), Deadline());
  }

  std::optional<Halt> Set(const v1::Window& window, const char* name, const ax::Value& value) {
    const absl::StatusOr<Handle> element = ElementOf(window);
    RETURN_IF_HALTED(HaltOf(element.status(), /*asked=*/false));
    return HaltOf(ax_.Write(*element, name, value, Deadline()), /*asked=*/true);
  }

  Session& session_;
  ax::Api& ax_;
  const std::function<bool(int32_t)> terminate_;
};

}  // namespace

std::unique_ptr<WindowControl> MakeWindowControl(Session& session, ax::Api& ax,
                                                 std::function<bool(int32_t pid)> terminate) {
  return std::make_unique<QuartzWindowControl>(session, ax, std::move(terminate));
}

}  // namespace backseat::quartz
