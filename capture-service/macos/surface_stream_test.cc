#include "capture-service/macos/surface_stream.h"

#include <thread>

#include "capture-service/macos/fake_screen.h"
#include "capture-service/macos/screen.h"
#include "common/base/error_reason.h"
#include "common/base/fake_clock.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace backseat::capture {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

constexpr SurfaceId kSurface{SurfaceId::Kind::kWindow, 7};
constexpr PixelRect kSize{0, 0, 200, 100};
constexpr uint32_t kFirst = 0xff000001;
constexpr uint32_t kSecond = 0xff000002;

absl::Status StreamError(int code) {
  return StatusOfScreenError("com.apple.ScreenCaptureKit.SCStreamErrorDomain", code);
}

class SurfaceStreamTest : public ::testing::Test {
 protected:
  SurfaceStreamTest() { screen_.colors[7] = kFirst; }

  absl::StatusOr<Pixels> Picture(const PixelRect& size = kSize) {
    return stream_.Picture({kSurface, size, {}});
  }
  uint32_t Color(const PixelRect& size = kSize) { return *Picture(size).value().Row(0); }
  void Start() {
    ASSERT_EQ(Color(), kFirst);
    screen_.TakeCalls();
    reports_.Take();
  }
  StreamObserver& system() { return *screen_.streams.at(7); }

  FakeClock clock_;
  FakeScreen screen_;
  ReportLog reports_;
  SurfaceStream stream_{clock_, screen_, reports_, kSurface, Duration::zero()};
};

TEST_F(SurfaceStreamTest, OneStreamServesEveryPictureWithItsNewestFrame) {
  EXPECT_EQ(Color(), kFirst);
  system().OnSample(SampleOf(kSize, kSecond));
  EXPECT_EQ(Color(), kSecond);
  EXPECT_THAT(screen_.TakeCalls(), ElementsAre("open 7 200x100"));
}

TEST_F(SurfaceStreamTest, AnIdleFrameKeepsThePictureAndReportsNothing) {
  Start();
  system().OnSample({FrameStatus::kIdle, {}, {}, 2, std::nullopt});
  stream_.ReportIfBlind();
  EXPECT_EQ(Color(), kFirst);
  EXPECT_THAT(reports_.Take(), IsEmpty());
  EXPECT_THAT(screen_.TakeCalls(), IsEmpty());
}

TEST_F(SurfaceStreamTest, DirtyRectanglesAreReportedAsWholePixelsInsideTheSurface) {
  Start();
  StreamSample sample = SampleOf(kSize, kSecond);
  sample.dirty = {{10.5, 20, 5, 5}, {190, 30, 50, 2}, {0, 0, 0, 0}};
  system().OnSample(sample);
  sample.dirty = {{0, 0, 0, 0}};
  system().OnSample(sample);
  sample.dirty.reset();
  system().OnSample(sample);
  EXPECT_THAT(reports_.Take(), ElementsAre("painted 7 10,20 190x12", "painted 7 0,0 200x100"));
}

TEST_F(SurfaceStreamTest, AfterAResizeOldFramesAndTheFirstDirtyRectanglesAreNotTrusted) {
  Start();
  constexpr PixelRect kLarger{0, 0, 300, 100};
  screen_.silent = true;
  EXPECT_EQ(Picture(kLarger)->rect(), kLarger);
  system().OnSample(SampleOf(kSize, kSecond));
  EXPECT_FALSE(stream_.Latest());
  StreamSample sample = SampleOf(kLarger, kSecond);
  sample.dirty = {{0, 0, 1, 1}};
  system().OnSample(sample);
  EXPECT_EQ(Color(kLarger), kSecond);
  EXPECT_THAT(screen_.TakeCalls(), ElementsAre("resize 7 300x100", "shoot 7 300x100"));
  EXPECT_THAT(reports_.Take(), ElementsAre("painted 7 0,0 300x100"));
}

TEST_F(SurfaceStreamTest, AFrameThatWasShrunkToFitIsNeverGivenOut) {
  Start();
  StreamSample sample = SampleOf(kSize, kSecond);
  sample.content.height = 40;
  system().OnSample(sample);
  EXPECT_THAT(reports_.Take(), ElementsAre("layout"));
  EXPECT_EQ(Color(), kFirst);
  EXPECT_THAT(screen_.TakeCalls(), ElementsAre("shoot 7 200x100"));
}

TEST_F(SurfaceStreamTest, AStreamThatCannotBeResizedIsReplaced) {
  Start();
  screen_.resize_failure = StreamError(-3811);
  EXPECT_EQ(Color({0, 0, 50, 50}), kFirst);
  EXPECT_THAT(screen_.TakeCalls(), ElementsAre("resize 7 50x50", "open 7 50x50"));
}

