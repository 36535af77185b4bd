#include "input-service/macos/quartz/post_planner.h"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <utility>

#include "input-service/macos/quartz/toolkits.h"

namespace backseat::quartz {
namespace {

using Kind = Event::Kind;

// Chromium ignores a click that none has come this long before.
constexpr Duration kTimeToWakePage = std::chrono::milliseconds(100);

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

void Address(Post& post, int32_t pid, int64_t window) {
  post.fields.insert({{kTargetPidField, pid},
                      {kWindowField, window},
                      {kRoutingField, kRoutingValue},
                      {kWindowUnderPointerField, window},
                      {kHandlingWindowField, window}});
}

std::vector<Post> PostPlanner::Plan(const Event& event, const TargetState& state,
                                    const KeyLayout& layout) {
  if (event.IsKey()) {
    std::vector<Post> posts = PlanKey(event, layout);
    for (Post& post : posts) post.authenticated = pid_ != 0 && state.quirks.id == kChromium;
    return posts;
  }
  if (event.kind == Kind::kButtonDown || event.kind == Kind::kButtonUp) {
    return PlanButton(event, state);
  }
  Post post = Pointer(event, state);
  if (event.kind == Kind::kWheel) {
    post.type = Type::kWheel;
    post.wheel_y = -event.wheel_dy;
    post.wheel_x = -event.wheel_dx;
  } else if (const Down* held = HeldButton()) {
    post.code = held->release.code;
    post.type = ByButton(post.code, Type::kLeftDragged, Type::kRightDragged, Type::kOtherDragged);
    post.fields = held->release.fields;
    // A drag is known by these, and not by its place.
    post.fields[kDeltaXField] = std::lround(event.point.x - held->release.location.x);
    post.fields[kDeltaYField] = std::lround(event.point.y - held->release.location.y);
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
  const Down* held = HeldButton();
  const auto popup = std::ranges::find_if(state.popups, [&](const Popup& one) {
    return held != nullptr ? std::cmp_equal(one.id, held->release.fields.at(kWindowField))
                           : one.takes_input && one.bounds.Contains(event.point);
  });
  const bool on_popup = popup != state.popups.end();
  const DesktopRect& bounds = on_popup ? popup->bounds : state.bounds;
  Address(post, pid_, static_cast<int64_t>(on_popup ? popup->id : window_));
  post.window_location = DesktopPoint{event.point.x - bounds.x, event.point.y - bounds.y};
  if (event.kind != Kind::kWheel) post.fields[kSubtypeField] = kTouchSubtype;
  return post;
}

std::vector<Post> PostPlanner::PlanButton(const Event& event, const TargetState& state) {
  Post post = Pointer(event, state);
  // The API numbers buttons in CGMouseButton's order, from 1.
  post.code = static_cast<uint16_t>(event.button - v1::BUTTON_LEFT);
  post.fields[kClickStateField] = event.click_number;
  post.fields[kButtonField] = post.code;
  if (event.kind == Kind::kButtonDown) post.fields[kEventNumberField] = ++clicks_so_far_;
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
  const bool wakes_page = pid_ != 0 && state.quirks.id == kChromium && state.popups.empty() &&
                          down_.empty() && post.code == 0 && event.click_number == 1;
  const Post move = Pointer(event, state);
  down_.push_back({std::nullopt, release});
  if (!wakes_page) return {post};
  std::vector<Post> posts{post, release, move, post};
  for (Post& nowhere : std::span(posts).first(2))
    nowhere.window_location = nowhere.location = kNowhere;
  // Some apps click where they last saw the pointer, so it moves back first.
  posts.back().delay = kTimeToWakePage;
  return posts;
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
