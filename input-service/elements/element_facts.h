#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "backseat/ipc/v1/tree.pb.h"
#include "common/model/geometry.h"

namespace backseat {

// Names one element for as long as its app keeps it. Only the platform looks inside.
using Handle = std::string;

// A longer value is cut short, and its element says so.
inline constexpr size_t kMaxValueCharacters = 100'000;
// The same for a name or a description, which then ends in an ellipsis.
inline constexpr size_t kMaxNameCharacters = 4'000;

// Up to kUnconfirmed these are the API's states, in its order.
enum class State : uint8_t {
  kBusy,
  kChecked,
  kCollapsed,
  kDisabled,
  kEditable,
  kExpanded,
  kHidden,
  kInvalid,
  kMixed,
  kModal,
  kMultiline,
  kOffscreen,
  kPassword,
  kPressed,
  kReadonly,
  kRequired,
  kSelected,
  kTruncated,
  kUnconfirmed,
  kFocusable,
  kFocused,
};

// What the app can be asked to do with an element, besides its named actions.
enum class Ability : uint8_t {
  kSelectText,
  kEditText,
  kSetNumber,
  kSelectChild,
  // Its number answers only to the keyboard.
  kStepByKeys,
  // It holds a date or a time, with a spin button for each part.
  kSetDate,
};

template <typename Enum>
class Flags {
 public:
  Flags() = default;
  Flags(std::initializer_list<Enum> flags) {
    for (const Enum flag : flags) Set(flag);
  }

  bool Has(Enum flag) const { return (bits_ & Bit(flag)) != 0; }
  void Set(Enum flag, bool on = true) { bits_ = on ? bits_ | Bit(flag) : bits_ & ~Bit(flag); }
  bool operator==(const Flags&) const = default;

 private:
  static uint32_t Bit(Enum flag) { return 1U << static_cast<unsigned>(flag); }
  uint32_t bits_ = 0;
};

struct Number {
  double current = 0;
  double min = 0;
  double max = 0;
  double step = 0;
};

// One element as its app describes it, in words that hold on every platform.
struct Facts {
  Handle handle;
  // The ARIA name; "generic" for a container that means nothing.
  std::string role;
  std::string native_role;
  std::string name;
  std::string description;
  // Not yet masked.
  std::string text;
  // Both as in ipc::v1::Node.
  std::string caret;
  std::vector<uint32_t> child_offsets;
  std::optional<Number> number;
  std::optional<DesktopRect> bounds;
  Flags<State> states;
  Flags<Ability> abilities;
  // In the app's order, which Invoke counts by. One with no name is of no use to a caller.
  std::vector<std::string> actions;
  // Of a large table, the visible cells.
  std::vector<Handle> children;
  // The app has more children than it can be asked for.
  bool children_missing = false;
  // It shows its children only within its own bounds.
  bool clips = false;
  // It is a menu or list that floats above its parent, wherever that is clipped.
  bool floats = false;
  // It takes turns with its siblings. Known only with TreeQuirks::keeps_old_pages.
  bool is_page = false;
  // The system gives it to every window, as a title bar's buttons, so it is no sign of content.
  bool frames_window = false;
  // Whether it is a password shows only while it has text.
  bool may_hide_text = false;
  // Both as in ipc::v1::Node.
  bool holds_secret = false;
  bool shows_secret = false;

  bool Is(State state) const { return states.Has(state); }
  bool Can(Ability ability) const { return abilities.Has(ability); }
  bool HasRole(std::initializer_list<absl::string_view> roles) const;
};

// The element as callers see it, without ids. Masks a password.
v1::Element ToElement(const Facts& facts, bool raw = false);

// True only for a container that tells nothing and offers nothing, so that its
// children can take its place.
bool IsEmptyWrapper(const Facts& facts);

// How the element has become something other than what was observed, if it has.
std::optional<std::string> WhyStale(const v1::Element& observed, const Facts& live);

// Whether two rectangles are one thing, give or take a shadow.
bool Coincide(const DesktopRect& a, const DesktopRect& b);
// The most of `rect` that lies on any one surface.
DesktopRect PartOn(const std::vector<DesktopRect>& surfaces, const DesktopRect& rect);

// Such as `button "OK"`, for messages.
std::string Mention(const Facts& facts);

}  // namespace backseat
