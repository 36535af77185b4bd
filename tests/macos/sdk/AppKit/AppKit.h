// What Backseat uses of AppKit, written by hand. tests/macos/check audits it.
#pragma once

#import <ApplicationServices/ApplicationServices.h>
#import <Foundation/Foundation.h>

typedef CGPoint NSPoint;
typedef CGRect NSRect;

typedef NS_ENUM(NSInteger, NSApplicationActivationPolicy) {
  NSApplicationActivationPolicyRegular = 0,
  NSApplicationActivationPolicyAccessory = 1,
  NSApplicationActivationPolicyProhibited = 2,
};
typedef NS_ENUM(NSUInteger, NSBackingStoreType) { NSBackingStoreBuffered = 2 };
typedef NS_ENUM(NSInteger, NSWindowOrderingMode) { NSWindowAbove = 1 };
typedef NS_ENUM(NSInteger, NSWindowAnimationBehavior) { NSWindowAnimationBehaviorNone = 2 };
typedef NS_OPTIONS(NSUInteger, NSWindowStyleMask) {
  NSWindowStyleMaskBorderless = 0,
  NSWindowStyleMaskTitled = 1 << 0,
  NSWindowStyleMaskNonactivatingPanel = 1 << 7,
};
typedef NS_OPTIONS(NSUInteger, NSWindowCollectionBehavior) {
  NSWindowCollectionBehaviorTransient = 1 << 3,
  NSWindowCollectionBehaviorFullScreenAuxiliary = 1 << 8,
};
typedef NS_OPTIONS(NSUInteger, NSEventModifierFlags) { NSEventModifierFlagControl = 1 << 18 };
typedef NS_OPTIONS(unsigned long long, NSEventMask) { NSEventMaskKeyDown = 1 << 10 };

typedef NSString* NSAccessibilityRole;
FOUNDATION_EXPORT const NSAccessibilityRole NSAccessibilityImageRole;

FOUNDATION_EXPORT void NSRectFill(NSRect rect);

@interface NSColor : NSObject
+ (NSColor*)colorWithSRGBRed:(CGFloat)red
                       green:(CGFloat)green
                        blue:(CGFloat)blue
                       alpha:(CGFloat)alpha;
@property(class, readonly, strong) NSColor* clearColor;
- (void)setFill;
- (void)setStroke;
@end

typedef NS_ENUM(NSUInteger, NSLineCapStyle) { NSLineCapStyleRound = 1 };

@interface NSBezierPath : NSObject
+ (NSBezierPath*)bezierPath;
+ (NSBezierPath*)bezierPathWithRoundedRect:(NSRect)rect xRadius:(CGFloat)x yRadius:(CGFloat)y;
@property CGFloat lineWidth;
@property NSLineCapStyle lineCapStyle;
- (void)moveToPoint:(NSPoint)point;
- (void)lineToPoint:(NSPoint)point;
- (void)addClip;
- (void)fill;
- (void)stroke;
@end

@interface NSImage : NSObject
- (instancetype)initWithCGImage:(CGImageRef)image size:(CGSize)size;
- (void)drawInRect:(NSRect)rect;
@end

@interface NSBitmapImageRep : NSObject
+ (instancetype)imageRepWithData:(NSData*)data;
@property(readonly) CGImageRef CGImage;
@end

@interface NSFont : NSObject
+ (NSFont*)systemFontOfSize:(CGFloat)size;
@end

typedef NS_ENUM(NSUInteger, NSLineBreakMode) { NSLineBreakByTruncatingTail = 4 };

@interface NSMutableParagraphStyle : NSObject
@property NSLineBreakMode lineBreakMode;
@end

typedef NSString* NSAttributedStringKey;
FOUNDATION_EXPORT const NSAttributedStringKey NSFontAttributeName;
FOUNDATION_EXPORT const NSAttributedStringKey NSForegroundColorAttributeName;
FOUNDATION_EXPORT const NSAttributedStringKey NSParagraphStyleAttributeName;

@interface NSString (NSStringDrawing)
- (CGSize)sizeWithAttributes:(NSDictionary<NSAttributedStringKey, id>*)attributes;
- (void)drawInRect:(NSRect)rect withAttributes:(NSDictionary<NSAttributedStringKey, id>*)attributes;
@end

