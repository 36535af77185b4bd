#include <algorithm>
#include <mutex>
#include <thread>

#include "absl/strings/str_cat.h"
#include "common/base/status_macros.h"
#include "common/base/worker.h"
#include "common/model/elements.h"
#include "input-service/elements/element_actions.h"
#include "input-service/elements/elements.h"
#include "input-service/elements/kept_tree.h"
#include "input-service/elements/secret_fields.h"
#include "input-service/elements/tree_reader.h"

namespace backseat {
namespace {

using std::chrono::milliseconds;

// Leaves time to build the answer within kTreeTime.
constexpr Duration kReadTime = kTreeTime - milliseconds(100);
constexpr Duration kFocusTime = milliseconds(1000);
// How long an app that builds its tree on demand is given to do so.
constexpr Duration kFillTime = milliseconds(1200);
constexpr Duration kFillPause = milliseconds(25);

// A smaller tree is read quickly enough. Announcing slows an app, so it is not asked to for long.
constexpr int kFewestKept = 500;
constexpr Duration kKeptTime = std::chrono::seconds(60);

class AccessibleElements final : public Elements {
 public:
  AccessibleElements(std::unique_ptr<Accessibility> accessibility, const Clock& clock,
                     std::filesystem::path secret_fields)
      : accessibility_(
            std::make_unique<SecretFields>(std::move(accessibility), std::move(secret_fields))),
        clock_(clock) {}

  ipc::v1::InspectResponse Inspect(const ipc::v1::InspectRequest& request) override {
    const v1::Window& window = request.target().window();
    ipc::v1::InspectResponse response;
    response.set_tree_version(accessibility_->TreeVersion(window.pid()));
    if (!request.tree()) {
      *response.mutable_focus() = ReadFocus(window);
      return response;
    }
    absl::StatusOr<TreeReading> reading = Read(request, response);
    if (!reading.ok()) {
      *response.mutable_tree() = UnavailableTree(reading.status());
      response.mutable_focus()->set_unanswered(absl::IsDeadlineExceeded(reading.status()));
      return response;
    }
    *response.mutable_tree() = std::move(reading->tree);
    if (const auto& focus = reading->focus) {
      *response.mutable_focus()->mutable_control() = *focus;
    } else if (response.tree().quality() == v1::TREE_QUALITY_TRUNCATED) {
      // The control may be in the part that was not read.
      *response.mutable_focus() = ReadFocus(window);
    }
    return response;
  }

  bool AwaitTreeChange(const v1::Window& window, uint64_t tree_version, Instant deadline,
                       const Cancellation& cancellation) override {
    return accessibility_->AwaitVersionAfter(window.pid(), tree_version, deadline, cancellation);
  }

  std::optional<Halt> CheckFocus(const v1::Window& window,
                                 const ipc::v1::Focus& observed) override {
    if (observed.unanswered() && ReadFocus(window).has_control()) {
      return Halt{v1::REASON_FOCUS_CHANGED,
                  "the focus could not be read in time for the observation, so it may have moved "
                  "since; observe again"};
    }
    if (!observed.has_control()) return std::nullopt;
    const Handle& expected = observed.control().handle();
    FocusReader reader(*accessibility_, window, clock_);
    const auto found = reader.Locate(expected, kReadTime);
    if (absl::IsDeadlineExceeded(found.status())) return ToHalt(found.status());
    if (!found.ok()) return std::nullopt;
    if (const std::optional<Facts>& focus = *found) {
      if (focus->handle == expected) {
        if (!HasCaretMoved(observed.control().caret(), focus->caret)) return std::nullopt;
        return Halt{v1::REASON_CONTENT_CHANGED, kCaretHasMoved};
      }
      return Halt{v1::REASON_FOCUS_CHANGED,
                  absl::StrCat("the focus has moved to ", Mention(*focus), "; observe again")};
    }
    if (reader.IsShown(expected).value_or(true)) return std::nullopt;
    return Halt{v1::REASON_FOCUS_CHANGED, "the control that had the focus is gone; observe again"};
  }

  std::unique_ptr<FocusReader> FollowFocus(const v1::Window& window) override {
    return std::make_unique<FocusReader>(*accessibility_, window, clock_);
  }

  void KeepSecret(const v1::Window& window, const Facts& field,
                  const std::string& secret) override {
    accessibility_->Add(window, field, secret);
    const std::scoped_lock lock(mutex_);
    kept_ = {};
  }

  bool ShowsSecret(const v1::Window& window) override {
    if (!accessibility_->HasAny(window)) return false;
    ipc::v1::InspectRequest request;
    *request.mutable_target()->mutable_window() = window;
    request.set_tree(true);
    const ipc::v1::InspectResponse read = Inspect(request);
    return std::ranges::any_of(read.tree().nodes(), &ipc::v1::Node::shows_secret);
  }