TEST_F(SurfaceStreamTest, WhileTheStreamIsPausedShotsAreTakenAndChangesAssumed) {
  Start();
  for (const auto status : {FrameStatus::kBlank, FrameStatus::kSuspended, FrameStatus::kStopped}) {
    system().OnSample({status, {}, {}, 2, std::nullopt});
    stream_.ReportIfBlind();
    EXPECT_THAT(reports_.Take(), ElementsAre("layout", "painted 7 0,0 200x100"));
    EXPECT_EQ(Color(), kFirst);
    system().OnSample(SampleOf(kSize, kSecond));
    EXPECT_EQ(Color(), kSecond);
    EXPECT_THAT(screen_.TakeCalls(), ElementsAre("shoot 7 200x100"));
    reports_.Take();
  }
}

TEST_F(SurfaceStreamTest, AStreamThatTheSystemStoppedStartsAgainAfterADelay) {
  Start();
  system().OnStopped(StreamError(-3821));
  screen_.colors[7] = kSecond;
  EXPECT_EQ(Color(), kSecond);
  EXPECT_THAT(screen_.streams, IsEmpty());
  clock_.Advance(SurfaceStream::kRetryDelay);
  EXPECT_EQ(Color(), kSecond);
  EXPECT_THAT(screen_.TakeCalls(), ElementsAre("shoot 7 200x100", "open 7 200x100"));
}

TEST_F(SurfaceStreamTest, WhenThePersonStopsSharingNoPictureIsTakenForAMinute) {
  Start();
  system().OnStopped(StreamError(-3817));
  system().OnSample(SampleOf(kSize, kSecond));
  clock_.Advance(SurfaceStream::kRefusalTime - std::chrono::seconds(1));
  EXPECT_EQ(ReasonOf(Picture().status()), "PERMISSION_MISSING");
  EXPECT_FALSE(stream_.Latest());
  EXPECT_THAT(screen_.TakeCalls(), IsEmpty());
  clock_.Advance(std::chrono::seconds(1));
  EXPECT_EQ(Color(), kFirst);
}

TEST_F(SurfaceStreamTest, AShotThatWasPaddedToFitIsNeverGivenOut) {
  screen_.open_failure = NoAnswerInTime();
  EXPECT_EQ(Color(), kFirst);
  screen_.grown = 8;
  EXPECT_TRUE(absl::IsAborted(Picture().status()));
}

TEST_F(SurfaceStreamTest, AStreamThatDoesNotStartIsNotTriedForEveryPicture) {
  screen_.open_failure = NoAnswerInTime();
  EXPECT_EQ(Color(), kFirst);
  EXPECT_EQ(Color(), kFirst);
  EXPECT_THAT(screen_.TakeCalls(),
              ElementsAre("open 7 200x100", "shoot 7 200x100", "shoot 7 200x100"));
}

TEST_F(SurfaceStreamTest, ADeclinedStreamWorksAsSoonAsItIsAllowed) {
  screen_.open_failure = StreamError(-3801);
  EXPECT_EQ(Picture().status(), ScreenRecordingMissing());
  screen_.open_failure = absl::OkStatus();
  EXPECT_EQ(Color(), kFirst);
  EXPECT_THAT(screen_.TakeCalls(), ElementsAre("open 7 200x100", "open 7 200x100"));
}

TEST_F(SurfaceStreamTest, TheFirstPictureWaitsForAFrameFromAnotherThread) {
  struct LateScreen final : Screen {
    bool MayRecord() override { return true; }
    bool IsLocked() override { return false; }
    std::vector<window_list::ListedWindow> ShownWindows() override { return {}; }
    std::vector<window_list::ListedWindow> AllWindows() override { return {}; }
    std::vector<v1::Display> Displays() override { return {}; }
    absl::StatusOr<Shot> Shoot(const Subject&) override { return SourceGone(); }
    absl::StatusOr<std::unique_ptr<Stream>> OpenStream(const Subject&,
                                                       StreamObserver& observer) override {
      thread = std::thread([&observer] { observer.OnSample(SampleOf(kSize, kSecond)); });
      return nullptr;
    }
    std::thread thread;
  } late;
  SurfaceStream patient(clock_, late, reports_, kSurface, std::chrono::minutes(1));
  const absl::StatusOr<Pixels> picture = patient.Picture({kSurface, kSize, {}});
  late.thread.join();
  EXPECT_EQ(*picture.value().Row(0), kSecond);
}

TEST(ScreenErrorsTest, EachErrorHasTheCodeThatTheCoordinatorActsOn) {
  const absl::Status declined = StreamError(-3801);
  EXPECT_TRUE(absl::IsFailedPrecondition(declined));
  EXPECT_EQ(ReasonOf(declined), "PERMISSION_MISSING");
  EXPECT_THAT(std::string(declined.message()),
              HasSubstr("Privacy & Security > Screen & System Audio Recording"));
  EXPECT_TRUE(absl::IsNotFound(StreamError(-3815)));
  EXPECT_TRUE(absl::IsUnavailable(StreamError(-3821)));
  EXPECT_THAT(std::string(StreamError(-3811).message()), HasSubstr("-3811"));
  EXPECT_TRUE(absl::IsUnavailable(StatusOfScreenError("NSOSStatusErrorDomain", -3801)));
}

}  // namespace
}  // namespace backseat::capture
