#include "coordinator/act/asks/shown_window.h"

#include <ranges>

#include "common/base/status_macros.h"
#include "common/model/action_traits.h"
#include "common/model/elements.h"
#include "coordinator/access/permissions.h"
#include "coordinator/act/dispatch.h"
#include "coordinator/act/guard/pixel_verdict.h"
#include "coordinator/observe/element_list.h"
#include "coordinator/windows/window_selector.h"

namespace backseat {
namespace {

// An ask with it fits the 4 MiB that clients take by default.
constexpr uint32_t kShownImageBytes = 2'500'000;

// What the elements say, also those that are scrolled away. Of a browser only its pages count, as
// its tabs tell of memory and sound.
std::vector<std::string> WordsOf(const auto& nodes) {
  const auto is_page = [](const ipc::v1::Node& node) {
    return node.element().role() == "document";
  };
  const bool has_pages = std::ranges::any_of(nodes, is_page);
  std::vector<std::string> words;
  constexpr uint32_t kInNoPage = std::numeric_limits<uint32_t>::max();
  uint32_t page_depth = kInNoPage;
  for (const ipc::v1::Node& node : nodes) {
    if (node.depth() <= page_depth) page_depth = is_page(node) ? node.depth() : kInNoPage;
    const v1::Element& element = node.element();
    if ((has_pages && page_depth == kInNoPage) ||
        HasRole(element, {"progressbar", "scrollbar", "tooltip"}))
      continue;
    words.insert(words.end(),
                 {element.name(), element.value(), HasState(element, "checked") ? "checked" : ""});
  }
  return words;
}

}  // namespace

absl::StatusOr<ShownWindow> ShownWindow::Take(
    const ActionScope& scope, const Lease& lease,
    const google::protobuf::RepeatedPtrField<v1::Action>& actions) {
  ObservationOrder order;
  order.caller = scope.caller;
  order.select = [&](const WindowList& list) { return FindAgain(list, lease.info->target); };
  order.options.image.set_format(v1::IMAGE_FORMAT_AUTO);
  order.options.image.set_max_bytes(kShownImageBytes);
  order.options.image.set_max_reply_bytes(std::numeric_limits<int32_t>::max());
  order.options.image.set_omit_data(true);
  order.is_look = true;
  ASSIGN_OR_RETURN(ObservationDraft taken, scope.tools.observer.Take(order));
  ShownWindow shown(scope.tools.services, std::move(taken.lease), std::move(taken.list));
  for (const v1::Action& action : actions) {
    shown.steps_.Add(shown.Place(action, lease, /*is_first=*/shown.steps_.empty()));
  }
  if (std::ranges::any_of(shown.steps_, MayPasteClipboard)) {
    *shown.clipboard_.emplace().mutable_clipboard() = ClipboardRightsOf(scope.caller);
    shown.pasted_ = shown.ReadClipboard();
  }
  return shown;
}

std::optional<std::string> ShownWindow::ReadClipboard() const {
  if (!clipboard_) return std::nullopt;
  const auto read = services_.input.Call(*clipboard_);
  return read.ok() && read->has_text() ? std::optional(read->text()) : std::nullopt;
}

v1::ProposedStep ShownWindow::Place(const v1::Action& action, const Lease& lease,
                                    bool is_first) const {
  const std::vector<ipc::v1::Node>& nodes = look_.content->nodes;
  v1::ProposedStep step;
  *step.mutable_action() = action;
  const std::vector<ImagePoint> points = PointsOf(action);
  for (const ImagePoint point : points)
    *step.add_points() = ToDesktop(point, lease.info->frame).ToProto();
  if (!points.empty()) {
    const auto is_under = [&](const ipc::v1::Node& node) {
      return IsWidget(node.element()) && DesktopRect::From(node.element().bounds())
                                             .Contains(DesktopPoint::From(step.points(0)));
    };
    const auto innermost = std::ranges::find_if(std::views::reverse(nodes), is_under);
    if (innermost != nodes.rend()) *step.add_elements() = innermost->element();
  }
  for (const std::string& id : ElementIdsOf(action)) {
    for (const ipc::v1::Node& named : lease.content->nodes) {
      if (named.element().id() != id) continue;
      const auto now = std::ranges::find(nodes, named.handle(), &ipc::v1::Node::handle);
      *step.add_elements() = (now == nodes.end() ? named : *now).element();
    }
  }
  if (is_first && GoesToFocus(action) && look_.content->focus.has_control()) {
    *step.add_elements() = look_.content->focus.control().element();
  }
  return step;
}

bool ShownWindow::MayReach(const ApprovalRule& rule) const {
  const ipc::v1::Focus& focus = look_.content->focus;
  return backseat::MayReach(
      rule, steps_,
      {look_.content->nodes, stored().outline.tree_quality() == v1::TREE_QUALITY_COMPLETE,
       focus.has_control() ? &focus.control().element() : nullptr});
}

v1::Proposal ShownWindow::Propose() const {
  v1::Proposal proposal;
  *proposal.mutable_observation() = stored().outline;
  proposal.mutable_observation()->mutable_image()->set_data(stored().image->bytes);
  *proposal.mutable_steps() = steps_;
  if (pasted_) proposal.set_clipboard_text(*pasted_);
  for (v1::ProposedStep& step : *proposal.mutable_steps()) {
    for (v1::Point& point : *step.mutable_points())
      point = ToImage(DesktopPoint::From(point), look_.info->frame).ToProto();
    for (v1::Element& element : *step.mutable_elements()) {
      element = InImage(element, look_.info->frame);
      element.clear_value();
    }
  }
  return proposal;
}

bool ShownWindow::HasSamePixels(const ipc::v1::GuardQuestion& question, int step) const {
  ipc::v1::GuardRequest request;
  *request.mutable_target() = look_.info->target;
  request.set_reference(look_.content->reference);
  request.set_omit_reference(true);
  request.set_focus_given(question.focus_given());
  for (const v1::ProposedStep& earlier : steps_ | std::views::take(step)) {
    request.mutable_hovered()->MergeFrom(earlier.points());
    for (const v1::Element& element : earlier.elements())
      *request.add_hovered() = DesktopRect::From(element.bounds()).Center().ToProto();
  }
  const auto compared = services_.capture.Call(request);
  if (!compared.ok()) return false;
  const std::vector<ipc::v1::Change> changes(compared->changes().begin(),
                                             compared->changes().end());
  const std::array contexts{ContextAt(look_, look_.info->image.Center(), list_)};
  const PixelVerdict verdict = JudgePixels(changes, contexts, /*whole_window=*/true);
  return verdict.refused.empty() && verdict.moving_rows.empty();
}

bool ShownWindow::HasSameTree() const {
  if (look_.content->nodes.empty()) return true;
  ipc::v1::InspectRequest request;
  *request.mutable_target() = look_.info->target;
  request.set_tree(true);
  const auto read = services_.input.Call(request);
  if (!read.ok()) return false;
  const std::vector<std::string> then = WordsOf(look_.content->nodes);
  const std::vector<std::string> now = WordsOf(read->tree().nodes());
  if (stored().outline.tree_quality() == v1::TREE_QUALITY_COMPLETE) return then == now;
  // Two reads of a tree that is too large need not end at the same place.
  const auto [in_then, in_now] = std::ranges::mismatch(then, now);
  return in_then == then.end() || in_now == now.end();
}

Refusal ShownWindow::WhyVoid() const {
  if (ReadClipboard() != pasted_) return RefuseVoid("the clipboard has changed");
  return WhyVoid({}, 0);
}

Refusal ShownWindow::WhyVoid(const ipc::v1::GuardQuestion& question, int step) const {
  // A step may scroll its element into view. The pixels come last, as they are quicker to read.
  const bool by_tree = question.step_begun() && ElementIdOf(steps_[step].action()) &&
                       stored().outline.tree_quality() == v1::TREE_QUALITY_COMPLETE;
  if (HasSameTree() && (by_tree || HasSamePixels(question, step))) return {};
  return RefuseVoid("the window has changed");
}

v1::ActionResult RefuseVoid(const std::string& cause) {
  return Refuse(v1::REASON_APPROVAL_VOID, "the approval is void, as " + cause +
                                              " since the person was asked; look again, and "
                                              "send the action anew if it still fits");
}

}  // namespace backseat
