#include "capture-service/wayland/outputs.h"
#include "capture-service/wayland/proxy_watch.h"
#include "common/base/status_macros.h"
#include "common/linux/saver_services.h"
#include "common/wayland/session/session.h"
#include "common/wayland/strays.h"

namespace backseat::capture {
namespace {

using wayland::IsNative;

WindowFacts StandInFor(const wayland::Stray& stray) {
  WindowFacts facts;
  facts.set_alpha(1);
  facts.set_out_of_reach(true);
  facts.set_app_id(stray.pid);
  v1::Window& window = *facts.mutable_window();
  window.set_id(wayland::WindowId(stray.pid, 0));
  window.set_pid(stray.pid);
  window.set_process_generation(stray.generation);
  window.set_app(stray.name);
  window.set_executable(stray.executable);
  return facts;
}

// The windows behind proxies, beside those of Xwayland.
class WaylandBackend final : public Backend {
 public:
  WaylandBackend(std::unique_ptr<Outputs> outputs, std::unique_ptr<Backend> xwayland,
                 ChangeListener& listener)
      : outputs_(std::move(outputs)), xwayland_(std::move(xwayland)), proxies_(listener) {}

  std::vector<v1::Capability> Capabilities() const override {
    return {v1::CAPABILITY_COVERED_WINDOWS};
  }

  absl::StatusOr<ipc::v1::DesktopFacts> ReadFacts() override {
    ipc::v1::DesktopFacts desktop;
    desktop.set_platform("wayland");
    desktop.set_windows_only(true);
    desktop.set_screen_locked(IsLocked());
    const std::vector<v1::Display> displays = outputs_->Read();
    desktop.mutable_displays()->Add(displays.begin(), displays.end());
    proxies_.CatchUp();
    for (WindowFacts& facts : proxies_.Windows()) *desktop.add_windows() = std::move(facts);
    if (xwayland_) {
      ASSIGN_OR_RETURN(const ipc::v1::DesktopFacts of_x11, xwayland_->ReadFacts());
      desktop.mutable_windows()->MergeFrom(of_x11.windows());
    }
    for (const wayland::Stray& stray : strays_.Find()) *desktop.add_windows() = StandInFor(stray);
    // Nothing tells which display a window is on.
    for (WindowFacts& facts : *desktop.mutable_windows()) facts.clear_display_id();
    return desktop;
  }

  Presence SensePresence(const ipc::v1::Target& target) override {
    if (IsNative(target.window().id())) return proxies_.SensePresence(target.window().id());
    return xwayland_ ? xwayland_->SensePresence(target) : Presence();
  }

  absl::StatusOr<Frame> Read(const ipc::v1::Target& target, When when) override {
    if (target.has_display()) return NoDisplayPictures();
    if (IsNative(target.window().id()) || !xwayland_) return proxies_.Read(target.window());
    ASSIGN_OR_RETURN(Frame frame, xwayland_->Read(target, when));
    frame.display_id = 0;
    return frame;
  }

  std::optional<uint64_t> CatchUp() override {
    const bool locked = IsLocked();
    if (locked_.exchange(locked) != locked) ++lock_changes_;
    return proxies_.CatchUp() + lock_changes_ + (xwayland_ ? xwayland_->CatchUp().value_or(0) : 0);
  }

  absl::StatusOr<Pixels> Sample(SurfaceId surface, const PixelRect& area) override {
    if (surface.kind == SurfaceId::Kind::kDisplay) return NoDisplayPictures();
    return IsNative(surface.number) || !xwayland_ ? proxies_.Sample(surface.number, area)
                                                  : xwayland_->Sample(surface, area);
  }

 private:
  bool IsLocked() { return savers_.AnyIsActive() || strays_.HasLocker(); }

  const std::unique_ptr<Outputs> outputs_;
  // Null if the session has none.
  const std::unique_ptr<Backend> xwayland_;
  ProxyWatch proxies_;
  wayland::StrayFinder strays_;
  SaverServices savers_;
  std::atomic<bool> locked_ = false;
  std::atomic<uint64_t> lock_changes_ = 0;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Backend>> ConnectToWayland(ChangeListener& listener) {
  ASSIGN_OR_RETURN(std::unique_ptr<Outputs> outputs, Outputs::Open());
  std::unique_ptr<Backend> xwayland;
  if (wayland::HasXwayland()) {
    ASSIGN_OR_RETURN(xwayland, ConnectToX11(listener));
  }
  return std::make_unique<WaylandBackend>(std::move(outputs), std::move(xwayland), listener);
}

}  // namespace backseat::capture
