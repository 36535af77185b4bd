#include "coordinator/observe/tree_reply.h"

#include "coordinator/observe/element_list.h"
#include "coordinator/observe/tree_diff.h"
#include "coordinator/observe/tree_text.h"

namespace backseat {
namespace {

PlacedTree Place(std::span<const ipc::v1::Node> nodes, const Sighting& sighting) {
  const v1::Rect& window = sighting.target.window().bounds();
  return {nodes, {window.x(), window.y()}, sighting.frame};
}

}  // namespace

v1::Observation TreeReply(std::span<const ipc::v1::Node> nodes, const Sighting& sighting,
                          const Lease* previous) {
  v1::Observation reply;
  for (const ipc::v1::Node& node : nodes) {
    *reply.add_elements() = InImage(node.element(), sighting.frame);
  }
  if (sighting.options.tree.text()) reply.set_tree_text(TreeText(nodes, sighting.frame));
  if (sighting.options.tree.diff()) {
    // Against no tree at all, every element would seem to be gone.
    const bool comparable = previous != nullptr && !nodes.empty();
    *reply.mutable_tree_diff() =
        DiffTrees(comparable ? Place(previous->detail->nodes, *previous->sighting) : PlacedTree{},
                  Place(nodes, sighting));
    if (comparable) reply.mutable_tree_diff()->set_previous_observation_id(previous->sighting->id);
  }
  return reply;
}

bool CutToFit(size_t budget, const Sighting& sighting, const Lease* previous,
              std::vector<ipc::v1::Node>& nodes) {
  const size_t whole = nodes.size();
  while (!nodes.empty()) {
    const size_t size = TreeReply(nodes, sighting, previous).ByteSizeLong();
    if (size <= budget) break;
    nodes.resize(nodes.size() * budget / size);
  }
  return nodes.size() < whole;
}

}  // namespace backseat
