#include "common/macos/listed_window.h"

#include <limits>

#include "common/macos/attachments.h"
#include "common/model/app_filter.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace backseat::window_list {
namespace {

bool IsBlocked(std::span<const ListedWindow> windows, const ListedWindow& window) {
  return BlockingDialog(FactsOf(windows), FactsOf(window, windows).window()) != nullptr;
}

using ::testing::ElementsAre;
using ::testing::IsEmpty;

constexpr int32_t kEditor = 501;
constexpr int32_t kBrowser = 502;
constexpr int32_t kBackseat = 503;
constexpr int32_t kTerminal = 504;

class CannedLookups final : public WindowLookups {
 public:
  ProcessFacts Process(int32_t pid) const override {
    if (pid == kTerminal)
      return {1, 0, "Terminal", "/Apps/Terminal.app/Contents/MacOS/Terminal", "com.apple.Terminal"};
    if (pid == kEditor) return {1'700'000'000, 250, "TextEdit", "/Apps/TextEdit"};
    return pid == kBackseat ? ProcessFacts{1'700'000'001, 0, "backseat-capture"} : ProcessFacts{};
  }
  std::map<uint32_t, uint32_t> Parents(std::span<const uint32_t>) const override {
    return {{12, 11}};
  }
};

WindowRecord Record(double id, WindowRecord changes = {}) {
  changes.insert({{"kCGWindowNumber", id},
                  {"kCGWindowOwnerPID", 1.0 * kEditor},
                  {"kCGWindowOwnerName", "Text Editor"},
                  {"kCGWindowName", "Notes"},
                  {"kCGWindowLayer", 0.0},
                  {"kCGWindowAlpha", 1.0},
                  {"kCGWindowSharingState", 1.0},
                  {"kCGWindowIsOnscreen", 1.0},
                  {"kCGWindowMemoryUsage", 2288.0},
                  {"kCGWindowBounds.X", -1200.0},
                  {"kCGWindowBounds.Y", -40.0},
                  {"kCGWindowBounds.Width", 800.0},
                  {"kCGWindowBounds.Height", 600.0}});
  return changes;
}

WindowRecord Without(WindowRecord record, std::initializer_list<const char*> keys) {
  for (const char* key : keys) record.erase(key);
  return record;
}

std::vector<ListedWindow> Parse(const std::vector<WindowRecord>& shown,
                                const std::vector<WindowRecord>& all = {}) {
  return ParseWindowList(shown, all, CannedLookups());
}

std::vector<uint32_t> Ids(const std::vector<ListedWindow>& windows) {
  std::vector<uint32_t> ids(windows.size());
  std::ranges::transform(windows, ids.begin(), &ListedWindow::id);
  return ids;
}

TEST(WindowListTest, PoliciesAndSelectorsHoldInJapanese) {
  const auto windows = Parse(
      {Record(1, {{"kCGWindowOwnerPID", 1.0 * kTerminal}, {"kCGWindowOwnerName", "ターミナル"}})});
  ipc::v1::DesktopFacts desktop;
  const WindowFacts& facts = *desktop.add_windows() = FactsOf(windows).at(0);
  for (const char* name : {"*term*", "Terminal", "com.apple.terminal", "ターミナル"}) {
    EXPECT_FALSE(AppFilter{.deny = {name}}.Allows(facts, desktop)) << name;
    EXPECT_TRUE(AppFilter{.allow = {name}}.Allows(facts, desktop)) << name;
    EXPECT_TRUE(IsAppAmong({name}, facts.window())) << name;
  }
  const auto selects = [&](const char* app) {
    v1::WindowSelector selector;
    selector.set_app(app);
    return Matches(selector, facts.window());
  };
  EXPECT_TRUE(selects("term") && selects("com.apple.Terminal") && selects("ターミナル"));
  EXPECT_FALSE(selects("apple"));
}

TEST(WindowListTest, TheSharingBadgeIsNoWindow) {
  const auto small = [](double id, double width, double x) {
    return Record(id, {{"kCGWindowBounds.X", x},
                       {"kCGWindowBounds.Y", -34.0},
                       {"kCGWindowBounds.Width", width},
                       {"kCGWindowBounds.Height", 20.0}});
  };
  EXPECT_THAT(Ids(Parse({small(1, 66, -1194), small(2, 52, -1180), small(3, 66, -900), Record(4)})),
              ElementsAre(3, 4));
}

TEST(WindowListTest, AnEntryGivesEveryFact) {
  const ListedWindow window =
      Parse({Record(12, {{"kCGWindowLayer", 3.0}, {"kCGWindowAlpha", 0.5}})}).at(0);
  EXPECT_EQ(window.id, 12U);
  EXPECT_EQ(window.pid, kEditor);
  EXPECT_EQ(window.process_generation, 1'700'000'000'000'250U);
  EXPECT_EQ(window.app, "Text Editor");
  EXPECT_EQ(window.executable, "/Apps/TextEdit");
  EXPECT_EQ(window.title, "Notes");
  EXPECT_EQ(window.bounds, (DesktopRect{-1200, -40, 800, 600}));
  EXPECT_EQ(window.layer, 3);
  EXPECT_EQ(window.alpha, 0.5);
  EXPECT_EQ(window.parent_id, 11U);
  EXPECT_TRUE(window.shareable && window.shown && !window.ours);
}

TEST(WindowListTest, TheOptionalKeysMayBeAbsent) {
  const ListedWindow window =
      Parse({},
            {Without(Record(1), {"kCGWindowOwnerName", "kCGWindowName", "kCGWindowIsOnscreen"})})
          .at(0);
  EXPECT_EQ(window.app, "TextEdit");
  EXPECT_EQ(window.title, "");
  EXPECT_FALSE(window.shown);
}

TEST(WindowListTest, AWindowIsShareableOnlyIfTheListSaysSo) {
  EXPECT_FALSE(Parse({Record(1, {{"kCGWindowSharingState", 0.0}})}).at(0).shareable);
  EXPECT_FALSE(Parse({Without(Record(1), {"kCGWindowSharingState"})}).at(0).shareable);
}

TEST(WindowListTest, BrokenEntriesAreDroppedAndTheRestKept) {
  using Limits = std::numeric_limits<double>;
  EXPECT_THAT(Ids(Parse({Record(0), Record(1, {{"kCGWindowBounds.X", Limits::infinity()}}),
                         Record(2, {{"kCGWindowBounds.Width", Limits::quiet_NaN()}}),
                         Record(3, {{"kCGWindowOwnerPID", "501"}}), Record(4), Record(1e12),
                         Without(Record(5), {"kCGWindowBounds.Height"})})),
              ElementsAre(4));
}

TEST(WindowListTest, ShownWindowsKeepTheirOrderAndComeFirst) {
  const WindowRecord hidden = Without(Record(9), {"kCGWindowIsOnscreen"});
  EXPECT_THAT(Ids(Parse({Record(7), Record(3)}, {hidden, Record(3), Record(7)})),
              ElementsAre(7, 3, 9));
}

TEST(WindowListTest, OfEntriesWithOneIdTheLargestShownIsKept) {
  const auto windows =
      Parse({}, {Record(1, {{"kCGWindowBounds.Width", 10.0}}), Record(1),
                 Record(1, {{"kCGWindowBounds.Width", 5000.0}, {"kCGWindowIsOnscreen", 0.0}})});
  ASSERT_EQ(windows.size(), 1U);
  EXPECT_EQ(windows[0].bounds.width, 800);
}

TEST(WindowListTest, OursGoesByTheProgramAndNotByTheNameThatItShows) {
  const auto windows = Parse({Record(1, {{"kCGWindowOwnerPID", 1.0 * kBackseat}}),
                              Record(2, {{"kCGWindowOwnerName", "backseat-capture"}})});
  EXPECT_TRUE(windows.at(0).ours);
  EXPECT_FALSE(windows.at(1).ours);
}

TEST(WindowListTest, AReusedPidDoesNotFindTheOldWindow) {
  const auto windows = Parse({Record(1)});
  v1::Window identity;
  identity.set_id(1);
  identity.set_pid(kEditor);
  identity.set_process_generation(windows[0].process_generation);
  EXPECT_EQ(FindWindow(windows, identity), windows.data());
  identity.set_process_generation(identity.process_generation() - 1);
  EXPECT_EQ(FindWindow(windows, identity), nullptr);
  EXPECT_EQ(FindWindow(windows, (uint64_t{1} << 32) + 1), nullptr);
}

TEST(DisplayListTest, TheMainDisplayComesFirstAndEachHasItsOwnScale) {
  const std::vector<DisplayRecord> records{{2, {-1920, -200, 1920, 1080}, 1, false},
                                           {4, {0, 0, 1512, 982}, 1, false},
                                           {1, {0, 0, 1512, 982}, 2, true},
                                           {5, {}, 2, false},
                                           {3, {1512, 0, 800, 600}, 0, false}};
  std::vector<std::tuple<uint32_t, double, double, bool>> seen;
  for (const v1::Display& display : ParseDisplays(records)) {
    seen.emplace_back(display.id(), display.bounds().x(), display.scale(), display.main());
  }
  EXPECT_THAT(seen, ElementsAre(std::tuple(1, 0, 2, true), std::tuple(2, -1920, 1, false),
                                std::tuple(3, 1512, 1, false)));
}

ListedWindow Shown(uint32_t id, const DesktopRect& bounds, int32_t layer = 0, uint32_t parent = 0,
                   int32_t pid = kEditor) {
  ListedWindow window;
  window.id = id;
  window.pid = pid;
  window.bounds = bounds;
  window.layer = layer;
  window.parent_id = parent;
  window.shown = true;
  return window;
}

ListedWindow Document() { return Shown(1, {100, 100, 800, 600}); }

TEST(AttachmentsTest, AnAttachedWindowIsASheetOnlyWhereAppKitPutsSheets) {
  const auto role = [](const DesktopRect& bounds) {
    const std::vector windows{Shown(2, bounds, 0, 1), Document()};
    EXPECT_THAT(Ids(AttachmentsOf(windows, windows[1])), ElementsAre(2));
    EXPECT_EQ(IsBlocked(windows, windows[1]), RoleOf(windows, windows[0]) == Role::kSheet);
    return RoleOf(windows, windows[0]);
  };
  EXPECT_EQ(role({370, 290, 260, 220}), Role::kSheet) << "an alert";
  EXPECT_EQ(role({50, 152, 900, 700}), Role::kSheet) << "a file panel, larger than its window";
  EXPECT_EQ(role({120, 160, 300, 200}), Role::kPopover) << "under a toolbar's button";
  EXPECT_EQ(role({200, 150, 600, 240}), Role::kPopover) << "suggestions under an address field";
  EXPECT_EQ(role({100, 100, 800, 600}), Role::kPopover) << "an overlay";
  EXPECT_EQ(role({450, 385, 100, 30}), Role::kPopover) << "a badge";
}

TEST(AttachmentsTest, AnEmbeddedMirrorIsOursAndNoPartOfItsHost) {
  const ListedWindow listed = Parse({Record(2, {{"kCGWindowName", kOwnWindowTitle}})}).at(0);
  std::vector windows{Shown(2, {600, 500, 240, 200}, 0, 1), Document()};
  windows[0].ours = listed.ours;
  EXPECT_THAT(AttachmentsOf(windows, windows[1]), IsEmpty());
}

TEST(AttachmentsTest, AWindowThatMerelyLiesInTheMiddleOfAnotherIsNoPartOfIt) {
  const std::vector windows{Shown(2, {370, 290, 260, 220}), Document()};
  EXPECT_EQ(RoleOf(windows, windows[0]), Role::kWindow);
  EXPECT_THAT(AttachmentsOf(windows, windows[1]), IsEmpty());
  EXPECT_FALSE(IsBlocked(windows, windows[1]));
}

TEST(AttachmentsTest, ASheetsOwnMenuAndSheetBelongToTheWindowToo) {
  const std::vector windows{
      Shown(4, {400, 350, 90, 200}, kMenuLayer), Shown(3, {370, 290, 260, 220}, 0, 2),
      Shown(2, {200, 200, 600, 400}, 0, 1), Document(), Shown(5, {0, 0, 900, 900})};
  EXPECT_THAT(Ids(AttachmentsOf(windows, windows[3])), ElementsAre(4, 3, 2));
  EXPECT_THAT(Ids(AttachmentsOf(windows, windows[1])), ElementsAre(4));
  EXPECT_TRUE(IsBlocked(windows, windows[2]));
  EXPECT_FALSE(IsBlocked(windows, windows[1]));
  EXPECT_FALSE(IsBlocked(windows, windows[4]));
}

TEST(AttachmentsTest, AModalPanelBlocksItsOwnAppAlone) {
  const std::vector windows{Shown(2, {0, 0, 260, 200}, kModalPanelLayer), Document(),
                            Shown(3, {0, 0, 500, 500}, 0, 0, kBrowser)};
  EXPECT_FALSE(IsBlocked(windows, windows[0]));
  EXPECT_TRUE(IsBlocked(windows, windows[1]));
  EXPECT_FALSE(IsBlocked(windows, windows[2]));
  EXPECT_THAT(AttachmentsOf(windows, windows[1]), IsEmpty());
}

TEST(AttachmentsTest, ASubmenuStaysWithItsMenusWindowEvenOverAnother) {
  const std::vector windows{Shown(4, {1000, 220, 150, 100}, kMenuLayer),
                            Shown(3, {850, 200, 150, 300}, kMenuLayer),
                            Shown(2, {1010, 100, 400, 400}), Document()};
  EXPECT_THAT(Ids(AttachmentsOf(windows, windows[3])), ElementsAre(4, 3));
  EXPECT_THAT(AttachmentsOf(windows, windows[2]), IsEmpty());
}

TEST(AttachmentsTest, AMenuOfTheMenuBarGoesToTheFrontDocumentAndNotToAPalette) {
  const std::vector windows{Shown(3, {0, 25, 90, 60}, kMenuLayer), Shown(2, {950, 0, 90, 300}, 3),
                            Document()};
  EXPECT_EQ(OwnerOf(windows, windows[0]), &windows[2]);
}

TEST(AttachmentsTest, AnotherAppsWindowIsNeverAPart) {
  const std::vector windows{Shown(3, {200, 200, 90, 60}, kMenuLayer, 0, kBrowser),
                            Shown(2, {370, 290, 260, 220}, 0, 1, kBrowser), Document()};
  EXPECT_THAT(AttachmentsOf(windows, windows[2]), IsEmpty());
  EXPECT_FALSE(IsBlocked(windows, windows[2]));
}

TEST(AttachmentsTest, ATooltipIsAHintAndWhatCannotBeSeenIsLeftOut) {
  std::vector windows{Shown(2, {200, 200, 90, 20}, 103), Shown(3, {200, 200, 1, 1}, 0, 1),
                      Shown(4, {370, 290, 260, 220}, 0, 1), Document(),
                      Shown(5, {90, 90, 820, 620}, 0, 1)};
  windows[2].alpha = 0;
  EXPECT_EQ(RoleOf(windows, windows[0]), Role::kHint);
  EXPECT_THAT(Ids(AttachmentsOf(windows, windows[3])), ElementsAre(2));
  EXPECT_FALSE(IsBlocked(windows, windows[3]));
}

TEST(AttachmentsTest, ParentsThatGoRoundInACircleEnd) {
  const std::vector windows{Shown(2, {0, 0, 50, 50}, 0, 3), Shown(3, {0, 0, 50, 50}, 0, 2),
                            Document()};
  EXPECT_THAT(AttachmentsOf(windows, windows[2]), IsEmpty());
}

}  // namespace
}  // namespace backseat::window_list
