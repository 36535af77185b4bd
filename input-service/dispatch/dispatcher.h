#pragma once

#include <atomic>
#include <condition_variable>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "backseat/ipc/v1/input.pb.h"
#include "common/rpc/grant.h"
#include "input-service/commands/commands.h"
#include "input-service/dispatch/click_spacing.h"
#include "input-service/dispatch/held_input.h"
#include "input-service/dispatch/seat_turn.h"
#include "input-service/elements/elements.h"

namespace backseat {

// Runs batches side by side, ends them when told to, and keeps what they leave held.
// Thread-safe.
class Dispatcher {
 public:
  Dispatcher(const Clock& clock, GrantGate& gate, WindowSystem& system, Elements& elements,
             Commands& commands);

  // Puts a question to the content guard, and waits for its answer.
  using Ask = std::function<std::optional<Halt>(const ipc::v1::GuardQuestion&, const HaltCheck&)>;

  ipc::v1::BatchReport Dispatch(const ipc::v1::Batch& request, VerifiedGrant grant,
                                const Cancellation& cancellation, const SeatListener& listener = {},
                                const Ask& ask = nullptr);
  void ReleaseHold(const std::string& hold_id);
  // Returns once no batch with a lower fence can send, and nothing of theirs is held.
  void RaiseFence(const VerifiedGrant& grant);
  // Ends every batch, now and later, and lets everything up.
  void Stop();

 private:
  struct Running {
    const ipc::v1::Batch* request = nullptr;
    uint64_t fence = 0;
    Cancellation fenced;
    bool hold_released = false;
  };

  ipc::v1::BatchReport Run(Running& batch, const HaltCheck& must_halt, const SeatListener& listener,
                           const Ask& ask);
  // The hand of the request's hold, or a new one.
  std::unique_ptr<HeldInput> TakeHeldInput(const ipc::v1::Batch& request);
  void ReleaseHoldsInTheWay(const ipc::v1::Target& target, bool uses_seat);
  void AwaitBatchesAndRelease(uint64_t below_fence);
  void ReleaseAllHolds();

  const Clock& clock_;
  GrantGate& gate_;
  WindowSystem& system_;
  Elements& elements_;
  Commands& commands_;

  std::atomic<bool> stopping_ = false;
  // There is one real pointer and keyboard, so foreground batches take turns.
  Exclusive seat_;
  ClickSpacing clicks_;

  std::mutex mutex_;
  std::condition_variable batch_ended_;
  std::list<Running> running_;
  std::map<std::string, std::unique_ptr<HeldInput>> holds_;
};

}  // namespace backseat
