#include "coordinator/observe/tree_diff.h"

#include <unordered_map>

#include "absl/strings/str_cat.h"
#include "coordinator/observe/element_list.h"
#include "coordinator/observe/tree_text.h"

namespace backseat {
namespace {

// Equal for an element that has only been carried along by its window.
std::string Comparable(v1::Element element, DesktopPoint window_origin) {
  v1::CaptureFrame window;
  *window.mutable_bounds() = DesktopRect{window_origin.x, window_origin.y, 0, 0}.ToProto();
  window.set_scale(1);
  return InImage(std::move(element), window).SerializeAsString();
}

}  // namespace

v1::TreeDiff DiffTrees(const PlacedTree& before, const PlacedTree& after) {
  v1::TreeDiff diff;
  const auto note = [&](const char* sign, v1::Element& slot, v1::Element element) {
    absl::StrAppend(diff.mutable_text(), sign, ElementLine(element), "\n");
    slot = std::move(element);
  };
  std::unordered_map<std::string, const v1::Element*> unmatched;
  for (const ipc::v1::Node& node : before.nodes) unmatched[node.element().id()] = &node.element();

  for (const ipc::v1::Node& node : after.nodes) {
    const v1::Element& element = node.element();
    const auto earlier = unmatched.extract(element.id());
    if (!earlier) {
      note("+ ", *diff.add_added(), InImage(element, after.frame));
    } else if (Comparable(*earlier.mapped(), before.window_origin) !=
               Comparable(element, after.window_origin)) {
      note("~ ", *diff.add_changed(), InImage(element, after.frame));
    }
  }
  for (const ipc::v1::Node& node : before.nodes) {
    if (unmatched.contains(node.element().id())) {
      note("- ", *diff.add_removed(), InImage(node.element(), before.frame));
    }
  }
  return diff;
}

}  // namespace backseat
