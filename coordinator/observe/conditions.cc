#include "coordinator/observe/conditions.h"

#include <algorithm>

#include "common/base/utf8.h"
#include "common/model/elements.h"
#include "coordinator/observe/element_list.h"

namespace backseat {
namespace {

bool WantsAbsence(const v1::Condition& condition) {
  return condition.has_element_disappears() || condition.has_text_disappears();
}

// Empty for a condition on elements.
const std::string& TextOf(const v1::Condition& condition) {
  return condition.has_text_appears() ? condition.text_appears() : condition.text_disappears();
}

const v1::ElementQuery& QueryOf(const v1::Condition& condition) {
  return condition.has_element_appears() ? condition.element_appears()
                                         : condition.element_disappears();
}

bool IsSought(const v1::Condition& condition, const v1::Element& element) {
  if (const std::string& text = TextOf(condition); !text.empty()) {
    return ContainsIgnoringCase(element.name(), text) ||
           ContainsIgnoringCase(element.value(), text);
  }
  return Matches(QueryOf(condition), element);
}

v1::WaitForResponse Found(const v1::Condition& condition, const v1::Element* element) {
  if (WantsAbsence(condition)) return Answer(v1::WAIT_ANSWER_NOT_MET, "it is still there");
  v1::WaitForResponse met = Answer(v1::WAIT_ANSWER_MET);
  if (element != nullptr) {
    *met.mutable_element() = *element;
    met.mutable_element()->clear_bounds();
  }
  return met;
}

// Toolkits close a dialog by hiding it. One that is put away goes together with its owner.
bool HasClosed(const v1::Window& window, const WindowList& list) {
  if (list.Find(window) == nullptr) return true;
  return window.owner_id() != 0 && std::ranges::none_of(list.windows, [&](const auto& owner) {
           return owner.window().id() == window.owner_id() && !IsReachable(owner);
         });
}

}  // namespace

bool IsAboutTree(const v1::Condition& condition) {
  return !condition.has_window_changes() && !condition.has_window_quiet();
}

bool IsMetByClosing(const v1::Condition& condition) {
  return WantsAbsence(condition) || condition.has_window_changes();
}

v1::WaitForResponse JudgeTree(const v1::Condition& condition, const v1::Window& window,
                              const ipc::v1::Tree& tree) {
  bool value_cut = false;
  for (const ipc::v1::Node& node : tree.nodes()) {
    if (IsSought(condition, node.element())) return Found(condition, &node.element());
    value_cut |= HasState(node.element(), "truncated");
  }
  const std::string& text = TextOf(condition);
  if (!text.empty() && ContainsIgnoringCase(window.title(), text)) return Found(condition, nullptr);
  if (tree.quality() != v1::TREE_QUALITY_COMPLETE) {
    return Answer(v1::WAIT_ANSWER_CANNOT_TELL, tree.problem().message());
  }
  if (value_cut && !(text.empty() && QueryOf(condition).value().empty())) {
    return Answer(v1::WAIT_ANSWER_CANNOT_TELL, "an element's value is too long to be read whole");
  }
  return WantsAbsence(condition) ? Answer(v1::WAIT_ANSWER_MET)
                                 : Answer(v1::WAIT_ANSWER_NOT_MET, "nothing in the window matches");
}

v1::WaitForResponse JudgeLost(const v1::Condition& condition, const v1::Window& window,
                              const WindowList& list) {
  if (HasClosed(window, list)) {
    return Answer(IsMetByClosing(condition) ? v1::WAIT_ANSWER_MET : v1::WAIT_ANSWER_NOT_MET,
                  "the window has closed");
  }
  return Answer(condition.has_window_changes() ? v1::WAIT_ANSWER_MET : v1::WAIT_ANSWER_CANNOT_TELL,
                "the window has left the screen; restore it, or bring it to this workspace");
}

v1::WaitForResponse Answer(v1::WaitAnswer answer, std::string message) {
  v1::WaitForResponse response;
  response.set_answer(answer);
  response.set_message(std::move(message));
  return response;
}

}  // namespace backseat
