// What the native lane's probe uses of WebKit, written by hand. tests/macos/check audits it.
#pragma once

#import <AppKit/AppKit.h>

@class WKUserContentController;

typedef NS_ENUM(NSInteger, WKUserScriptInjectionTime) {
  WKUserScriptInjectionTimeAtDocumentStart = 0,
};

@interface WKScriptMessage : NSObject
@property(nonatomic, readonly, copy) id body;
@end

@protocol WKScriptMessageHandler <NSObject>
- (void)userContentController:(WKUserContentController*)controller
      didReceiveScriptMessage:(WKScriptMessage*)message;
@end

@interface WKUserScript : NSObject
- (instancetype)initWithSource:(NSString*)source
                 injectionTime:(WKUserScriptInjectionTime)time
              forMainFrameOnly:(BOOL)only;
@end

@interface WKUserContentController : NSObject
- (void)addScriptMessageHandler:(id<WKScriptMessageHandler>)handler name:(NSString*)name;
- (void)addUserScript:(WKUserScript*)script;
@end

@interface WKWebViewConfiguration : NSObject
@property(nonatomic, strong) WKUserContentController* userContentController;
@end

@interface WKNavigation : NSObject
@end

@interface WKWebView : NSView
- (instancetype)initWithFrame:(CGRect)frame configuration:(WKWebViewConfiguration*)configuration;
- (WKNavigation*)loadHTMLString:(NSString*)page baseURL:(NSURL*)base;
@end
