#include "coordinator/act/evidence.h"

#include <algorithm>
#include <array>
#include <map>
#include <string>

#include "common/model/action_traits.h"
#include "common/model/elements.h"

namespace backseat {
namespace {

bool WasSent(const v1::StepResult& step) { return step.evidence() != v1::EVIDENCE_UNSPECIFIED; }

bool HasOwnProof(const v1::StepResult& step) {
  return step.evidence() >= v1::EVIDENCE_WINDOW_CHANGED;
}

// Such a step mostly leads up to another, or ends one.
bool IsMinor(const v1::Action& action) { return action.has_move() || action.has_key_up(); }

// The index of the last step that was sent, and if there is a choice not a minor one.
std::optional<int> LikeliestCause(const ipc::v1::Batch& batch, const v1::ActionResult& result) {
  std::optional<int> minor;
  for (int i = std::min(result.steps_size(), batch.actions_size()) - 1; i >= 0; --i) {
    const v1::Action& action = batch.actions(i);
    if (!WasSent(result.steps(i)) || action.has_write_clipboard()) continue;
    if (!IsMinor(action)) return i;
    if (!minor) minor = i;
  }
  return minor;
}

}  // namespace

std::optional<DesktopPoint> LastPointerPlace(const ipc::v1::Batch& batch,
                                             const v1::ActionResult& result) {
  for (int i = std::min(result.steps_size(), batch.actions_size()) - 1; i >= 0; --i) {
    const v1::StepResult& step = result.steps(i);
    const v1::Action& action = batch.actions(i);
    if (!WasSent(step) || step.route() == "accessibility") continue;
    if (const std::vector<ImagePoint> points = PointsOf(action); !points.empty()) {
      return ToDesktop(points.back(), batch.frame());
    }
    if (ElementIdOf(action) && step.element().has_bounds()) {
      return ToDesktop(ImageRect::From(step.element().bounds()), batch.frame()).Center();
    }
  }
  return std::nullopt;
}

bool AnyControlSwitched(std::span<const ipc::v1::Node> before,
                        std::span<const ipc::v1::Node> after) {
  static constexpr std::array kSwitches = {"checked", "expanded", "mixed", "pressed", "selected"};
  std::map<std::string, const v1::Element*> earlier;
  for (const ipc::v1::Node& node : before) earlier[node.element().id()] = &node.element();
  return std::ranges::any_of(after, [&](const ipc::v1::Node& node) {
    const auto was = earlier.find(node.element().id());
    return was != earlier.end() && std::ranges::any_of(kSwitches, [&](const char* state) {
             return HasState(*was->second, state) != HasState(node.element(), state);
           });
  });
}

void CreditEffects(const ipc::v1::Batch& batch, Effects effects, v1::ActionResult& result) {
  const std::optional<int> cause = LikeliestCause(batch, result);
  if (!cause) return;
  // A step that was read back explains any change of the picture.
  const bool explained = std::ranges::any_of(result.steps(), HasOwnProof);
  // Of a window that is still changing, nothing can be ruled out.
  result.set_no_visible_effect(result.settled() && !explained && !effects.changed &&
                               !effects.window_opened && !effects.retitled);
  // An app that hangs may not have read that step.
  if (result.reason() == v1::REASON_APP_UNRESPONSIVE) return;
  if (effects.window_opened || (effects.changed && !explained)) {
    v1::StepResult& step = *result.mutable_steps(*cause);
    step.set_evidence(std::max(step.evidence(), v1::EVIDENCE_WINDOW_CHANGED));
  }
}

}  // namespace backseat
