#include "input-service/x11/devices/virtual_seat_pool.h"

#include <algorithm>

#include "absl/strings/str_cat.h"

namespace backseat::x11 {
namespace {

// Each uses four of the server's device ids, of which old servers have 40.
constexpr size_t kMostSeats = 4;
// A burst takes a millisecond or two, so a seat that is taken for longer is being held.
constexpr Duration kPatienceForBurst = std::chrono::milliseconds(100);
constexpr Duration kPatienceForHold = std::chrono::seconds(3);

}  // namespace

void VirtualSeatPool::AdoptExisting() {
  const std::scoped_lock lock(mutex_);
  while (entries_.size() < kMostSeats) {
    auto seat = VirtualSeat::Open(events_, static_cast<int>(entries_.size()) + 1, /*create=*/false);
    if (!seat.ok() || !*seat) return;
    entries_.push_back({*std::move(seat)});
  }
}

void VirtualSeatPool::FindHolder(uint32_t app, const Stroke& press) {
  const std::scoped_lock lock(mutex_);
  for (Entry& entry : entries_) {
    const VirtualSeat& seat = *entry.seat;
    const bool down =
        press.IsKey() ? seat.IsKeyDown(press.detail) : seat.IsButtonDown(press.detail);
    entry.last_app = down ? app : 0;
  }
}

std::optional<Halt> VirtualSeatPool::Take(uint32_t app, const HaltCheck& must_halt, Turn& turn) {
  const Instant start = SystemClock().Now();
  std::unique_lock lock(mutex_);
  Entry* entry = nullptr;
  while ((entry = FindFree(app)) == nullptr) {
    RETURN_IF_HALTED(must_halt());
    const Duration waited = SystemClock().Now() - start;
    const bool may_come_free = std::ranges::any_of(entries_, &Entry::taken);
    if (entries_.size() < kMostSeats && (!may_come_free || waited > kPatienceForBurst)) {
      auto seat =
          VirtualSeat::Open(events_, static_cast<int>(entries_.size()) + 1, /*create=*/true);
      if (!seat.ok()) {
        return Halt{v1::REASON_BACKGROUND_UNAVAILABLE,
                    absl::StrCat(seat.status().message(), "; use foreground delivery")};
      }
      entries_.push_back({*std::move(seat), false, app});
    } else if (waited > kPatienceForHold) {
      return Halt{v1::REASON_BACKGROUND_UNAVAILABLE,
                  "every virtual device is kept by a held button or key or an open menu in "
                  "another app; end one of those, or use foreground delivery"};
    } else {
      given_back_.wait_for(lock, kHaltCheckInterval);
    }
  }
  entry->taken = true;
  entry->last_app = app;
  turn = Turn(entry->seat.get(), [this, entry](VirtualSeat*) {
    const std::scoped_lock relock(mutex_);
    entry->taken = false;
    given_back_.notify_all();
  });
  return std::nullopt;
}

VirtualSeatPool::Entry* VirtualSeatPool::FindFree(uint32_t app) {
  // An app's menu listens to the seat that opened it.
  for (Entry& entry : entries_) {
    if (!entry.taken && entry.last_app == app) return &entry;
  }
  for (Entry& entry : entries_) {
    if (!entry.taken && !entry.seat->IsGrabbed()) return &entry;
  }
  return nullptr;
}

}  // namespace backseat::x11
