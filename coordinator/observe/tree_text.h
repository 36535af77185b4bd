#pragma once

#include <span>
#include <string>

#include "backseat/ipc/v1/tree.pb.h"

namespace backseat {

// One line, without its break: e7 textbox "Name" = "Ada" [editable focused] @10,20 200x30.
// Whatever an app puts in its texts, they stay inside their quotes.
std::string ElementLine(const v1::Element& element);

// A line for each node, indented by its depth, with bounds in image pixels.
std::string TreeText(std::span<const ipc::v1::Node> nodes, const v1::CaptureFrame& frame);

}  // namespace backseat
