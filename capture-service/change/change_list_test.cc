#include "capture-service/change/change_list.h"

#include <functional>
#include <set>

#include "capture-service/change/comparison.h"
#include "capture-service/image/test_frames.h"
#include "common/base/fake_clock.h"
#include "gmock/gmock.h"

namespace backseat::capture {
namespace {

using std::chrono::milliseconds;
using testing::ElementsAre;
using testing::IsEmpty;
using namespace ipc::v1;  // NOLINT(google-build-using-namespace): for the kinds of change.

constexpr PixelRect kSpot{190, 140, 20, 20};
constexpr PixelRect kFirstRow{10, 40, 300, 24};
constexpr PixelRect kThirdRow{10, 88, 300, 24};
constexpr PixelRect kCaret{200, 140, 1, 18};
constexpr uint32_t kBlue = 0xff3080e0;
constexpr uint32_t kTint = 0xfff0f0f0;

class ChangeListTest : public ::testing::Test {
 protected:
  const Pixels& pixels() const { return frame_.layers.front().pixels; }

  void Observe() {
    Reference reference = Reference::Of(frame_).WithMotion(history_);
    reference.presence = influences_.person;
    observed_ = Reference::Parse(reference.Serialize()).value();
    snapshot_ = std::make_unique<Snapshot>(frame_, observed_);
  }

  std::vector<Change> Changes() {
    return ListChanges(observed_, snapshot_.get(), {frame_, Reference::Of(frame_)}, influences_,
                       history_)
        .changes;
  }

  std::set<ChangeKind> Kinds() {
    std::set<ChangeKind> kinds;
    for (const Change& change : Changes()) kinds.insert(change.kind());
    return kinds;
  }

