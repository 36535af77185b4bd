#include "capture-service/macos/streaming_backend.h"

#include "capture-service/macos/fake_screen.h"
#include "capture-service/macos/screen.h"
#include "capture-service/service/capturer.h"
#include "common/base/fake_clock.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace backseat::capture {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::IsEmpty;
using window_list::ListedWindow;

constexpr uint32_t kRetina = 100;
constexpr uint32_t kPlain = 200;
constexpr uint32_t kRed = 0xffff0000;
constexpr uint32_t kBlue = 0xff0000ff;
constexpr DesktopRect kSheet{100, 100, 200, 100};

// A Retina display, a plain one above it and to its left, and window 1 on the first.
class StreamingBackendTest : public ::testing::Test {
 protected:
  StreamingBackendTest() {
    screen_.displays = window_list::ParseDisplays(std::vector<window_list::DisplayRecord>{
        {kRetina, {0, 0, 500, 400}, 2, true}, {kPlain, {-600, -100, 600, 400}, 1, false}});
    Open(1, {50, 50, 300, 200});
    screen_.colors[1] = kRed;
  }

  ListedWindow& Open(uint32_t id, const DesktopRect& bounds, int32_t layer = 0,
                     uint32_t parent = 0) {
    screen_.colors[id] = kBlue;
    return *screen_.windows.insert(screen_.windows.begin(), {.id = id,
                                                             .pid = 9,
                                                             .process_generation = 99,
                                                             .app = "App",
                                                             .title = "Title",
                                                             .bounds = bounds,
                                                             .layer = layer,
                                                             .shareable = true,
                                                             .shown = true,
                                                             .parent_id = parent});
  }
  ListedWindow& window() { return screen_.windows.back(); }

  static ipc::v1::Target Target(uint32_t id = 1) {
    ipc::v1::Target target;
    target.mutable_window()->set_id(id);
    target.mutable_window()->set_pid(9);
    target.mutable_window()->set_process_generation(99);
    return target;
  }
  absl::StatusOr<Frame> Read(uint32_t id = 1) {
    return backend_.Read(Target(id), FrameSource::When::kNow);
  }
  absl::StatusOr<Frame> ReadDisplay(uint32_t id) {
    ipc::v1::Target target;
    target.mutable_display()->set_id(id);
    return backend_.Read(target, FrameSource::When::kNow);
  }
  void StartWatching() {
    ASSERT_TRUE(Read().ok());
    backend_.Poll();
    reports_.Take();
  }

  FakeClock clock_;
  FakeScreen screen_;
  ReportLog reports_;
  StreamingBackend backend_{clock_, screen_, reports_, Duration::zero()};
};

TEST_F(StreamingBackendTest, TheListTellsDialogsFromPartsOfWindows) {
  Open(2, kSheet, 0, 1);
  Open(3, {60, 60, 150, 100}, 0, 2);
  Open(4, {-500, -50, 260, 200}, window_list::kModalPanelLayer);
  Open(5, {-590, 250, 80, 40}, window_list::kMenuLayer);
  Open(6, {900, 0, 300, 200});
  Open(7, {0, 0, 300, 200}).shown = false;
  const ipc::v1::DesktopFacts desktop = backend_.ReadFacts().value();
  EXPECT_EQ(desktop.platform(), "macos");
  EXPECT_EQ(desktop.displays_size(), 2);
  std::vector<std::string> lines;
  for (const ipc::v1::WindowFacts& facts : desktop.windows()) {
    lines.push_back(absl::StrFormat("%d layer=%d owner=%d display=%d%s%s", facts.window().id(),
                                    facts.layer(), facts.window().owner_id(), facts.display_id(),
                                    facts.window().modal() ? " modal" : "",
                                    facts.on_screen() ? "" : " off"));
  }
  EXPECT_THAT(lines,
              ElementsAre("7 layer=0 owner=0 display=100 off", "6 layer=0 owner=0 display=100 off",
                          "5 layer=1 owner=6 display=200", "4 layer=0 owner=0 display=200 modal",
                          "3 layer=1 owner=2 display=100", "2 layer=0 owner=1 display=100 modal",
                          "1 layer=0 owner=0 display=100"));
}

TEST_F(StreamingBackendTest, TheListTellsOfALockedScreen) {
  EXPECT_FALSE(backend_.ReadFacts()->screen_locked());
  screen_.locked = true;
  EXPECT_TRUE(backend_.ReadFacts()->screen_locked());
}

