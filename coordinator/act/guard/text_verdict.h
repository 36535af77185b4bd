#pragma once

#include <span>
#include <string>

#include "coordinator/act/guard/pixel_verdict.h"

// Judges a changed line of text by what a tree says of it.
namespace backseat {

// The words of the lines at that place. Empty if the tree has none, or only a whole document's.
std::string WordsAt(std::span<const ipc::v1::Node> nodes, const DesktopRect& line);

// It tells a time, such as "0:42" or "Updated 3 s ago", and holds no other number.
bool IsTimer(const std::string& words);

// Whether it bears on an action though it is far away. `words` are those before and after.
bool Matters(const FarText& text, const std::string& words);

}  // namespace backseat
