#include "input-service/elements/covers.h"

#include <gtest/gtest.h>

#include "input-service/elements/fake_accessibility.h"

namespace backseat {
namespace {

struct IdleContext final : StepContext {
  std::optional<Halt> MustHalt() override { return std::nullopt; }
  std::optional<Halt> PrepareWindow() override { return std::nullopt; }
  StepOutcome SendEvents(const v1::Action& /*action*/) override { return {}; }
};

class CoversTest : public testing::Test {
 protected:
  CoversTest() {
    app_.quirks.layering = Layering::kLastOnTop;
    layer_.bounds = {0, 0, 800, 600};
    content_.bounds = {300, 200, 200, 100};
  }

  std::string CoverOfButton() {
    FakeAccessibility accessibility(app_);
    const v1::Window window;
    IdleContext context;
    ElementStep step(accessibility, window, context, app_.clock);
    step.Open();
    return Covers(step, button_).At({20, 20}).value_or("nothing");
  }

  FakeApp app_;
  Facts& button_ = app_.Add("window", "button", "OK");
  Facts& layer_ = app_.Add("window", "generic");
  Facts& content_ = app_.Add(layer_.handle, "button", "Accept");
};

TEST_F(CoversTest, AVeilIsNamedByWhatItHolds) {
  EXPECT_EQ(CoverOfButton(), R"(an overlay with button "Accept")");
}

TEST_F(CoversTest, WhatIsHiddenOrBelowCoversNothing) {
  app_.quirks.layering = Layering::kFirstOnTop;
  EXPECT_EQ(CoverOfButton(), "nothing");
  app_.quirks.layering = Layering::kLastOnTop;
  layer_.states = {State::kHidden};
  EXPECT_EQ(CoverOfButton(), "nothing");
}

TEST_F(CoversTest, TheMarginOfTheWindowsContentCoversNothing) {
  content_.bounds = {0, 60, 800, 500};
  EXPECT_EQ(CoverOfButton(), "nothing");
}

TEST_F(CoversTest, AModalPopoverCoversAllOfItsWindow) {
  layer_.bounds = content_.bounds;
  EXPECT_EQ(CoverOfButton(), "nothing");
  layer_.states = {State::kModal};
  EXPECT_NE(CoverOfButton(), "nothing");
}

}  // namespace
}  // namespace backseat
