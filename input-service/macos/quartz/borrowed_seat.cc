#include "input-service/macos/quartz/borrowed_seat.h"

#include <atomic>
#include <thread>

#include "input-service/macos/ax/ax_queries.h"
#include "input-service/macos/quartz/lent_focus.h"

namespace backseat::quartz {
namespace {

constexpr Duration kTimeToReturn = std::chrono::seconds(1);

class BorrowedSeat final : public SeatLoan {
 public:
  BorrowedSeat(Session& session, ax::Api& ax)
      : session_(session),
        ax_(ax),
        tap_(session.TapDevices(TapPlace::kAllInput,
                                [this](const HeardEvent& event) { return Hear(event); })) {}

  bool works() const { return tap_ != nullptr; }

  Duration IdleTime() override {
    const Devices now = session_.ReadDevices();
    const bool holds = (now.flags & (kShiftFlag | kControlFlag | kOptionFlag | kCommandFlag)) != 0;
    return holds ? Duration() : now.idle;
  }

  void Begin() override {
    pid_ = session_.FrontPid();
    window_ = FrontWindow(session_);
    pointer_ = session_.ReadDevices().pointer;
    begun_ = true;
  }

  bool Touched() override { return touched_; }

  std::optional<Halt> WhyUnsafe() override {
    if (!tap_->IsDeaf()) return std::nullopt;
    return Halt{
        v1::REASON_BACKGROUND_UNAVAILABLE,
        "secure input is on, as in a password field, so the person's keys could not be kept "
        "out of this window; use foreground delivery"};
  }

  bool End() override {
    if (!moved_) session_.Send(0, {.location = pointer_});
    // With a click the person has chosen a window themselves.
    const auto is_back = [&] {
      return clicked_ || (session_.FrontPid() == pid_ && FrontWindow(session_) == window_);
    };
    const Instant give_up = SystemClock().Now() + kTimeToReturn;
    if (!is_back()) ax::Activate(ax_, pid_, window_, give_up).IgnoreError();
    while (!is_back() && SystemClock().Now() < give_up)
      std::this_thread::sleep_for(kHaltCheckInterval);
    // Their keys are better lost than typed into the agent's window.
    if (!is_back()) return false;
    begun_ = false;
    tap_->PassOn(SIZE_MAX);
    return true;
  }

 private:
  bool Hear(const HeardEvent& event) {
    if (!begun_) return false;
    touched_ = true;
    if (event.type == Type::kMoved || event.type == Type::kLeftDragged) moved_ = true;
    if (event.type == Type::kLeftDown || event.type == Type::kRightDown) clicked_ = true;
    return true;
  }

  Session& session_;
  ax::Api& ax_;
  int32_t pid_ = 0;
  uint32_t window_ = 0;
  DesktopPoint pointer_;
  std::atomic<bool> begun_ = false;
  std::atomic<bool> touched_ = false;
  std::atomic<bool> moved_ = false;
  std::atomic<bool> clicked_ = false;
  const std::unique_ptr<DeviceTap> tap_;
};

}  // namespace

std::unique_ptr<SeatLoan> BorrowSeat(Session& session, ax::Api& ax) {
  auto loan = std::make_unique<BorrowedSeat>(session, ax);
  return loan->works() ? std::move(loan) : nullptr;
}

}  // namespace backseat::quartz
