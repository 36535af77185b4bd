#pragma once

#include <span>
#include <unordered_map>
#include <vector>

#include "input-service/elements/element_step.h"

// For a toolkit that leaves a page in its place after another has replaced it.
namespace backseat {

struct RivalPages {
  // Pages in the place of one that holds the element and is known to be in front.
  std::vector<Handle> behind;
  // A page that holds the element may be the one that does not show.
  bool in_doubt = false;
};

// `line` is an element, then its ancestors.
RivalPages FindRivalPages(ElementStep& step, std::span<const Facts> line);

// The same rule for a whole tree: kHidden for each page that is behind, and kUnconfirmed for each
// that is in doubt.
std::unordered_map<Handle, State> JudgePages(std::span<const Facts* const> tree);

}  // namespace backseat
