#pragma once

#include "backseat/v1/ask.pb.h"
#include "coordinator/access/refusal.h"
#include "coordinator/act/action_tools.h"
#include "coordinator/act/asks/approval_rules.h"

namespace backseat {

// The look at a window that a person is asked about. It is the coordinator's own, since the
// caller's picture may be old, tiny, or only a part.
class ShownWindow {
 public:
  // `actions` go by `lease`.
  static absl::StatusOr<ShownWindow> Take(
      const ActionScope& scope, const Lease& lease,
      const google::protobuf::RepeatedPtrField<v1::Action>& actions);

  const StoredObservation& stored() const { return *look_.stored; }
  const std::string& receipt_sha256() const { return look_.info->receipt_sha256; }

  bool MayReach(const ApprovalRule& rule) const;
  // Without its rule.
  v1::Proposal Propose() const;

  // Whether it differs now by more than a caret, a hover or a spinner. The cheap half of WhyVoid.
  bool LooksChanged() const { return !HasSamePixels({}, 0); }
  // Before the batch.
  Refusal WhyVoid() const;
  // Just before the step of this index.
  Refusal WhyVoid(const ipc::v1::GuardQuestion& question, int step) const;

 private:
  ShownWindow(Services services, Lease look, WindowList list)
      : services_(services), look_(std::move(look)), list_(std::move(list)) {}

  v1::ProposedStep Place(const v1::Action& action, const Lease& lease, bool is_first) const;
  bool HasSamePixels(const ipc::v1::GuardQuestion& question, int step) const;
  bool HasSameTree() const;
  // Absent where it holds no text that the caller may have.
  std::optional<std::string> ReadClipboard() const;

  Services services_;
  Lease look_;
  WindowList list_;
  // In desktop coordinates.
  google::protobuf::RepeatedPtrField<v1::ProposedStep> steps_;
  // Set if a step may paste.
  std::optional<ipc::v1::ReadClipboardRequest> clipboard_;
  std::optional<std::string> pasted_;
};

// `cause` reads on after "as".
v1::ActionResult RefuseVoid(const std::string& cause);

}  // namespace backseat
