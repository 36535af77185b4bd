#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "input-service/elements/accessibility.h"
#include "input-service/elements/elements.h"

namespace backseat {

// The halt that tells of a failure of the seam.
Halt ToHalt(const absl::Status& failure);

// One action on its way: the moves that techniques are made of, and the account
// of what has been sent. The first failure is kept as the outcome's halt, and
// from then on every move does nothing and returns false or empty.
class ElementStep {
 public:
  ElementStep(Accessibility& accessibility, const v1::Window& window, StepContext& context,
              const Clock& clock);

  bool ok() const { return !outcome_.halt; }
  StepOutcome Finish() && { return std::move(outcome_); }

  // Each returns false.
  bool Fail(Halt halt);
  bool Unavailable(std::string message);
  // Halts unless a choice of technique came out well.
  bool Allows(const Facts& element, const absl::Status& choice);

  // Finds the window's elements, and again to see popups that have opened since.
  bool Open();
  // These three need a successful Open.
  Habits habits() const { return window_->habits(); }
  std::vector<Handle> Roots() const { return window_->Roots(); }
  std::vector<DesktopRect> Surfaces() const { return window_->Surfaces(); }

  // Empty, without a halt, for an element that is gone.
  std::optional<Facts> Look(const Handle& handle);
  // Leaves out those that are gone.
  std::vector<Facts> LookAt(const std::vector<Handle>& handles, Detail detail = Detail::kAll);
  // The observed element as it is now; halts if it is gone or something else.
  std::optional<Facts> Recognize(const ipc::v1::Node& observed);
  std::optional<size_t> IndexInParent(const Facts& element);
  std::optional<TextState> ReadText(const Facts& element);
  // Breadth first from `from`, those included. Goes below no match.
  std::vector<Facts> Search(std::vector<Handle> from, Detail detail,
                            const std::function<bool(const Facts&)>& matches);

  bool Apply(const Facts& element, const Change& change);
  bool Send(const v1::Action& action);
  // The part of the element that is on screen.
  DesktopRect VisiblePart(const Facts& element);
  // A point that shows the element, after scrolling it into view if need be.
  std::optional<DesktopPoint> Aim(const Facts& element);
  bool ClickOn(const Facts& element);
  // Ask before the moves that only lead up to typing.
  bool MayType();
  bool Press(const std::string& chord);
  bool Type(const std::string& text);

  // Asks until the app has caught up. False, without a halt, if it does not.
  bool Await(const std::function<bool()>& condition);
  // Awaits a read-back. The step is complete whatever comes of it.
  void Verify(const std::function<bool()>& condition);
  // The same for a fact about the element, which is then reported as it has become.
  void VerifyThat(const Facts& element, const std::function<bool(const Facts&)>& condition);

  // Names the element that the step acts on.
  void Report(const Facts& element);
  void SetCount(size_t count) { outcome_.result.set_sent_count(count); }

 private:
  Instant CallDeadline() const;
  std::vector<Handle> Ancestors(const Handle& handle);
  // Whether a popup that the element is no part of lies over the point.
  bool IsCovered(const Facts& element, DesktopPoint point);

  Accessibility& accessibility_;
  const v1::Window& target_;
  StepContext& context_;
  const Clock& clock_;
  std::unique_ptr<AccessibleWindow> window_;
  bool prepared_ = false;
  StepOutcome outcome_;
};

}  // namespace backseat
