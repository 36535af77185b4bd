#pragma once

#include <absl/status/status.h>

#include <span>

#include "backseat/ipc/v1/capture.pb.h"
#include "backseat/v1/desktop.pb.h"
#include "common/model/geometry.h"

// The rules about windows that all programs share.
namespace backseat {

using ipc::v1::WindowFacts;

inline uint64_t IdOf(const WindowFacts& facts) { return facts.window().id(); }
inline bool IsOrdinary(const WindowFacts& facts) {
  return facts.layer() == WindowFacts::LAYER_UNSPECIFIED;
}
inline bool IsPopup(const WindowFacts& facts) { return facts.layer() == WindowFacts::LAYER_POPUP; }

bool SameProcess(const v1::Window& a, const v1::Window& b);
bool SameIdentity(const v1::Window& a, const v1::Window& b);
bool Matches(const v1::WindowSelector& selector, const v1::Window& window);
// The window with this id, pid and process generation, or null.
const WindowFacts* FindWindow(std::span<const WindowFacts> windows, const v1::Window& identity);

// The first failed check that selecting by id does not waive.
v1::HiddenReason WhyBarred(const WindowFacts& facts);
inline bool IsReachable(const WindowFacts& facts) {
  return WhyBarred(facts) == v1::HIDDEN_REASON_UNSPECIFIED;
}

// Whether the window with the id `ancestor` owns `window`, or owns its owner, and so on.
bool DescendsFrom(std::span<const WindowFacts> windows, const v1::Window& window,
                  uint64_t ancestor);
// The modal dialog to deal with before `window` takes input again, or null. Of a chain of dialogs
// it is the last.
const v1::Window* BlockingDialog(std::span<const WindowFacts> windows, const v1::Window& window);

// Where DesktopFacts.windows_only is set.
absl::Status NoDisplayPictures();

// The display that holds most of `bounds`; null if none holds any.
const v1::Display* DisplayHolding(std::span<const v1::Display> displays, const DesktopRect& bounds);
// Sets the window's display. One that is on none is not on screen.
WindowFacts OnDisplays(WindowFacts facts, std::span<const v1::Display> displays);

}  // namespace backseat
