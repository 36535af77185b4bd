#include "coordinator/observe/tree_reply.h"

#include <unordered_map>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "common/base/utf8.h"
#include "coordinator/observe/element_list.h"

namespace backseat {
namespace {

constexpr size_t kNameCharacters = 200;
constexpr size_t kValueCharacters = 1000;

// Equal for an element that has only been carried along by its window.
std::string Comparable(v1::Element element, DesktopPoint window_origin) {
  v1::CaptureFrame window;
  *window.mutable_bounds() = DesktopRect{window_origin.x, window_origin.y, 0, 0}.ToProto();
  window.set_scale(1);
  return InImage(std::move(element), window).SerializeAsString();
}

PlacedTree Place(std::span<const ipc::v1::Node> nodes, const ObservationInfo& info) {
  const v1::Rect& window = info.target.window().bounds();
  return {nodes, {window.x(), window.y()}, info.frame};
}

}  // namespace

std::string ElementLine(const v1::Element& element) {
  std::string line = absl::StrCat(element.id(), " ", element.role());
  const std::string& label = element.name().empty() ? element.description() : element.name();
  if (!label.empty()) absl::StrAppend(&line, " ", Quote(label, kNameCharacters));
  if (!element.value().empty() && element.value() != label) {
    absl::StrAppend(&line, " = ", Quote(element.value(), kValueCharacters));
  }
  if (element.has_range()) {
    absl::StrAppend(&line, " (", element.range().min(), "..", element.range().max(), ")");
  }
  std::vector<std::string> states(element.states().begin(), element.states().end());
  if (element.focused()) states.emplace_back("focused");
  if (!states.empty()) absl::StrAppend(&line, " [", absl::StrJoin(states, " "), "]");
  if (element.has_bounds()) {
    const v1::Rect& bounds = element.bounds();
    absl::StrAppendFormat(&line, " @%.0f,%.0f %.0fx%.0f", bounds.x(), bounds.y(), bounds.width(),
                          bounds.height());
  }
  return line;
}

std::string TreeText(std::span<const ipc::v1::Node> nodes, const v1::CaptureFrame& frame) {
  std::string text;
  for (const ipc::v1::Node& node : nodes) {
    text.append(node.depth(), ' ');
    absl::StrAppend(&text, ElementLine(InImage(node.element(), frame)), "\n");
  }
  return text;
}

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
