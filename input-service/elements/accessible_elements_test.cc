#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "input-service/elements/elements.h"
#include "input-service/elements/fake_accessibility.h"
#include "input-service/elements/tree_reader.h"

namespace backseat {
namespace {

using testing::HasSubstr;
using testing::Not;

struct FakeContext final : StepContext {
  std::optional<Halt> MustHalt() override { return halt; }
  std::optional<Halt> PrepareWindow() override { return std::nullopt; }
  StepOutcome SendEvents(const v1::Action& action) override {
    events.push_back(action);
    return {.sent = Sent::kSomething};
  }

  std::optional<Halt> halt;
  std::vector<v1::Action> events;
};

v1::Action Click() {
  v1::Action action;
  action.mutable_click();
  return action;
}

v1::Action SetValue(const std::string& value) {
  v1::Action action;
  action.mutable_set_value()->set_value(value);
  return action;
}

v1::Action Menu(std::initializer_list<const char*> path) {
  v1::Action action;
  for (const char* name : path) action.mutable_select_menu()->add_path(name);
  return action;
}

v1::Reason ReasonOf(const std::optional<Halt>& halt) { return halt.value_or(Halt{}).reason; }

class ElementsTest : public testing::Test {
 protected:
  ElementsTest() {
    ok_.actions = {"click"};
    observed_ = ToNode(ok_);
    field_.states = {State::kEditable};
    field_.abilities = {Ability::kSelectText, Ability::kEditText};
  }

  StepOutcome Perform(const v1::Action& action, const ipc::v1::Node& observed) {
    return elements_->Perform({}, action, action.has_select_menu() ? nullptr : &observed, context_);
  }

  void ExpectRefused(const StepOutcome& outcome, v1::Reason reason) const {
    EXPECT_EQ(ReasonOf(outcome.halt), reason);
    EXPECT_EQ(outcome.sent, Sent::kNothing);
    EXPECT_TRUE(app_.changes.empty() && context_.events.empty());
  }

