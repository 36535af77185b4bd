#pragma once

#include <optional>

#include "coordinator/act/asks/shown_window.h"
#include "coordinator/act/leg.h"

namespace backseat {

// Holds each leg of one request back until a person has said yes, if it needs that.
class ApprovalGate {
 public:
  // What the request does so that it holds nobody up.
  class Host {
   public:
    virtual ~Host() = default;
    // Gives up its turn and the caller's lease. Says when that ends, if it is yet to be spent.
    virtual std::optional<Instant> StandAside() = 0;
    // Takes both again.
    virtual Refusal ComeBack() = 0;
  };

  using Approvals = google::protobuf::RepeatedPtrField<v1::Approval>;

  // All outlive this.
  ApprovalGate(const ActionScope& scope, const v1::ActRequest& request, Host& host)
      : scope_(scope), request_(request), host_(host) {}

  // Unless it refuses, run the leg and then call Conclude.
  Refusal Pass(Leg& leg);
  void Conclude(Leg& leg);

  const Approvals& approvals() const { return approvals_; }

 private:
  std::vector<const ApprovalRule*> RulesFor(const Leg& leg) const;
  bool IsOfApp(const ApprovalRule& rule, const Leg& leg) const;
  // Of the processes that a leg without a lease names.
  absl::StatusOr<std::vector<v1::Window>> WindowsOf(const Leg& leg) const;
  Refusal Ask(Leg& leg, const ApprovalRule* rule, std::shared_ptr<const ShownWindow> shown);
  v1::Ask AwaitAnswer(const std::string& id, const ShownWindow* shown) const;
  void Settle(v1::AskState state);

  const ActionScope& scope_;
  const v1::ActRequest& request_;
  Host& host_;
  Approvals approvals_;
  // The last of them is a yes whose leg has yet to run.
  bool is_open_ = false;
};

}  // namespace backseat
