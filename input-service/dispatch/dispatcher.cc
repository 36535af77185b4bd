#include "input-service/dispatch/dispatcher.h"

#include <algorithm>
#include <limits>
#include <utility>
#include <vector>

#include "input-service/dispatch/batch.h"

namespace backseat {
namespace {

// A batch's deadline is generous, so a wait may hear of it this late.
constexpr Duration kDeadlineSlack = std::chrono::milliseconds(200);

bool SameTarget(const ipc::v1::Target& a, const ipc::v1::Target& b) {
  return a.kind_case() == b.kind_case() && a.window().id() == b.window().id() &&
         a.display().id() == b.display().id();
}

}  // namespace

Dispatcher::Dispatcher(const Clock& clock, GrantGate& gate, WindowSystem& system,
                       Elements& elements, Commands& commands)
    : clock_(clock), gate_(gate), system_(system), elements_(elements), commands_(commands) {}

ipc::v1::BatchReport Dispatcher::Dispatch(const ipc::v1::Batch& request, VerifiedGrant grant,
                                          const Cancellation& cancellation,
                                          const SeatListener& listener, const Ask& ask) {
  std::unique_lock lock(mutex_);
  const auto batch = running_.emplace(running_.end());
  batch->request = &request;
  batch->fence = grant.fence();
  lock.unlock();

  const auto is_late = [&] { return clock_.Now() >= grant.deadline(); };
  const auto why = [&]() -> std::optional<Halt> {
    if (stopping_ || grant.fence() < gate_.fence()) {
      return Halt{v1::REASON_SERVICE_LOST, "Backseat was stopped or restarted; observe again"};
    }
    if (!cancellation.cancelled() && is_late()) {
      return Halt{v1::REASON_APP_UNRESPONSIVE,
                  "the batch ran out of time; observe again, and send less at once"};
    }
    return std::nullopt;
  };
  const HaltCheck must_halt(
      why, Cancellation::AnyOf(
               {cancellation, batch->fenced, Cancellation::When(is_late, kDeadlineSlack)}));
  ipc::v1::BatchReport response = Run(*batch, must_halt, listener, ask);

  lock.lock();
  running_.erase(batch);
  batch_ended_.notify_all();
  return response;
}

ipc::v1::BatchReport Dispatcher::Run(Running& batch, const HaltCheck& must_halt,
                                     const SeatListener& listener, const Ask& ask) {
  const ipc::v1::Batch& request = *batch.request;
  SeatTurn seat(request, system_, seat_, listener);
  std::optional<Halt> halt = must_halt();
  if (!halt && request.delivery() == v1::DELIVERY_FOREGROUND) halt = seat.Take(must_halt);
  if (halt) return Refusal(*halt);

  const std::unique_ptr<Visit> visit = system_.BeginVisit(request, must_halt);
  std::unique_ptr<HeldInput> held_input = TakeHeldInput(request);
  const HaltCheck or_touched = [&]() -> std::optional<Halt> {
    RETURN_IF_HALTED(must_halt());
    return visit ? visit->WhyEnded() : seat.CheckUntouched();
  };
  const bool may_borrow = MayUseSeat(request) && !KeepsSeat(request);
  const HaltCheck& must_halt_or_yield = may_borrow || visit ? or_touched : must_halt;
  const AskGuard ask_guard = [&](const ipc::v1::GuardQuestion& question) {
    return ask(question, must_halt_or_yield);
  };
  ipc::v1::BatchReport response =
      RunBatch(request, {system_, elements_, commands_, *held_input, seat, listener, clicks_,
                         must_halt_or_yield,
                         [&] { ReleaseHoldsInTheWay(request.target(), seat.taken()); }, ask_guard});

  // A refusal gives the lease back, and with it the hold.
  const bool may_hold =
      (response.outcome() == v1::OUTCOME_COMPLETED || response.outcome() == v1::OUTCOME_REFUSED) &&
      (KeepsSeat(request) || !held_input->HoldsBy(Route::kForeground));
  std::unique_lock lock(mutex_);
  if (may_hold && held_input->holding() && !batch.hold_released && !request.hold_id().empty()) {
    holds_[request.hold_id()].swap(held_input);
    response.set_holding(true);
  }
  lock.unlock();
  held_input.reset();
  if (const auto disturbance = seat.GiveBack()) *response.add_disturbances() = *disturbance;
  return response;
}

std::unique_ptr<HeldInput> Dispatcher::TakeHeldInput(const ipc::v1::Batch& request) {
  const std::scoped_lock lock(mutex_);
  const auto own = holds_.find(request.hold_id());
  if (own == holds_.end() || !SameTarget(own->second->target(), request.target()) ||
      (own->second->HoldsBy(Route::kForeground) && !KeepsSeat(request))) {
    return std::make_unique<HeldInput>(system_, request.target());
  }
  return std::move(holds_.extract(own).mapped());
}

void Dispatcher::ReleaseHoldsInTheWay(const ipc::v1::Target& target, bool uses_seat) {
  std::vector<std::unique_ptr<HeldInput>> in_the_way;
  const std::scoped_lock lock(mutex_);
  for (auto& [id, held_input] : holds_) {
    if (SameTarget(held_input->target(), target) ||
        (uses_seat && held_input->HoldsBy(Route::kForeground))) {
      in_the_way.push_back(std::move(held_input));
    }
  }
  std::erase_if(holds_, [](const auto& hold) { return !hold.second; });
}

void Dispatcher::ReleaseHold(const std::string& hold_id) {
  std::unique_lock lock(mutex_);
  for (Running& batch : running_) {
    if (batch.request->hold_id() == hold_id) batch.hold_released = true;
  }
  const auto released = holds_.extract(hold_id);
  lock.unlock();
}

void Dispatcher::RaiseFence(const VerifiedGrant& grant) {
  gate_.RaiseFence(grant);
  AwaitBatchesAndRelease(grant.fence());
}

void Dispatcher::Stop() {
  stopping_ = true;
  AwaitBatchesAndRelease(std::numeric_limits<uint64_t>::max());
}

void Dispatcher::AwaitBatchesAndRelease(uint64_t below_fence) {
  std::unique_lock lock(mutex_);
  for (const Running& batch : running_) {
    if (batch.fence < below_fence) batch.fenced.Cancel();
  }
  lock.unlock();
  // What is held does not wait for a batch that is slow to end.
  ReleaseAllHolds();
  lock.lock();
  batch_ended_.wait(lock, [&] {
    return std::ranges::none_of(running_,
                                [&](const Running& batch) { return batch.fence < below_fence; });
  });
  lock.unlock();
  ReleaseAllHolds();
}

void Dispatcher::ReleaseAllHolds() {
  std::unique_lock lock(mutex_);
  const auto released = std::exchange(holds_, {});
  lock.unlock();
}

}  // namespace backseat