  FakeApp app_;
  Facts& ok_ = app_.Add("window", "button", "OK");
  Facts& field_ = app_.Add("window", "textbox", "Name");
  ipc::v1::Node observed_;
  FakeContext context_;
  std::unique_ptr<Elements> elements_ =
      MakeElements(std::make_unique<FakeAccessibility>(app_), app_.clock);
};

TEST_F(ElementsTest, AClickByEventsGoesToWhereTheElementIsNow) {
  ok_.actions.clear();
  ok_.bounds = {300, 200, 40, 20};
  EXPECT_EQ(Perform(Click(), observed_).result.element().name(), "OK");
  ASSERT_EQ(context_.events.size(), 1U);
  EXPECT_EQ(DesktopPoint::From(context_.events[0].click().point()), (DesktopPoint{320, 210}));
}

TEST_F(ElementsTest, AnElementThatHasBecomeSomethingElseIsStale) {
  const Facts original = ok_;
  ok_.name = "Erase";
  ExpectRefused(Perform(Click(), observed_), v1::REASON_ELEMENT_STALE);
  (ok_ = original).role = "link";
  ExpectRefused(Perform(Click(), observed_), v1::REASON_ELEMENT_STALE);
  (ok_ = original).states = {State::kHidden};
  ExpectRefused(Perform(Click(), observed_), v1::REASON_ELEMENT_STALE);
  ok_ = original;
  app_.elements["window"].children.clear();
  ExpectRefused(Perform(Click(), observed_), v1::REASON_ELEMENT_STALE);
}

TEST_F(ElementsTest, AClickByEventsIsRefusedWhereAPopupWouldTakeIt) {
  ok_.actions.clear();
  app_.surfaces.insert(app_.surfaces.begin(), {0, 0, 200, 300});
  ExpectRefused(Perform(Click(), observed_), v1::REASON_ACTION_UNAVAILABLE);
}

TEST_F(ElementsTest, AFocusThatHasStayedIsNotSearchedForAgain) {
  field_.states.Set(State::kFocused);
  EXPECT_EQ(elements_->Inspect({}).focus().control().handle(), field_.handle);
  app_.patience = 1;
  EXPECT_EQ(elements_->Inspect({}).focus().control().handle(), field_.handle);
  app_.patience = 100;
  std::swap(field_.states, ok_.states);
  EXPECT_EQ(elements_->Inspect({}).focus().control().handle(), ok_.handle);
}

TEST_F(ElementsTest, AStopBeforeTheCallSendsNothing) {
  context_.halt = Halt{v1::REASON_STOPPED, "stopped"};
  ExpectRefused(Perform(Click(), observed_), v1::REASON_STOPPED);
}

TEST_F(ElementsTest, AnAppThatHangsBeforeTheCallIsARefusal) {
  app_.patience = 0;
  ExpectRefused(Perform(Click(), observed_), v1::REASON_APP_UNRESPONSIVE);
}

TEST_F(ElementsTest, ACallThatTimesOutMayHaveRunAndIsNotTriedAgain) {
  app_.change_status = absl::DeadlineExceededError("hung");
  const StepOutcome outcome = Perform(Click(), observed_);
  EXPECT_EQ(outcome.sent, Sent::kPerhaps);
  EXPECT_EQ(ReasonOf(outcome.halt), v1::REASON_APP_UNRESPONSIVE);
  EXPECT_EQ(app_.changes.size(), 1U);
  EXPECT_TRUE(context_.events.empty());
}

TEST_F(ElementsTest, AValueIsVerifiedOnlyIfItReadsBack) {
  EXPECT_EQ(Perform(SetValue("a"), ToNode(field_)).result.evidence(), v1::EVIDENCE_VERIFIED);
  app_.obeys = false;
  const StepOutcome outcome = Perform(SetValue("b"), ToNode(field_));
  EXPECT_EQ(outcome.result.evidence(), v1::EVIDENCE_RECEIVED);
  EXPECT_EQ(outcome.result.element().value(), "a");
  EXPECT_TRUE(context_.events.empty());
}

TEST_F(ElementsTest, NothingIsTypedIntoAFieldThatDoesNotTakeTheFocus) {
  field_.abilities = {Ability::kSelectText};
  const StepOutcome outcome = Perform(SetValue("secret"), ToNode(field_));
  EXPECT_EQ(ReasonOf(outcome.halt), v1::REASON_FOCUS_CHANGED);
  EXPECT_THAT(outcome.halt.value_or(Halt{}).message, Not(HasSubstr("secret")));
  ASSERT_EQ(context_.events.size(), 1U);
  EXPECT_TRUE(context_.events[0].has_click());
}

TEST_F(ElementsTest, ACheckboxThatHasTheValueIsLeftAlone) {
  Facts& box = app_.Add("window", "checkbox");
  box.states = {State::kChecked};
  const StepOutcome outcome = Perform(SetValue("true"), ToNode(box));
  EXPECT_EQ(outcome.result.evidence(), v1::EVIDENCE_VERIFIED);
  EXPECT_TRUE(app_.changes.empty() && context_.events.empty());
}

TEST_F(ElementsTest, AMenuPathInvokesOnlyItsLastItemAndAWrongOneNothing) {
  app_.quirks.closed_menus_work = true;
  const Handle file = app_.Add(app_.Add("window", "menubar").handle, "menuitem", "File").handle;
  Facts& save = app_.Add(file, "menuitem", "Save As…");
  save.states = {State::kHidden};
  save.actions = {"click"};

  const StepOutcome wrong = Perform(Menu({"File", "Quit"}), {});
  ExpectRefused(wrong, v1::REASON_ACTION_UNAVAILABLE);
  EXPECT_THAT(wrong.halt.value_or(Halt{}).message, HasSubstr("Save As…"));
  ExpectRefused(Perform(Menu({"File", "Save As", "More"}), {}), v1::REASON_ACTION_UNAVAILABLE);
  EXPECT_FALSE(Perform(Menu({"file", "save as"}), {}).halt);
  ASSERT_EQ(app_.changes.size(), 1U);
  EXPECT_EQ(app_.changes[0].first, save.handle);
}

TEST_F(ElementsTest, TheFocusHasChangedOnlyIfAnotherControlHasItOrTheControlIsGone) {
  ipc::v1::Focus focus;
  *focus.mutable_control() = ToNode(field_);
  EXPECT_FALSE(elements_->CheckFocus({}, focus));
  ok_.states = {State::kFocused};
  EXPECT_EQ(ReasonOf(elements_->CheckFocus({}, focus)), v1::REASON_FOCUS_CHANGED);
  ok_.states = {};
  app_.elements.erase(focus.control().handle());
  EXPECT_EQ(ReasonOf(elements_->CheckFocus({}, focus)), v1::REASON_FOCUS_CHANGED);
}

TEST_F(ElementsTest, AFocusThatTheAppWasTooBusyToNameIsRefusedOnceItAnswers) {
  field_.states.Set(State::kFocused);
  app_.patience = 0;
  const ipc::v1::Focus focus = elements_->Inspect({}).focus();
  EXPECT_FALSE(elements_->CheckFocus({}, focus));
  app_.patience = 1000;
  EXPECT_EQ(ReasonOf(elements_->CheckFocus({}, focus)), v1::REASON_FOCUS_CHANGED);
  EXPECT_FALSE(elements_->CheckFocus({}, elements_->Inspect({}).focus()));
}

TEST_F(ElementsTest, KeysStopForACaretThatIsKnownToHaveMoved) {
  field_.states.Set(State::kFocused);
  field_.caret = "3";
  ipc::v1::Focus focus;
  *focus.mutable_control() = ToNode(field_);
  EXPECT_FALSE(elements_->CheckFocus({}, focus));
  field_.caret = "0-3";
  EXPECT_EQ(ReasonOf(elements_->CheckFocus({}, focus)), v1::REASON_CONTENT_CHANGED);
  field_.caret = "";
  EXPECT_FALSE(elements_->CheckFocus({}, focus));
}

TEST_F(ElementsTest, EachFailureOfThePlatformHasItsType) {
  ipc::v1::InspectRequest request;
  request.set_tree(true);
  for (const auto& [status, failure] :
       {std::pair{absl::UnavailableError("why"), v1::TREE_FAILURE_NO_SERVICE},
        {absl::NotFoundError("why"), v1::TREE_FAILURE_APP_NOT_ACCESSIBLE},
        {absl::DeadlineExceededError("why"), v1::TREE_FAILURE_APP_UNRESPONSIVE},
        {absl::PermissionDeniedError("why"), v1::TREE_FAILURE_PERMISSION_MISSING}}) {
    app_.open_status = status;
    const ipc::v1::Tree tree = elements_->Inspect(request).tree();
    EXPECT_EQ(tree.quality(), v1::TREE_QUALITY_UNAVAILABLE);
    EXPECT_EQ(tree.problem().failure(), failure);
  }
}

TEST_F(ElementsTest, AWaitForAChangeEndsAtItsDeadlineOrOnACancel) {
  const Instant deadline = app_.clock.Now() + std::chrono::seconds(1);
  const Cancellation cancellation;
  cancellation.Cancel();
  EXPECT_FALSE(elements_->AwaitTreeChange({}, 0, deadline, cancellation));
  EXPECT_LT(app_.clock.Now(), deadline);
  EXPECT_FALSE(elements_->AwaitTreeChange({}, 0, deadline, {}));
  EXPECT_EQ(app_.clock.Now(), deadline);
}

}  // namespace
}  // namespace backseat
