#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <mutex>
#include <utility>

#include "common/macos/attachments.h"
#include "input-service/macos/ax/ax_queries.h"
#include "input-service/macos/quartz/lent_focus.h"
#include "input-service/macos/quartz/quartz_desktop.h"

namespace backseat::quartz {
namespace {

using window_list::ListedWindow;

// The window server announces no change of order, so it is asked, but only while we listen.
constexpr Duration kPollTime = std::chrono::milliseconds(30);
constexpr Duration kGiveBackTime = std::chrono::milliseconds(500);

class QuartzSeat final : public Seat {
 public:
  QuartzSeat(Session& session, ax::Api& ax) : session_(session), ax_(ax) {}

  void Listen(bool on) override {
    if (on && !listening_) devices_ = session_.ReadDevices();
    listening_ = on;
    if (on || !tap_) return;
    TrapKeys({});
    tap_->PassOn(SIZE_MAX);
    tap_.reset();
  }

  bool Polls() const override { return true; }

  bool HasNews() override { return listening_ && SystemClock().Now() >= next_poll_.load(); }

  void Await(std::optional<Instant> deadline) override {
    if (listening_) deadline = std::min(deadline.value_or(Instant::max()), next_poll_.load());
    std::unique_lock lock(mutex_);
    const auto woken = [this] { return std::exchange(woken_, false); };
    if (deadline) {
      wake_.wait_until(lock, *deadline, woken);
    } else {
      wake_.wait(lock, woken);
    }
  }

  void Wake() override {
    const std::scoped_lock lock(mutex_);
    woken_ = true;
    wake_.notify_all();
  }

  bool TakeNews() override {
    next_poll_ = SystemClock().Now() + kPollTime;
    waiting_ = tap_ ? tap_->HeldKeys() : 0;
    return true;
  }

  std::vector<Gesture> TakeGestures() override {
    const Devices before = std::exchange(devices_, session_.ReadDevices());
    std::vector<Gesture> gestures;
    if (((before.flags | devices_.flags) & (kCommandFlag | kControlFlag)) != 0) {
      gestures.push_back({Gesture::Kind::kShortcut, 0});
    }
    if (devices_.clicks_so_far != before.clicks_so_far) {
      // The click may have been on the Dock or in Mission Control, which name no window.
      gestures.push_back({Gesture::Kind::kClick, Look().under_pointer});
      gestures.push_back({Gesture::Kind::kShortcut, 0});
    }
    return gestures;
  }

  SeatView Look() override {
    const std::vector<ListedWindow>& windows = seen_ = session_.Windows(false);
    const DesktopPoint pointer = session_.ReadDevices().pointer;
    SeatView view;
    view.focused = FrontWindow(session_);
    view.windows = window_list::FactsOf(windows);
    // An attached window can have the focus, and rise, as any other.
    for (size_t i = 0; i < windows.size(); ++i) {
      if (windows[i].layer == window_list::kNormalLayer) view.windows[i].clear_layer();
    }
    const auto pointed_at = std::ranges::find_if(view.windows, [&](const WindowFacts& facts) {
      return facts.layer() != WindowFacts::LAYER_FURNITURE &&
             DesktopRect::From(facts.window().bounds()).Contains(pointer);
    });
    if (pointed_at != view.windows.end()) view.under_pointer = IdOf(*pointed_at);
    return view;
  }

  void Activate(uint64_t window) override {
    const std::vector<ListedWindow> windows = session_.Windows(false);
    if (const ListedWindow* found = window_list::FindWindow(windows, window)) {
      // The next Look tells whether it worked.
      ax::Activate(ax_, found->pid, window, SystemClock().Now() + kGiveBackTime).IgnoreError();
    }
  }

  // Keys are on their way to a process, so those for its other windows wait too, until the next
  // poll.
  void TrapKeys(const std::set<uint64_t>& windows) override {
    std::set<int32_t> pids;
    for (const ListedWindow& window : seen_) {
      if (windows.contains(window.id)) pids.insert(window.pid);
    }
    if (!tap_ && !pids.empty()) {
      tap_ = session_.TapDevices(TapPlace::kRoutedKeys, [this](const HeardEvent& key) {
        const std::scoped_lock lock(mutex_);
        return trapped_.contains(key.pid);
      });
    }
    const std::scoped_lock lock(mutex_);
    trapped_ = std::move(pids);
  }

  void ReleaseKeys() override {
    if (tap_) tap_->PassOn(std::exchange(waiting_, 0));
  }

 private:
  Session& session_;
  ax::Api& ax_;
  std::atomic<bool> listening_ = false;
  std::atomic<Instant> next_poll_{Instant()};
  Devices devices_;
  std::vector<ListedWindow> seen_;
  size_t waiting_ = 0;

  std::mutex mutex_;
  std::condition_variable wake_;
  bool woken_ = false;
  std::set<int32_t> trapped_;

  std::unique_ptr<DeviceTap> tap_;
};

}  // namespace

std::unique_ptr<Seat> MakeSeat(Session& session, ax::Api& ax) {
  return std::make_unique<QuartzSeat>(session, ax);
}

}  // namespace backseat::quartz
