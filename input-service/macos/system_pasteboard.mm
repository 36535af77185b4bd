// quartz::Pasteboard, over NSPasteboard.

#import <AppKit/AppKit.h>

#include "common/macos/cf_ref.h"
#include "input-service/macos/commands/pasteboard.h"
#include "input-service/macos/macos_backend.h"

@interface BackseatTextProvider : NSObject <NSPasteboardItemDataProvider> {
 @public
  std::function<std::string()> provide;
}
@end

@implementation BackseatTextProvider
- (void)pasteboard:(NSPasteboard*)pasteboard
                  item:(NSPasteboardItem*)item
    provideDataForType:(NSPasteboardType)type {
  const std::string text = provide();
  [item setData:[NSData dataWithBytes:text.data() length:text.size()] forType:type];
}
@end

namespace backseat {
namespace {

using macos::ToNSString;

// NSPasteboard is not thread-safe, and asks for promised data on the main thread.
void OnMainThread(const std::function<void()>& work) {
  const std::function<void()>* const pointer = &work;
  dispatch_sync(dispatch_get_main_queue(), ^{
    @autoreleasepool {
      (*pointer)();
    }
  });
}

NSPasteboardItem* ToNative(const quartz::Pasteboard::Item& item) {
  NSPasteboardItem* native = [[NSPasteboardItem alloc] init];
  for (const auto& [type, bytes] : item) {
    [native setData:[NSData dataWithBytes:bytes.data() length:bytes.size()]
            forType:ToNSString(type)];
  }
  return native;
}

std::optional<int64_t> Write(NSPasteboard* board, NSArray<NSPasteboardItem*>* items) {
  // Neither an agent's text nor a restored password may go to the person's other devices.
  const NSInteger count =
      [board prepareForNewContentsWithOptions:NSPasteboardContentsCurrentHostOnly];
  if (items.count > 0 && ![board writeObjects:items]) return std::nullopt;
  return count;
}

class SystemPasteboard final : public quartz::Pasteboard {
 public:
  explicit SystemPasteboard(NSPasteboard* board) : board_(board) {}

  int64_t ChangeCount() override {
    int64_t count = 0;
    OnMainThread([&] { count = board_.changeCount; });
    return count;
  }

  std::vector<std::vector<std::string>> Types() override {
    std::vector<std::vector<std::string>> types;
    OnMainThread([&] {
      for (NSPasteboardItem* item in board_.pasteboardItems) {
        types.emplace_back();
        for (NSString* type in item.types) types.back().push_back(macos::ToUtf8(type));
      }
    });
    return types;
  }

  std::optional<std::string> Data(size_t item, const std::string& type) override {
    std::optional<std::string> bytes;
    OnMainThread([&] {
      NSArray<NSPasteboardItem*>* items = board_.pasteboardItems;
      NSData* data = item < items.count ? [items[item] dataForType:ToNSString(type)] : nil;
      if (data == nil) return;
      bytes.emplace();
      if (data.length > 0) bytes->assign(static_cast<const char*>(data.bytes), data.length);
    });
    return bytes;
  }

  std::optional<int64_t> Replace(const std::vector<Item>& items) override {
    std::optional<int64_t> count;
    OnMainThread([&] {
      NSMutableArray<NSPasteboardItem*>* native = [NSMutableArray array];
      for (const Item& item : items) [native addObject:ToNative(item)];
      count = Write(board_, native);
    });
    return count;
  }

  std::optional<int64_t> Promise(const Item& others,
                                 std::function<std::string()> provide) override {
    std::optional<int64_t> count;
    OnMainThread([&] {
      provider_ = [[BackseatTextProvider alloc] init];
      provider_->provide = std::move(provide);
      NSPasteboardItem* item = ToNative(others);
      [item setDataProvider:provider_ forTypes:@[ ToNSString(quartz::kTextType) ]];
      count = Write(board_, @[ item ]);
    });
    return count;
  }

 private:
  NSPasteboard* board_;
  // Of the latest promise.
  BackseatTextProvider* provider_ = nil;
};

}  // namespace

std::unique_ptr<Clipboard> MakePasteboardClipboard() {
  static auto* const kPasteboard = new SystemPasteboard(NSPasteboard.generalPasteboard);
  static auto* const kSpare =
      new SystemPasteboard([NSPasteboard pasteboardWithName:@"dev.backseat.spare"]);
  return quartz::MakeClipboard(*kPasteboard, *kSpare, quartz::SystemSession());
}

}  // namespace backseat
