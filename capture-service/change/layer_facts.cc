#include "capture-service/change/layer_facts.h"

#include <algorithm>

namespace backseat::capture {
namespace {

// In desktop units: how far a control reaches past its face. Of a shaded face, only a part may
// differ by a tint.
constexpr double kHoverReach = 4;
constexpr double kTintReach = 20;

}  // namespace

DesktopRect LayerFacts::OnDesktop(const PixelRect& rect) const {
  const double scale = observed.scale;
  return {layer.bounds.x + (rect.x / scale), layer.bounds.y + (rect.y / scale), rect.width / scale,
          rect.height / scale};
}

bool LayerFacts::PointerMoved() const {
  return observed.presence.pointer != influences.person.pointer || !influences.agent_moves.empty();
}

bool LayerFacts::Refocused() const {
  return influences.focus_given || observed.presence.focus != influences.person.focus;
}

DesktopRect LayerFacts::FaceOf(const Fill& fill) const {
  return Grown(OnDesktop(fill.rect), kHoverReach, fill.strong ? kHoverReach : kTintReach);
}

bool LayerFacts::IsUnderAgentsMove(const Fill& fill) const {
  return std::ranges::any_of(influences.agent_moves,
                             [&](DesktopPoint point) { return FaceOf(fill).Contains(point); });
}

bool LayerFacts::IsPressed(const Fill& fill) const {
  return influences.person.HasPressedIn(OnDesktop(fill.rect), observed.presence);
}

bool LayerFacts::IsHovered(const Fill& fill) const {
  const auto on_face = [&](DesktopPoint point) { return FaceOf(fill).Contains(point); };
  return (PointerMoved() || Refocused() || !fill.strong) && !IsPressed(fill) &&
         (on_face(observed.presence.pointer) || on_face(influences.person.pointer) ||
          (influences.agent_pointer && on_face(*influences.agent_pointer)) ||
          IsUnderAgentsMove(fill));
}

bool LayerFacts::IsCrossed(const Fill& fill) const {
  if (!PointerMoved() || IsPressed(fill)) return false;
  const DesktopRect face = OnDesktop(fill.rect);
  const DesktopPoint was = observed.presence.pointer;
  const DesktopPoint is = influences.person.pointer;
  // From one row to the next, or from the agent's pointer to the person's.
  const bool passed_on = fill.darker && fill.lighter && face.Contains(is);
  const bool taken_over =
      influences.agent_pointer && face.Contains(*influences.agent_pointer) &&
      (layer.bounds.Contains(was) || layer.bounds.Contains(is) || !influences.agent_moves.empty());
  return face.Contains(was) != face.Contains(is) || passed_on || taken_over ||
         IsUnderAgentsMove(fill);
}

}  // namespace backseat::capture
