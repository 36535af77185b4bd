#include "capture-service/macos/screen.h"

#import <ScreenCaptureKit/ScreenCaptureKit.h>

#include <algorithm>
#include <chrono>
#include <future>
#include <mutex>

#include "capture-service/macos/sample_buffer.h"
#include "common/base/status_macros.h"
#include "common/macos/cf_ref.h"
#include "common/macos/window_list.h"

namespace backseat::capture {
namespace {

constexpr auto kAnswerTime = std::chrono::seconds(2);

absl::Status StatusOf(NSError* error) {
  return error == nil ? absl::OkStatus()
                      : StatusOfScreenError(macos::ToUtf8(error.domain), error.code);
}

}  // namespace
}  // namespace backseat::capture

// Passes a stream's calls on to an observer, which the stream may outlive.
@interface BackseatStreamRelay : NSObject <SCStreamDelegate, SCStreamOutput>
// Waits for a call to the former observer to end.
- (void)setObserver:(backseat::capture::StreamObserver*)observer;
- (BOOL)hasObserver;
@end

@implementation BackseatStreamRelay {
  std::mutex _mutex;
  backseat::capture::StreamObserver* _observer;
}

- (void)setObserver:(backseat::capture::StreamObserver*)observer {
  const std::scoped_lock lock(_mutex);
  _observer = observer;
}

- (BOOL)hasObserver {
  const std::scoped_lock lock(_mutex);
  return _observer != nullptr;
}

- (void)stream:(SCStream*)stream
    didOutputSampleBuffer:(CMSampleBufferRef)buffer
                   ofType:(SCStreamOutputType)type {
  if (type != SCStreamOutputTypeScreen) return;
  const auto sample = backseat::capture::ReadStreamSample(buffer);
  const std::scoped_lock lock(_mutex);
  if (sample && _observer != nullptr) _observer->OnSample(*sample);
}

- (void)stream:(SCStream*)stream didStopWithError:(NSError*)error {
  const absl::Status why =
      backseat::capture::StatusOfScreenError(backseat::macos::ToUtf8(error.domain), error.code);
  const std::scoped_lock lock(_mutex);
  if (_observer != nullptr) _observer->OnStopped(why);
}

@end

namespace backseat::capture {
namespace {

// What a completion handler says. The handler keeps a copy, so it may come after the wait is over.
template <typename Result>
class Answer {
 public:
  void Give(Result result) const { promise_->set_value(std::move(result)); }
  Result Await() const {
    std::future<Result> future = promise_->get_future();
    if (future.wait_for(kAnswerTime) != std::future_status::ready) return NoAnswerInTime();
    return future.get();
  }

 private:
  std::shared_ptr<std::promise<Result>> promise_ = std::make_shared<std::promise<Result>>();
};

// Lets Abseil's templates hold an Objective-C object.
struct Offer {
  SCShareableContent* content;
};

absl::StatusOr<Offer> ReadOffer() {
  const Answer<absl::StatusOr<Offer>> answer;
  const auto handler = ^(SCShareableContent* content, NSError* error) {
    if (error != nil) return answer.Give(StatusOf(error));
    answer.Give(Offer{content});
  };
  [SCShareableContent getShareableContentExcludingDesktopWindows:NO
                                             onScreenWindowsOnly:YES
                                               completionHandler:handler];
  return answer.Await();
}

// Nil if the subject is not on offer.
SCContentFilter* FilterFor(const Subject& subject, const Offer& offer) {
  const bool wants_window = subject.surface.kind == SurfaceId::Kind::kWindow;
  NSMutableArray<SCWindow*>* excluded = [NSMutableArray array];
  for (SCWindow* window in offer.content.windows) {
    if (wants_window && window.windowID == subject.surface.number) {
      return [[SCContentFilter alloc] initWithDesktopIndependentWindow:window];
    }
    if (std::ranges::binary_search(subject.excluded, window.windowID)) [excluded addObject:window];
  }
  for (SCDisplay* display in offer.content.displays) {
    if (!wants_window && display.displayID == subject.surface.number) {
      return [[SCContentFilter alloc] initWithDisplay:display excludingWindows:excluded];
    }
  }
  return nil;
}

// Shots and streams share it, so that the guard can compare one with the other.
SCStreamConfiguration* ConfigurationFor(SurfaceId::Kind kind, const PixelRect& size) {
  SCStreamConfiguration* configuration = [[SCStreamConfiguration alloc] init];
  configuration.width = static_cast<size_t>(size.width);
  configuration.height = static_cast<size_t>(size.height);
  configuration.pixelFormat = kCVPixelFormatType_32BGRA;
  configuration.colorSpaceName = kCGColorSpaceSRGB;
  configuration.captureResolution = SCCaptureResolutionBest;
  configuration.showsCursor = NO;
  configuration.minimumFrameInterval = CMTimeMake(1, 60);
  // One is kept as the latest, one may be being copied, and the stream needs two to go on.
  configuration.queueDepth = 4;
  if (kind == SurfaceId::Kind::kWindow) {
    // The picture is to match the window's bounds, even where they leave the display.
    configuration.scalesToFit = YES;
    configuration.ignoreShadowsSingleWindow = YES;
    configuration.ignoreGlobalClipSingleWindow = YES;
    configuration.includeChildWindows = NO;
  }
  return configuration;
}

void Stop(SCStream* stream, BackseatStreamRelay* relay) {
  // The handler keeps both alive until the stream has let go of the relay.
  [stream stopCaptureWithCompletionHandler:^(NSError*) {
    [stream removeStreamOutput:relay type:SCStreamOutputTypeScreen error:nil];
  }];
}

class CaptureKitStream final : public Stream {
 public:
  CaptureKitStream(const Subject& subject, SCContentFilter* filter, StreamObserver& observer)
      : kind_(subject.surface.kind),
        relay_([[BackseatStreamRelay alloc] init]),
        stream_([[SCStream alloc] initWithFilter:filter
                                   configuration:ConfigurationFor(kind_, subject.size)
                                        delegate:relay_]) {
    [relay_ setObserver:&observer];
  }
  CaptureKitStream(const CaptureKitStream&) = delete;
  CaptureKitStream& operator=(const CaptureKitStream&) = delete;

