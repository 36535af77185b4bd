#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>

#include "backseat/ipc/v1/input.pb.h"
#include "common/base/clock.h"
#include "input-service/elements/accessibility.h"
#include "input-service/elements/focus_reader.h"
#include "input-service/step.h"

namespace backseat {

// What a running batch lends to a step on an element.
class StepContext {
 public:
  virtual ~StepContext() = default;

  // Ask before each call that changes the app: the fence, the deadline, a cancel.
  virtual std::optional<Halt> MustHalt() = 0;
  // Whether earlier steps have sent input, whose effects may be yet to show.
  virtual bool FollowsInput() const { return false; }
  // An element that the batch names, or null.
  virtual const ipc::v1::Node* Observed(const std::string& /*id*/) const { return nullptr; }

  // Makes the app take its window for focused without its taking the person's
  // focus, as before any background event. This is not input.
  virtual std::optional<Halt> PrepareWindow() = 0;
  // Sends nothing. Halts if the batch's route is known to carry no keys to this window.
  virtual std::optional<Halt> VetTyping() { return std::nullopt; }
  // Delivers a pointer or key action by the batch's own route, for what
  // accessibility cannot do. Its points are in desktop coordinates.
  virtual StepOutcome SendEvents(const v1::Action& action) = 0;
};

// All that the input service does through accessibility. Thread-safe; every call
// has a deadline of its own, and a hung app holds up no other.
class Elements {
 public:
  virtual ~Elements() = default;

  // For a window target. An app with no tree or no focus is told of in the response.
  virtual ipc::v1::InspectResponse Inspect(const ipc::v1::InspectRequest& request) = 0;
  // False at the deadline, or once cancelled.
  virtual bool AwaitTreeChange(const v1::Window& window, uint64_t tree_version, Instant deadline,
                               const Cancellation& cancellation) = 0;

  // Halts if keys would now go to another control than the one observed.
  virtual std::optional<Halt> CheckFocus(const v1::Window& window,
                                         const ipc::v1::Focus& observed) = 0;
  // For following the focus while keys are sent. Asks the app nothing yet. Null where no app has
  // a tree.
  virtual std::unique_ptr<FocusReader> FollowFocus(const v1::Window& window) = 0;
  // A stored secret is about to be typed into this field.
  virtual void KeepSecret(const v1::Window& /*window*/, const Facts& /*field*/,
                          const std::string& /*secret*/) {}
  // Whether the window has one in the clear.
  virtual bool ShowsSecret(const v1::Window& /*window*/) { return false; }
  // Runs an action for which NeedsTree is true. `observed` is the element that
  // it names, and null for a menu path.
  virtual StepOutcome Perform(const v1::Window& window, const v1::Action& action,
                              const ipc::v1::Node* observed, StepContext& context) = 0;
};

// Elements over any platform's seam. The clock must outlive it.
std::unique_ptr<Elements> MakeElements(std::unique_ptr<Accessibility> accessibility,
                                       const Clock& clock,
                                       std::filesystem::path secret_fields = {});

}  // namespace backseat
