#include "coordinator/observe/observer.h"

#include <algorithm>
#include <future>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"
#include "common/base/error_reason.h"
#include "common/crypto/digest.h"
#include "common/model/windows.h"
#include "common/state/journal/receipt.h"
#include "coordinator/access/permissions.h"
#include "coordinator/observe/element_list.h"
#include "coordinator/observe/tree_reply.h"
#include "coordinator/windows/window_selector.h"

namespace backseat {
namespace {

constexpr int kTries = 5;
// The receipt, the frame, the focus and the like.
constexpr size_t kOutlineBytes = 3000;
constexpr size_t kLeastBudget = 1000;

// What the image and the tree may take together.
size_t BudgetOf(const ObservationOrder& order, const ObservationDraft& draft) {
  const size_t limit = order.caller.ReplyBytes(order.options.image.max_reply_bytes());
  const size_t taken =
      kOutlineBytes + draft.info.target.ByteSizeLong() + order.other_bytes(draft.list);
  return std::max(limit, taken + kLeastBudget) - taken;
}

DesktopRect RegionOf(const DesktopRect& offsets, const ipc::v1::Target& target) {
  const DesktopRect bounds = BoundsOf(target);
  return {bounds.x + offsets.x, bounds.y + offsets.y, offsets.width, offsets.height};
}

absl::Status Restless() {
  return WithReason(absl::AbortedError("the window keeps moving or resizing; observe it again"),
                    "WINDOW_MOVED");
}

void SetFocus(const ObservationContent& content, const v1::CaptureFrame& frame,
              v1::Observation& reply) {
  if (!content.focus.has_control()) return;
  const ipc::v1::Node& control = content.focus.control();
  const auto listed = std::ranges::find(content.nodes, control.handle(), &ipc::v1::Node::handle);
  v1::Element& focus = *reply.mutable_focus();
  focus = InImage(listed == content.nodes.end() ? control.element() : listed->element(), frame);
  focus.clear_value();
  focus.set_focused(true);
}

}  // namespace

Observer::Observer(Services services, LeaseTable& leases, const Clock& clock, ReceiptSigner signer,
                   std::string desktop_id, Duration default_lifetime)
    : services_(services),
      leases_(leases),
      clock_(clock),
      signer_(std::move(signer)),
      desktop_id_(std::move(desktop_id)),
      default_lifetime_(default_lifetime) {}

absl::StatusOr<v1::Observation> Observer::Observe(const Caller& caller,
                                                  const v1::ObserveRequest& request) {
  ObservationOrder order;
  order.caller = caller;
  order.session_id = request.session_id();
  order.options = {OrDefault(request.mode()), request.image(), request.tree(),
                   request.has_lease_ttl() ? FromProto(request.lease_ttl()) : default_lifetime_};
  order.earlier = Named(caller, request.tree());
  order.wants_latest = request.tree().diff() && request.tree().previous_observation_id().empty() &&
                       request.tree().known_observation_ids().empty();
  order.select = [&](const WindowList& list) {
    return request.has_display() ? TargetOf(SelectDisplay(list, request.display()))
                                 : TargetOf(SelectWindow(list, request.window()));
  };
  if (request.has_zoom()) RETURN_IF_ERROR(AimZoom(request.zoom(), order));
  ASSIGN_OR_RETURN(ObservationDraft observed, Take(order));
  return std::move(observed.reply);
}

std::vector<Lease> Observer::Named(const Caller& caller, const v1::TreeOptions& options) {
  std::vector<Lease> named;
  const auto add = [&](const std::string& id) {
    if (std::optional<Lease> lease = leases_.Find(caller.name(), id)) named.push_back(*lease);
  };
  add(options.previous_observation_id());
  std::ranges::for_each(options.known_observation_ids(), add);
  return named;
}

absl::Status Observer::AimZoom(const v1::Zoom& zoom, ObservationOrder& order) {
  const std::optional<Lease> source = leases_.Find(order.caller.name(), zoom.observation_id());
  if (!source) {
    return WithReason(absl::NotFoundError("zoom.observation_id names none of this caller's recent "
                                          "observations; observe again"),
                      "OBSERVATION_NOT_FOUND");
  }
  const std::shared_ptr<const ObservationInfo> seen = source->info;
  const ImageRect region = ImageRect::From(zoom.region()).Intersection(seen->image);
  if (region.empty()) {
    return absl::InvalidArgumentError(absl::StrCat("zoom.region is outside the image, which is ",
                                                   seen->image.width, "x", seen->image.height));
  }
  const DesktopRect then = BoundsOf(seen->target);
  const DesktopRect on_desktop = ToDesktop(region, seen->frame);
  order.region = {on_desktop.x - then.x, on_desktop.y - then.y, on_desktop.width,
                  on_desktop.height};
  if (order.options.tree.previous_observation_id().empty())
    order.earlier.insert(order.earlier.begin(), *source);
  order.select = [seen, then](const WindowList& list) -> absl::StatusOr<ipc::v1::Target> {
    ASSIGN_OR_RETURN(ipc::v1::Target target, FindAgain(list, seen->target));
    const DesktopRect now = BoundsOf(target);
    if (now.width == then.width && now.height == then.height) return target;
    return WithReason(absl::FailedPreconditionError(
                          "its size has changed since zoom.observation_id; observe it again"),
                      "WINDOW_MOVED");
  };
  return absl::OkStatus();
}

absl::StatusOr<ObservationDraft> Observer::Take(const ObservationOrder& order) {
  // The action before a refresh may have outlasted its caller's rights.
  RETURN_IF_ERROR(order.caller.StillValid());
  RETURN_IF_ERROR(CheckScope(order.caller, Scope::kObserve, "an observation"));
  // No grant that we gave up on may type on behind a new lease.
  if (order.options.lifetime > Duration::zero()) RETURN_IF_ERROR(services_.input.AwaitReady());
  // Mostly no window has changed, so the target is first picked from the latest facts. The call for
  // pixels tells whether that was right.
  CaptureMemory::Facts facts = capture_.LatestFacts();
  for (int tries = facts ? 0 : 1;; ++tries) {
    ObservationDraft draft;
    draft.tick = leases_.Tick();
    ASSIGN_OR_RETURN(draft.facts, tries == 0 ? facts : capture_.ReadFacts());
    const absl::Status read = Read(order, draft);
    if (read.ok()) {
      RETURN_IF_ERROR(Publish(order, draft));
      return draft;
    }
    const bool lost = absl::IsUnavailable(read) || absl::IsDeadlineExceeded(read);
    if (lost || tries == kTries || (tries > 0 && !absl::IsAborted(read))) return read;
  }
}

// ABORTED when the target changed meanwhile.
absl::Status Observer::Read(const ObservationOrder& order, ObservationDraft& draft) {
  draft.list = FilterWindows(*draft.facts, order.caller.apps());
  ASSIGN_OR_RETURN(const ipc::v1::Target target, order.select(draft.list));
  draft.info.target = target;
  draft.info.options = order.options;
  draft.previous = Previous(order, target);
  if (draft.previous) {
    // Even where its tree is forgotten or none is read, so that no kept id comes to name another.
    draft.info.last_element_number = draft.previous->info->last_element_number;
    if (!draft.previous->content) draft.previous.reset();
  } else {
    for (const Lease& look : order.looks) {
      if (!SameIdentity(look.info->target.window(), target.window())) continue;
      draft.info.last_element_number = look.info->last_element_number;
    }
  }
  const size_t budget = BudgetOf(order, draft);
  if (order.options.mode == v1::OBSERVE_MODE_PIXELS) return Capture(order, budget, draft);
  const Cancellation unwanted;
  // A kept tree is brought up to date after the picture, or what is drawn between the two would be
  // in no comparison.
  const std::optional<KeptReading> kept = TakeKept(target, order.options);
  auto inspection = std::async(kept ? std::launch::deferred : std::launch::async,
                               [&] { return Inspect(target, order.options, kept, unwanted); });
  const absl::Cleanup give_up = [&] { unwanted.Cancel(); };
  // Marks need the tree first.
  const bool marked = order.options.image.mark_elements();
  if (!marked) RETURN_IF_ERROR(Capture(order, budget, draft));
  ipc::v1::InspectResponse inspected = inspection.get();
  // With marks the picture is later than the tree, and cannot vouch for it.
  if (inspected.kept_as() != 0 && !marked) {
    const std::scoped_lock lock(mutex_);
    kept_ = {inspected.kept_as(), target.window().id(), draft.capture.reference()};
  }
  draft.content.focus = std::move(*inspected.mutable_focus());
  draft.tree = std::move(*inspected.mutable_tree());
  std::ranges::move(*draft.tree.mutable_nodes(), std::back_inserter(draft.content.nodes));
  draft.tree.clear_nodes();
  const Handles cropped =
      order.region ? CropNodes(RegionOf(*order.region, target), draft.content.nodes) : Handles();
  if (std::optional<Lease>& previous = draft.previous) {
    const DesktopRect then = BoundsOf(previous->info->target);
    const DesktopRect now = BoundsOf(target);
    previous->content =
        SetAside(previous->content, cropped, {now.x - then.x, now.y - then.y}, draft.content);
  }
  std::vector<const ObservationContent*> numbered;
  if (draft.previous) numbered.push_back(draft.previous->content.get());
  for (const std::vector<Lease>* leases : {&order.earlier, &order.looks}) {
    for (const Lease& lease : *leases) {
      if (lease.content && lease.info->last_element_number == draft.info.last_element_number) {
        numbered.push_back(lease.content.get());
      }
    }
  }
  NumberNodes(numbered, *draft.info.last_element_number, draft.content);
  if (marked) RETURN_IF_ERROR(Capture(order, budget, draft));
  if (draft.content.nodes.empty()) return absl::OkStatus();

  RETURN_IF_ERROR(FitReply(order, draft));
  // The elements' bounds are true only if the window stood still throughout.
  const bool stood = DesktopRect::From(inspected.bounds()) == BoundsOf(target) &&
                     BoundsOf(draft.info.target) == BoundsOf(target);
  return stood ? absl::OkStatus() : Restless();
}

ipc::v1::InspectResponse Observer::Inspect(const ipc::v1::Target& target,
                                           const ObserveOptions& options,
                                           const std::optional<KeptReading>& kept,
                                           const Cancellation& cancellation) {
  ipc::v1::InspectRequest request;
  *request.mutable_target() = target;
  request.set_tree(options.mode == v1::OBSERVE_MODE_ACCESSIBILITY);
  request.set_raw(options.tree.raw());
  if (request.tree() && !request.raw() && target.has_window()) {
    *request.mutable_drawn() = kept ? DrawnSince(*kept, target) : ipc::v1::DrawnSince();
  }
  auto inspected = services_.input.Call(request, {.cancellation = cancellation});
  if (inspected.ok()) return *std::move(inspected);
  // The image is still worth having.
  ipc::v1::InspectResponse nothing;
  nothing.mutable_focus()->set_unanswered(true);
  if (request.tree()) {
    nothing.mutable_tree()->set_quality(v1::TREE_QUALITY_UNAVAILABLE);
    v1::TreeProblem& problem = *nothing.mutable_tree()->mutable_problem();
    problem.set_failure(v1::TREE_FAILURE_NO_SERVICE);
    problem.set_message(std::string(inspected.status().message()));
  }
  return nothing;
}

std::optional<Observer::KeptReading> Observer::TakeKept(const ipc::v1::Target& target,
                                                        const ObserveOptions& options) {
  if (options.mode != v1::OBSERVE_MODE_ACCESSIBILITY || options.tree.raw()) return std::nullopt;
  const std::scoped_lock lock(mutex_);
  if (!target.has_window() || kept_.window_id != target.window().id()) return std::nullopt;
  return std::exchange(kept_, {});
}

ipc::v1::DrawnSince Observer::DrawnSince(const KeptReading& kept, const ipc::v1::Target& target) {
  ipc::v1::GuardRequest request;
  *request.mutable_target() = target;
  request.set_reference(kept.reference);
  request.set_omit_reference(true);
  CaptureMemory::Facts facts = capture_.LatestFacts();
  const auto compared = capture_.Guard(std::move(request), facts);
  ipc::v1::DrawnSince drawn;
  if (!compared.ok()) return drawn;
  drawn.set_reading(kept.id);
  for (const ipc::v1::Change& change : compared->changes()) *drawn.add_areas() = change.bounds();
  return drawn;
}

absl::Status Observer::Capture(const ObservationOrder& order, size_t max_bytes,
                               ObservationDraft& draft) {
  ObservationInfo& info = draft.info;
  ipc::v1::CaptureRequest request;
  *request.mutable_target() = info.target;
  *request.mutable_image() = order.options.image;
  if (const size_t asked = order.options.image.max_bytes(); asked != 0) {
    max_bytes = std::min(max_bytes, std::max(asked, kLeastBudget));
  }
  request.set_max_bytes(static_cast<uint32_t>(max_bytes));
  if (order.region) *request.mutable_region() = RegionOf(*order.region, info.target).ToProto();
  if (order.options.image.mark_elements()) {
    for (ipc::v1::Mark& mark : MarksFor(draft.content.nodes))
      *request.add_marks() = std::move(mark);
  }
  for (const v1::Rect& cover : covers_.In(info.target, draft.list)) *request.add_covers() = cover;
  draft.time = clock_.WallNow();
  const CaptureMemory::Facts known = draft.facts;
  auto captured = capture_.Capture(std::move(request), draft.facts, draft.stored->image);
  // If it is gone, selecting again says so best.
  if (absl::IsNotFound(captured.status()) || absl::IsAborted(captured.status())) return Restless();
  ASSIGN_OR_RETURN(draft.capture, std::move(captured));
  if (draft.facts != known) {
    // The picture stands if the choice does, and it still fits.
    draft.list = FilterWindows(*draft.facts, order.caller.apps());
    ASSIGN_OR_RETURN(const ipc::v1::Target again, order.select(draft.list));
    if (!SameIdentity(again.window(), info.target.window()) ||
        again.display().id() != info.target.display().id() ||
        (order.region && BoundsOf(again) != BoundsOf(info.target)))
      return Restless();
    info.target = again;
    if (draft.stored->image->bytes.size() > BudgetOf(order, draft)) return Restless();
  }
  const ipc::v1::CaptureResponse& response = draft.capture;
  if (order.region && BoundsOf(response.target()) != BoundsOf(info.target)) return Restless();
  if (info.target.has_window()) {
    *info.target.mutable_window()->mutable_bounds() = response.target().window().bounds();
  } else {
    *info.target.mutable_display() = response.target().display();
  }
  info.frame = response.frame();
  info.image = {0, 0, 1.0 * response.image().width(), 1.0 * response.image().height()};
  if (order.options.image.has_canvas()) {
    // A point in the padding would land on whatever lies beside the target.
    info.image =
        info.image.Intersection(ToImage(DesktopRect::From(info.frame.bounds()), info.frame));
  }
  return absl::OkStatus();
}

// When both do not fit, the image and the tree each keep at least half the budget.
absl::Status Observer::FitReply(const ObservationOrder& order, ObservationDraft& draft) {
  const size_t budget = BudgetOf(order, draft);
  const Lease* previous = draft.previous_or_null();
  const auto cut_tree = [&](size_t room) {
    if (!CutToFit(room, draft.info, previous, draft.content.nodes)) return;
    draft.tree.set_quality(v1::TREE_QUALITY_TRUNCATED);
    draft.tree.mutable_problem()->set_message(
        "the tree was cut to fit the reply; raise image.max_reply_bytes, or zoom");
  };
  const size_t image_bytes = draft.stored->image->bytes.size();
  cut_tree(budget - std::min(image_bytes, budget / 2));
  if (image_bytes <= budget / 2) return absl::OkStatus();
  const size_t tree_bytes = TreeReply(draft.content.nodes, draft.info, previous).ByteSizeLong();
  if (image_bytes + tree_bytes <= budget) return absl::OkStatus();
  RETURN_IF_ERROR(Capture(order, budget - tree_bytes, draft));
  // At another scale the bounds take other room.
  cut_tree(budget - draft.stored->image->bytes.size());
  return absl::OkStatus();
}

std::optional<Lease> Observer::Previous(const ObservationOrder& order,
                                        const ipc::v1::Target& target) {
  const auto is_of_target = [&](const Lease& lease) {
    return SameIdentity(lease.info->target.window(), target.window());
  };
  const auto named = std::ranges::find_if(order.earlier, is_of_target);
  if (named != order.earlier.end()) return *named;
  if (!order.wants_latest) return std::nullopt;
  const std::optional<Lease> latest = leases_.LatestTree(order.caller.name(), target.window().id());
  return latest && is_of_target(*latest) ? latest : std::nullopt;
}

// Whether the caller has the target's present picture from the previous observation.
bool Observer::HasPicture(const ObservationOrder& order, const ObservationDraft& draft) {
  const Lease* previous = draft.previous_or_null();
  if (previous == nullptr || !previous->info->image_given || order.options.image.mark_elements() ||
      previous->info->frame.SerializeAsString() != draft.info.frame.SerializeAsString()) {
    return false;
  }
  ipc::v1::GuardRequest request;
  *request.mutable_target() = draft.info.target;
  request.set_reference(previous->content->reference);
  request.set_omit_reference(true);
  CaptureMemory::Facts facts = draft.facts;
  const auto compared = capture_.Guard(std::move(request), facts);
  return compared.ok() && std::ranges::all_of(compared->changes(), [](const auto& change) {
           return change.kind() == ipc::v1::CHANGE_KIND_CARET;
         });
}

absl::Status Observer::Publish(const ObservationOrder& order, ObservationDraft& draft) {
  const ObserveOptions& options = order.options;
  const bool leased = options.lifetime > Duration::zero();
  ObservationInfo& info = draft.info;
  info.id = RandomHex(16);
  info.caller = order.caller.name();
  info.session_id = order.session_id;
  info.follows_action = order.follows_action;
  info.lapsed = [caller = order.caller] { return !caller.StillValid().ok(); };

  v1::Observation& reply = draft.reply;
  if (options.mode == v1::OBSERVE_MODE_ACCESSIBILITY) {
    reply = TreeReply(draft.content.nodes, info, draft.previous_or_null());
  }
  if (options.tree.has_read() || !options.tree.read_element_id().empty()) {
    if (!options.tree.has_read() && !Previous(order, info.target)) {
      return WithReason(
          absl::NotFoundError("tree.read_element_id needs a previous observation of the window"),
          "OBSERVATION_NOT_FOUND");
    }
    RETURN_IF_ERROR(AddElementText(draft.content.nodes, options.tree, reply));
    if (reply.ByteSizeLong() + draft.stored->image->bytes.size() > BudgetOf(order, draft)) {
      return absl::ResourceExhaustedError("the text does not fit; raise image.max_reply_bytes");
    }
  }
  StoredObservation* stored = draft.stored.get();
  ipc::v1::CaptureResponse& capture = draft.capture;
  stored->tree.bytes = TreeBytes(reply.elements());
  stored->tree.sha256 = Sha256Hex(stored->tree.bytes);

  v1::Observation& outline = stored->outline;
  outline.set_id(info.id);
  outline.set_mode(options.mode);
  if (info.target.has_window()) *outline.mutable_window() = info.target.window();
  if (info.target.has_display()) *outline.mutable_display() = info.target.display();
  *outline.mutable_image() = capture.image();
  *outline.mutable_frame() = info.frame;
  outline.set_tree_quality(draft.tree.quality());
  if (draft.tree.has_problem()) *outline.mutable_tree_problem() = draft.tree.problem();
  for (const v1::Rect& popup : capture.popups()) {
    *outline.add_popups() = ToImage(DesktopRect::From(popup), info.frame).ToProto();
  }
  if (const v1::Window* dialog = BlockingDialog(draft.list.windows, info.target.window());
      dialog != nullptr && info.target.has_window()) {
    *outline.mutable_blocked_by() = *dialog;
  }
  outline.set_image_unchanged(options.image.omit_unchanged() && HasPicture(order, draft));
  info.image_given = outline.image_unchanged() || !options.image.omit_data();
  *outline.mutable_capture_time() = ToProto(draft.time);
  if (leased) {
    *outline.mutable_expire_time() = ToProto(
        clock_.WallNow() + std::chrono::duration_cast<WallTime::duration>(options.lifetime));
  }

  v1::ObservationStatement statement;
  BindObservation(outline, statement);
  statement.set_desktop_id(desktop_id_);
  statement.set_caller(order.caller.name());
  statement.set_image_sha256(stored->image->sha256);
  statement.set_tree_sha256(stored->tree.sha256);
  *outline.mutable_receipt() = SignReceipt(statement, signer_.key());
  info.receipt_sha256 = ReceiptDigest(outline.receipt());

  reply.MergeFrom(outline);
  SetFocus(draft.content, info.frame, reply);
  if (!options.image.omit_data() && !outline.image_unchanged()) {
    reply.mutable_image()->set_data(stored->image->bytes);
  }
  if (options.tree.omit_elements()) reply.clear_elements();

  draft.content.reference = std::move(*capture.mutable_reference());
  draft.lease = {.state = leased ? LeaseState::kOpen : LeaseState::kLookOnly,
                 .info = std::make_shared<const ObservationInfo>(std::move(info)),
                 .content = std::make_shared<const ObservationContent>(std::move(draft.content)),
                 .stored = draft.stored,
                 .tick = draft.tick,
                 .expiry = clock_.Now() + options.lifetime,
                 .hold_id = order.hold_id};
  if (!order.is_look) leases_.Add(draft.lease);
  return absl::OkStatus();
}

v1::ObserveMode OrDefault(v1::ObserveMode mode) {
  return mode == v1::OBSERVE_MODE_UNSPECIFIED ? v1::OBSERVE_MODE_ACCESSIBILITY : mode;
}

}  // namespace backseat
