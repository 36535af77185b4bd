#include "common/linux/wakeup.h"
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

}  // namespace

absl::StatusOr<std::unique_ptr<Seat>> MakeSeat(std::unique_ptr<Seat> x11) {
  if (x11) return x11;
  return std::make_unique<IdleSeat>();
}

}  // namespace backseat::wayland