TEST_F(StreamingBackendTest, WithoutThePermissionNothingIsListedOrCaptured) {
  screen_.may_record = false;
  EXPECT_EQ(backend_.ReadFacts().status(), ScreenRecordingMissing());
  EXPECT_EQ(Read().status(), ScreenRecordingMissing());
  EXPECT_EQ(ReadDisplay(kRetina).status(), ScreenRecordingMissing());
  EXPECT_THAT(screen_.TakeCalls(), IsEmpty());
}

TEST_F(StreamingBackendTest, AWindowThatMayNotBeReadIsRefusedBeforeAnyCaptureCall) {
  const ListedWindow good = window();
  const std::vector<std::function<void()>> faults{
      [&] { window().shareable = false; }, [&] { window().shown = false; },
      [&] { window().bounds.x = 5000; }, [&] { ++window().process_generation; },
      [&] { ++window().pid; }};
  for (const auto& fault : faults) {
    window() = good;
    fault();
    EXPECT_TRUE(absl::IsNotFound(Read().status()));
  }
  EXPECT_THAT(screen_.TakeCalls(), IsEmpty());
}

TEST_F(StreamingBackendTest, WhatHappensToAWindowDuringItsCaptureVoidsThePicture) {
  screen_.silent = true;
  screen_.during_capture = [&] { window().bounds.x += 1; };
  EXPECT_TRUE(absl::IsAborted(Read().status()));
  screen_.during_capture = [&] { window().shareable = false; };
  EXPECT_TRUE(absl::IsNotFound(Read().status()));
}

TEST_F(StreamingBackendTest, AListedWindowThatIsNotOfferedYetIsWorthAnotherTry) {
  screen_.failures[1] = SourceGone();
  EXPECT_TRUE(absl::IsAborted(Read().status()));
}

TEST_F(StreamingBackendTest, AWindowTakesTheScaleOfTheDisplayThatHoldsMostOfIt) {
  EXPECT_EQ(Read()->scale, 2);
  window().bounds = {-200, -20, 300, 200};
  const Frame frame = Read().value();
  EXPECT_EQ(frame.scale, 1);
  EXPECT_EQ(frame.display_id, kPlain);
  EXPECT_EQ(frame.layers.at(0).bounds, window().bounds);
  EXPECT_THAT(screen_.TakeCalls(), ElementsAre("open 1 600x400", "resize 1 300x200"));
}

TEST_F(StreamingBackendTest, SheetsAndMenusAreLayersFromBackToFrontAtTheWindowsScale) {
  Open(2, kSheet, 0, 1);
  Open(3, {-60, 120, 170, 50}, window_list::kMenuLayer);
  const Frame frame = Read().value();
  ASSERT_EQ(frame.layers.size(), 3U);
  EXPECT_EQ(*frame.layers[0].pixels.Row(0), kRed);
  EXPECT_EQ(*frame.layers[1].pixels.Row(0), kBlue);
  EXPECT_TRUE(frame.layers[2].translucent);
  EXPECT_THAT(frame.app_windows, ElementsAre(1));
  EXPECT_THAT(screen_.TakeCalls(),
              ElementsAre("open 1 600x400", "open 2 400x200", "open 3 340x100"));
}

TEST_F(StreamingBackendTest, AnUnshareableSheetIsBlankAndAMenuThatClosedIsLeftOut) {
  Open(2, kSheet, 0, 1).shareable = false;
  Open(3, {60, 60, 50, 50}, window_list::kMenuLayer);
  screen_.failures[3] = SourceGone();
  const Frame frame = Read().value();
  ASSERT_EQ(frame.layers.size(), 2U);
  EXPECT_EQ(*frame.layers[1].pixels.Row(0), kBackdrop);
  EXPECT_THAT(screen_.TakeCalls(),
              ElementsAre("open 1 600x400", "open 3 100x100", "shoot 3 100x100"));
}

TEST_F(StreamingBackendTest, WhereAWindowIsClearTheBackdropShows) {
  screen_.colors[1] = 0;
  EXPECT_EQ(*Read()->layers[0].pixels.Row(0), kBackdrop);
}

TEST_F(StreamingBackendTest, ADisplayLeavesOutUnshareableWindowsEvenThoseThatOpenLater) {
  ASSERT_EQ(ReadDisplay(kRetina)->scale, 2);
  Open(3, kSheet).shareable = false;
  Open(2, kSheet).ours = true;
  ASSERT_TRUE(ReadDisplay(kRetina).ok());
  EXPECT_THAT(screen_.TakeCalls(), ElementsAre("open 100 1000x800", "open 100 1000x800 -2 -3"));
  screen_.during_capture = [&] { window().shareable = false; };
  EXPECT_TRUE(absl::IsAborted(ReadDisplay(kPlain).status()));
  EXPECT_TRUE(absl::IsNotFound(ReadDisplay(300).status()));
}

