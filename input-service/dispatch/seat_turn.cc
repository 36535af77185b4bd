#include "input-service/dispatch/seat_turn.h"

#include <utility>

namespace backseat {
namespace {

// Longer than the gaps between the keys of someone who types.
constexpr Duration kIdleAfter = std::chrono::seconds(1);
constexpr Duration kPatienceForPerson = std::chrono::seconds(10);
constexpr Duration kPatienceForRest = std::chrono::milliseconds(300);

}  // namespace

bool KeepsSeat(const ipc::v1::Batch& request) {
  return request.delivery() == v1::DELIVERY_FOREGROUND || request.seat_is_free();
}

std::optional<Halt> SeatTurn::Take(const HaltCheck& must_halt) {
  if (taken()) return std::nullopt;
  if (std::optional<Halt> halt = seat_.Take(must_halt, turn_)) {
    if (halt->reason == v1::REASON_APP_UNRESPONSIVE) {
      halt->message = "another foreground action kept the pointer and keyboard; try again";
    }
    return halt;
  }
  if (std::optional<Halt> halt = KeepsSeat(request_) ? std::nullopt : Borrow(must_halt)) {
    turn_.reset();
    return halt;
  }
  listener_.seat(true);
  return std::nullopt;
}

std::optional<Halt> SeatTurn::Borrow(const HaltCheck& must_halt) {
  std::unique_ptr<SeatLoan> loan = system_.WatchPerson(request_.target());
  if (!loan) {
    return Halt{v1::REASON_BACKGROUND_UNAVAILABLE,
                "this needs the real pointer and keyboard, which cannot be borrowed on this "
                "platform; use foreground delivery"};
  }
  const Instant deadline = SystemClock().Now() + kPatienceForPerson;
  while (loan->IdleTime() < kIdleAfter) {
    if (SystemClock().Now() > deadline) {
      return Halt{v1::REASON_PERSON_ACTIVE,
                  "this needs the real pointer and keyboard, and the person has gone on using them "
                  "for 10 s; try again later"};
    }
    RETURN_IF_HALTED(SleepUnlessHalted(kHaltCheckInterval, must_halt));
  }
  loan->Begin();
  loan_ = std::move(loan);
  return std::nullopt;
}

std::optional<Halt> SeatTurn::CheckUntouched() {
  if (!loan_) return std::nullopt;
  if (!loan_->Touched()) return loan_->WhyUnsafe();
  return Halt{v1::REASON_PERSON_ACTIVE,
              "the person has taken back the pointer and keyboard; observe again, and go on later"};
}

std::optional<v1::Disturbance> SeatTurn::GiveBack() {
  if (!loan_) return std::nullopt;
  // An app may ask where the pointer is only after it has read of the move.
  if (request_.target().has_window() && !CheckUntouched()) {
    system_.AwaitRest(request_.target().window(), kPatienceForRest,
                      [this] { return CheckUntouched(); });
  }
  const bool has_focus = std::exchange(loan_, nullptr)->End();
  listener_.seat(false);
  if (has_focus) return std::nullopt;
  v1::Disturbance disturbance;
  disturbance.set_kind(v1::DISTURBANCE_KIND_FOCUS_TAKEN);
  disturbance.set_message("the person's focus was borrowed, and could not be given back");
  return disturbance;
}

}  // namespace backseat