@interface NSEvent : NSObject
@property(readonly) CGEventRef CGEvent;
@property(readonly) NSTimeInterval timestamp;
@property(readonly) NSPoint locationInWindow;
@property(readonly) CGFloat scrollingDeltaY;
@property(readonly, copy) NSString* characters;
@property(readonly, copy) NSString* charactersIgnoringModifiers;
@property(readonly) NSEventModifierFlags modifierFlags;
@property(readonly) NSInteger clickCount;
+ (id)addLocalMonitorForEventsMatchingMask:(NSEventMask)mask
                                   handler:(NSEvent* (^)(NSEvent* event))handler;
@end

@interface NSResponder : NSObject
@property(readonly) BOOL acceptsFirstResponder;
- (void)mouseDown:(NSEvent*)event;
- (void)mouseDragged:(NSEvent*)event;
- (void)mouseUp:(NSEvent*)event;
- (void)rightMouseDown:(NSEvent*)event;
- (void)rightMouseUp:(NSEvent*)event;
- (void)scrollWheel:(NSEvent*)event;
- (void)keyDown:(NSEvent*)event;
@end

@class NSMenu, NSWindow;

@interface NSMenuItem : NSObject
@property(copy) NSString* title;
@property(weak) id target;
@property(strong) NSMenu* submenu;
@end

@interface NSMenu : NSObject
- (instancetype)initWithTitle:(NSString*)title;
- (NSMenuItem*)addItemWithTitle:(NSString*)title action:(SEL)action keyEquivalent:(NSString*)key;
@end

@interface NSView : NSResponder
@property(readonly, unsafe_unretained) NSWindow* window;
@property(getter=isFlipped, readonly) BOOL flipped;
@property NSRect frame;
@property NSRect bounds;
@property BOOL needsDisplay;
@property(getter=isAccessibilityElement) BOOL accessibilityElement;
@property(copy) NSString* accessibilityLabel;
@property(copy) NSAccessibilityRole accessibilityRole;
- (void)addSubview:(NSView*)view;
- (BOOL)acceptsFirstMouse:(NSEvent*)event;
- (NSPoint)convertPoint:(NSPoint)point fromView:(NSView*)view;
- (void)display;
- (void)drawRect:(NSRect)dirty;
@end

@interface NSControl : NSView
@property double doubleValue;
@property(copy) NSString* stringValue;
@end

@interface NSButton : NSControl
@property(copy) NSString* title;
+ (instancetype)buttonWithTitle:(NSString*)title target:(id)target action:(SEL)action;
@end

@interface NSSlider : NSControl
+ (instancetype)sliderWithValue:(double)value
                       minValue:(double)least
                       maxValue:(double)most
                         target:(id)target
                         action:(SEL)action;
@end

@protocol NSTextFieldDelegate <NSObject>
@optional
- (void)controlTextDidChange:(NSNotification*)change;
@end

@interface NSTextField : NSControl
@property(weak) id<NSTextFieldDelegate> delegate;
+ (instancetype)textFieldWithString:(NSString*)text;
@end

@interface NSWindow : NSResponder
- (instancetype)initWithContentRect:(NSRect)rect
                          styleMask:(NSWindowStyleMask)style
                            backing:(NSBackingStoreType)backing
                              defer:(BOOL)defer;
@property(readonly) NSInteger windowNumber;
@property(readonly) BOOL canBecomeKeyWindow;
@property(copy) NSString* title;
@property(strong) NSView* contentView;
@property NSWindowAnimationBehavior animationBehavior;
@property(getter=isReleasedWhenClosed) BOOL releasedWhenClosed;
@property(readonly) NSRect frame;
@property NSInteger level;
@property NSWindowCollectionBehavior collectionBehavior;
@property BOOL hidesOnDeactivate;
@property BOOL hasShadow;
@property BOOL ignoresMouseEvents;
@property(getter=isOpaque) BOOL opaque;
@property(getter=isMovableByWindowBackground) BOOL movableByWindowBackground;
@property(copy) NSColor* backgroundColor;
@property(weak) NSWindow* parentWindow;
- (void)close;
- (void)orderWindow:(NSWindowOrderingMode)place relativeTo:(NSInteger)number;
- (void)removeChildWindow:(NSWindow*)child;
- (void)addChildWindow:(NSWindow*)child ordered:(NSWindowOrderingMode)place;
- (BOOL)makeFirstResponder:(NSResponder*)responder;
- (void)makeKeyWindow;
- (void)orderBack:(id)sender;
- (void)orderFrontRegardless;
- (void)orderOut:(id)sender;
- (void)setFrame:(NSRect)frame display:(BOOL)display;
@end

