#include "coordinator/act/evidence.h"

#include <gmock/gmock.h>

namespace backseat {
namespace {

using testing::ElementsAre;

constexpr v1::Evidence kReceived = v1::EVIDENCE_RECEIVED;
constexpr v1::Evidence kChanged = v1::EVIDENCE_WINDOW_CHANGED;

class EvidenceTest : public testing::Test {
 protected:
  EvidenceTest() { result_.set_settled(true); }

  v1::Action& Step(v1::Evidence evidence = kReceived) {
    result_.add_steps()->set_evidence(evidence);
    return *batch_.add_actions();
  }

  std::vector<v1::Evidence> Credit(Effects effects) {
    CreditEffects(batch_, effects, result_);
    std::vector<v1::Evidence> all;
    for (const v1::StepResult& step : result_.steps()) all.push_back(step.evidence());
    return all;
  }

  ipc::v1::Batch batch_;
  v1::ActionResult result_;
};

TEST_F(EvidenceTest, AChangeGoesToTheClickAndNotToTheMoveAfterIt) {
  Step().mutable_click();
  Step().mutable_move();
  EXPECT_THAT(Credit({.changed = true}), ElementsAre(kChanged, kReceived));
  EXPECT_FALSE(result_.no_visible_effect());
}

TEST_F(EvidenceTest, AValueThatWasReadBackExplainsAChangeButNoNewWindow) {
  Step(v1::EVIDENCE_VERIFIED).mutable_set_value();
  Step().mutable_click();
  EXPECT_THAT(Credit({.changed = true}), ElementsAre(v1::EVIDENCE_VERIFIED, kReceived));
  EXPECT_THAT(Credit({.window_opened = true}), ElementsAre(v1::EVIDENCE_VERIFIED, kChanged));
}

TEST_F(EvidenceTest, OnlyInputThatWasSentCanHaveNoVisibleEffect) {
  Step(v1::EVIDENCE_UNSPECIFIED).mutable_wait();
  Credit({});
  EXPECT_FALSE(result_.no_visible_effect());
  Step().mutable_click();
  Credit({});
  EXPECT_TRUE(result_.no_visible_effect());
}

TEST_F(EvidenceTest, ThePointerStaysAtTheLastPointThatWasSent) {
  batch_.mutable_frame()->set_scale(2);
  *Step().mutable_click()->mutable_point() = ImagePoint{40, 60}.ToProto();
  Step().mutable_type_text();
  *batch_.add_actions()->mutable_click()->mutable_point() = ImagePoint{2, 2}.ToProto();
  EXPECT_EQ(LastPointerPlace(batch_, result_), (DesktopPoint{20, 30}));
}

TEST(ControlSwitchTest, ATickCountsAndTheFocusDoesNot) {
  std::vector<ipc::v1::Node> before(1);
  before[0].mutable_element()->set_id("e1");
  std::vector<ipc::v1::Node> after = before;
  after[0].mutable_element()->set_focused(true);
  EXPECT_FALSE(AnyControlSwitched(before, after));
  after[0].mutable_element()->add_states("checked");
  EXPECT_TRUE(AnyControlSwitched(before, after));
}

}  // namespace
}  // namespace backseat
