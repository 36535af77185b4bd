#include "capture-service/change/comparison.h"

#include "capture-service/test_frames.h"
#include "common/fake_clock.h"
#include "gtest/gtest.h"

namespace backseat::capture {
namespace {

using std::chrono::milliseconds;

constexpr DesktopPoint kPoint{200, 150};
constexpr PixelRect kAtPoint{190, 140, 20, 20};

class ComparisonTest : public ::testing::Test {
 protected:
  const Pixels& pixels() const { return frame_.layers.front().pixels; }
  Reference Look() const {
    return *Reference::Parse(Reference::Of(frame_).WithMotion(history_).Serialize());
  }
  bool ChangedSince(const Reference& observed, DesktopPoint point = kPoint) {
    return Comparison(observed, history_).ChangedNear(point, Look());
  }

  void Animate(const PixelRect& area, int frames, Duration period = milliseconds(40)) {
    for (int i = 0; i < frames; ++i) {
      clock_.Advance(period);
      const Fingerprint before(pixels());
      FillWithNoise(pixels().Crop(area), random_);
      history_.Record(frame_.layers.front().surface, pixels().rect(),
                      before.Differences(Fingerprint(pixels())));
    }
  }

  FakeClock clock_;
  MotionHistory history_{clock_};
  Frame frame_ = PlainFrame({0, 0, 403, 301});
  std::mt19937 random_{1};  // NOLINT(bugprone-random-generator-seed): a seeded property test.
};

TEST_F(ComparisonTest, AnyChangeButACaretIsSeenNearItsPointAndNotFarFromIt) {
  for (int round = 0; round < 300; ++round) {
    const Reference observed = Look();
    const PixelRect change{Between(0, 100, random_), Between(0, 280, random_),
                           Between(1, 12, random_), Between(1, 9, random_)};
    FillWithNoise(pixels().Crop(change), random_);
    EXPECT_TRUE(ChangedSince(observed, {change.x + 30.0, change.y + 10.0})) << round;
    EXPECT_FALSE(ChangedSince(observed, {change.x + 250.0, change.y + 10.0})) << round;
  }
}

TEST_F(ComparisonTest, ACaretPassesWhereverItStands) {
  for (int round = 0; round < 500; ++round) {
    const Reference observed = Look();
    const PixelRect caret{Between(100, 300, random_), Between(100, 190, random_),
                          Between(1, 3, random_), Between(13, 40, random_)};
    pixels().Fill(caret, kBlack);
    EXPECT_FALSE(ChangedSince(observed)) << round;
    EXPECT_FALSE(Comparison(observed, history_).Changed(observed, Look())) << round;
    pixels().Fill(caret, kWhite);
  }
}

TEST_F(ComparisonTest, AtABackingScaleOfTwoCaretsAndTheGuardedAreaAreMeasuredInPoints) {
  frame_ = PlainFrame({0, 0, 800, 600});
  frame_.scale = 2;
  frame_.layers.front().bounds = {-400, -300, 400, 300};
  const Reference observed = Look();
  const auto changes = [&](const PixelRect& area) {
    pixels().Fill(area, kBlack);
    // The middle of the window, which is pixel 400,300.
    const bool changed = ChangedSince(observed, {-200, -150});
    pixels().Fill(area, kWhite);
    return changed;
  };
  for (int round = 0; round < 200; ++round) {
    EXPECT_FALSE(changes({Between(230, 570, random_), Between(180, 360, random_),
                          2 * Between(1, 3, random_), 2 * Between(13, 40, random_)}))
        << round;
  }
  EXPECT_TRUE(changes({400, 300, 4, 14})) << "too short for a caret";
  EXPECT_TRUE(changes({400, 300, 8, 32})) << "too wide for a caret";
  EXPECT_TRUE(changes({550, 340, 8, 8})) << "79 points to the right";
  EXPECT_FALSE(changes({562, 300, 8, 8})) << "81 points to the right";
}

TEST_F(ComparisonTest, AMoveToADisplayOfAnotherScaleIsAChange) {
  const Reference observed = Look();
  frame_.scale = 2;
  frame_.layers.front().pixels = PlainLayer(1, {0, 0, 806, 602}).pixels;
  EXPECT_TRUE(ChangedSince(observed));
}

TEST_F(ComparisonTest, ABlinkingCaretDoesNotExcuseALetterBesideIt) {
  Animate({200, 140, 2, 16}, 6, milliseconds(500));
  const Reference observed = Look();
  pixels().Fill({202, 146, 6, 8}, kBlack);
  EXPECT_TRUE(ChangedSince(observed));
}

TEST_F(ComparisonTest, AColonIsNoCaret) {
  const Reference observed = Look();
  pixels().Fill({200, 140, 2, 3}, kBlack);
  pixels().Fill({200, 150, 2, 3}, kBlack);
  EXPECT_TRUE(ChangedSince(observed));
}

TEST_F(ComparisonTest, TheUnusedAlphaByteIsNoChange) {
  const Reference observed = Look();
  pixels().Fill(kAtPoint, 0x00ffffff);
  EXPECT_FALSE(ChangedSince(observed));
}

TEST_F(ComparisonTest, AnAnimationPassesOnlyIfItRanAtTheObservation) {
  const Reference before_it_began = Look();
  Animate(kAtPoint, 2);
  const Reference after_it_began = Look();
  Animate(kAtPoint, 10);
  EXPECT_TRUE(ChangedSince(before_it_began));
  EXPECT_FALSE(ChangedSince(after_it_began));
}

TEST_F(ComparisonTest, AClockThatTicksEachSecondIsAnAnimation) {
  Animate(kAtPoint, 4, milliseconds(1000));
  clock_.Advance(milliseconds(900));
  const Reference observed = Look();
  Animate(kAtPoint, 1, milliseconds(100));
  EXPECT_FALSE(ChangedSince(observed));
}

TEST_F(ComparisonTest, WhatReplacesAnAnimationIsAChange) {
  Animate(kAtPoint, 10);
  const Reference observed = Look();
  Animate(kAtPoint, 1);
  clock_.Advance(milliseconds(600));
  EXPECT_TRUE(ChangedSince(observed));
}

TEST_F(ComparisonTest, ChangesThatActionsCausedMakeNoAnimation) {
  for (int click = 0; click < 10; ++click) {
    const Reference observed = Look();
    Animate(kAtPoint, 1);
    EXPECT_TRUE(ChangedSince(observed)) << click;
    Comparison(observed, history_).Discount(Look());
  }
}

TEST_F(ComparisonTest, AMovedWindowKeepsItsContent) {
  pixels().Fill(kAtPoint, kBlack);
  const Reference observed = Look();
  frame_.layers.front().bounds.x += 50;
  EXPECT_FALSE(ChangedSince(observed));
}

TEST_F(ComparisonTest, OnAPopupOnlyThePopupCounts) {
  frame_.layers.push_back(PlainLayer(2, {150, 100, 100, 100}));
  const Reference observed = Look();
  pixels().Fill(kAtPoint, kBlack);
  EXPECT_FALSE(ChangedSince(observed));
  frame_.layers.back().pixels.Fill({45, 45, 8, 8}, kBlack);
  EXPECT_TRUE(ChangedSince(observed));
}

TEST_F(ComparisonTest, AReferenceThatIsCutShortIsRejected) {
  const std::string whole = Look().Serialize();
  for (size_t size = 0; size < whole.size(); size += 7) {
    EXPECT_FALSE(Reference::Parse(whole.substr(0, size)).ok()) << size;
  }
}

TEST(ReferenceTest, A1080pReferenceIsTensOfKilobytes) {
  EXPECT_LT(Reference::Of(PlainFrame({0, 0, 1920, 1080})).Serialize().size(), 70'000U);
}

}  // namespace
}  // namespace backseat::capture