TEST_F(StreamingBackendTest, NoFrameOrSampleHoldsOnToAStreamsBuffer) {
  StartWatching();
  const auto memory = std::make_shared<std::vector<uint32_t>>(600 * 400, kBlue);
  StreamSample sample = SampleOf({0, 0, 600, 400}, 0);
  sample.buffer = Pixels({memory, memory->data()}, 600, 400, 600);
  screen_.streams.at(1)->OnSample(std::exchange(sample, {}));
  const Frame frame = Read().value();
  const Pixels part = backend_.Sample(frame.layers[0].surface, {10, 10, 5, 5}).value();
  screen_.streams.at(1)->OnSample(SampleOf({0, 0, 600, 400}, kRed));
  EXPECT_EQ(memory.use_count(), 1);
  EXPECT_EQ(*part.Row(0), kBlue);
  EXPECT_FALSE(backend_.Sample(frame.layers[0].surface, {590, 0, 64, 64}).ok());
}

TEST_F(StreamingBackendTest, PollingReportsAChangeOfLayoutOnce) {
  StartWatching();
  backend_.Poll();
  EXPECT_THAT(reports_.Take(), IsEmpty());
  Open(2, kSheet);
  backend_.Poll();
  backend_.Poll();
  EXPECT_THAT(reports_.Take(), ElementsAre("layout"));
}

TEST_F(StreamingBackendTest, TheStreamOfAWindowEndsWhenItTurnsUnshareable) {
  StartWatching();
  window().shareable = false;
  backend_.Poll();
  EXPECT_THAT(reports_.Take(), ElementsAre("gone 1"));
  EXPECT_THAT(screen_.streams, IsEmpty());
}

TEST_F(StreamingBackendTest, AnIdleServiceEndsItsStreamsWakesItsWaitersAndStopsPolling) {
  StartWatching();
  clock_.Advance(StreamPool::kIdleLifetime);
  backend_.Poll();
  EXPECT_THAT(screen_.streams, IsEmpty());
  EXPECT_THAT(reports_.Take(), ElementsAre("gone 1"));
  screen_.lists = 0;
  clock_.Advance(backend_.Poll());
  backend_.Poll();
  EXPECT_EQ(screen_.lists, 0);
}

TEST_F(StreamingBackendTest, TheStreamThatWasReadLongestAgoMakesRoom) {
  for (uint32_t id = 2; id < 2 + StreamPool::kMostStreams; ++id) {
    Open(id, {0, 0, 10, 10});
    ASSERT_TRUE(Read(id).ok());
    clock_.Advance(std::chrono::milliseconds(1));
    ASSERT_TRUE(Read(1).ok());
  }
  EXPECT_EQ(screen_.streams.size(), StreamPool::kMostStreams);
  EXPECT_THAT(reports_.Take(), Contains("gone 2"));
}

TEST_F(StreamingBackendTest, ThePersonsStopOutlastsTheStreamsIdleLifetime) {
  StartWatching();
  clock_.Advance(StreamPool::kIdleLifetime - std::chrono::seconds(1));
  screen_.streams.at(1)->OnStopped(absl::FailedPreconditionError("stopped"));
  clock_.Advance(std::chrono::seconds(2));
  backend_.Poll();
  EXPECT_TRUE(absl::IsFailedPrecondition(Read().status()));
}

TEST_F(StreamingBackendTest, TheGuardSeesWhatTheStreamDeliversInPoints) {
  ChangeFeed feed;
  MotionHistory history(clock_);
  Capturer capturer(clock_, backend_, backend_, feed, history);
  ipc::v1::CaptureRequest capture;
  *capture.mutable_target() = Target();
  const ipc::v1::CaptureResponse seen = capturer.Capture(capture).value();
  EXPECT_EQ(seen.frame().scale(), 2);
  EXPECT_EQ(seen.image().width(), 600U);

  const StreamSample sample = SampleOf({0, 0, 600, 400}, kRed);
  sample.buffer.Fill({560, 360, 20, 20}, kBlue);
  screen_.streams.at(1)->OnSample(sample);
  ipc::v1::GuardRequest guard;
  *guard.mutable_target() = seen.target();
  guard.set_reference(seen.reference());
  const ipc::v1::GuardResponse found = capturer.Guard(guard).value();
  ASSERT_EQ(found.changes_size(), 1);
  EXPECT_EQ(DesktopRect::From(found.changes(0).bounds()),
            ToDesktop(ImageRect{560, 360, 20, 20}, seen.frame()));
}

}  // namespace
}  // namespace backseat::capture
