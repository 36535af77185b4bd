#include "clients/mirror/panel.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

namespace backseat::mirror {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::IsEmpty;

v1::Window WindowOf(uint64_t id) {
  v1::Window window;
  window.set_id(id);
  window.set_title("two\nlines");
  *window.mutable_bounds() = DesktopRect{50, 60, 1000, 800}.ToProto();
  return window;
}

class PanelTest : public testing::Test {
 protected:
  void Act(uint64_t window) {
    v1::Event event;
    v1::ActionEvent action;
    *action.mutable_window() = WindowOf(window);
    *action.add_pointer()->mutable_point() = DesktopPoint{150, 260}.ToProto();
    *event.mutable_action_started() = action;
    panel_->OnEvent(event, now_ += 1ms);
    *event.mutable_action_ended() = action;
    panel_->OnEvent(event, now_);
  }

  // Once all has come to rest.
  Arrangement Settled(DesktopPoint pointer = {}) {
    Arrangement arrangement;
    for (int frame = 0; frame < 60; ++frame) {
      arrangement = panel_->Compose({{}, {{0, 0, 1600, 1000}}, 2}, pointer, now_ += 33ms);
    }
    return arrangement;
  }

  std::vector<uint64_t> Shown() {
    std::vector<uint64_t> ids;
    for (const Sheet& sheet : Settled().sheets) ids.push_back(sheet.id);
    return ids;
  }

  bool Click(Part part) {
    const Sheet lead = Settled().sheets.at(0);
    const TilePoint at = RectOf(part, lead.look.size, lead.look.corner).Center();
    const DesktopPoint point{lead.frame.x + kMargin + at.x, lead.frame.y + kMargin + at.y};
    EXPECT_FALSE(panel_->OnPointer({PointerEvent::Kind::kPress, point}, now_));
    return panel_->OnPointer({PointerEvent::Kind::kRelease, point}, now_);
  }

  std::optional<Panel> panel_{std::in_place, Options(), std::span<const v1::Window>()};
  Instant now_{100s};
};

TEST_F(PanelTest, EachWindowActedOnGetsATileOnTheWorkAreaWithAGhost) {
  EXPECT_EQ(Settled().next, std::nullopt);
  Act(1);
  Act(2);
  Act(1);
  const Arrangement arrangement = Settled();
  EXPECT_EQ(arrangement.sheets.at(0).frame, (DesktopRect{1356, 796, 240, 200}));
  EXPECT_EQ(arrangement.sheets.at(0).look.ghost.tip, (GhostPoint{100, 200}));
  EXPECT_EQ(arrangement.sheets.at(0).look.title, "two lines");
  EXPECT_THAT(Shown(), ElementsAre(2, 1));
  EXPECT_EQ(panel_->wishes().max_edge, 400U);
}

TEST_F(PanelTest, TheWindowActedOnLongestAgoMakesRoom) {
  for (uint64_t id = 1; id <= kMostTiles; ++id) Act(id);
  Act(1);
  Act(99);
  EXPECT_THAT(Shown(), ElementsAre(99, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 1));
}

TEST_F(PanelTest, OnlyTheTileUnderThePointerTakesInputAndShowsControls) {
  Act(1);
  Act(2);
  const Arrangement arrangement = Settled({1500, 900});
  EXPECT_TRUE(arrangement.sheets.at(0).takes_input);
  EXPECT_EQ(arrangement.sheets.at(0).look.hover, 1);
  EXPECT_FALSE(arrangement.sheets.at(1).takes_input);
  EXPECT_EQ(arrangement.sheets.at(1).look.hover, 0);
}

TEST_F(PanelTest, AnIdleTileStopsChanging) {
  Act(1);
  now_ += 10s;
  const TileLook look = Settled().sheets.at(0).look;
  EXPECT_EQ(look.activity, 0);
  EXPECT_TRUE(Settled().sheets.at(0).look == look);
}

TEST_F(PanelTest, AHiddenStackCostsNoPicturesAndReturnsWithNewWork) {
  Act(1);
  EXPECT_FALSE(Click(Part::kHide));
  Act(1);
  EXPECT_THAT(Shown(), IsEmpty());
  EXPECT_EQ(panel_->wishes().max_edge, 0U);
  now_ += Panel::kPauseThatEndsHiding;
  Act(1);
  EXPECT_THAT(Shown(), ElementsAre(1));
  Click(Part::kHide);
  Act(2);
  EXPECT_THAT(Shown(), ElementsAre(2, 1));
}

TEST_F(PanelTest, AClosedTileStaysClosed) {
  Act(1);
  Act(2);
  Click(Part::kClose);
  Act(2);
  EXPECT_THAT(Shown(), ElementsAre(1));
  EXPECT_FALSE(panel_->finished());
}

TEST_F(PanelTest, NamedWindowsAreTheOnlyOnesAndItFinishesWithThem) {
  Options options;
  options.windows = {1, 2};
  panel_.emplace(options, std::vector{WindowOf(1), WindowOf(2)});
  Act(3);
  EXPECT_THAT(Shown(), ElementsAre(1, 2));
  Click(Part::kClose);
  EXPECT_FALSE(panel_->finished());
  panel_->OnGone(2);
  EXPECT_TRUE(panel_->finished());
}

TEST_F(PanelTest, ItSaysStoppedOnlyOnceTheServerHas) {
  const auto notice = [&] { return Settled().sheets.at(0).look.notice; };
  Act(1);
  EXPECT_TRUE(Click(Part::kStop));
  EXPECT_EQ(notice(), Notice::kNone);
  panel_->OnStopFailed();
  EXPECT_EQ(notice(), Notice::kStopFailed);
  v1::Event event;
  event.mutable_stopped();
  panel_->OnEvent(event, now_);
  EXPECT_EQ(notice(), Notice::kStopped);
  panel_->OnServerLost();
  EXPECT_EQ(notice(), Notice::kNoServer);
  event.mutable_watching();
  panel_->OnEvent(event, now_);
  EXPECT_EQ(notice(), Notice::kNone);
}

}  // namespace
}  // namespace backseat::mirror
