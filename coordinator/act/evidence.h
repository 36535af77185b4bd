#pragma once

#include <optional>
#include <span>

#include "backseat/ipc/v1/input.pb.h"
#include "common/model/geometry.h"

// What the things seen after a batch say about its steps.
namespace backseat {

struct Effects {
  // The picture, by more than a caret, a hover, the focus or an animation would; or a control.
  bool changed = false;
  bool window_opened = false;
  // Since the observation, so it may be a save or only a clock.
  bool retitled = false;
};

// Where the steps that ran have left the pointer. Absent if none moved it.
std::optional<DesktopPoint> LastPointerPlace(const ipc::v1::Batch& batch,
                                             const v1::ActionResult& result);

// Whether an element of both trees has been checked, pressed, selected or expanded, or the reverse.
bool AnyControlSwitched(std::span<const ipc::v1::Node> before,
                        std::span<const ipc::v1::Node> after);

// Effects are seen for the batch as a whole. Credits them to the last step that can have had them,
// or says that there were none.
void CreditEffects(const ipc::v1::Batch& batch, Effects effects, v1::ActionResult& result);

}  // namespace backseat
