#pragma once

#include <string>

#include "backseat/v1/action.pb.h"
#include "input-service/elements/element_step.h"

// Picking from dropdowns and menus. Each leaves them closed where the toolkit
// allows that, since an open one may grab the person's pointer.
namespace backseat {

void ChooseOption(ElementStep& step, const Facts& dropdown, const std::string& name);
// Starts from an open menu if that has the path's first item, else from the menu bar.
void SelectMenu(ElementStep& step, const v1::SelectMenu& menu);

}  // namespace backseat