@interface NSPanel : NSWindow
@property BOOL becomesKeyOnlyIfNeeded;
@end

@interface NSSavePanel : NSPanel
+ (NSSavePanel*)savePanel;
@property(copy) NSString* nameFieldStringValue;
- (void)beginSheetModalForWindow:(NSWindow*)window
               completionHandler:(void (^)(NSInteger result))handler;
@end

@interface NSScreen : NSObject
@property(class, readonly, copy) NSArray<NSScreen*>* screens;
@property(readonly) NSRect frame;
@property(readonly) NSRect visibleFrame;
@property(readonly) CGFloat backingScaleFactor;
@end

@interface NSApplication : NSResponder
@property(class, readonly, strong) NSApplication* sharedApplication;
@property(getter=isActive, readonly) BOOL active;
@property(strong) NSMenu* mainMenu;
- (NSApplicationActivationPolicy)activationPolicy;
- (NSWindow*)windowWithWindowNumber:(NSInteger)number;
- (BOOL)setActivationPolicy:(NSApplicationActivationPolicy)policy;
- (void)run;
@end

@interface NSRunningApplication : NSObject
@property(readonly, copy) NSURL* bundleURL;
@property(readonly) pid_t processIdentifier;
@property(readonly, copy) NSString* bundleIdentifier;
+ (instancetype)runningApplicationWithProcessIdentifier:(pid_t)pid;
- (BOOL)terminate;
@end

@interface NSWorkspaceOpenConfiguration : NSObject
+ (instancetype)configuration;
@property BOOL activates;
@property BOOL promptsUserIfNeeded;
@property(copy) NSArray<NSString*>* arguments;
@end

typedef NSString* NSPasteboardName;
typedef NSString* NSPasteboardType;
@class NSPasteboard, NSPasteboardItem;

@protocol NSPasteboardWriting <NSObject>
@end

@protocol NSPasteboardItemDataProvider <NSObject>
- (void)pasteboard:(NSPasteboard*)pasteboard
                  item:(NSPasteboardItem*)item
    provideDataForType:(NSPasteboardType)type;
@end

@interface NSPasteboardItem : NSObject <NSPasteboardWriting>
@property(readonly, copy) NSArray<NSPasteboardType>* types;
- (NSData*)dataForType:(NSPasteboardType)type;
- (BOOL)setData:(NSData*)data forType:(NSPasteboardType)type;
- (BOOL)setDataProvider:(id<NSPasteboardItemDataProvider>)provider
               forTypes:(NSArray<NSPasteboardType>*)types;
@end

typedef NS_OPTIONS(NSUInteger, NSPasteboardContentsOptions) {
  NSPasteboardContentsCurrentHostOnly = 1 << 0,
};

@interface NSPasteboard : NSObject
@property(class, readonly, strong) NSPasteboard* generalPasteboard;
+ (NSPasteboard*)pasteboardWithName:(NSPasteboardName)name;
@property(readonly) NSInteger changeCount;
@property(readonly, copy) NSArray<NSPasteboardItem*>* pasteboardItems;
- (NSInteger)prepareForNewContentsWithOptions:(NSPasteboardContentsOptions)options;
- (BOOL)writeObjects:(NSArray<id<NSPasteboardWriting>>*)objects;
@end

@interface NSWorkspace : NSObject
@property(class, readonly, strong) NSWorkspace* sharedWorkspace;
@property(readonly, strong) NSRunningApplication* frontmostApplication;
- (NSURL*)URLForApplicationWithBundleIdentifier:(NSString*)identifier;
- (void)openApplicationAtURL:(NSURL*)application
               configuration:(NSWorkspaceOpenConfiguration*)configuration
           completionHandler:(void (^)(NSRunningApplication* app, NSError* error))handler;
- (void)openURLs:(NSArray<NSURL*>*)urls
    withApplicationAtURL:(NSURL*)application
           configuration:(NSWorkspaceOpenConfiguration*)configuration
       completionHandler:(void (^)(NSRunningApplication* app, NSError* error))handler;
@end
