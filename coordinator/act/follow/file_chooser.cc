#include "coordinator/act/follow/file_chooser.h"

#include <algorithm>

#include "common/base/clock.h"
#include "common/model/elements.h"
#include "coordinator/observe/indexed_tree.h"

namespace backseat {
namespace {

// GTK takes no Enter until it has listed the folder that was typed.
constexpr Duration kListingTime = std::chrono::milliseconds(300);

constexpr double kTopRows = 120;

v1::Action KeyPress(const char* chord) {
  v1::Action action;
  action.mutable_press_key()->set_chord(chord);
  return action;
}

v1::Action ListingPause() {
  v1::Action action;
  *action.mutable_wait()->mutable_duration() = ToProto(kListingTime);
  return action;
}

ChooserMove FillIn(const v1::Element& field, const std::string& path) {
  ChooserMove move;
  if (!field.focused()) move.actions.emplace_back().mutable_click()->set_element_id(field.id());
  v1::SetValue& set = *move.actions.emplace_back().mutable_set_value();
  set.set_element_id(field.id());
  set.set_value(path);
  move.actions.insert(move.actions.end(), {ListingPause(), KeyPress("Enter")});
  move.accepts_from = static_cast<int>(move.actions.size());
  return move;
}

// For GTK's chooser where it has no tree, as in Chromium. Delete drops what the field has offered
// to complete the path with, and Right closes the list of other completions. Enter and Escape would
// both cancel there, so it takes the letters of Open, Save and Export, until one closes the
// chooser.
ChooserMove TypeIn(const std::string& path) {
  v1::Action text;
  text.mutable_type_text()->set_text(path);
  ChooserMove move{{KeyPress("ctrl+l"), KeyPress("ctrl+a"), text, ListingPause(),
                    KeyPress("Delete"), KeyPress("Right"), KeyPress("alt+o")}};
  move.accepts_from = static_cast<int>(move.actions.size());
  move.actions.insert(move.actions.end(),
                      {ListingPause(), KeyPress("alt+s"), ListingPause(), KeyPress("alt+e")});
  return move;
}

// GTK 4 does not say what its chooser is, but it has a row that nothing else has.
bool IsGtk4Chooser(const IndexedTree& tree) {
  for (size_t i = 0; i < tree.size(); ++i) {
    if (tree[i].role() == "listitem" && tree.LabelOf(i) == "Show other locations") return true;
  }
  return false;
}

}  // namespace

Refusal WhyNoChooser(const v1::ActRequest& request, const std::vector<v1::Capability>& can) {
  if (can.empty() || std::ranges::count(can, v1::CAPABILITY_FILE_CHOOSERS) > 0 ||
      std::ranges::none_of(request.actions(), &v1::Action::has_choose_file))
    return {};
  return Refuse(v1::REASON_ACTION_UNAVAILABLE,
                "this desktop lacks choose_file; work the panel by its elements, or with auto "
                "delivery press cmd+shift+g there and type the folder");
}

bool OnlyComplains(std::span<const ipc::v1::Node> box) {
  std::vector<std::string> answers;
  for (const ipc::v1::Node& node : box) {
    const v1::Element& element = node.element();
    if (element.role() == "progressbar") return false;
    if (IsWidget(element)) answers.push_back(element.name());
  }
  return answers.size() == 1 && answers.front() != "Cancel";
}

std::optional<ChooserMove> NextChooserMove(const WindowFacts& dialog,
                                           std::span<const ipc::v1::Node> nodes,
                                           const std::string& path) {
  const IndexedTree tree(nodes);
  std::vector<const v1::Element*> fields;
  const v1::Element* folder = nullptr;
  int columns = 0;
  for (const ipc::v1::Node& node : nodes) {
    const v1::Element& element = node.element();
    columns += HasRole(element, {"columnheader", "list", "tree"}) ? 1 : 0;
    if (folder == nullptr && HasRole(element, {"textbox", "combobox"}) &&
        element.value().starts_with('/')) {
      folder = &element;
    }
    if (element.role() == "textbox" && HasState(element, "editable") && Shows(element) &&
        !HasState(element, "multiline")) {
      fields.push_back(&element);
    }
  }
  const bool says_so = !nodes.empty() && nodes.front().chooses_file();
  if (dialog.chooses_file() || says_so || IsGtk4Chooser(tree)) {
    if (nodes.empty()) return TypeIn(path);
    auto field = std::ranges::find_if(fields, &v1::Element::focused);
    // GTK 4 may name no focus. Its field for the path is at the top.
    if (field == fields.end()) {
      field = std::ranges::find_if(fields, [&](const v1::Element* one) {
        return one->has_bounds() && one->bounds().y() < dialog.window().bounds().y() + kTopRows &&
               one->name() != "Search";
      });
    }
    return field == fields.end() ? ChooserMove{{KeyPress("ctrl+l")}} : FillIn(**field, path);
  }
  // Those of Qt and LibreOffice show the folder, then the places and the files, then one field.
  std::erase(fields, folder);
  if (folder == nullptr || columns < 2 || fields.size() != 1) return std::nullopt;
  return FillIn(*fields.front(), path);
}

}  // namespace backseat
