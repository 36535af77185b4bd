#include "coordinator/observe/observer.h"

#include <algorithm>
#include <future>

#include "absl/strings/str_cat.h"
#include "common/base/error_reason.h"
#include "common/crypto/digest.h"
#include "common/state/journal/receipt.h"
#include "coordinator/access/permissions.h"
#include "coordinator/observe/element_list.h"
#include "coordinator/observe/tree_reply.h"
#include "coordinator/windows/target.h"
#include "coordinator/windows/window_selector.h"

namespace backseat {
namespace {

constexpr int kTries = 5;
// The receipt, the frame, the focus and the like.
constexpr size_t kOutlineBytes = 3000;
constexpr size_t kLeastBudget = 1000;

// What the image and the tree may take together.
size_t BudgetOf(const Look& look, const ipc::v1::Target& target) {
  const size_t limit = look.caller.ReplyBytes(look.options.image.max_reply_bytes());
  const size_t taken = kOutlineBytes + target.ByteSizeLong() + look.other_bytes;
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

void SetFocus(const Detail& detail, const v1::CaptureFrame& frame, v1::Observation& reply) {
  if (!detail.focus.has_control()) return;
  const ipc::v1::Node& control = detail.focus.control();
  const auto listed = std::ranges::find(detail.nodes, control.handle(), &ipc::v1::Node::handle);
  v1::Element& focus = *reply.mutable_focus();
  focus = InImage(listed == detail.nodes.end() ? control.element() : listed->element(), frame);
  focus.clear_value();
  focus.set_focused(true);
}

}  // namespace

// What has been read of a target so far.
struct Observer::Reading {
  uint64_t tick = 0;
  WallTime time;
  Sighting sighting;
  Detail detail;
  std::optional<Lease> previous;
  // Without its nodes, which are in `detail`.
  ipc::v1::Tree tree;
  // Set if the target was picked from an earlier survey.
  std::string survey_digest;
  Captured capture;

