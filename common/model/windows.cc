#include "common/model/windows.h"

#include <algorithm>

#include "common/base/error_reason.h"
#include "common/base/utf8.h"

namespace backseat {
namespace {

bool Blocks(std::span<const WindowFacts> windows, const WindowFacts& facts,
            const v1::Window& window) {
  const v1::Window& dialog = facts.window();
  // A popup may call itself modal, as GTK's box for type-ahead does, but gets its window's input.
  if (!dialog.modal() || !IsOrdinary(facts) || !facts.on_screen() || facts.ours() ||
      dialog.id() == window.id() || DescendsFrom(windows, window, dialog.id())) {
    return false;
  }
  // One without an owner blocks its whole app, but for other modal dialogs.
  return dialog.owner_id() == 0 ? SameProcess(dialog, window) && !window.modal()
                                : DescendsFrom(windows, dialog, window.id());
}

}  // namespace

bool SameProcess(const v1::Window& a, const v1::Window& b) {
  return a.pid() == b.pid() && a.process_generation() == b.process_generation();
}

bool SameIdentity(const v1::Window& a, const v1::Window& b) {
  return a.id() == b.id() && SameProcess(a, b);
}

bool Matches(const v1::WindowSelector& selector, const v1::Window& window) {
  return (selector.id() == 0 || selector.id() == window.id()) &&
         (selector.pid() == 0 || selector.pid() == window.pid()) &&
         (ContainsIgnoringCase(window.app(), selector.app()) ||
          ContainsIgnoringCase(window.bundle_name(), selector.app()) ||
          FoldCase(window.bundle_id()) == FoldCase(selector.app())) &&
         ContainsIgnoringCase(window.title(), selector.title());
}

const WindowFacts* FindWindow(std::span<const WindowFacts> windows, const v1::Window& identity) {
  const auto found = std::ranges::find_if(
      windows, [&](const WindowFacts& facts) { return SameIdentity(facts.window(), identity); });
  return found == windows.end() ? nullptr : &*found;
}

v1::HiddenReason WhyBarred(const WindowFacts& facts) {
  if (facts.out_of_reach()) return v1::HIDDEN_REASON_OUT_OF_REACH;
  if (!facts.shareable()) return v1::HIDDEN_REASON_NOT_SHAREABLE;
  if (!facts.on_screen()) return v1::HIDDEN_REASON_OFF_SCREEN;
  return facts.ours() ? v1::HIDDEN_REASON_OWN_WINDOW : v1::HIDDEN_REASON_UNSPECIFIED;
}

bool DescendsFrom(std::span<const WindowFacts> windows, const v1::Window& window,
                  uint64_t ancestor) {
  uint64_t owner = window.owner_id();
  // Bounded, because apps can make owners go round in a circle.
  for (size_t hops = 0; owner != 0 && hops < windows.size(); ++hops) {
    if (owner == ancestor) return true;
    const auto next = std::ranges::find(windows, owner, IdOf);
    owner = next == windows.end() ? 0 : next->window().owner_id();
  }
  return false;
}

const v1::Window* BlockingDialog(std::span<const WindowFacts> windows, const v1::Window& window) {
  const v1::Window* last = nullptr;
  for (const WindowFacts& facts : windows) {
    if (Blocks(windows, facts, window) && (last == nullptr || Blocks(windows, facts, *last))) {
      last = &facts.window();
    }
  }
  return last;
}

absl::Status NoDisplayPictures() {
  return WithReason(absl::FailedPreconditionError(
                        "Wayland gives no picture of a whole display; observe a window"),
                    "DISPLAY_UNAVAILABLE");
}

const v1::Display* DisplayHolding(std::span<const v1::Display> displays,
                                  const DesktopRect& bounds) {
  const v1::Display* best = nullptr;
  double best_area = 0;
  for (const v1::Display& display : displays) {
    const double area = DesktopRect::From(display.bounds()).Intersection(bounds).Area();
    if (area > best_area) {
      best = &display;
      best_area = area;
    }
  }
  return best;
}

WindowFacts OnDisplays(WindowFacts facts, std::span<const v1::Display> displays) {
  const v1::Display* display = DisplayHolding(displays, DesktopRect::From(facts.window().bounds()));
  facts.set_on_screen(facts.on_screen() && display != nullptr);
  if (!displays.empty()) facts.set_display_id((display != nullptr ? *display : displays[0]).id());
  return facts;
}

}  // namespace backseat
