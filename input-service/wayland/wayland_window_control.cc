#include "input-service/wayland/wayland_backend.h"

namespace backseat::wayland {
namespace {

Halt OnlyThePersonCan(const char* what) {
  return {v1::REASON_ACTION_UNAVAILABLE,
          absl::StrCat("on Wayland only the person can ", what,
                       "; it can be observed and worked wherever it is")};
}

class WaylandWindowControl final : public WindowControl {
 public:
  WaylandWindowControl(SharedProxies proxies, std::unique_ptr<WindowControl> x11)
      : proxies_(std::move(proxies)), x11_(std::move(x11)) {}

  std::vector<WindowFacts> List() override {
    std::vector<WindowFacts> windows = x11_ ? x11_->List() : std::vector<WindowFacts>();
    for (const auto& [proxy, listing] : proxies_->ListAll()) {
      std::vector<WindowFacts> own = FactsOf(listing);
      std::erase_if(own, IsPopup);
      for (int i = 0; i < listing.windows_size(); ++i)
        own[i].set_focused(listing.windows(i).focused());
      windows.insert(windows.begin(), own.begin(), own.end());
    }
    return windows;
  }

  std::optional<Halt> Move(const v1::Window& window, DesktopPoint origin) override {
    return IsOfX11(window) ? x11_->Move(window, origin) : OnlyThePersonCan("move a window");
  }

  std::optional<Halt> Resize(const v1::Window& window, double width, double height) override {
    if (IsOfX11(window)) return x11_->Resize(window, width, height);
    wire::Request request = About(window.id(), &wire::Request::mutable_resize);
    request.mutable_resize()->set_width(UnitAt(width));
    request.mutable_resize()->set_height(UnitAt(height));
    return Ask(
        request,
        "the window is maximized or tiled, so the compositor decides its size; a person must "
        "set it free first");
  }

  std::optional<Halt> Minimize(const v1::Window& window) override {
    return IsOfX11(window) ? x11_->Minimize(window) : OnlyThePersonCan("minimize a window");
  }

  // A window behind a proxy is never off screen.
  std::optional<Halt> Restore(const v1::Window& window) override {
    return IsOfX11(window) ? x11_->Restore(window) : std::nullopt;
  }

  // A compositor gives the focus to a window that is new to it.
  std::optional<Halt> Focus(const v1::Window& window) override {
    if (IsOfX11(window)) return x11_->Focus(window);
    const wire::Window now = proxies_->Find(window.id()).value_or(wire::Window());
    if (now.withheld()) return Ask(About(window.id(), &wire::Request::mutable_show));
    if (now.focused()) return std::nullopt;
    return OnlyThePersonCan("bring forward a window that is shown");
  }

  std::optional<Halt> Close(const v1::Window& window) override {
    return IsOfX11(window) ? x11_->Close(window)
                           : Ask(About(window.id(), &wire::Request::mutable_close));
  }

  std::optional<Halt> Quit(const std::vector<v1::Window>& windows) override {
    return CloseMainWindows(*this, windows);
  }

 private:
  bool IsOfX11(const v1::Window& window) const { return x11_ && !IsNative(window.id()); }

  std::optional<Halt> Ask(const wire::Request& request, const char* if_unable = "") {
    return HaltFor(nullptr, proxies_->Call(ProxyOf(request.window()), request), if_unable);
  }

  const SharedProxies proxies_;
  const std::unique_ptr<WindowControl> x11_;
};

}  // namespace

std::unique_ptr<WindowControl> MakeWindowControl(SharedProxies proxies,
                                                 std::unique_ptr<WindowControl> x11) {
  return std::make_unique<WaylandWindowControl>(std::move(proxies), std::move(x11));
}

}  // namespace backseat::wayland