  ~CaptureKitStream() override {
    @autoreleasepool {
      [relay_ setObserver:nullptr];
      Stop(stream_, relay_);
    }
  }

  absl::Status Start() {
    NSError* refusal = nil;
    if (![stream_ addStreamOutput:relay_
                             type:SCStreamOutputTypeScreen
               sampleHandlerQueue:queue_
                            error:&refusal]) {
      return StatusOfScreenError(macos::ToUtf8(refusal.domain), refusal.code);
    }
    const Answer<absl::Status> answer;
    // The handler may outlive this object.
    SCStream* stream = stream_;
    BackseatStreamRelay* relay = relay_;
    [stream startCaptureWithCompletionHandler:^(NSError* error) {
      if (error == nil && ![relay hasObserver]) Stop(stream, relay);
      answer.Give(StatusOf(error));
    }];
    return answer.Await();
  }

  absl::Status Resize(const PixelRect& size) override {
    @autoreleasepool {
      const Answer<absl::Status> answer;
      [stream_ updateConfiguration:ConfigurationFor(kind_, size)
                 completionHandler:^(NSError* error) {
                   answer.Give(StatusOf(error));
                 }];
      return answer.Await();
    }
  }

 private:
  const SurfaceId::Kind kind_;
  // Serial, which keeps the samples in order.
  dispatch_queue_t queue_ =
      dispatch_queue_create("backseat.capture.stream", DISPATCH_QUEUE_SERIAL_WITH_AUTORELEASE_POOL);
  BackseatStreamRelay* relay_;
  SCStream* stream_;
};

class CaptureKitScreen final : public Screen {
 public:
  bool MayRecord() override { return CGPreflightScreenCaptureAccess(); }
  bool IsLocked() override { return macos::ScreenIsLocked(); }
  std::vector<window_list::ListedWindow> ShownWindows() override {
    return macos::ReadWindows(macos::WindowScope::kShown);
  }
  std::vector<window_list::ListedWindow> AllWindows() override {
    return macos::ReadWindows(macos::WindowScope::kAll);
  }
  std::vector<v1::Display> Displays() override { return macos::ReadDisplays(); }

  absl::StatusOr<Shot> Shoot(const Subject& subject) override {
    @autoreleasepool {
      ASSIGN_OR_RETURN(const Offer offer, ReadOffer());
      SCContentFilter* filter = FilterFor(subject, offer);
      if (filter == nil) return SourceGone();
      const Answer<absl::StatusOr<Pixels>> answer;
      const auto handler = ^(CMSampleBufferRef sample, NSError* error) {
        if (error != nil) return answer.Give(StatusOf(error));
        if (sample == nullptr) return answer.Give(SourceGone());
        answer.Give(PixelsOf(sample));
      };
      [SCScreenshotManager
          captureSampleBufferWithFilter:filter
                          configuration:ConfigurationFor(subject.surface.kind, subject.size)
                      completionHandler:handler];
      ASSIGN_OR_RETURN(Pixels pixels, answer.Await());
      const CGSize source = filter.contentRect.size;
      return Shot{std::move(pixels), {0, 0, source.width, source.height}};
    }
  }

  absl::StatusOr<std::unique_ptr<Stream>> OpenStream(const Subject& subject,
                                                     StreamObserver& observer) override {
    @autoreleasepool {
      ASSIGN_OR_RETURN(const Offer offer, ReadOffer());
      SCContentFilter* filter = FilterFor(subject, offer);
      if (filter == nil) return SourceGone();
      auto stream = std::make_unique<CaptureKitStream>(subject, filter, observer);
      RETURN_IF_ERROR(stream->Start());
      return stream;
    }
  }
};

void AskForPermission() {
  if (CGPreflightScreenCaptureAccess()) return;
  CGRequestScreenCaptureAccess();
  // Some versions list an app in System Settings only once it has tried.
  @autoreleasepool {
    ReadOffer().IgnoreError();
  }
}

}  // namespace

// From macOS 15 on, the first picture brings a question of its own.
bool MayCapture(bool ask) {
  if (ask) AskForPermission();
  const Subject corner{{SurfaceId::Kind::kDisplay, CGMainDisplayID()}, {0, 0, 16, 16}, {}};
  if (!CGPreflightScreenCaptureAccess()) return false;
  CaptureKitScreen().Shoot(corner).IgnoreError();
  return true;
}

std::unique_ptr<Screen> OpenCaptureKitScreen() {
  AskForPermission();
  return std::make_unique<CaptureKitScreen>();
}

}  // namespace backseat::capture
