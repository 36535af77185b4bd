#include "capture-service/service/undrawn.h"

#include <functional>
#include <random>

#include "gtest/gtest.h"

namespace backseat::capture {
namespace {

constexpr uint32_t kBeneath = 0xfdfdfe;

Pixels Paint(const std::function<uint32_t(int, int)>& color) {
  Pixels pixels = Pixels::Allocate(640, 480);
  for (int y = 0; y < pixels.height(); ++y) {
    for (int x = 0; x < pixels.width(); ++x) pixels.Row(y)[x] = color(x, y);
  }
  return pixels;
}

uint32_t Marked(int x, int y) { return (kBeneath & ~kMarkBits) | MarkAt(x, y); }

TEST(UndrawnTest, ColorsLikeThoseBeneathCountAsDrawn) {
  const Pixels marked = Paint(Marked);
  for (const uint32_t color : {0xffffffU, 0xfefefeU, 0xfdfdfeU}) {
    EXPECT_FALSE(HasUndrawn(Paint([&](int, int) { return color; }), marked)) << color;
  }
  std::mt19937 dice(testing::UnitTest::GetInstance()->random_seed());
  EXPECT_FALSE(
      HasUndrawn(Paint([&](int, int) { return kBeneath ^ (dice() & kMarkBits); }), marked));
}

TEST(UndrawnTest, AnAreaDrawnInTheColorBeneathStaysWhole) {
  const Pixels pixels = Paint([](int x, int y) { return y < 20 ? kBeneath : Marked(x, y); });
  FillUndrawn(pixels, Paint(Marked), kBackdrop);
  EXPECT_EQ(std::count(pixels.Row(0), pixels.Row(20), kBeneath), 20 * pixels.width());
  EXPECT_EQ(std::count(pixels.Row(21), pixels.Row(40), kBackdrop), 19 * pixels.width());
}

TEST(UndrawnTest, ExactlyWhatWasLeftIsFilledBeItALineOrAStipple) {
  const Pixels marked = Paint(Marked);
  for (const auto& is_left : std::vector<std::function<bool(int, int)>>{
           [](int x, int y) { return x != y; }, [](int x, int) { return x == 9; },
           [](int, int y) { return y == 9; }, [](int x, int y) { return (x + y) % 2 == 0; }}) {
    const Pixels pixels = Paint([&](int x, int y) { return is_left(x, y) ? Marked(x, y) : 0; });
    ASSERT_TRUE(HasUndrawn(pixels, marked));
    FillUndrawn(pixels, marked, kBackdrop);
    for (int y = 0; y < pixels.height(); ++y) {
      for (int x = 0; x < pixels.width(); ++x) {
        ASSERT_EQ(pixels.Row(y)[x], is_left(x, y) ? kBackdrop : 0);
      }
    }
  }
}

}  // namespace
}  // namespace backseat::capture
