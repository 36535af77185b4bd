#include "input-service/wayland/proxy_sink.h"

#include <linux/input-event-codes.h>

#include <ranges>

#include "common/base/utf8.h"
#include "input-service/x11/devices/keysyms.h"

namespace backseat::wayland {
namespace {

using Kind = Event::Kind;

// For a field that has just been given the focus to say that it takes text.
constexpr Duration kPatienceForField = std::chrono::milliseconds(500);

constexpr Duration kFrameTime = std::chrono::milliseconds(20);
// Of notches that it has joined, Chromium may scroll no more than a page.
constexpr size_t kNotchesPerFrame = 2;
constexpr Duration kPatienceForQueue = std::chrono::milliseconds(300);

// Chromium keeps only 16 bits of a key's character.
bool NeedsTextInput(const Event& event, const TargetState& state) {
  const auto* character = std::get_if<char32_t>(&event.key);
  return event.kind == Kind::kKeyTap && character != nullptr && *character > 0xFFFF &&
         x11::ToolkitOf(state) == x11::Toolkit::kChromium;
}

uint32_t CodeOf(v1::Button button) {
  if (button == v1::BUTTON_RIGHT) return BTN_RIGHT;
  return button == v1::BUTTON_MIDDLE ? BTN_MIDDLE : BTN_LEFT;
}

}  // namespace

Rest AwaitIdle(int32_t pid, Threads threads, Instant deadline, const HaltCheck& must_halt) {
  return AwaitEndOf([&] { return IsAnyAtWork(pid, threads); }, deadline, must_halt);
}

Rest AwaitEndOf(const std::function<bool()>& work, Instant deadline, const HaltCheck& must_halt) {
  Rest rest = Rest::kAtOnce;
  for (; work(); rest = Rest::kAfterWork) {
    if (SystemClock().Now() >= deadline ||
        SleepUnlessHalted(std::chrono::milliseconds(1), must_halt))
      return Rest::kNever;
  }
  return rest;
}

AppResponse Ping(ProxyLink& link, uint64_t window, Duration patience, const HaltCheck& must_halt) {
  const std::optional<wire::Reply> reply =
      AskApp(link, About(window, &wire::Request::mutable_ping), patience, must_halt);
  if (reply && reply->failure() == wire::FAILURE_UNSPECIFIED) return AppResponse::kDone;
  return reply || link.closed() || must_halt() ? AppResponse::kCannotTell
                                               : AppResponse::kUnresponsive;
}

std::optional<Halt> ProxySink::Vet(std::span<const Event> /*events*/,
                                   const TargetState& /*state*/) {
  // They have let up what an earlier batch left down.
  return link_.PersonHasCome() ? std::optional(PersonIsThere()) : std::nullopt;
}

void ProxySink::Prepare(const TargetState& /*state*/) {
  wire::Request request;
  request.set_window(window_);
  request.set_focus(keymap_.Text());
  link_.Send(std::move(request));
  // Another sink may have changed it since.
  keymap_text_.clear();
}

std::optional<Halt> ProxySink::AwaitTurn(bool needs_text_input, const HaltCheck& must_halt) {
  wire::Request request = About(window_, &wire::Request::mutable_begin_burst);
  request.mutable_begin_burst()->set_needs_text_input(needs_text_input);
  const Instant deadline = SystemClock().Now() + kPatienceForField;
  std::optional<wire::Reply> reply = link_.Call(request);
  while (reply && reply->failure() == wire::FAILURE_UNABLE && SystemClock().Now() < deadline) {
    RETURN_IF_HALTED(SleepUnlessHalted(kHaltCheckInterval, must_halt));
    reply = link_.Call(request);
  }
  return HaltFor(&link_, reply,
                 "this app takes a character beyond U+FFFF only in a field that is open to input "
                 "methods; use paste");
}

// Some apps answer a ping while input still waits in a queue of theirs, which another kind of input
// would overtake.
void ProxySink::AwaitQueue(const Event& next, const HaltCheck& must_halt) {
  if (next.IsRelease()) return;
  const auto await_idle = [&] {
    AwaitIdle(pid_, Threads::kWholeFamily, SystemClock().Now() + kPatienceForQueue, must_halt);
  };
  if (next.kind != Kind::kWheel && std::exchange(wheel_is_queued_, false)) {
    // The notches that wait are joined, so two frames see them all through.
    for (int frame = 0; frame < 2; ++frame) {
      SleepUnlessHalted(kFrameTime, must_halt);
      await_idle();
    }
  }
  if (!next.IsKey() && std::exchange(keys_are_queued_, false)) await_idle();
}

std::optional<Halt> ProxySink::BeginBurst(std::span<const Event>& burst, const TargetState& state,
                                          const HaltCheck& must_halt) {
  AwaitQueue(burst.front(), must_halt);
  toolkit_ = x11::ToolkitOf(state);
  const bool queues_wheel = x11::QuirksOf(toolkit_).queues_wheel;
  if (queues_wheel && (burst.front().kind == Kind::kWheel || burst.back().kind == Kind::kWheel)) {
    burst = burst.first(std::min(burst.size(), kNotchesPerFrame));
    if (wheel_is_queued_) RETURN_IF_HALTED(SleepUnlessHalted(kFrameTime, must_halt));
  }
  const auto is_text = [&](const Event& event) { return NeedsTextInput(event, state); };
  is_text_ = is_text(burst.front());
  burst =
      is_text_ ? burst.first(1) : std::span(burst.begin(), std::ranges::find_if(burst, is_text));

  std::vector<Key> keys;
  std::vector<size_t> places;
  for (size_t i = 0; i < burst.size() && !is_text_; ++i) {
    if (!burst[i].IsKey() || burst[i].IsRelease()) continue;
    keys.push_back(burst[i].key);
    places.push_back(i);
  }
  const auto held = std::views::values(held_);
  const size_t fitting = keymap_.Fit(keys, {held.begin(), held.end()});
  if (fitting < keys.size()) burst = burst.first(places[fitting]);
  if (!keys.empty() && !keymap_.Find(keys.front())) {
    return Halt{v1::REASON_ACTION_UNAVAILABLE, "too many keys are held down; release some"};
  }

  if (!std::ranges::all_of(burst, &Event::IsRelease))
    RETURN_IF_HALTED(AwaitTurn(is_text_, must_halt));
  wheel_is_queued_ |= queues_wheel && burst.back().kind == Kind::kWheel;
  keys_are_queued_ |= toolkit_ == x11::Toolkit::kQt && burst.back().IsKey();
  burst_ = burst;
  modifiers_.reset();
  events_.Clear();
  // Every burst follows a ping. Without that, GTK 3 would look for an earlier shortcut in this
  // keymap.
  if (!keys.empty()) {
    if (std::string text = keymap_.Text(); std::exchange(keymap_text_, text) != text) {
      events_.add_events()->set_keymap(std::move(text));
    }
  }
  return std::nullopt;
}

uint32_t ProxySink::HeldMask() const {
  uint32_t mask = 0;
  for (const auto& [key, code] : held_) {
    if (const auto* modifier = std::get_if<Modifier>(&key)) mask |= x11::MaskOf(*modifier);
  }
  return mask;
}

void ProxySink::SetModifiers(uint32_t mask) {
  if (std::exchange(modifiers_, mask) != mask) events_.add_events()->set_modifiers(mask);
}

void ProxySink::Send(size_t index) {
  const Event& event = burst_[index];
  if (is_text_) {
    events_.add_events()->set_text(EncodeUtf8({&std::get<char32_t>(event.key), 1}));
    return;
  }
  if (event.IsKey()) {
    SendKey(event);
    return;
  }
  SetModifiers(x11::MaskOf(event.modifiers));
  wire::Event& sent = *events_.add_events();
  if (event.kind == Kind::kMove) {
    sent.mutable_move()->set_x(UnitAt(event.point.x));
    sent.mutable_move()->set_y(UnitAt(event.point.y));
  } else if (event.kind == Kind::kWheel) {
    sent.mutable_wheel()->set_x(event.wheel_dx);
    sent.mutable_wheel()->set_y(event.wheel_dy);
    // GTK 3 takes a positive count for a turn to the left, and a positive distance for the right.
    sent.mutable_wheel()->set_counts_backwards(toolkit_ == x11::Toolkit::kGtk3);
  } else if (event.kind == Kind::kButtonDown) {
    sent.set_button_down(CodeOf(event.button));
  } else {
    sent.set_button_up(CodeOf(event.button));
  }
}

// A modifier's own key comes before the news of its effect, as from a compositor.
void ProxySink::SendKey(const Event& event) {
  if (event.IsRelease()) {
    if (const auto key = held_.extract(event.key)) events_.add_events()->set_key_up(key.mapped());
    if (std::holds_alternative<Modifier>(event.key)) SetModifiers(HeldMask());
    return;
  }
  const AgentKeymap::Stroke stroke = keymap_.Find(event.key).value_or(AgentKeymap::Stroke{});
  SetModifiers(x11::MaskOf(event.modifiers) | (stroke.shifted ? x11::MaskOf(Modifier::kShift) : 0));
  events_.add_events()->set_key_down(stroke.code);
  if (event.kind == Kind::kKeyTap) {
    events_.add_events()->set_key_up(stroke.code);
  } else {
    held_[event.key] = stroke.code;
    SetModifiers(modifiers_.value_or(0) | HeldMask());
  }
}

void ProxySink::EndBurst() {
  // A chord that is still down keeps its modifiers, for the keys that the app repeats.
  const auto is_modifier = [](const auto& key) {
    return std::holds_alternative<Modifier>(key.first);
  };
  if (std::ranges::all_of(held_, is_modifier)) SetModifiers(HeldMask());
  wire::Request request = About(window_, &wire::Request::mutable_play);
  request.mutable_play()->Swap(&events_);
  // The next answer on this link comes behind it.
  link_.Send(std::move(request));
}

AppResponse ProxySink::AwaitApp(Duration patience, const HaltCheck& must_halt) {
  return Ping(link_, window_, patience, must_halt);
}

}  // namespace backseat::wayland
