#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "input-service/elements/accessibility.h"

namespace backseat {

// A control that has had the focus.
struct Control {
  Facts facts;
  // The nearest dialog around it inside the window, such as a page's own. Empty if there is none.
  Handle dialog;
  // That dialog is the browser's, and the page stands still until it is answered.
  bool stops_page = false;
  // It is a browser's own, and no part of a page.
  bool is_beside_page = false;
  // A nameless part of it that claims the focus too, as the viewport of a Qt editor does.
  Handle part;
  // Bare containers around it. One may claim the focus in its place until the window is active.
  std::vector<Handle> wrappers;

  bool Is(const Handle& handle) const {
    return handle == facts.handle || handle == part || std::ranges::count(wrappers, handle) > 0;
  }
};

// Asks one window again and again where its keys go. Not thread-safe; fails as the seam does.
class FocusReader {
 public:
  // Both references outlive this.
  FocusReader(Accessibility& accessibility, v1::Window window, const Clock& clock)
      : accessibility_(accessibility), target_(std::move(window)), clock_(clock) {}

  // Looks at `likely` first, which saves the search. Empty if the app names no control, as many do
  // while they take their window for unfocused.
  absl::StatusOr<std::optional<Facts>> Locate(const Handle& likely, Duration patience);
  // The same, with what lies around the control.
  absl::StatusOr<std::optional<Control>> Find(const Handle& likely, Duration patience);
  // Much cheaper than Find. False also where it takes a search to tell.
  absl::StatusOr<bool> Holds(const Handle& control);
  // False for a control that is gone, hidden, or on a tab that is not the present one.
  absl::StatusOr<bool> IsShown(const Handle& control);
  absl::StatusOr<TextState> ReadText(const Handle& control);
  // What all the elements inside it say, as a rich editor's paragraphs do. Empty if they are many.
  absl::StatusOr<std::optional<std::string>> ReadInnerText(const Handle& control);
  // A sheet, or its cell, goes on claiming the focus while a cell is edited. Empty if none is.
  absl::StatusOr<std::optional<TextState>> ReadCellEditor(const Facts& control);

  // The app's tree tells of a key some time after the app has read it, as a browser's does.
  bool lags() const { return lags_; }

 private:
  absl::Status Open(Instant deadline);
  absl::StatusOr<std::optional<Facts>> IfFocused(const Handle& control, Detail detail,
                                                 Instant deadline);
  absl::StatusOr<bool> IsInWindow(const Handle& control, Instant deadline);
  absl::Status LookAround(Control& control, Instant deadline);

  Accessibility& accessibility_;
  const v1::Window target_;
  const Clock& clock_;
  std::unique_ptr<AccessibleWindow> window_;
  bool lags_ = false;
};

}  // namespace backseat
