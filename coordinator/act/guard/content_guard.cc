#include "coordinator/act/guard/content_guard.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "absl/strings/str_cat.h"
#include "common/base/error_reason.h"
#include "common/model/action_traits.h"
#include "common/model/elements.h"
#include "common/model/geometry.h"
#include "coordinator/act/guard/text_verdict.h"
#include "coordinator/act/guard/tree_verdict.h"
#include "coordinator/ops/limits.h"

namespace backseat {
namespace {

std::vector<ImageRect> FewAreas(std::vector<DesktopRect> areas, const v1::CaptureFrame& frame) {
  int gap = 16;
  do {
    areas = Clusters(std::move(areas), gap);
    gap *= 2;
  } while (areas.size() > limits::kChangedAreas);
  std::vector<ImageRect> few;
  for (const DesktopRect& area : areas) {
    const ImageRect rect = ToImage(area, frame);
    few.push_back({std::floor(rect.x) + 0.0, std::floor(rect.y) + 0.0, std::ceil(rect.width),
                   std::ceil(rect.height)});
  }
  return few;
}

}  // namespace

ContentGuard::ContentGuard(Services services, const Clock& clock, Lease lease,
                           const v1::ActRequest& request)
    : services_(services),
      clock_(clock),
      request_(request),
      step_(GuardedStep(request)),
      views_{{std::move(lease), {}}} {}

absl::StatusOr<CaptureMemory::Facts> ContentGuard::Compare(CaptureMemory& capture) {
  const Lease& lease = views_.front().lease;
  ipc::v1::GuardRequest request;
  *request.mutable_target() = lease.info->target;
  if (step_) request.set_reference(lease.content->reference);
  request.set_omit_reference(request_.refresh().skip());
  CaptureMemory::Facts facts = capture.LatestFacts();
  passed_ = clock_.Now();
  ASSIGN_OR_RETURN(compared_, capture.Guard(std::move(request), facts));
  reference_ = std::move(*compared_->mutable_reference());
  return facts;
}

absl::StatusOr<Refusal> ContentGuard::CheckBefore(const WindowList& list, const DropLeases& drops) {
  views_.resize(1);
  if (step_) views_.front().contexts = ContextsOf(views_.front().lease, request_, list);
  for (const v1::Action& action : request_.actions()) {
    const auto found = drops.find(action.drag().drop_observation_id());
    const std::optional<Lease> drop = found == drops.end() ? std::nullopt : found->second;
    if (step_ && drop && drop->content)
      views_.push_back({*drop, {ContextAt(*drop, PointsOf(action).back(), list)}});
  }
  if (!step_) return Refusal();
  ASSIGN_OR_RETURN(Refusal refusal, CheckViews({}, /*disturbed=*/false));
  if (refusal) passed_ = Instant();
  // The step's own checks give the more telling reason: a stale element, a moved focus. If they
  // find none, it asks the guard before it sends anything.
  if (refusal && step_ == 0 && PointsOf(request_.actions(0)).empty()) refusal.swap(deferred_);
  return refusal;
}

Refusal ContentGuard::Answer(const ipc::v1::GuardQuestion& question) {
  const Lease& lease = views_.front().lease;
  ipc::v1::GuardRequest guard;
  guard.set_omit_reference(true);
  guard.set_focus_given(question.focus_given());
  bool disturbed = question.step_begun();
  for (int i = 0; i < step_.value_or(0); ++i) {
    const v1::Action& action = request_.actions(i);
    disturbed |= action.has_scroll() || action.has_resize_window() || action.has_move_window();
    for (const ImagePoint point : PointsOf(action)) {
      *guard.add_hovered() = ToDesktop(point, lease.info->frame).ToProto();
    }
    for (const ipc::v1::Node& node : lease.content->nodes) {
      if (node.element().id() != ElementIdOf(action)) continue;
      *guard.add_hovered() = DesktopRect::From(node.element().bounds()).Center().ToProto();
    }
  }
  const absl::StatusOr<Refusal> refusal = CheckViews(std::move(guard), disturbed);
  if (!refusal.ok()) return RefuseForError(refusal.status());
  return *refusal || question.step_begun() ? *refusal : CheckCaret();
}

bool ContentGuard::MindsCaret() const {
  const std::vector<TargetContext>& contexts = views_.front().contexts;
  return !contexts.empty() && contexts.front().keys && !contexts.front().interrupts;
}

Refusal ContentGuard::CheckCaret() {
  const Lease& lease = views_.front().lease;
  const ipc::v1::Node& observed = lease.content->focus.control();
  if (!MindsCaret() || observed.caret().empty()) return {};
  ipc::v1::InspectRequest inspect;
  *inspect.mutable_target() = lease.info->target;
  const auto read = services_.input.Call(inspect);
  if (!read.ok()) return RefuseForError(read.status());
  const ipc::v1::Node& now = read->focus().control();
  if (now.handle() != observed.handle() || !HasCaretMoved(observed.caret(), now.caret())) return {};
  return Refuse(v1::REASON_CONTENT_CHANGED, kCaretHasMoved);
}

absl::StatusOr<Refusal> ContentGuard::CheckViews(ipc::v1::GuardRequest own, bool disturbed) {
  changed_.clear();
  ipc::v1::GuardRequest other;
  other.set_omit_reference(true);
  other.set_focus_given(own.focus_given());
  ASSIGN_OR_RETURN(Refusal refusal, Check(views_.front(), std::move(own), disturbed));
  for (size_t i = 1; i < views_.size() && !refusal; ++i) {
    ASSIGN_OR_RETURN(refusal, Check(views_[i], other, /*disturbed=*/false));
    if (refusal) refusal->set_message("drop_observation_id: " + refusal->message());
  }
  return refusal;
}

absl::StatusOr<Refusal> ContentGuard::Check(const View& view, ipc::v1::GuardRequest request,
                                            bool disturbed) {
  const ObservationContent& content = *view.lease.content;
  // After the batch's own scrolling, pixels say nothing of an element. A point has only them.
  const bool by_tree = disturbed && view.contexts.front().node && !view.contexts.front().point;
  PixelVerdict pixels;
  if (!by_tree) {
    if (!compared_) {
      *request.mutable_target() = view.lease.info->target;
      request.set_reference(content.reference);
      ASSIGN_OR_RETURN(compared_, services_.capture.Call(request));
    }
    const ipc::v1::GuardResponse found = *std::exchange(compared_, std::nullopt);
    const std::vector<ipc::v1::Change> changes(found.changes().begin(), found.changes().end());
    pixels = JudgePixels(changes, view.contexts, request_.guard_whole_window());
  }
  std::optional<Nodes> tree;
  const LiveTree live = [&]() -> const Nodes& {
    if (!tree) tree = ReadTree(*view.lease.info);
    return *tree;
  };
  if (Refusal refusal = CheckPixels(view, pixels, live)) return refusal;
  if (&view == &views_.front()) changed_ = pixels.elsewhere;
  ASSIGN_OR_RETURN(const ipc::v1::Node* node, CheckTree(view, pixels, by_tree, live));
  if (node == nullptr) return Refusal();
  const std::optional<DesktopRect> place = PlaceOf(*node);
  return RefuseFor(view, place ? std::vector{*place} : std::vector<DesktopRect>(),
                   absl::StrCat("element ", node->element().id()), !pixels.moving_rows.empty());
}

Refusal ContentGuard::CheckPixels(const View& view, PixelVerdict& pixels, const LiveTree& live) {
  const auto words_at = [&](const DesktopRect& line) {
    const std::string before = WordsAt(view.lease.content->nodes, line);
    const std::string now = live().ok() ? WordsAt(*live(), line) : "";
    return before.empty() ? now : absl::StrCat(before, "\n", now);
  };
  if (!pixels.refused.empty()) {
    if (!pixels.ticking_line || !IsTimer(words_at(*pixels.ticking_line)))
      return RefuseFor(view, pixels.refused, "the picture", pixels.restless);
    pixels.elsewhere.insert(pixels.elsewhere.end(), pixels.refused.begin(), pixels.refused.end());
  }
  const auto in_tree = [](const TargetContext& context) { return context.node.has_value(); };
  if (!pixels.moving_rows.empty() && !std::ranges::all_of(view.contexts, in_tree)) {
    return RefuseFor(view, pixels.moving_rows, "the picture", /*restless=*/true);
  }
  for (const FarText& text : pixels.far_texts) {
    if (Matters(text, words_at(text.line)))
      return RefuseFor(view, {&text.line, 1}, "a value", /*restless=*/false);
  }
  return {};
}

ContentGuard::Nodes ContentGuard::ReadTree(const ObservationInfo& info) {
  if (!info.target.has_window()) return absl::NotFoundError("a display has no tree");
  ipc::v1::InspectRequest inspect;
  *inspect.mutable_target() = info.target;
  inspect.set_tree(true);
  inspect.set_raw(info.options.tree.raw());
  ASSIGN_OR_RETURN(auto read, services_.input.Call(inspect));
  if (read.tree().quality() == v1::TREE_QUALITY_UNAVAILABLE) {
    return WithReason(absl::UnavailableError(read.tree().problem().message()), "APP_UNRESPONSIVE");
  }
  auto& nodes = *read.mutable_tree()->mutable_nodes();
  return std::vector<ipc::v1::Node>(std::make_move_iterator(nodes.begin()),
                                    std::make_move_iterator(nodes.end()));
}

absl::StatusOr<const ipc::v1::Node*> ContentGuard::CheckTree(const View& view,
                                                             const PixelVerdict& pixels,
                                                             bool disturbed, const LiveTree& live) {
  const ObservationContent& content = *view.lease.content;
  const auto unseen = [&](const TargetContext& context) {
    return HasUnseenParts(content.nodes, context);
  };
  const bool must_know = disturbed || !pixels.moving_rows.empty();
  if (content.nodes.empty() ||
      !(must_know || !pixels.doubts.empty() || std::ranges::any_of(view.contexts, unseen)))
    return nullptr;
  RETURN_IF_ERROR(live().status());
  const TreeComparison comparison{content.nodes, *live(), pixels.doubts, pixels.elsewhere,
                                  disturbed};
  // A later step's point is for the window as the batch will have left it.
  for (const TargetContext& context :
       std::span(view.contexts).first(disturbed ? 1 : view.contexts.size())) {
    if (const ipc::v1::Node* changed = comparison.FirstChange(context)) return changed;
  }
  return nullptr;
}

Refusal ContentGuard::RefuseFor(const View& view, std::span<const DesktopRect> areas,
                                absl::string_view what, bool restless) {
  const std::vector<DesktopRect> all(areas.begin(), areas.end());
  if (&view == &views_.front()) changed_ = all;
  std::string message =
      absl::StrCat(what, restless ? " keeps changing" : " has changed since the observation");
  if (!all.empty()) {
    const ImageRect first = FewAreas(all, view.lease.info->frame).front();
    absl::StrAppend(&message, " at ", first.x, ",", first.y, " ", first.width, "x", first.height);
  }
  absl::StrAppend(
      &message, ", so the action may mean something else; ",
      restless ? "wait until it rests, or if it has no bearing" : "use a fresh observation, or",
      " set allow_content_change");
  return Refuse(v1::REASON_CONTENT_CHANGED, std::move(message));
}

void ContentGuard::Mark(ipc::v1::Batch& batch) const {
  if (!MindsCaret() && batch.focus().has_control())
    batch.mutable_focus()->mutable_control()->clear_caret();
  if (!step_) return;
  batch.mutable_guarded()->set_index(*step_);
  batch.mutable_guarded()->set_checked_nanos(Duration(passed_.time_since_epoch()).count());
}

void ContentGuard::Report(v1::ActionResult& result) const {
  for (const ImageRect& area : FewAreas(changed_, views_.front().lease.info->frame)) {
    *result.add_changed_areas() = area.ToProto();
  }
}

}  // namespace backseat
