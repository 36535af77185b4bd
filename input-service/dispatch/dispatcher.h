#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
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

  using TellQuestion = std::function<void(const ipc::v1::GuardQuestion&)>;

  // `call_lost` says that nobody waits for the answer any more. After `tell`, the batch waits for
  // AnswerGuard.
  ipc::v1::DispatchResponse Dispatch(const ipc::v1::DispatchRequest& request, VerifiedGrant grant,
                                     const std::function<bool()>& call_lost,
                                     const SeatListener& listener = {},
                                     const TellQuestion& tell = nullptr);
  void AnswerGuard(const ipc::v1::AnswerGuardRequest& answer);
  // Also ends a batch that has yet to arrive.
  void Cancel(const std::string& dispatch_id);
  void ReleaseHold(const std::string& hold_id);
  // Returns once no batch with a lower fence can send, and nothing of theirs is held.
  void RaiseFence(const VerifiedGrant& grant);
  // Ends every batch, now and later, and lets everything up.
  void Stop();

 private:
  struct Running {
    const ipc::v1::DispatchRequest* request = nullptr;
    uint64_t fence = 0;
    std::atomic<bool> cancelled = false;
    bool hold_released = false;
    std::optional<ipc::v1::AnswerGuardRequest> answer;
  };

  ipc::v1::DispatchResponse Run(Running& batch, const HaltCheck& must_halt,
                                const SeatListener& listener, const TellQuestion& tell);
  std::optional<Halt> AwaitAnswer(Running& batch, const HaltCheck& must_halt);
  // The hand of the request's hold, or a new one.
  std::unique_ptr<HeldInput> TakeHeldInput(const ipc::v1::DispatchRequest& request);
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
  std::timed_mutex seat_;
  ClickSpacing clicks_;

  std::mutex mutex_;
  std::condition_variable batch_ended_;
  std::condition_variable answered_;
  std::list<Running> running_;
  std::deque<std::string> cancelled_early_;
  std::map<std::string, std::unique_ptr<HeldInput>> holds_;
};

}  // namespace backseat
