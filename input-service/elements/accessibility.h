#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "absl/status/statusor.h"
#include "backseat/v1/window.pb.h"
#include "common/base/cancellation.h"
#include "common/base/clock.h"
#include "input-service/elements/element_facts.h"

// The seam to the platform's accessibility API. Its failures are these, each
// with a message that names the cause and the cure:
//   Unavailable        the desktop's service cannot be reached
//   NotFound           the app offers no tree, or none for the window
//   DeadlineExceeded   the app did not answer in time
//   PermissionDenied   the system denies us access
//   FailedPrecondition the app answered a change with "no"
//   Unknown            it answered with an error, but may have acted
namespace backseat {

// Counted in characters; `end` is one past the last.
struct TextRange {
  size_t start = 0;
  size_t end = 0;
  bool operator==(const TextRange&) const = default;
};

struct TextState {
  std::string text;
  // Empty, at the caret, when nothing is selected.
  TextRange selection;
  // The text has turned out to be hidden, and is given as a star for each character.
  bool hidden = false;
};

namespace change {

// Runs Facts::actions[index].
struct Invoke {
  size_t index = 0;
};
struct SetText {
  std::string text;
};
struct ReplaceText {
  TextRange range;
  std::string text;
};
struct SelectText {
  TextRange range;
};
struct SetNumber {
  double number = 0;
};
struct SelectChild {
  size_t index = 0;
};
struct ScrollIntoView {};

}  // namespace change

using Change =
    std::variant<change::Invoke, change::SetText, change::ReplaceText, change::SelectText,
                 change::SetNumber, change::SelectChild, change::ScrollIntoView>;

// How much to ask of each element.
enum class Detail : uint8_t {
  // Role, states and bounds.
  kPlace,
  // Role, states and children, and nothing below what is out of sight or a large table.
  kOutline,
  // Everything, but only role and states of what is hidden.
  kShown,
  kAll,
};

// How a dropdown is made to take an option.
enum class Choosing : uint8_t { kSelectChild, kInvokeOption, kOpenAndClick };

// How to learn what lies on top at a point of a window.
enum class Layering : uint8_t {
  kUnknown,
  // ElementAt tells it.
  kAskWindow,
  // ElementAt tells it within a page. The window's later children lie over the earlier.
  kAskPage,
  // By the order of siblings.
  kLastOnTop,
  kFirstOnTop,
};

// How an element's own action compares with a click.
enum class Pressing : uint8_t {
  // The element hears of the mouse button, and takes the focus.
  kAsAClick,
  // It runs the command, but no handler of the mouse, and the focus stays where it is.
  kActivates,
  // The app would hang if that opened a dialog.
  kMayHang,
};

// What is known of an app's toolkit, where that decides on a technique.
struct TreeQuirks {
  Choosing choosing = Choosing::kOpenAndClick;
  Layering layering = Layering::kUnknown;
  // A page that has once been in front may go on claiming its place.
  bool keeps_old_pages = false;
  Pressing pressing = Pressing::kAsAClick;
  // A list has elements only for the rows that are in view.
  bool lists_rows_in_view = false;
  // An action shows the button pressed for this long before it acts.
  Duration press_time{};
  // The action "toggle" changes the mark without telling the app of a click.
  bool toggles_silently = false;
  // The items of a closed menu can be read and invoked.
  bool closed_menus_work = false;
  // Apps add and enable items as their menu opens.
  bool closed_menus_lag = false;
  bool scrolls_into_view = false;
  // It builds a page's elements only once they are asked for.
  bool fills_in_late = false;
  // It takes no right click in the background, but its elements have an action for their menu.
  bool context_menu_by_action = false;
};

// Hears an app's word of what changes in its trees, for as long as it exists. Not thread-safe.
class Announcements {
 public:
  virtual ~Announcements() = default;
  // The elements that have changed since the last call, up to this moment.
  virtual absl::StatusOr<std::set<Handle>> Take(Instant deadline) = 0;
};

// One caller's line to one window. Not thread-safe.
class AccessibleWindow {
 public:
  virtual ~AccessibleWindow() = default;

  // The window's own element, then those of its open popups.
  virtual std::vector<Handle> Roots() const = 0;
  // Where its open popups are, front to back, and last the window itself.
  virtual std::vector<DesktopRect> Surfaces() const = 0;
  virtual TreeQuirks quirks() const = 0;

  // Says that the whole tree is about to be described, and nothing else done, so that it may be
  // read ahead.
  virtual absl::Status ExpectWalk(Instant /*deadline*/) { return absl::OkStatus(); }
  // Null unless the app announces every change to an element, but for that of its place.
  virtual std::unique_ptr<Announcements> Listen(Instant /*deadline*/) { return nullptr; }

  // One answer for each handle, empty for an element that is gone.
  virtual absl::StatusOr<std::vector<std::optional<Facts>>> Describe(
      std::span<const Handle> handles, Detail detail, Instant deadline) = 0;
  // Nearest first. Empty once the element has left its tree.
  virtual absl::StatusOr<std::vector<Handle>> Ancestors(const Handle& handle, Instant deadline) = 0;
  // The elements that claim the focus, where the app can tell without a walk.
  virtual absl::StatusOr<std::optional<std::vector<Handle>>> AskForFocus(Instant deadline) = 0;
  // Of a browser whose pages go on claiming the focus while its address bar has it. May be the page
  // itself where the window has no such bar.
  virtual absl::StatusOr<std::optional<Handle>> AskForAddressBar(Instant /*deadline*/) {
    return std::nullopt;
  }
  // The innermost element that a pointer would meet. Empty where the app cannot tell.
  virtual absl::StatusOr<std::optional<Handle>> ElementAt(const Handle& /*within*/,
                                                          DesktopPoint /*point*/,
                                                          Instant /*deadline*/) {
    return std::nullopt;
  }
  virtual absl::StatusOr<TextState> ReadText(const Handle& handle, Instant deadline) = 0;
  // Returns once the app has taken the change, even if that runs a dialog. After
  // DeadlineExceeded it may yet happen.
  virtual absl::Status Apply(const Handle& handle, const Change& change, Instant deadline) = 0;
};

// Thread-safe.
class Accessibility {
 public:
  virtual ~Accessibility() = default;

  virtual absl::StatusOr<std::unique_ptr<AccessibleWindow>> Open(const v1::Window& window,
                                                                 Instant deadline) = 0;
  // Grows whenever a tree of the process may have changed.
  virtual uint64_t TreeVersion(int pid) = 0;
  // False if the version has not passed `version` by the deadline.
  virtual bool AwaitVersionAfter(int pid, uint64_t version, Instant deadline,
                                 const Cancellation& cancellation) = 0;
};

}  // namespace backseat
