#include "coordinator/observe/tree_reply.h"

#include "coordinator/observe/element_list.h"
#include "coordinator/observe/tree_diff.h"
#include "coordinator/observe/tree_text.h"

namespace backseat {
namespace {

PlacedTree Place(std::span<const ipc::v1::Node> nodes, const ObservationInfo& info) {
  const v1::Rect& window = info.target.window().bounds();
  return {nodes, {window.x(), window.y()}, info.frame};
}

}  // namespace

v1::Observation TreeReply(std::span<const ipc::v1::Node> nodes, const ObservationInfo& info,
                          const Lease* previous) {
  v1::Observation reply;
  for (const ipc::v1::Node& node : nodes) {
    *reply.add_elements() = InImage(node.element(), info.frame);
  }
  if (info.options.tree.text()) reply.set_tree_text(TreeText(nodes, info.frame));
  if (info.options.tree.diff()) {
    // Against no tree at all, every element would seem to be gone.
    const bool comparable = previous != nullptr && !nodes.empty();
    *reply.mutable_tree_diff() =
        DiffTrees(comparable ? Place(previous->content->nodes, *previous->info) : PlacedTree{},
                  Place(nodes, info));
    if (comparable) reply.mutable_tree_diff()->set_previous_observation_id(previous->info->id);
  }
  return reply;
}

bool CutToFit(size_t budget, const ObservationInfo& info, const Lease* previous,
              std::vector<ipc::v1::Node>& nodes) {
  const size_t whole = nodes.size();
  while (!nodes.empty()) {
    const size_t size = TreeReply(nodes, info, previous).ByteSizeLong();
    if (size <= budget) break;
    nodes.resize(nodes.size() * budget / size);
  }
  return nodes.size() < whole;
}

}  // namespace backseat
