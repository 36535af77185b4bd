#pragma once

#include "backseat/v1/action.pb.h"
#include "input-service/elements/element_step.h"

// Each goes to a point at which the element lies on top, after scrolling it into view if need be,
// and halts if there is none.
namespace backseat {

// The part of the element that is on screen.
DesktopRect VisiblePart(ElementStep& step, const Facts& element);

// Sends a click, a move or a scroll.
bool PointAt(ElementStep& step, const Facts& element, v1::Action action);
// A plain click by events.
bool ClickOn(ElementStep& step, const Facts& element);
// By events or by the element's own action, whichever is nearer to a real click and can be had.
void Click(ElementStep& step, const Facts& element, const v1::Click& click);
// Readies the element for keys. By a click, since asking for the focus makes apps present their
// window.
bool Focus(ElementStep& step, const Facts& element);

}  // namespace backseat
