#include "common/x11/popups.h"

#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace backseat::x11 {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

TopLevel Window(xcb_window_t id, int32_t pid, DesktopRect bounds = {0, 0, 400, 300}) {
  TopLevel window;
  window.id = id;
  window.process = {pid, 1};
  window.x_client = pid;
  window.bounds = bounds;
  window.shown = true;
  return window;
}

TopLevel Popup(xcb_window_t id, int32_t pid, xcb_window_t transient_for,
               DesktopRect bounds = {10, 10, 80, 80}) {
  TopLevel popup = Window(id, pid, bounds);
  popup.override_redirect = true;
  popup.transient_for = transient_for;
  return popup;
}

std::vector<xcb_window_t> PopupIds(const std::vector<TopLevel>& windows, xcb_window_t id) {
  std::vector<xcb_window_t> ids;
  for (const TopLevel& popup : PopupsOf(windows, *FindTopLevel(windows, id))) {
    ids.push_back(popup.id);
  }
  return ids;
}

TEST(PopupsTest, ASubmenuBelongsToTheWindowOfItsMenu) {
  const std::vector windows{Popup(4, 7, 3), Popup(3, 7, 1), Window(2, 7), Window(1, 7)};
  EXPECT_THAT(PopupIds(windows, 1), ElementsAre(4, 3));
  EXPECT_THAT(PopupIds(windows, 2), IsEmpty());
}

TEST(PopupsTest, AnotherAppsPopupIsLeftOutEvenIfItClaimsTheWindow) {
  EXPECT_THAT(PopupIds({Popup(2, 8, 1), Window(1, 7)}, 1), IsEmpty());
}

TEST(PopupsTest, TwoRemoteAppsAreNotTakenForOne) {
  std::vector windows{Popup(2, 0, 1), Window(1, 0)};
  windows[0].x_client = 5;
  EXPECT_THAT(PopupIds(windows, 1), IsEmpty());
}

TEST(PopupsTest, APopupThatNamesNoWindowBelongsToTheNearest) {
  const std::vector windows{Popup(3, 7, XCB_NONE, {950, 10, 50, 50}), Window(2, 7),
                            Window(1, 7, {500, 0, 400, 300})};
  EXPECT_THAT(PopupIds(windows, 1), ElementsAre(3));
  EXPECT_THAT(PopupIds(windows, 2), IsEmpty());
}

TEST(PopupsTest, PopupsThatNameEachOtherStillFindTheirWindow) {
  EXPECT_THAT(PopupIds({Popup(3, 7, 2), Popup(2, 7, 3), Window(1, 7)}, 1), ElementsAre(3, 2));
}

TEST(PopupsTest, AToolkitsGrabWindowIsNoPopup) {
  EXPECT_THAT(PopupIds({Popup(2, 7, XCB_NONE, {-100, -100, 10, 10}), Window(1, 7)}, 1), IsEmpty());
}

}  // namespace
}  // namespace backseat::x11