  const Lease* previous_or_null() const { return previous ? &*previous : nullptr; }
};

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
  Look look;
  look.caller = caller;
  look.session_id = request.session_id();
  look.options = {OrDefault(request.mode()), request.image(), request.tree(),
                  request.has_lease_ttl() ? FromProto(request.lease_ttl()) : default_lifetime_};
  look.previous = leases_.Find(caller.name(), request.tree().previous_observation_id());
  look.wants_latest = request.tree().diff() && request.tree().previous_observation_id().empty();
  look.select = [&](const Scene& scene) {
    return request.has_display() ? TargetOf(SelectDisplay(scene, request.display()))
                                 : TargetOf(SelectWindow(scene, request.window()));
  };
  if (request.has_zoom()) RETURN_IF_ERROR(AimZoom(request.zoom(), look));
  ASSIGN_OR_RETURN(Observed observed, Take(look));
  return std::move(observed.reply);
}

absl::Status Observer::AimZoom(const v1::Zoom& zoom, Look& look) {
  const std::optional<Lease> source = leases_.Find(look.caller.name(), zoom.observation_id());
  if (!source) {
    return WithReason(absl::NotFoundError("zoom.observation_id names none of this caller's recent "
                                          "observations; observe again"),
                      "OBSERVATION_NOT_FOUND");
  }
  const std::shared_ptr<const Sighting> seen = source->sighting;
  const ImageRect region = ImageRect::From(zoom.region()).Intersection(seen->image);
  if (region.empty()) {
    return absl::InvalidArgumentError(absl::StrCat("zoom.region is outside the image, which is ",
                                                   seen->image.width, "x", seen->image.height));
  }
  const DesktopRect then = BoundsOf(seen->target);
  const DesktopRect on_desktop = ToDesktop(region, seen->frame);
  look.region = {on_desktop.x - then.x, on_desktop.y - then.y, on_desktop.width, on_desktop.height};
  if (look.options.tree.previous_observation_id().empty()) look.previous = source;
  look.select = [seen, then](const Scene& scene) -> absl::StatusOr<ipc::v1::Target> {
    ASSIGN_OR_RETURN(ipc::v1::Target target, FindAgain(scene, seen->target));
    const DesktopRect now = BoundsOf(target);
    if (now.width == then.width && now.height == then.height) return target;
    return WithReason(absl::FailedPreconditionError(
                          "its size has changed since zoom.observation_id; observe it again"),
                      "WINDOW_MOVED");
  };
  return absl::OkStatus();
}

absl::StatusOr<Observed> Observer::Take(const Look& look) {
  // The action before a refresh may have outlasted its caller's rights.
  RETURN_IF_ERROR(look.caller.StillValid());
  RETURN_IF_ERROR(CheckScope(look.caller, Scope::kObserve, "an observation"));
  // No grant that we gave up on may type on behind a new lease.
  if (look.options.lifetime > Duration::zero()) RETURN_IF_ERROR(services_.input.AwaitReady());
  // Mostly no window has changed, and then pixels take one call. An error is not final yet.
  CaptureMemory::SharedSurvey earlier = capture_.LatestSurvey();
  if (earlier && look.options.mode == v1::OBSERVE_MODE_PIXELS) {
    absl::StatusOr<Reading> reading = Read(look, std::move(earlier));
    if (reading.ok()) return Publish(look, *std::move(reading));
    if (absl::IsUnavailable(reading.status()) || absl::IsDeadlineExceeded(reading.status())) {
      return reading.status();
    }
  }
  for (int tries = 1;; ++tries) {
    absl::StatusOr<Reading> reading = Read(look, nullptr);
    if (reading.ok()) return Publish(look, *std::move(reading));
    if (!absl::IsAborted(reading.status()) || tries == kTries) return reading.status();
  }
}

// ABORTED when the target changed meanwhile.
absl::StatusOr<Observer::Reading> Observer::Read(const Look& look,
                                                 CaptureMemory::SharedSurvey earlier) {
  Reading reading;
  reading.tick = leases_.Tick();
  if (earlier) reading.survey_digest = earlier->digest();
  ASSIGN_OR_RETURN(const auto survey, earlier ? std::move(earlier) : capture_.Survey());
  ASSIGN_OR_RETURN(const ipc::v1::Target target,
                   look.select(FilterWindows(*survey, look.caller.apps())));
  reading.sighting.target = target;
  reading.sighting.options = look.options;
  reading.previous = Previous(look, target);
  if (reading.previous) {
    // Even where its tree is forgotten or none is read, so that no kept id comes to name another.
    reading.sighting.last_element_number = reading.previous->sighting->last_element_number;
    if (!reading.previous->detail) reading.previous.reset();
  }
  const size_t budget = BudgetOf(look, target);
  if (look.options.mode == v1::OBSERVE_MODE_PIXELS) {
    RETURN_IF_ERROR(Capture(look, budget, reading));
    return reading;
  }

  auto inspection = std::async(std::launch::async, [&] { return Inspect(target, look.options); });
  // Marks need the tree first.
  const bool marked = look.options.image.mark_elements();
  if (!marked) RETURN_IF_ERROR(Capture(look, budget, reading));
  ipc::v1::InspectResponse inspected = inspection.get();
  reading.detail.focus = std::move(*inspected.mutable_focus());
  reading.tree = std::move(*inspected.mutable_tree());
  std::ranges::move(*reading.tree.mutable_nodes(), std::back_inserter(reading.detail.nodes));
  reading.tree.clear_nodes();
  const Handles cropped =
      look.region ? CropNodes(RegionOf(*look.region, target), reading.detail.nodes) : Handles();
  if (std::optional<Lease>& previous = reading.previous) {
    const DesktopRect then = BoundsOf(previous->sighting->target);
    const DesktopRect now = BoundsOf(target);
    previous->detail =
        SetAside(previous->detail, cropped, {now.x - then.x, now.y - then.y}, reading.detail);
  }
  NumberNodes(reading.previous ? reading.previous->detail.get() : nullptr,
              reading.sighting.last_element_number, reading.detail);
  if (marked) RETURN_IF_ERROR(Capture(look, budget, reading));
  if (reading.detail.nodes.empty()) return reading;

  RETURN_IF_ERROR(FitReply(look, reading));
  // The elements' bounds are true only if the window stood still throughout.
  ASSIGN_OR_RETURN(const Scene afterwards, services_.Survey(look.caller));
  const absl::StatusOr<ipc::v1::Target> again = FindAgain(afterwards, target);
  if (!again.ok() || BoundsOf(*again) != BoundsOf(target) ||
      BoundsOf(reading.sighting.target) != BoundsOf(target)) {
    return Restless();
  }
  return reading;
}

ipc::v1::InspectResponse Observer::Inspect(const ipc::v1::Target& target,
                                           const LookOptions& options) {
  ipc::v1::InspectRequest request;
  *request.mutable_target() = target;
  request.set_tree(options.mode == v1::OBSERVE_MODE_ACCESSIBILITY);
  request.set_raw(options.tree.raw());
  auto inspected = services_.input.Call<ipc::v1::InspectResponse>(request);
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

absl::Status Observer::Capture(const Look& look, size_t max_bytes, Reading& reading) {
  Sighting& sighting = reading.sighting;
  ipc::v1::CaptureRequest request;
  *request.mutable_target() = sighting.target;
  *request.mutable_image() = look.options.image;
  request.set_max_bytes(static_cast<uint32_t>(max_bytes));
  if (look.region) *request.mutable_region() = RegionOf(*look.region, sighting.target).ToProto();
  if (look.options.image.mark_elements()) {
    for (ipc::v1::Mark& mark : MarksFor(reading.detail.nodes))
      *request.add_marks() = std::move(mark);
  }
  request.set_survey_digest(reading.survey_digest);
  reading.time = clock_.WallNow();
  absl::StatusOr<Captured> captured = capture_.Capture(std::move(request));
  // If it is gone, selecting again says so best.
  if (absl::IsNotFound(captured.status()) || absl::IsAborted(captured.status())) return Restless();
  ASSIGN_OR_RETURN(reading.capture, std::move(captured));
  const ipc::v1::CaptureResponse& response = reading.capture.response;
  if (look.region && BoundsOf(response.target()) != BoundsOf(sighting.target)) return Restless();
  if (sighting.target.has_window()) {
    *sighting.target.mutable_window()->mutable_bounds() = response.target().window().bounds();
  } else {
    *sighting.target.mutable_display() = response.target().display();
  }
  sighting.frame = response.frame();
  sighting.image = {0, 0, 1.0 * response.image().width(), 1.0 * response.image().height()};
  if (look.options.image.has_canvas()) {
    // A point in the padding would land on whatever lies beside the target.
    sighting.image = sighting.image.Intersection(
        ToImage(DesktopRect::From(sighting.frame.bounds()), sighting.frame));
  }
  return absl::OkStatus();
}

// When both do not fit, the image and the tree each keep at least half the budget.
absl::Status Observer::FitReply(const Look& look, Reading& reading) {
  const size_t budget = BudgetOf(look, reading.sighting.target);
  const Lease* previous = reading.previous_or_null();
  const auto cut_tree = [&](size_t room) {
    if (!CutToFit(room, reading.sighting, previous, reading.detail.nodes)) return;
    reading.tree.set_quality(v1::TREE_QUALITY_TRUNCATED);
    reading.tree.mutable_problem()->set_message(
        "the tree was cut to fit the reply; raise image.max_reply_bytes, or zoom");
  };
  const size_t image_bytes = reading.capture.image->bytes.size();
  cut_tree(budget - std::min(image_bytes, budget / 2));
  if (image_bytes <= budget / 2) return absl::OkStatus();
  const size_t tree_bytes =
      TreeReply(reading.detail.nodes, reading.sighting, previous).ByteSizeLong();
  if (image_bytes + tree_bytes <= budget) return absl::OkStatus();
  RETURN_IF_ERROR(Capture(look, budget - tree_bytes, reading));
  // At another scale the bounds take other room.
  cut_tree(budget - reading.capture.image->bytes.size());
  return absl::OkStatus();
}

std::optional<Lease> Observer::Previous(const Look& look, const ipc::v1::Target& target) {
  const std::optional<Lease> previous =
      !look.previous && look.wants_latest
          ? leases_.LatestTree(look.caller.name(), target.window().id())
          : look.previous;
  return previous && SameIdentity(previous->sighting->target.window(), target.window())
             ? previous
             : std::nullopt;
}

Observed Observer::Publish(const Look& look, Reading reading) {
  const LookOptions& options = look.options;
  const bool leased = options.lifetime > Duration::zero();
  Sighting& sighting = reading.sighting;
  sighting.id = RandomHex(16);
  sighting.caller = look.caller.name();
  sighting.session_id = look.session_id;
  sighting.follows_action = look.follows_action;
  sighting.lapsed = [caller = look.caller] { return !caller.StillValid().ok(); };

  v1::Observation reply;
  if (options.mode == v1::OBSERVE_MODE_ACCESSIBILITY) {
    reply = TreeReply(reading.detail.nodes, sighting, reading.previous_or_null());
  }
  auto stored = std::make_shared<StoredObservation>();
  ipc::v1::CaptureResponse& capture = reading.capture.response;
  stored->image = reading.capture.image;
  stored->tree.bytes = TreeBytes(reply.elements());
  stored->tree.sha256 = Sha256Hex(stored->tree.bytes);

  v1::Observation& outline = stored->outline;
  outline.set_id(sighting.id);
  outline.set_mode(options.mode);
  if (sighting.target.has_window()) *outline.mutable_window() = sighting.target.window();
  if (sighting.target.has_display()) *outline.mutable_display() = sighting.target.display();
  *outline.mutable_image() = capture.image();
  *outline.mutable_frame() = sighting.frame;
  outline.set_tree_quality(reading.tree.quality());
  if (reading.tree.has_problem()) *outline.mutable_tree_problem() = reading.tree.problem();
  for (const v1::Rect& popup : capture.popups()) {
    *outline.add_popups() = ToImage(DesktopRect::From(popup), sighting.frame).ToProto();
  }
  *outline.mutable_capture_time() = ToProto(reading.time);
  if (leased) {
    *outline.mutable_expire_time() = ToProto(
        clock_.WallNow() + std::chrono::duration_cast<WallTime::duration>(options.lifetime));
  }

  v1::ObservationStatement statement;
  BindObservation(outline, statement);
  statement.set_desktop_id(desktop_id_);
  statement.set_caller(look.caller.name());
  statement.set_image_sha256(stored->image->sha256);
  statement.set_tree_sha256(stored->tree.sha256);
  *outline.mutable_receipt() = SignReceipt(statement, signer_.key());
  sighting.receipt_sha256 = ReceiptDigest(outline.receipt());

  reply.MergeFrom(outline);
  SetFocus(reading.detail, sighting.frame, reply);
  if (!options.image.omit_data()) reply.mutable_image()->set_data(stored->image->bytes);
  if (options.tree.omit_elements()) reply.clear_elements();

  reading.detail.reference = std::move(*capture.mutable_reference());
  leases_.Add({.state = leased ? LeaseState::kOpen : LeaseState::kLookOnly,
               .sighting = std::make_shared<const Sighting>(std::move(sighting)),
               .detail = std::make_shared<const Detail>(std::move(reading.detail)),
               .content = stored,
               .tick = reading.tick,
               .expiry = clock_.Now() + options.lifetime,
               .hold_id = look.hold_id});
  return {std::move(reply), std::move(stored)};
}

v1::ObserveMode OrDefault(v1::ObserveMode mode) {
  return mode == v1::OBSERVE_MODE_UNSPECIFIED ? v1::OBSERVE_MODE_ACCESSIBILITY : mode;
}

}  // namespace backseat
