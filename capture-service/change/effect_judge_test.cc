#include "capture-service/change/effect_judge.h"

#include <functional>

#include "capture-service/image/test_frames.h"
#include "common/base/fake_clock.h"
#include "gtest/gtest.h"

namespace backseat::capture {
namespace {

constexpr PixelRect kButton{100, 100, 120, 32};
constexpr DesktopPoint kOnButton{150, 110};
constexpr DesktopPoint kElsewhere{350, 250};
constexpr uint32_t kPale = 0xfff0f0f0;
constexpr uint32_t kBlue = 0xff6090ff;

class EffectJudgeTest : public ::testing::Test {
 protected:
  EffectJudgeTest() { PaintButton(kWhite); }

  const Pixels& pixels() const { return frame_.layers.front().pixels; }

  void PaintButton(uint32_t face) {
    pixels().Fill(kButton, face);
    PaintLetter(kButton.x + 40, kButton.y + 10);
  }
  void PaintLetter(int x, int y) {
    pixels().Fill({x, y, 8, 2}, kBlack);
    pixels().Fill({x + 3, y, 2, 12}, kBlack);
  }
  void PaintOutline(const PixelRect& box, int thickness) {
    const Pixels inside = pixels().Crop(box.Grown(-thickness)).Clone();
    pixels().Fill(box, kBlack);
    inside.CopyTo(pixels().Crop(box.Grown(-thickness)));
  }

  // Acts, and says whether what `paint` does meanwhile is taken for the action's effect.
  bool Counts(std::optional<DesktopPoint> pointer, const std::function<void()>& paint) {
    const Reference start = Reference::Of(frame_);
    judge_.NoteStart(std::make_shared<Snapshot>(frame_, start));
    paint();
    return !judge_.IsIncidental(
        start, {std::make_shared<Snapshot>(frame_, Reference::Of(frame_)), pointer});
  }

  FakeClock clock_;
  MotionHistory history_{clock_};
  EffectJudge judge_{history_};
  Frame frame_ = PlainFrame({0, 0, 403, 301});
};

TEST_F(EffectJudgeTest, NoKindOfCaretCounts) {
  EXPECT_FALSE(Counts({}, [&] { pixels().Fill({10, 10, 8, 16}, kBlack); })) << "a block";
  EXPECT_FALSE(Counts({}, [&] { PaintOutline({40, 10, 8, 16}, 1); })) << "a hollow block";
  EXPECT_FALSE(Counts({}, [&] { pixels().Fill({70, 24, 8, 2}, kBlack); })) << "an underline";
  pixels().Fill({10, 50, 1, 16}, kBlack);
  EXPECT_FALSE(Counts({}, [&] {
    pixels().Fill({10, 50, 1, 16}, kWhite);
    pixels().Fill({60, 50, 1, 16}, kBlack);
  })) << "one that has moved";
}

TEST_F(EffectJudgeTest, AFocusRingWithACaretInItDoesNotCountButWithALetterItDoes) {
  EXPECT_FALSE(Counts({}, [&] {
    PaintOutline({10, 200, 150, 30}, 2);
    pixels().Fill({18, 206, 1, 18}, kBlack);
  }));
  EXPECT_TRUE(Counts({}, [&] {
    PaintOutline({200, 200, 150, 30}, 2);
    PaintLetter(208, 209);
  }));
}

TEST_F(EffectJudgeTest, TheRingsOfTwoFieldsThatLieCloseTogetherDoNotCount) {
  EXPECT_FALSE(Counts({}, [&] {
    PaintOutline({10, 200, 150, 30}, 2);
    PaintOutline({10, 232, 150, 30}, 2);
    pixels().Fill({28, 206, 1, 18}, kBlack);
  }));
}

TEST_F(EffectJudgeTest, AHighlightThatComesAndGoesWithThePointerDoesNotCount) {
  for (const uint32_t hovered : {kPale, kBlue}) {
    EXPECT_FALSE(Counts(kOnButton, [&] { PaintButton(hovered); }));
    EXPECT_FALSE(Counts(kElsewhere, [&] { PaintButton(kWhite); }));
  }
}

TEST_F(EffectJudgeTest, TheSameFillCountsWhereThePointerHasNeitherComeNorGone) {
  EXPECT_TRUE(Counts(kElsewhere, [&] { PaintButton(kBlue); }));
  Counts(kOnButton, [] {});
  EXPECT_TRUE(Counts(kOnButton, [&] { PaintButton(kWhite); }));
}

TEST_F(EffectJudgeTest, AHighlightThatEndedBetweenTwoActionsAndIsBackDoesNotCount) {
  Counts(kOnButton, [&] { PaintButton(kBlue); });
  PaintButton(kWhite);
  EXPECT_FALSE(Counts(kOnButton, [&] { PaintButton(kBlue); }));
}

TEST_F(EffectJudgeTest, ATickCountsEvenInAHighlight) {
  EXPECT_TRUE(Counts(kOnButton, [&] {
    PaintButton(kPale);
    PaintLetter(kButton.x + 8, kButton.y + 10);
  }));
}

TEST_F(EffectJudgeTest, WhatGoesOnAnimatingDoesNotCountButALetterWhereAFadeHasEndedDoes) {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): any picture will do.
  const auto animate = [&] {
    for (int frame = 0; frame < 5; ++frame) {
      clock_.Advance(std::chrono::milliseconds(20));
      FillWithNoise(pixels().Crop(kButton), random);
      history_.Record(frame_.layers.front().surface, pixels().rect(), {&kButton, 1});
    }
  };
  animate();
  EXPECT_FALSE(Counts({}, animate));
  pixels().Fill(kButton, kWhite);
  clock_.Advance(std::chrono::milliseconds(300));
  EXPECT_TRUE(Counts({}, [&] { PaintLetter(kButton.x + 8, kButton.y + 10); }));
}

TEST_F(EffectJudgeTest, APopupCounts) {
  EXPECT_TRUE(Counts(kOnButton, [&] { frame_.layers.push_back(PlainLayer(2, {0, 0, 50, 50})); }));
}

}  // namespace
}  // namespace backseat::capture
