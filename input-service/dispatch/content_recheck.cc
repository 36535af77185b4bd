#include "input-service/dispatch/content_recheck.h"

namespace backseat {
namespace {

// The usual way from the guard to the first event is shorter, and so costs no second look.
constexpr Duration kFreshFor = std::chrono::milliseconds(50);
// An app redraws as it gets the focus, so it is looked at again only if it was busy meanwhile.
constexpr Duration kFreshThroughFocus = std::chrono::milliseconds(250);

}  // namespace

ContentRecheck::ContentRecheck(const ipc::v1::Batch& request, const Clock& clock,
                               const AskGuard& ask)
    : request_(request),
      clock_(clock),
      ask_(ask),
      checked_(Duration(request.guarded().checked_nanos())) {}

void ContentRecheck::EnterStep(int index) {
  open_ = request_.has_guarded() && index == request_.guarded().index();
  // However quick the steps before it were, they may have changed the window.
  if (index > 0) checked_ = {};
}

std::optional<Halt> ContentRecheck::BeforeFocus(bool waited) {
  return waited || !question_.step_begun() ? AskIfOlderThan(kFreshFor) : std::nullopt;
}

std::optional<Halt> ContentRecheck::AfterFocus() {
  question_.set_focus_given(true);
  if (question_.step_begun()) return std::nullopt;
  std::optional<Halt> halt = AskIfOlderThan(kFreshThroughFocus);
  question_.set_step_begun(open_);
  return halt;
}

std::optional<Halt> ContentRecheck::AskIfOlderThan(Duration age) {
  if (!open_ || (checked_ != Instant() && clock_.Now() - checked_ <= age)) return std::nullopt;
  RETURN_IF_HALTED(ask_(question_));
  checked_ = clock_.Now();
  return std::nullopt;
}

}  // namespace backseat
