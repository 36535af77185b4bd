#include "capture-service/change/snapshots.h"

#include "capture-service/image/test_frames.h"
#include "gtest/gtest.h"

namespace backseat::capture {
namespace {

bool HasSameHues(const GreyPicture& one, const GreyPicture& two) {
  for (int y = 0; y < one.rect().height; ++y) {
    for (int x = 0; x < one.rect().width; ++x) {
      const GreyPicture::Hue hue = one.HueAt(x, y);
      if (hue.blue != two.HueAt(x, y).blue || hue.red != two.HueAt(x, y).red) return false;
    }
  }
  return true;
}

TEST(SnapshotsTest, OneThatSharesMemoryEqualsOneMadeAnew) {
  for (int seed = 0; seed < 40; ++seed) {
    std::mt19937 random(seed);
    const Frame frame = PlainFrame({0, 0, Between(1, 150, random), Between(1, 250, random)});
    const Pixels& pixels = frame.layers.front().pixels;
    RecentSnapshots snapshots;
    for (int step = 0; step < 5; ++step) {
      const PixelRect change{Between(0, pixels.width() - 1, random),
                             Between(0, pixels.height() - 1, random), Between(1, 90, random),
                             Between(1, 90, random)};
      FillWithNoise(pixels.Crop(change), random);
      const auto taken = snapshots.Take(frame, Reference::Of(frame));
      const GreyPicture anew(pixels);
      EXPECT_TRUE(anew.DifferenceIn(anew.rect(), taken->layers.front()).empty()) << seed;
      EXPECT_TRUE(HasSameHues(anew, taken->layers.front())) << seed;
      snapshots.Keep(taken);
    }
  }
}

TEST(SnapshotsTest, AChangeLeavesTheEarlierOneAsItWas) {
  const Frame frame = PlainFrame({0, 0, 100, 100});
  RecentSnapshots snapshots;
  const auto earlier = snapshots.Take(frame, Reference::Of(frame));
  snapshots.Keep(earlier);
  frame.layers.front().pixels.Fill({10, 70, 5, 20}, kBlack);
  const auto later = snapshots.Take(frame, Reference::Of(frame));
  EXPECT_EQ(later->layers.front().DifferenceIn({0, 0, 100, 100}, earlier->layers.front()),
            (PixelRect{10, 70, 5, 20}));
}

}  // namespace
}  // namespace backseat::capture
