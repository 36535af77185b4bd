// Whether a rule of the policy concerns a batch. Where that cannot be told, it does.

#pragma once

#include <span>

#include "backseat/ipc/v1/tree.pb.h"
#include "backseat/v1/ask.pb.h"
#include "common/model/rights.h"

namespace backseat {

// It does more than wait, and is of one of the rule's kinds.
bool IsOfKind(const ApprovalRule& rule, const v1::Action& action);

// A window just before a batch. All bounds and points are in one space.
struct WindowTree {
  std::span<const ipc::v1::Node> nodes;
  bool complete = false;
  // Null if the app names none.
  const v1::Element* focus = nullptr;
};

// Whether a step of the rule's kinds may work one of the rule's elements.
bool MayReach(const ApprovalRule& rule,
              const google::protobuf::RepeatedPtrField<v1::ProposedStep>& steps,
              const WindowTree& tree);

// How long the batch pauses from its first press to its last.
Duration PausesBetweenPresses(const google::protobuf::RepeatedPtrField<v1::Action>& actions);

// Whether it looks like a way to paste what the clipboard holds.
bool MayPasteClipboard(const v1::ProposedStep& step);

}  // namespace backseat
