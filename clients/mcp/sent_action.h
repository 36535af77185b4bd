#pragma once

#include <future>
#include <mutex>
#include <optional>

#include "backseat/v1/desktop.pb.h"
#include "clients/cpp/connection.h"
#include "clients/mcp/protocol.h"

namespace backseat::mcp {

// An Act under way. While a person is asked, it outlasts the tool call that sent it.
class SentAction {
 public:
  SentAction(cli::Connection server, v1::ActRequest request);
  // Ends it.
  ~SentAction();

  const v1::ActRequest& request() const { return request_; }

  // False if it still waits for a person. One that runs for as long as a host would wait for any
  // other reason is over, so that the model learns how far it got.
  bool AwaitOver(Duration longest, const Cancellation& cancellation);
  // Ends it unless it has ended. Call it once.
  absl::StatusOr<v1::ActionResult> Finish(const Cancellation& cancellation);

 private:
  void GiveUp(const Cancellation& patience);

  const cli::Connection server_;
  const v1::ActRequest request_;
  cli::AskWatch asks_;
  const Cancellation given_up_;
  const Cancellation answered_;
  std::future<absl::StatusOr<v1::ActResponse>> response_;
};

// What a model has asked of a person, and has yet to hear the end of.
struct Unanswered {
  std::mutex mutex;
  std::unique_ptr<SentAction> action;
  // By which a repeat of that action is known.
  Json arguments;
  std::optional<v1::AskForHelpRequest> help;
};

}  // namespace backseat::mcp