  StepOutcome Perform(const v1::Window& window, const v1::Action& action,
                      const ipc::v1::Node* observed, StepContext& context) override {
    ElementStep step(*accessibility_, window, context, clock_);
    if (!step.Open()) return std::move(step).Finish();
    if (observed == nullptr) {
      SelectMenu(step, action.select_menu());
      return std::move(step).Finish();
    }
    std::optional<Facts> element = step.Recognize(*observed);
    const auto is_disabled = [&] { return element && element->Is(State::kDisabled); };
    // Apps enable a button such as Save a moment after its form is filled in.
    if (is_disabled() && context.FollowsInput()) {
      step.Await([&] {
        element = step.Recognize(*observed);
        return !is_disabled();
      });
    }
    if (element && step.ok()) ActOn(step, *element, action);
    StepOutcome outcome = std::move(step).Finish();
    if (outcome.result.has_element()) {
      outcome.result.mutable_element()->set_id(observed->element().id());
      outcome.result.mutable_element()->set_parent_id(observed->element().parent_id());
    }
    return outcome;
  }

 private:
  // Only one tree is kept: an agent mostly stays with one window.
  struct Kept {
    std::unique_ptr<KeptTree> tree;
    uint64_t window_id = 0;
    uint64_t reading = 0;
    Instant time;
  };

  absl::StatusOr<TreeReading> Read(const ipc::v1::InspectRequest& request,
                                   ipc::v1::InspectResponse& response) {
    const Instant start = clock_.Now();
    const Instant deadline = start + kReadTime;
    const v1::Window& target = request.target().window();
    ASSIGN_OR_RETURN(const auto window, accessibility_->Open(target, deadline));
    const bool may_keep = request.has_drawn() && !request.raw();
    std::unique_ptr<KeptTree> kept =
        may_keep ? TakeKept(target.id(), request.drawn().reading()) : nullptr;
    std::vector<DesktopRect> drawn;
    for (const v1::Rect& area : request.drawn().areas()) drawn.push_back(DesktopRect::From(area));
    ASSIGN_OR_RETURN(TreeReading reading, kept ? kept->Read(*window, drawn, start, deadline)
                                               : ReadAfresh(*window, request.raw(), start));
    if (!may_keep || reading.tree.nodes_size() < kFewestKept ||
        reading.tree.quality() != v1::TREE_QUALITY_COMPLETE) {
      return reading;
    }
    if (!kept) kept = KeptTree::Start(*window, start, deadline);
    if (kept) {
      // The time also tells this run's readings from an earlier one's.
      response.set_kept_as(start.time_since_epoch().count());
      const std::scoped_lock lock(mutex_);
      kept_ = {std::move(kept), target.id(), response.kept_as(), start};
    }
    return reading;
  }

  std::unique_ptr<KeptTree> TakeKept(uint64_t window_id, uint64_t reading) {
    const std::scoped_lock lock(mutex_);
    return kept_.window_id == window_id && kept_.reading == reading ? std::move(kept_.tree)
                                                                    : nullptr;
  }

  absl::StatusOr<TreeReading> ReadAfresh(AccessibleWindow& window, bool raw, Instant start) {
    const Instant deadline = start + kReadTime;
    RETURN_IF_ERROR(window.ExpectWalk(deadline));
    while (true) {
      ASSIGN_OR_RETURN(TreeReading reading, ReadTree(window, raw, deadline));
      if (reading.tree.quality() != v1::TREE_QUALITY_SPARSE || !window.quirks().fills_in_late ||
          clock_.Now() >= start + kFillTime) {
        return reading;
      }
      std::this_thread::sleep_for(kFillPause);
    }
  }

  ipc::v1::Focus ReadFocus(const v1::Window& target) {
    FocusReader reader(*accessibility_, target, clock_);
    const auto found = reader.Locate(ExchangeLastFocus(target, ""), kFocusTime);
    ipc::v1::Focus focus;
    focus.set_unanswered(absl::IsDeadlineExceeded(found.status()));
    if (const std::optional<Facts> control = found.value_or(std::nullopt)) {
      ExchangeLastFocus(target, control->handle);
      *focus.mutable_control() = ToNode(*control);
    }
    return focus;
  }

  // Remembers one window's only: an agent mostly stays with one.
  Handle ExchangeLastFocus(const v1::Window& window, Handle handle) {
    const std::scoped_lock lock(mutex_);
    const auto last = std::exchange(last_focus_, {window.id(), std::move(handle)});
    return last.first == window.id() ? last.second : Handle();
  }

  const std::unique_ptr<SecretFields> accessibility_;
  const Clock& clock_;
  std::mutex mutex_;
  std::pair<uint64_t, Handle> last_focus_;
  Kept kept_;
  const Chore forgetting_{kKeptTime / 4, [this] {
                            const std::scoped_lock lock(mutex_);
                            if (clock_.Now() > kept_.time + kKeptTime) kept_ = {};
                          }};
};

}  // namespace

std::unique_ptr<Elements> MakeElements(std::unique_ptr<Accessibility> accessibility,
                                       const Clock& clock, std::filesystem::path secret_fields) {
  return std::make_unique<AccessibleElements>(std::move(accessibility), clock,
                                              std::move(secret_fields));
}

}  // namespace backseat
