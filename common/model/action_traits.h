#pragma once

#include <optional>
#include <string>
#include <vector>

#include "backseat/v1/action.pb.h"
#include "common/base/clock.h"
#include "common/model/geometry.h"

namespace backseat {

// The action's field name in the API, such as "type_text". Empty if it has no kind.
std::string KindName(const v1::Action& action);

// The element that the action names, if it is of a form that names one.
std::optional<std::string> ElementIdOf(const v1::Action& action);

// Every point that the action names, in order.
std::vector<ImagePoint> PointsOf(const v1::Action& action);

// Text or keys for whatever has the focus.
bool GoesToFocus(const v1::Action& action);

// It presses a button or a key, types, or works an element. A move, a scroll, a release and a held
// modifier only lead up to such an action, or end one.
bool PressesOrTypes(const v1::Action& action);

// An action on an element, or a menu by its path.
bool NeedsTree(const v1::Action& action);

// To the window as a whole: a move, a resize and so on.
bool CommandsWindow(const v1::Action& action);

// False for an action that has no window to observe first, such as a launch.
bool NeedsLease(const v1::Action& action);

// Carried out by the desktop, or with its help, rather than by events alone or by the app.
bool IsCommand(const v1::Action& action);

// How long the action asks to wait or to hold a key.
Duration PauseOf(const v1::Action& action);

}  // namespace backseat