  std::set<ChangeKind> KindsAfter(const PixelRect& area, uint32_t colour = kBlack) {
    Observe();
    pixels().Fill(area, colour);
    return Kinds();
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

  // Draws after a pause, and tells the history.
  void Draw(int after_ms, std::initializer_list<std::pair<PixelRect, uint32_t>> fills) {
    clock_.Advance(milliseconds(after_ms));
    const Fingerprint before(pixels());
    for (const auto& [area, colour] : fills) pixels().Fill(area, colour);
    history_.Record(frame_.layers.front().surface, pixels().rect(),
                    before.Differences(Fingerprint(pixels())));
  }

  // `draw` shows one of two pictures, before the observation and after it.
  std::set<ChangeKind> KindsWhileAlternating(const std::function<void(bool)>& draw) {
    for (int i = 0; i < 6; ++i) draw(i % 2 == 0);
    Observe();
    for (int i = 0; i < 3; ++i) draw(i % 2 == 0);
    return Kinds();
  }

  void Blink(const PixelRect& caret) {
    Draw(500, {{caret, kBlack}});
    Draw(500, {{caret, kWhite}});
  }

  void MovePersonTo(const PixelRect& row) {
    influences_.person.pointer = {row.x + 9.0, row.y + 9.0};
  }

  FakeClock clock_;
  MotionHistory history_{clock_};
  Frame frame_ = PlainFrame({0, 0, 403, 301});
  Influences influences_;
  Reference observed_;
  std::unique_ptr<Snapshot> snapshot_;
  std::mt19937 random_{1};  // NOLINT(bugprone-random-generator-seed): a seeded property test.
};

TEST_F(ChangeListTest, AnySmallMarkIsContentAndIsFoundWhereItIs) {
  for (int round = 0; round < 200; ++round) {
    pixels().Fill(pixels().rect(), kWhite);
    const PixelRect mark{Between(0, 380, random_), Between(0, 280, random_),
                         Between(2, 12, random_), Between(2, 9, random_)};
    ASSERT_THAT(KindsAfter(mark), ElementsAre(CHANGE_KIND_CONTENT)) << round;
    EXPECT_EQ(PixelsUnder(DesktopRect::From(Changes().front().bounds()), {}, 1), mark) << round;
  }
}

TEST_F(ChangeListTest, ACaretIsKnownWhereverItStandsAndPassesByItsHashesAlone) {
  for (int round = 0; round < 200; ++round) {
    const PixelRect caret{Between(100, 300, random_), Between(100, 190, random_),
                          Between(1, 3, random_), Between(13, 40, random_)};
    EXPECT_THAT(KindsAfter(caret), ElementsAre(CHANGE_KIND_CARET)) << round;
    snapshot_.reset();
    EXPECT_THAT(Kinds(), IsEmpty()) << round;
    pixels().Fill(caret, kWhite);
  }
}

TEST_F(ChangeListTest, WithoutTheObservedPixelsEvenATintIsContent) {
  EXPECT_THAT(KindsAfter(kFirstRow, kTint), ElementsAre(CHANGE_KIND_SLIGHT));
  snapshot_.reset();
  EXPECT_THAT(Kinds(), ElementsAre(CHANGE_KIND_CONTENT));
}

TEST_F(ChangeListTest, AtABackingScaleOfTwoSizesAreMeasuredInPoints) {
  frame_ = PlainFrame({0, 0, 800, 600});
  frame_.scale = 2;
  frame_.layers.front().bounds = {-400, -300, 400, 300};
  EXPECT_THAT(KindsAfter({100, 100, 6, 40}), ElementsAre(CHANGE_KIND_CARET));
  EXPECT_THAT(KindsAfter({400, 300, 4, 14}), ElementsAre(CHANGE_KIND_CONTENT));
  EXPECT_EQ(DesktopRect::From(Changes().front().bounds()), (DesktopRect{-200, -150, 2, 7}));
}

TEST_F(ChangeListTest, AMinusSignAndALineThroughTextAreContentButAnUnderlineIsNot) {
  for (int x = 100; x < 160; x += 5) pixels().Fill({x, 100, 2, 12}, kBlack);
  EXPECT_THAT(KindsAfter({90, 106, 7, 1}), ElementsAre(CHANGE_KIND_CONTENT));
  EXPECT_THAT(KindsAfter({200, 106, 30, 4}), ElementsAre(CHANGE_KIND_CONTENT)) << "in a large font";
  EXPECT_THAT(KindsAfter({100, 114, 60, 1}), ElementsAre(CHANGE_KIND_SLIGHT));
  EXPECT_THAT(KindsAfter({100, 106, 60, 1}), ElementsAre(CHANGE_KIND_CONTENT));
}

TEST_F(ChangeListTest, TheTipOfAProgressBarIsSlightButALoneDotIsNot) {
  pixels().Fill({20, 20, 200, 8}, kTint);
  pixels().Fill({20, 20, 50, 8}, kBlue);
  EXPECT_THAT(KindsAfter({70, 20, 9, 8}, kBlue), ElementsAre(CHANGE_KIND_SLIGHT));
  EXPECT_THAT(KindsAfter({70, 60, 9, 8}, kBlue), ElementsAre(CHANGE_KIND_CONTENT));
}

TEST_F(ChangeListTest, ABlockThatJumpsAlongItsTrackIsSlightButASlidersKnobIsNot) {
  constexpr uint32_t kTrack = 0xffd0d0d0;
  const auto jump = [&](int y, int width, int height) {
    const PixelRect track{20, y, 260, 4};
    const PixelRect block{30, y + 2 - (height / 2), width, height};
    pixels().Fill(track, kTrack);
    pixels().Fill(block, kBlue);
    Observe();
    pixels().Fill(block, kWhite);
    pixels().Fill(track, kTrack);
    pixels().Fill(block.Moved(120, 0), kBlue);
    return Kinds();
  };
  EXPECT_THAT(jump(20, 50, 4), ElementsAre(CHANGE_KIND_SLIGHT));
  EXPECT_THAT(jump(41, 50, 4), ElementsAre(CHANGE_KIND_SLIGHT));
  EXPECT_THAT(jump(80, 12, 12), ElementsAre(CHANGE_KIND_CONTENT));
}

TEST_F(ChangeListTest, AThinScrollbarThatCrossesASelectedRowIsSlight) {
  pixels().Fill({20, 60, 200, 20}, kBlue);
  Observe();
  pixels().Fill({213, 60, 5, 20}, 0xff90b8f0);
  pixels().Fill({214, 20, 3, 160}, 0xff505050);
  EXPECT_THAT(Kinds(), ElementsAre(CHANGE_KIND_SLIGHT));
}

TEST_F(ChangeListTest, DashesThatBeginToMarchAroundASelectionAreSlight) {
  const auto march = [&](int phase) {
    clock_.Advance(milliseconds(200));
    const Fingerprint before(pixels());
    pixels().Fill({100, 100, 120, 60}, kWhite);
    for (int x = 100 + (phase % 8); x < 216; x += 8) pixels().Fill({x, 100, 4, 60}, kBlack);
    for (int y = 100 + (phase % 8); y < 156; y += 8) pixels().Fill({100, y, 120, 4}, kBlack);
    pixels().Fill({101, 101, 118, 58}, kWhite);
    history_.Record(frame_.layers.front().surface, pixels().rect(),
                    before.Differences(Fingerprint(pixels())));
  };
  march(0);
  Observe();
  for (int phase = 2; phase <= 20; phase += 2) march(phase);
  EXPECT_THAT(Kinds(), ElementsAre(CHANGE_KIND_SLIGHT, CHANGE_KIND_CARET));
}

TEST_F(ChangeListTest, AButtonThatLiftsIsSlightOnlyUnderThePointer) {
  const auto draw = [&](int y) {
    pixels().Fill(pixels().rect(), kWhite);
    pixels().Fill({10, y, 100, 30}, kBlue);
    for (int x = 20; x < 100; x += 9) pixels().Fill({x, y + 10, 5, 8}, kWhite);
  };
  draw(40);
  Observe();
  draw(39);
  EXPECT_THAT(Kinds(), testing::Contains(CHANGE_KIND_CONTENT));
  MovePersonTo(kFirstRow);
  EXPECT_THAT(Kinds(), ElementsAre(CHANGE_KIND_SLIGHT));
}

TEST_F(ChangeListTest, AChangeTellsOfItsLineAndOfWhetherItCameSoon) {
  for (int x = 20; x < 300; x += 9) pixels().Fill({x, 100, 5, 8}, kBlack);
  Observe();
  Animate({302, 100, 6, 8}, 1, milliseconds(900));
  clock_.Advance(milliseconds(5000));
  EXPECT_TRUE(Changes().at(0).soon());
  EXPECT_EQ(Changes().at(0).line().x(), 20);
  Animate({302, 100, 6, 8}, 1);
  EXPECT_FALSE(Changes().at(0).soon());
}

TEST_F(ChangeListTest, OneChangeSoonAfterAFadeIsNoSpinner) {
  Animate(kSpot, 7, milliseconds(30));
  clock_.Advance(milliseconds(50));
  Observe();
  Animate(kSpot, 1, milliseconds(50));
  EXPECT_THAT(Kinds(), ElementsAre(CHANGE_KIND_TICKING));
}

TEST_F(ChangeListTest, AFocusRingHidesNeitherALetterNorASelectionThatTouchesIt) {
  const auto with_ring = [&](const PixelRect& inside, uint32_t colour) {
    pixels().Fill(pixels().rect(), kWhite);
    Observe();
    pixels().Fill({8, 30, 304, 200}, kBlue);
    pixels().Fill({10, 32, 300, 196}, kWhite);
    pixels().Fill(inside, colour);
    return Kinds();
  };
  EXPECT_THAT(with_ring({13, 100, 1, 16}, kBlack), ElementsAre(CHANGE_KIND_RECOLOURED));
  EXPECT_THAT(with_ring({13, 100, 6, 8}, kBlack), testing::Contains(CHANGE_KIND_CONTENT));
  EXPECT_THAT(with_ring(kThirdRow, kBlue), ElementsAre(CHANGE_KIND_CONTENT));
}

TEST_F(ChangeListTest, ACardsOutlineIsSlightOnlyIfTheFocusHasMovedAndAZeroNever) {
  const auto ring = [&](const PixelRect& outside) {
    Observe();
    pixels().Fill(outside, kBlue);
    pixels().Fill(outside.Grown(-2), kWhite);
    return Kinds();
  };
  EXPECT_THAT(ring({20, 120, 90, 80}), ElementsAre(CHANGE_KIND_RECOLOURED));
  EXPECT_THAT(ring({20, 240, 90, 32}), ElementsAre(ipc::v1::CHANGE_KIND_RING_CAME)) << "a field's";
  influences_.focus_given = true;
  EXPECT_THAT(ring({200, 240, 90, 32}), ElementsAre(CHANGE_KIND_SLIGHT));
  EXPECT_THAT(ring({20, 20, 90, 80}), ElementsAre(CHANGE_KIND_SLIGHT));
  EXPECT_THAT(ring({200, 20, 15, 19}), ElementsAre(CHANGE_KIND_CONTENT));
}

TEST_F(ChangeListTest, ARingCountsWhenItComesAndNotWhenItGoesInALightThemeAndADarkOne) {
  constexpr PixelRect kField{20, 120, 200, 32};
  for (const uint32_t ground : {kWhite, kBlack}) {
    pixels().Fill(pixels().rect(), ground);
    Observe();
    pixels().Fill(kField, kBlue);
    pixels().Fill(kField.Grown(-2), ground);
    EXPECT_THAT(Kinds(), ElementsAre(ipc::v1::CHANGE_KIND_RING_CAME));
    Observe();
    EXPECT_THAT(KindsAfter(kField, ground), ElementsAre(CHANGE_KIND_SLIGHT));
  }
}

TEST_F(ChangeListTest, ALightThatTurnsFromGreenToAnEquallyBrightRedIsContent) {
  pixels().Fill({100, 100, 12, 12}, 0xff008200);
  influences_.focus_given = true;
  EXPECT_THAT(KindsAfter({100, 100, 12, 12}, 0xffff0000), ElementsAre(CHANGE_KIND_CONTENT));
}

TEST_F(ChangeListTest, AStrongFillIsAHoverOnlyIfAPointerHasComeToIt) {
  MovePersonTo(kFirstRow);
  EXPECT_THAT(KindsAfter(kFirstRow, kBlue), ElementsAre(CHANGE_KIND_CONTENT));
  EXPECT_THAT(KindsAfter(kThirdRow, kBlue), ElementsAre(CHANGE_KIND_CONTENT));
  MovePersonTo(kThirdRow);
  EXPECT_THAT(Kinds(), ElementsAre(CHANGE_KIND_SLIGHT));
}

TEST_F(ChangeListTest, AHighlightThatMovesIsASelectionUnlessItIsATintOrFollowsTheAgent) {
  const auto move = [&](uint32_t colour, bool with_person) {
    pixels().Fill(pixels().rect(), kWhite);
    pixels().Fill(kFirstRow, colour);
    MovePersonTo(kFirstRow);
    Observe();
    pixels().Fill(kFirstRow, kWhite);
    pixels().Fill(kThirdRow, colour);
    if (with_person) MovePersonTo(kThirdRow);
    return Kinds();
  };
  EXPECT_THAT(move(kTint, false), ElementsAre(CHANGE_KIND_SELECTION));
  EXPECT_THAT(move(kTint, true), ElementsAre(CHANGE_KIND_SLIGHT));
  EXPECT_THAT(move(kBlue, true), ElementsAre(CHANGE_KIND_SELECTION));
  influences_.agent_moves = {{50, 100}};
  EXPECT_THAT(move(kBlue, false), ElementsAre(CHANGE_KIND_SLIGHT));
}

TEST_F(ChangeListTest, ASelectionThatTurnsGreyIsSlightOnlyIfTheFocusHasMoved) {
  pixels().Fill(kFirstRow, kBlue);
  EXPECT_THAT(KindsAfter(kFirstRow, 0xffd0d0d0), ElementsAre(CHANGE_KIND_CONTENT));
  influences_.person.focus = 7;
  EXPECT_THAT(Kinds(), ElementsAre(CHANGE_KIND_SLIGHT));
}

TEST_F(ChangeListTest, ABlinkingCaretDoesNotExcuseALetterBesideIt) {
  Animate({200, 140, 2, 16}, 6, milliseconds(500));
  EXPECT_THAT(KindsAfter({202, 146, 6, 8}), ElementsAre(CHANGE_KIND_CONTENT));
}

TEST_F(ChangeListTest, ACaretHasMovedThoughNeitherPictureShowsIt) {
  Blink(kCaret);
  Observe();
  Blink(kCaret);
  EXPECT_THAT(ListUnseenChanges(observed_, history_).changes, IsEmpty());
  Observe();
  Blink(kCaret.Moved(40, 0));
  EXPECT_THAT(ListUnseenChanges(observed_, history_).changes, testing::SizeIs(1));
  EXPECT_THAT(Kinds(), ElementsAre(CHANGE_KIND_CARET_MOVED));
  Observe();
  Blink(kCaret.Moved(40, 0));
  EXPECT_THAT(Kinds(), IsEmpty());
}

TEST_F(ChangeListTest, ACaretThatTypingTookAlongAndTwoThatBlinkTogetherHaveNotMoved) {
  Blink(kCaret);
  const PixelRect next = kCaret.Moved(12, 0);
  Draw(100, {{{kCaret.x, kCaret.y + 4, 11, 9}, kBlack}, {next, kBlack}});
  Observe();
  Draw(500, {{next, kWhite}});
  EXPECT_THAT(Kinds(), ElementsAre(CHANGE_KIND_CARET));
  for (const uint32_t colour : {kBlack, kWhite, kBlack}) {
    Draw(500, {{next, colour}, {next.Moved(0, 70), colour}});
  }
  EXPECT_THAT(Kinds(), ElementsAre(CHANGE_KIND_CARET));
}

TEST_F(ChangeListTest, ALineThatIsDrawnWithTheFocusIsNoCaretThatHasLeft) {
  Observe();
  Draw(100, {{kCaret.Moved(90, -130), kBlack}, {kFirstRow, kTint}});
  Blink(kCaret);
  EXPECT_THAT(ListUnseenChanges(observed_, history_).changes, IsEmpty());
}

TEST_F(ChangeListTest, ABarIsALetterIfItIsLowOrStandsOnTheBaselineAndHasNotBlinked) {
  for (int x = 100; x < 160; x += 8) pixels().Fill({x, 100, 4, 20}, kBlack);
  EXPECT_THAT(KindsAfter({164, 100, 2, 20}), ElementsAre(CHANGE_KIND_CONTENT));
  EXPECT_THAT(KindsAfter({172, 96, 2, 30}), ElementsAre(CHANGE_KIND_CARET));
  EXPECT_THAT(KindsAfter({300, 200, 1, 12}), ElementsAre(CHANGE_KIND_CONTENT));
  EXPECT_THAT(KindsAfter({260, 200, 2, 10}), ElementsAre(CHANGE_KIND_CONTENT));
  Observe();
  pixels().Fill({20, 200, 3, 19}, 0xff909090);
  pixels().Fill({21, 200, 1, 19}, kBlack);
  EXPECT_THAT(Kinds(), ElementsAre(CHANGE_KIND_CONTENT)) << "with soft sides";
  Blink({340, 200, 1, 12});
  EXPECT_THAT(KindsAfter({340, 200, 1, 12}), ElementsAre(CHANGE_KIND_CARET));
}

TEST_F(ChangeListTest, ACaretDoesNotHideTheThinLetterThatItFollows) {
  Observe();
  pixels().Fill({kCaret.x - 2, kCaret.y + 3, 1, 11}, kBlack);
  pixels().Fill(kCaret, kBlack);
  EXPECT_THAT(Kinds(), ElementsAre(CHANGE_KIND_CONTENT));
}

TEST_F(ChangeListTest, AFaceThatThePersonHasPressedIsNoHoverNorTheLookOfTheFocus) {
  Observe();
  pixels().Fill(kFirstRow, kBlue);
  MovePersonTo(kFirstRow);
  influences_.person.focus = 7;
  influences_.person.NotePress({390, 290});
  EXPECT_THAT(Kinds(), ElementsAre(CHANGE_KIND_SLIGHT));
  influences_.person.NotePress(influences_.person.pointer);
  influences_.person.NotePress({390, 290});
  EXPECT_THAT(Kinds(), ElementsAre(CHANGE_KIND_CONTENT));
}

TEST_F(ChangeListTest, ContentIsRevealedOnlyIfItCameWithTheTintOfAPointerThatCame) {
  constexpr PixelRect kWord{280, 48, 8, 8};
  const auto hover = [&](bool changes_first) {
    influences_.person.pointer = {};
    Draw(2000, {{kFirstRow, kWhite}});
    Observe();
    if (changes_first) Draw(2000, {{kWord, kBlack}});
    Draw(2000, {{kFirstRow, kTint}, {kWord, kBlack}});
    EXPECT_THAT(Kinds(), ElementsAre(CHANGE_KIND_CONTENT)) << "with no pointer";
    MovePersonTo(kFirstRow);
    return Kinds();
  };
  EXPECT_THAT(hover(true), ElementsAre(CHANGE_KIND_CONTENT));
  EXPECT_THAT(hover(false), ElementsAre(CHANGE_KIND_REVEALED));
  Draw(2000, {{kWord.Moved(-30, 0), kBlack}});
  EXPECT_THAT(Kinds(), ElementsAre(CHANGE_KIND_CONTENT));
}

TEST_F(ChangeListTest, OnlyWhatHadJustComeAndWentGraduallyHasFaded) {
  constexpr PixelRect kWord{100, 100, 9, 8};
  const auto go = [&](int age_ms, bool gradually) {
    Draw(5000, {{kWord, kBlack}});
    clock_.Advance(milliseconds(age_ms));
    Observe();
    clock_.Advance(milliseconds(2000));
    if (gradually) Draw(100, {{kWord, kBlue}});
    Draw(150, {{kWord, kWhite}});
    return Kinds();
  };
  EXPECT_THAT(go(300, true), ElementsAre(CHANGE_KIND_FADED));
  EXPECT_THAT(go(300, false), ElementsAre(CHANGE_KIND_CONTENT));
  EXPECT_THAT(go(9000, true), ElementsAre(CHANGE_KIND_CONTENT));
}

TEST_F(ChangeListTest, DigitsThatRaceAreNoSpinnerEvenIfNearlySquare) {
  struct Size {
    int height;
    int stroke;
  };
  for (const auto& [height, stroke] : {Size{9, 1}, {10, 1}, {11, 1}, {12, 1}, {12, 2}}) {
    // A 2 or a 5, of five strokes.
    const auto digit = [&](bool five) {
      const int half = height / 2;
      Draw(100, {{{100, 100, 8, height}, kWhite},
                 {{100, 100, 8, stroke}, kBlack},
                 {{100, 101 + half - stroke, 8, stroke}, kBlack},
                 {{100, 100 + height - stroke, 8, stroke}, kBlack},
                 {{five ? 100 : 106, 100, 2, half}, kBlack},
                 {{five ? 106 : 100, 100 + half, 2, height - half}, kBlack}});
    };
    EXPECT_THAT(KindsWhileAlternating(digit), ElementsAre(CHANGE_KIND_TICKING))
        << height << " by " << stroke;
  }
}

TEST_F(ChangeListTest, ARacingDigitThatTouchesItsNeighbourIsNoSpinner) {
  pixels().Fill({92, 98, 7, 16}, kBlack);
  // An E, or a 4 whose bar reaches the sign before it.
  const auto digit = [&](bool four) {
    Draw(100, {{{99, 100, 9, 12}, kWhite},
               {{100, 100, 2, four ? 7 : 12}, kBlack},
               {{four ? 99 : 100, 105, 8, 2}, kBlack},
               {four ? PixelRect{106, 100, 2, 12} : PixelRect{100, 100, 8, 2}, kBlack},
               {four ? PixelRect{106, 100, 2, 12} : PixelRect{100, 110, 8, 2}, kBlack}});
  };
  EXPECT_THAT(KindsWhileAlternating(digit), ElementsAre(CHANGE_KIND_TICKING));
}

TEST_F(ChangeListTest, ALoneDigitThatRacesFromZeroToOneIsNoSpinner) {
  const auto digit = [&](bool zero) {
    Draw(100,
         {{{100, 100, 8, 12}, zero ? kBlack : kWhite},
          {zero ? PixelRect{102, 102, 4, 8} : PixelRect{103, 100, 2, 12}, zero ? kWhite : kBlack}});
  };
  EXPECT_THAT(KindsWhileAlternating(digit), ElementsAre(CHANGE_KIND_TICKING));
}

TEST_F(ChangeListTest, ALoneDigitThatRacesToAWideOneIsNoSpinner) {
  // An E, or a 4 that is as wide as it is tall.
  const auto digit = [&](bool four) {
    Draw(100, {{{98, 100, 12, 12}, kWhite},
               {{100, 100, 2, four ? 7 : 12}, kBlack},
               {four ? PixelRect{98, 106, 12, 2} : PixelRect{100, 105, 8, 2}, kBlack},
               {four ? PixelRect{106, 100, 2, 12} : PixelRect{100, 100, 8, 2}, kBlack},
               {four ? PixelRect{106, 100, 2, 12} : PixelRect{100, 110, 8, 2}, kBlack}});
  };
  EXPECT_THAT(KindsWhileAlternating(digit), ElementsAre(CHANGE_KIND_TICKING));
}

TEST_F(ChangeListTest, AnArcAsNarrowAsADigitIsStillASpinner) {
  const auto arc = [&](bool left) {
    Draw(100, {{{100, 100, 16, 16}, kWhite},
               {{left ? 100 : 107, 100, 9, 3}, kBlack},
               {{left ? 100 : 107, 113, 9, 3}, kBlack},
               {{left ? 100 : 112, 100, 4, 16}, kBlack}});
  };
  EXPECT_THAT(KindsWhileAlternating(arc), ElementsAre(CHANGE_KIND_ANIMATION));
}

TEST_F(ChangeListTest, TheUnusedAlphaByteIsNoChange) {
  EXPECT_THAT(KindsAfter(kSpot, 0x00ffffff), IsEmpty());
}

TEST_F(ChangeListTest, ARingThatHasJustFadedInIsNotTakenForMarchingDashes) {
  constexpr PixelRect kRing{24, 127, 240, 34};
  Observe();
  for (uint32_t grey = 0xe0; grey >= 0x40; grey -= 0x20) {
    Draw(40, {{kRing, 0xff000000 | (grey * 0x010101)}, {kRing.Grown(-2), kWhite}});
  }
  EXPECT_THAT(Kinds(), ElementsAre(ipc::v1::CHANGE_KIND_RING_CAME));
}

TEST_F(ChangeListTest, TheCornerOfARingThatFlickersIsNoContentButALetterThereIs) {
  constexpr PixelRect kRing{24, 127, 240, 34};
  constexpr PixelRect kButton{24, 170, 240, 80};
  const auto flicker = [&](int times) {
    for (int i = 0; i < times; ++i) {
      Draw(40, {{kRing, kBlack}, {kRing.Grown(-2), kWhite}, {kButton, kTint}});
      Draw(40, {{kRing, kWhite}, {kButton, kWhite}});
    }
  };
  flicker(3);
  Observe();
  flicker(2);
  // The line at the window's edge shares a tile of the fingerprint with the ring's corner.
  Draw(40,
       {{kRing, kBlack}, {kRing.Grown(-2), kWhite}, {kButton, kTint}, {{2, 64, 1, 62}, kBlack}});
  EXPECT_THAT(Kinds(), testing::Contains(CHANGE_KIND_ANIMATION));
  EXPECT_THAT(Kinds(), testing::Not(testing::Contains(CHANGE_KIND_TICKING)));
  pixels().Fill({40, 110, 6, 15}, kBlack);
  pixels().Fill({34, 116, 18, 2}, kBlack);
  EXPECT_THAT(Kinds(), testing::Contains(CHANGE_KIND_TICKING));
}

TEST_F(ChangeListTest, AnAnimationIsOneOnlyIfItRanAtTheObservationAndStillRuns) {
  Observe();
  Animate(kSpot, 10);
  EXPECT_THAT(Kinds(), ElementsAre(CHANGE_KIND_CONTENT));
  Observe();
  Animate(kSpot, 3);
  EXPECT_THAT(Kinds(), ElementsAre(CHANGE_KIND_ANIMATION));
  clock_.Advance(milliseconds(300));
  EXPECT_THAT(Kinds(), ElementsAre(CHANGE_KIND_TICKING));
  clock_.Advance(milliseconds(300));
  EXPECT_THAT(Kinds(), ElementsAre(CHANGE_KIND_CONTENT));
}

TEST_F(ChangeListTest, WhatChangesEachSecondTicksAndIsNoAnimation) {
  Animate(kSpot, 4, milliseconds(1000));
  Observe();
  Animate(kSpot, 1, milliseconds(1000));
  EXPECT_THAT(Kinds(), ElementsAre(CHANGE_KIND_TICKING));
}

TEST_F(ChangeListTest, ChangesThatWereReportedMakeNoAnimation) {
  for (int click = 0; click < 10; ++click) {
    Observe();
    Animate(kSpot, 1);
    EXPECT_THAT(Kinds(), ElementsAre(CHANGE_KIND_CONTENT)) << click;
    Comparison(observed_, history_).Discount(Reference::Of(frame_));
  }
}

TEST_F(ChangeListTest, AMovedWindowKeepsItsContentAndAResizedOneDoesNot) {
  pixels().Fill(kSpot, kBlack);
  Observe();
  frame_.layers.front().bounds.x += 50;
  EXPECT_THAT(Kinds(), IsEmpty());
  frame_ = PlainFrame({0, 0, 806, 602});
  EXPECT_THAT(Kinds(), ElementsAre(CHANGE_KIND_CONTENT));
}

TEST_F(ChangeListTest, PopupsThatComeGoOrChangeAreListed) {
  Observe();
  frame_.layers.push_back(PlainLayer(2, {150, 100, 100, 100}));
  EXPECT_THAT(Kinds(), ElementsAre(CHANGE_KIND_POPUP));
  Observe();
  frame_.layers.back().pixels.Fill({45, 45, 8, 8}, kBlack);
  EXPECT_EQ(DesktopRect::From(Changes().at(0).bounds()), (DesktopRect{195, 145, 8, 8}));
  frame_.layers.back() = PlainLayer(3, {10, 10, 80, 20});
  frame_.layers.back().tooltip = true;
  EXPECT_THAT(Kinds(), ElementsAre(CHANGE_KIND_POPUP, CHANGE_KIND_TOOLTIP));
}

TEST(RecentSnapshotsTest, OneBusyWindowDoesNotPushOutAnother) {
  RecentSnapshots snapshots;
  std::vector<Reference> kept;
  for (int i = 0; i < 20; ++i) {
    Frame frame;
    frame.layers.push_back(PlainLayer(i == 0 ? 1 : 2, {0, 0, 64, 64}, kBlack + (9 * i)));
    snapshots.Keep(std::make_shared<Snapshot>(frame, kept.emplace_back(Reference::Of(frame))));
  }
  EXPECT_NE(snapshots.Find(kept.front()), nullptr);
  EXPECT_EQ(snapshots.Find(kept[1]), nullptr);
  EXPECT_NE(snapshots.Find(kept.back()), nullptr);
}

}  // namespace
}  // namespace backseat::capture
