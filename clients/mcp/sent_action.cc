#include "clients/mcp/sent_action.h"

namespace backseat::mcp {
namespace {

// For an action that is told to end. With the longest call it stays under a host's minute.
constexpr Duration kTimeToEnd = std::chrono::seconds(8);

}  // namespace

SentAction::SentAction(cli::Connection server, v1::ActRequest request)
    : server_(std::move(server)),
      request_(std::move(request)),
      response_(std::async(std::launch::async, [this] {
        auto response = server_.Call<v1::ActResponse>(request_, given_up_);
        answered_.Cancel();
        return response;
      })) {}

SentAction::~SentAction() {
  if (response_.valid()) GiveUp(Cancellation::After(kTimeToEnd));
}

void SentAction::GiveUp(const Cancellation& patience) {
  const bool is_cut_short = !answered_.cancelled();
  given_up_.Cancel();
  v1::CancelActionRequest cancel;
  cancel.set_request_id(request_.request_id());
  // One without a lease does not end with its call, and a yes must not reach it later.
  if (is_cut_short && asks_.Excuses(server_, cancel.request_id()))
    server_.Call<v1::CancelActionResponse>(cancel, patience).IgnoreError();
}

bool SentAction::AwaitOver(Duration longest, const Cancellation& cancellation) {
  const bool is_late = Cancellation::AnyOf({answered_, cancellation}).Sleep(longest);
  return !is_late || !asks_.Excuses(server_, request_.request_id());
}

absl::StatusOr<v1::ActionResult> SentAction::Finish(const Cancellation& cancellation) {
  const bool is_cut_short = !answered_.cancelled();
  const Cancellation patience = Cancellation::After(kTimeToEnd);
  GiveUp(patience);
  absl::StatusOr<v1::ActResponse> response = response_.get();
  if (response.ok()) return std::move(*response->mutable_result());
  if (!is_cut_short) return response.status();
  v1::GetActionRequest ask;
  ask.set_request_id(request_.request_id());
  auto stored =
      server_.Call<v1::GetActionResponse>(ask, Cancellation::AnyOf({cancellation, patience}));
  if (!stored.ok()) return response.status();
  v1::ActionResult& result = *stored->mutable_result();
  if (result.reason() == v1::REASON_CANCELLED)
    result.set_message("it took longer than one call may; send less at once");
  return std::move(result);
}

}  // namespace backseat::mcp
