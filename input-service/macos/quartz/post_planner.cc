#include "input-service/macos/quartz/post_planner.h"

#include <algorithm>
#include <ranges>
#include <utility>

namespace backseat::quartz {
namespace {

using Kind = Event::Kind;

uint64_t FlagsOf(ModifierSet modifiers) {
  uint64_t flags = 0;
  for (const Modifier modifier :
       {Modifier::kShift, Modifier::kControl, Modifier::kAlt, Modifier::kCommand}) {
    if (modifiers.Has(modifier)) flags |= FlagOf(modifier);
  }
  return flags;
}

Type ByButton(uint16_t button, Type left, Type right, Type other) {
  if (button == 0) return left;
  return button == 1 ? right : other;
}

// An event keeps only 20 units. One character to an event is always within that, never splits a
// surrogate pair, and lets a batch end between any two.
std::u16string Utf16Of(char32_t character) {
  if (character <= 0xFFFF) return {static_cast<char16_t>(character)};
  const char32_t offset = character - 0x10000;
  return {static_cast<char16_t>(0xD800 + (offset >> 10)),
          static_cast<char16_t>(0xDC00 + (offset & 0x3FF))};
}

}  // namespace

std::vector<Post> PostPlanner::Plan(const Event& event, const TargetState& state,
                                    const KeyLayout& layout) {
  if (event.IsKey()) return PlanKey(event, layout);
  if (event.kind == Kind::kButtonDown || event.kind == Kind::kButtonUp) {
    return PlanButton(event, state);
  }
  Post post = Pointer(event, state);
  if (event.kind == Kind::kWheel) {
    post.type = Type::kWheel;
    post.wheel_y = -event.wheel_dy;
    post.wheel_x = -event.wheel_dx;
    if (window_ != 0) {
      const int64_t window = post.fields[kWindowField];
      post.fields = {{kWindowField, window},
                     {kWindowUnderPointerField, window},
                     {kHandlingWindowField, window}};
      const auto popup = std::ranges::find(state.popups, static_cast<uint64_t>(window), &Popup::id);
      const DesktopRect& bounds = popup == state.popups.end() ? state.bounds : popup->bounds;
      post.window_location = DesktopPoint{event.point.x - bounds.x, event.point.y - bounds.y};
    }
  } else if (const Down* held = HeldButton()) {
    post.code = held->release.code;
    post.type = ByButton(post.code, Type::kLeftDragged, Type::kRightDragged, Type::kOtherDragged);
    // A drag stays with the window where it began.
    post.fields = held->release.fields;
  }
  for (Down& down : down_) {
    if (!down.key) down.release.location = event.point;
  }
  return {post};
}

std::vector<Post> PostPlanner::Releases() const {
  std::vector<Post> releases;
  releases.reserve(down_.size());
  for (const Down& down : std::views::reverse(down_)) releases.push_back(down.release);
  return releases;
}

Post PostPlanner::Pointer(const Event& event, const TargetState& state) const {
  Post post{.delay = kEventGap, .flags = FlagsOf(event.modifiers), .location = event.point};
  if (window_ == 0) return post;
  const auto popup = std::ranges::find_if(state.popups, [&](const Popup& one) {
    return one.takes_input && one.bounds.Contains(event.point);
  });
  const auto window = static_cast<int64_t>(popup == state.popups.end() ? window_ : popup->id);
  post.fields = {{kWindowField, window}, {kRoutingField, kRoutingValue}};
  return post;
}

std::vector<Post> PostPlanner::PlanButton(const Event& event, const TargetState& state) {
  Post post = Pointer(event, state);
  // The API numbers buttons in CGMouseButton's order, from 1.
  post.code = static_cast<uint16_t>(event.button - v1::BUTTON_LEFT);
  post.fields[kClickStateField] = event.click_number;
  Post release = post;
  release.delay = kPressTime;
  release.type = ByButton(post.code, Type::kLeftUp, Type::kRightUp, Type::kOtherUp);
  if (event.kind == Kind::kButtonUp) {
    const auto held = std::ranges::find_if(
        down_, [&](const Down& down) { return !down.key && down.release.code == post.code; });
    if (held != down_.end()) {
      release.fields = held->release.fields;
      down_.erase(held);
    }
    clicked_ = true;
    return {release};
  }
  post.type = ByButton(post.code, Type::kLeftDown, Type::kRightDown, Type::kOtherDown);
  if (std::exchange(clicked_, false)) post.delay = kClickGap;
  down_.push_back({std::nullopt, release});
  return {post};
}

std::vector<Post> PostPlanner::PlanKey(const Event& event, const KeyLayout& layout) {
  if (event.kind == Kind::kKeyUp) {
    // The same key comes up that went down, even if the layout has changed since.
    const auto held = std::ranges::find(down_, std::optional(event.key), &Down::key);
    if (held == down_.end()) return {};
    Post release = held->release;
    down_.erase(held);
    for (const Down& down : down_) {
      const Modifier* modifier = down.key ? std::get_if<Modifier>(&*down.key) : nullptr;
      if (modifier != nullptr) release.flags |= FlagOf(*modifier);
    }
    return {release};
  }
  Post press{.delay = kEventGap, .type = Type::kKeyDown, .flags = FlagsOf(event.modifiers)};
  const auto* character = std::get_if<char32_t>(&event.key);
  const bool typed = character != nullptr && event.kind == Kind::kKeyTap;
  std::optional<Stroke> stroke =
      typed ? std::nullopt : layout.Find(event.key, event.modifiers.Has(Modifier::kCommand));
  // A layout without Latin letters has their control codes on the keys that Command turns Latin.
  if (!stroke && event.modifiers.Has(Modifier::kControl)) {
    stroke = layout.Find(event.key, /*command=*/true);
  }
  if (stroke) {
    press.code = stroke->code;
    press.flags |= stroke->flags;
  } else if (character != nullptr && press.flags == 0) {
    press.text = Utf16Of(*character);
  } else {
    return {};
  }
  Post release = press;
  release.type = Type::kKeyUp;
  if (std::holds_alternative<Modifier>(event.key)) {
    press.type = release.type = Type::kFlagsChanged;
    release.flags = 0;
  }
  if (event.kind == Kind::kKeyTap) {
    release.delay = {};
    return {press, release};
  }
  down_.push_back({event.key, release});
  return {press};
}

const PostPlanner::Down* PostPlanner::HeldButton() const {
  const auto held = std::ranges::find_if(down_, [](const Down& down) { return !down.key; });
  return held == down_.end() ? nullptr : &*held;
}

}  // namespace backseat::quartz
