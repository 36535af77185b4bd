#pragma once

#include <string>

#include "backseat/v1/action.pb.h"
#include "input-service/elements/element_step.h"

// Each edits through accessibility where the app allows that, and otherwise
// clicks into the element, sees that it has the focus, and types.
namespace backseat {

void SetText(ElementStep& step, const Facts& element, const std::string& text);
void InsertText(ElementStep& step, const Facts& element, const v1::InsertText& insert);
void SelectText(ElementStep& step, const Facts& element, const v1::SelectText& select);
// Enters the text as a person would, so that a spreadsheet parses numbers and formulas.
void TypeIntoCell(ElementStep& step, const Facts& cell, const std::string& text);

}  // namespace backseat
