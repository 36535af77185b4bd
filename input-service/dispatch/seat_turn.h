#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <optional>

#include "backseat/ipc/v1/input.pb.h"
#include "input-service/dispatch/window_system.h"
#include "input-service/step.h"

namespace backseat {

// Whether the batch, once it has the real devices, need not give them back.
bool KeepsSeat(const ipc::v1::Batch& request);

// Is told what a batch does that bears on the person's seat.
struct SeatListener {
  std::function<void(bool taken)> seat = [](bool /*taken*/) {};
  // Before pointer events in the background.
  std::function<void(DesktopPoint)> pointer = [](DesktopPoint /*point*/) {};
};

// One batch's turn at the real pointer and keyboard, which it takes outright or borrows.
class SeatTurn {
 public:
  // All outlive this. `turns` is shared by all batches.
  SeatTurn(const ipc::v1::Batch& request, WindowSystem& system, Exclusive& turns,
           const SeatListener& listener)
      : request_(request), system_(system), seat_(turns), listener_(listener) {}

  bool taken() const { return turn_ != nullptr; }
  // Waits for other batches, and to borrow it for the person to be idle. Does nothing once taken.
  std::optional<Halt> Take(const HaltCheck& must_halt);
  // Halts once the person has touched what is borrowed, or could do so unheard.
  std::optional<Halt> CheckUntouched();
  // Nothing may be down. Tells of what the person did not get back.
  std::optional<v1::Disturbance> GiveBack();

 private:
  std::optional<Halt> Borrow(const HaltCheck& must_halt);

  const ipc::v1::Batch& request_;
  WindowSystem& system_;
  Exclusive& seat_;
  Exclusive::Turn turn_;
  const SeatListener& listener_;
  std::unique_ptr<SeatLoan> loan_;
};

}  // namespace backseat
