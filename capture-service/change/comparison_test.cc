#include "capture-service/change/comparison.h"

#include "capture-service/image/test_frames.h"
#include "common/base/fake_clock.h"
#include "gtest/gtest.h"

namespace backseat::capture {
namespace {

TEST(ComparisonTest, ACaretIsStillnessWhereverItStandsAndALetterIsNot) {
  FakeClock clock;
  MotionHistory history(clock);
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): a seeded property test.
  const Frame frame = PlainFrame({0, 0, 403, 301});
  const Pixels& pixels = frame.layers.front().pixels;
  const Reference observed = Reference::Of(frame);
  const Comparison comparison(observed, history);
  for (int round = 0; round < 300; ++round) {
    const PixelRect caret{Between(100, 300, random), Between(100, 190, random),
                          Between(1, 3, random), Between(13, 40, random)};
    pixels.Fill(caret, kBlack);
    EXPECT_FALSE(comparison.Changed(observed, Reference::Of(frame))) << round;
    pixels.Fill({caret.right(), caret.y, 6, 8}, kBlack);
    EXPECT_TRUE(comparison.Changed(observed, Reference::Of(frame))) << round;
    pixels.Fill(pixels.rect(), kWhite);
  }
}

TEST(ReferenceTest, OneThatIsCutShortIsRejected) {
  const std::string whole = Reference::Of(PlainFrame({0, 0, 403, 301})).Serialize();
  for (size_t size = 0; size < whole.size(); size += 7) {
    EXPECT_FALSE(Reference::Parse(whole.substr(0, size)).ok()) << size;
  }
}

TEST(ReferenceTest, A1080pReferenceIsTensOfKilobytes) {
  EXPECT_LT(Reference::Of(PlainFrame({0, 0, 1920, 1080})).Serialize().size(), 70'000U);
}

}  // namespace
}  // namespace backseat::capture
