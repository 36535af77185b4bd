#include "common/base/status_macros.h"
#include "common/linux/wakeup.h"
#include "input-service/wayland/refocus.h"
#include "input-service/wayland/shy_windows.h"
#include "input-service/wayland/wayland_backend.h"

namespace backseat::wayland {
namespace {

// Proxies keep new windows from the compositor, so without Xwayland there is nothing to repair.
class IdleSeat final : public Seat {
 public:
  void Listen(bool /*on*/) override {}
  bool HasNews() override { return false; }
  void Await(std::optional<Instant> deadline) override {
    wakeup_.Wait(PollTimeout(deadline));
    wakeup_.Clear();
  }
  void Wake() override { wakeup_.Signal(); }
  bool TakeNews() override { return false; }
  std::vector<Gesture> TakeGestures() override { return {}; }
  SeatView Look() override { return {}; }
  void Activate(uint64_t /*window*/) override {}
  void TrapKeys(const std::set<uint64_t>& /*windows*/) override {}
  void ReleaseKeys() override {}

 private:
  Wakeup wakeup_;
};

// X11's seat, which sees only Xwayland's windows. One more window stands for all others.
class XwaylandSeat final : public Seat {
 public:
  XwaylandSeat(std::unique_ptr<Seat> x11, std::unique_ptr<x11::Connection> x,
               std::unique_ptr<x11::Connection> listener)
      : x11_(std::move(x11)), x_(std::move(x)), shy_(std::move(listener)) {}

  void Listen(bool on) override { x11_->Listen(on); }
  bool HasNews() override { return x11_->HasNews(); }
  void Await(std::optional<Instant> deadline) override { x11_->Await(deadline); }
  void Wake() override { x11_->Wake(); }
  bool TakeNews() override { return x11_->TakeNews(); }

  std::vector<Gesture> TakeGestures() override {
    std::vector<Gesture> gestures = x11_->TakeGestures();
    // The compositor's switcher and panel tell Xwayland nothing. So unless a batch has only just
    // been at work, the person is taken to have used them.
    if (std::exchange(has_come_, false) && !is_after_batch_)
      gestures.push_back({Gesture::Kind::kShortcut});
    return gestures;
  }

  SeatView Look() override {
    SeatView view = x11_->Look();
    WindowFacts others;
    others.mutable_window()->set_id(kOthers);
    others.set_app_id(kOthers);
    others.set_on_screen(true);
    const auto focused = std::ranges::find(view.windows, view.focused, IdOf);
    const bool is_away = focused == view.windows.end();
    has_come_ |= std::exchange(was_away_, is_away) && !is_away;
    view.windows.insert(is_away ? BehindRisen(view.windows) : std::next(focused), others);
    if (is_away) view.focused = kOthers;
    view.manager_disagrees = view.manager_disagrees && !is_away;
    return view;
  }

  void Activate(uint64_t window) override {
    window == kOthers ? FocusAnyBut(*x_, suspects_) : x11_->Activate(window);
  }

  // A key that waits can go on only to an X11 window, but at least it answers no dialog.
  void TrapKeys(const std::set<uint64_t>& windows) override {
    suspects_ = {windows.begin(), windows.end()};
    x11_->TrapKeys(windows);
    shy_.Set(was_away_ ? suspects_ : std::set<xcb_window_t>());
  }
  void ReleaseKeys() override { x11_->ReleaseKeys(); }

  void DivertGrabs(const std::set<uint64_t>& windows) override {
    is_after_batch_ = !windows.empty();
    x11_->DivertGrabs(windows);
  }
  void PlaceStandIn(std::optional<DesktopPoint> point) override { x11_->PlaceStandIn(point); }
  void EndGrabs(uint64_t popup) override { x11_->EndGrabs(popup); }
  void Tuck(const std::set<uint64_t>& popups, uint64_t under) override {
    x11_->Tuck(popups, under);
  }

 private:
  static constexpr uint64_t kOthers = kFirstWindowId;

  // X11 does not tell how its windows lie among the others. One that has just opened is in front.
  std::vector<WindowFacts>::iterator BehindRisen(std::vector<WindowFacts>& windows) const {
    const auto has_risen = [this](const WindowFacts& window) {
      return window.on_screen() && shy_.IsShy(static_cast<xcb_window_t>(IdOf(window))) &&
             RaisesUnfocusedWindows(*x_);
    };
    return std::ranges::stable_partition(windows, has_risen).begin();
  }

  const std::unique_ptr<Seat> x11_;
  const std::unique_ptr<x11::Connection> x_;
  ShyWindows shy_;
  std::set<xcb_window_t> suspects_;
  bool was_away_ = false;
  bool has_come_ = false;
  bool is_after_batch_ = false;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Seat>> MakeSeat(std::unique_ptr<Seat> x11) {
  if (!x11) return std::make_unique<IdleSeat>();
  ASSIGN_OR_RETURN(std::unique_ptr<x11::Connection> x, x11::Connection::Open());
  ASSIGN_OR_RETURN(std::unique_ptr<x11::Connection> listener, x11::Connection::Open());
  return std::make_unique<XwaylandSeat>(std::move(x11), std::move(x), std::move(listener));
}

}  // namespace backseat::wayland
