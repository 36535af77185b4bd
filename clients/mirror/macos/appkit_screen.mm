#include <algorithm>
#include <atomic>
#include <map>

#include "clients/mirror/macos/tile_panel.h"
#include "common/base/status_macros.h"
#include "common/macos/cf_ref.h"
#include "common/macos/window_list.h"

namespace backseat::mirror {
namespace {

using macos::ReadWindows;
using macos::WindowScope;
using window_list::FindWindow;
using window_list::ListedWindow;

// Nothing tells of another app's window moving or coming back, so the list is read this often.
constexpr Duration kWhileShown = std::chrono::milliseconds(16);
constexpr Duration kWhileAway = std::chrono::milliseconds(250);

class AppKitScreen final : public Screen {
 public:
  explicit AppKitScreen(Options options) : options_(std::move(options)) {
    for (dispatch_source_t source : {wakeups_, timer_}) {
      dispatch_source_set_event_handler(source, ^{
        // AppKit's own pool is drained only by an event, and a mirror may get none for hours.
        @autoreleasepool {
          Tick();
        }
      });
      dispatch_resume(source);
    }
  }

  ~AppKitScreen() override {
    const dispatch_block_t close = ^{
      dispatch_source_cancel(wakeups_);
      dispatch_source_cancel(timer_);
      tiles_.clear();
    };
    NSThread.isMainThread ? close() : dispatch_sync(dispatch_get_main_queue(), close);
  }

  void Start(Director& director) override {
    director_ = &director;
    Wake();
  }

  void Wake() override { dispatch_source_merge_data(wakeups_, 1); }

 private:
  // Nil unless the tiles are its children.
  NSWindow* Parent() const {
    if (options_.attachment != Attachment::kChild) return nil;
    return [NSApplication.sharedApplication
        windowWithWindowNumber:static_cast<NSInteger>(options_.owners.front())];
  }

  Stage Look(std::span<const ListedWindow> shown) const {
    Stage stage;
    for (NSScreen* screen in NSScreen.screens) {
      stage.work_areas.push_back(FromAppKit(screen.visibleFrame));
      stage.scale = std::max(stage.scale, screen.backingScaleFactor);
    }
    std::vector<ListedWindow> all;
    for (const uint64_t owner : options_.owners) {
      const ListedWindow* window = FindWindow(shown, owner);
      if (window == nullptr && all.empty()) all = ReadWindows(WindowScope::kAll);
      if (window == nullptr) window = FindWindow(all, owner);
      if (window == nullptr) continue;
      // AppKit carries a child by the frame that it knows, which lags during a drag.
      NSWindow* parent = Parent();
      stage.hosts.push_back(
          {owner, parent != nil ? FromAppKit(parent.frame) : window->bounds, window->shown});
    }
    return stage;
  }

  // A click on the host lifts it over the tiles, though it may pass no other window.
  bool HostCoversATile(const Arrangement& arrangement, std::span<const ListedWindow> shown) const {
    const ListedWindow* host = FindWindow(shown, arrangement.host);
    if (host == nullptr) return false;
    for (const Sheet& sheet : arrangement.sheets) {
      NSPanel* panel = tiles_.at(sheet.id).window();
      const ListedWindow* tile = FindWindow(shown, static_cast<uint64_t>(panel.windowNumber));
      if (tile != nullptr && tile->layer == host->layer && tile > host) return true;
    }
    return false;
  }

  // Back to front. This is done only when some window has changed its place in the order.
  void Restack(const Arrangement& arrangement, std::span<const ListedWindow> shown) {
    std::vector<uint64_t> order = {arrangement.host};
    for (const Sheet& sheet : arrangement.sheets) order.push_back(sheet.id);
    for (const ListedWindow& window : shown) {
      if (!window.ours) order.push_back(window.id);
    }
    if (std::exchange(order_, order) == order && !HostCoversATile(arrangement, shown)) return;
    NSWindow* parent = Parent();
    auto below = static_cast<NSInteger>(arrangement.host);
    for (const Sheet& sheet : arrangement.sheets) {
      NSPanel* panel = tiles_.at(sheet.id).window();
      if (parent != nil) {
        [panel.parentWindow removeChildWindow:panel];
        [parent addChildWindow:panel ordered:NSWindowAbove];
      } else if (below == 0) {
        [panel orderFrontRegardless];
      } else {
        [panel orderWindow:NSWindowAbove relativeTo:below];
      }
      below = panel.windowNumber;
    }
  }

  void Tick() {
    Director* director = director_;
    if (director == nullptr) return;
    // A process that is prohibited from activating may have no windows.
    NSApplication* app = NSApplication.sharedApplication;
    if (app.activationPolicy == NSApplicationActivationPolicyProhibited) {
      [app setActivationPolicy:NSApplicationActivationPolicyAccessory];
    }
    const std::vector<ListedWindow> shown = ReadWindows(WindowScope::kShown);
    const CGPoint at = CGEventGetLocation(macos::CfRef<CGEventRef>(CGEventCreate(nullptr)).get());
    Arrangement arrangement = director->Direct(Look(shown), {at.x, at.y});

    std::erase_if(tiles_, [&](const auto& tile) {
      return std::ranges::count(arrangement.sheets, tile.first, &Sheet::id) == 0;
    });
    std::ranges::reverse(arrangement.sheets);
    const auto on_pointer = [this, director](const PointerEvent& event) {
      director->OnPointer(event);
      if (event.kind != PointerEvent::Kind::kMotion) Wake();
    };
    for (const Sheet& sheet : arrangement.sheets) {
      tiles_.try_emplace(sheet.id, on_pointer).first->second.Show(sheet);
    }
    Restack(arrangement, shown);

    Duration wait = arrangement.next ? *arrangement.next - SystemClock().Now() : kWhileAway;
    if (arrangement.next && arrangement.host != 0 && Parent() == nil)
      wait = std::min(wait, kWhileShown);
    dispatch_source_set_timer(timer_, dispatch_time(DISPATCH_TIME_NOW, wait.count()),
                              DISPATCH_TIME_FOREVER, NSEC_PER_MSEC);
  }

  const Options options_;
  const dispatch_source_t wakeups_ =
      dispatch_source_create(DISPATCH_SOURCE_TYPE_DATA_OR, 0, 0, dispatch_get_main_queue());
  const dispatch_source_t timer_ =
      dispatch_source_create(DISPATCH_SOURCE_TYPE_TIMER, 0, 0, dispatch_get_main_queue());
  std::atomic<Director*> director_ = nullptr;
  std::map<uint64_t, TilePanel> tiles_;
  std::vector<uint64_t> order_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Screen>> OpenScreen(const Options& options) {
  const std::vector<ListedWindow> windows = ReadWindows(WindowScope::kAll);
  for (const uint64_t owner : options.owners) {
    const ListedWindow* window = FindWindow(windows, owner);
    RETURN_IF_ERROR(CheckOwner(options, owner, window ? std::optional(window->pid) : std::nullopt));
  }
  return std::make_unique<AppKitScreen>(options);
}

}  // namespace backseat::mirror
