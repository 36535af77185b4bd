#pragma once

#include <optional>
#include <span>

#include "coordinator/act/guard/target_context.h"

namespace backseat {

// Whether the tree tells of a part of the context that no picture shows.
bool HasUnseenParts(std::span<const ipc::v1::Node> observed, const TargetContext& context);

struct TreeComparison {
  std::span<const ipc::v1::Node> observed;
  std::span<const ipc::v1::Node> now;
  // As in PixelVerdict. What is in view and in no doubt has been vouched for by its pixels.
  std::span<const DesktopRect> doubts;
  std::span<const DesktopRect> elsewhere;
  // The batch has scrolled or resized the window, or begun on the target. So things have moved,
  // come and gone, and the target itself may differ.
  bool disturbed = false;

  // An observed node of the context that now says something else. A target that is gone is left to
  // the step itself to report.
  const ipc::v1::Node* FirstChange(const TargetContext& context) const;

 private:
  bool IsExcused(const ipc::v1::Node& node) const;
  // Given the target's place in each tree. Pages reuse a row's controls for another record, so the
  // row goes by order and not by identity.
  const ipc::v1::Node* ChangeInRow(const TargetContext& context, size_t was, size_t is) const;
  bool Differs(const ipc::v1::Node& was, const ipc::v1::Node& is,
               const TargetContext& context) const;
  // By a new node with the same words in the same place.
  bool IsReplaced(const ipc::v1::Node& was) const;
};

}  // namespace backseat
