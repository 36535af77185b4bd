// What Backseat uses of ScreenCaptureKit, written by hand. tests/macos/check audits it.
#pragma once

#import <CoreGraphics/CoreGraphics.h>
#import <CoreMedia/CoreMedia.h>
#import <Foundation/Foundation.h>

typedef NS_ENUM(NSInteger, SCFrameStatus) {
  SCFrameStatusComplete,
  SCFrameStatusIdle,
  SCFrameStatusBlank,
  SCFrameStatusSuspended,
  SCFrameStatusStarted,
  SCFrameStatusStopped,
};
typedef NS_ENUM(NSInteger, SCStreamOutputType) { SCStreamOutputTypeScreen = 0 };
typedef NS_ENUM(NSInteger, SCCaptureResolutionType) { SCCaptureResolutionBest = 1 };

typedef NSString* SCStreamFrameInfo;
FOUNDATION_EXPORT SCStreamFrameInfo const SCStreamFrameInfoStatus;
FOUNDATION_EXPORT SCStreamFrameInfo const SCStreamFrameInfoScaleFactor;
FOUNDATION_EXPORT SCStreamFrameInfo const SCStreamFrameInfoContentRect;
FOUNDATION_EXPORT SCStreamFrameInfo const SCStreamFrameInfoDirtyRects;

@interface SCWindow : NSObject
@property(readonly) CGWindowID windowID;
@end

@interface SCDisplay : NSObject
@property(readonly) CGDirectDisplayID displayID;
@end

@interface SCShareableContent : NSObject
+ (void)getShareableContentExcludingDesktopWindows:(BOOL)excluding
                               onScreenWindowsOnly:(BOOL)only
                                 completionHandler:(void (^)(SCShareableContent*, NSError*))handler;
@property(readonly) NSArray<SCWindow*>* windows;
@property(readonly) NSArray<SCDisplay*>* displays;
@end

@interface SCContentFilter : NSObject
@property(nonatomic, readonly) CGRect contentRect;
- (instancetype)initWithDesktopIndependentWindow:(SCWindow*)window;
- (instancetype)initWithDisplay:(SCDisplay*)display excludingWindows:(NSArray<SCWindow*>*)excluded;
@end

@interface SCStreamConfiguration : NSObject
@property(nonatomic, assign) size_t width;
@property(nonatomic, assign) size_t height;
@property(nonatomic, assign) CMTime minimumFrameInterval;
@property(nonatomic, assign) OSType pixelFormat;
@property(nonatomic, assign) BOOL scalesToFit;
@property(nonatomic, assign) BOOL showsCursor;
@property(nonatomic, assign) NSInteger queueDepth;
@property(nonatomic, assign) CFStringRef colorSpaceName;
@property(nonatomic, assign) BOOL ignoreShadowsSingleWindow;
@property(nonatomic, assign) BOOL ignoreGlobalClipSingleWindow;
@property(nonatomic, assign) SCCaptureResolutionType captureResolution;
@property(nonatomic, assign) BOOL includeChildWindows API_AVAILABLE(macos(14.2));
@end

@class SCStream;

@protocol SCStreamOutput <NSObject>
@optional
- (void)stream:(SCStream*)stream
    didOutputSampleBuffer:(CMSampleBufferRef)buffer
                   ofType:(SCStreamOutputType)type;
@end

@protocol SCStreamDelegate <NSObject>
@optional
- (void)stream:(SCStream*)stream didStopWithError:(NSError*)error;
@end

@interface SCStream : NSObject
- (instancetype)initWithFilter:(SCContentFilter*)filter
                 configuration:(SCStreamConfiguration*)configuration
                      delegate:(id<SCStreamDelegate>)delegate;
- (BOOL)addStreamOutput:(id<SCStreamOutput>)output
                   type:(SCStreamOutputType)type
     sampleHandlerQueue:(dispatch_queue_t)queue
                  error:(NSError**)error;
- (BOOL)removeStreamOutput:(id<SCStreamOutput>)output
                      type:(SCStreamOutputType)type
                     error:(NSError**)error;
- (void)updateConfiguration:(SCStreamConfiguration*)configuration
          completionHandler:(void (^)(NSError*))handler;
- (void)startCaptureWithCompletionHandler:(void (^)(NSError*))handler;
- (void)stopCaptureWithCompletionHandler:(void (^)(NSError*))handler;
@end

@interface SCScreenshotManager : NSObject
+ (void)captureSampleBufferWithFilter:(SCContentFilter*)filter
                        configuration:(SCStreamConfiguration*)configuration
                    completionHandler:(void (^)(CMSampleBufferRef, NSError*))handler;
@end
