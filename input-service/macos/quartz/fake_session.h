#pragma once

#include <atomic>
#include <functional>
#include <map>

#include "absl/strings/str_cat.h"
#include "input-service/macos/quartz/session.h"

namespace backseat::quartz {

// A few keys of a French layout, in which A and Q have changed places and digits need Shift.
inline KeyLayout FrenchLayout() {
  return KeyLayout([](uint16_t code, uint64_t flags) -> char32_t {
    const std::map<uint16_t, std::u32string> keys = {{0, U"qQ"}, {12, U"aA"}, {18, U"&1"}};
    if (code == 0x53) return U'1';
    if (!keys.contains(code) || (flags & kOptionFlag) != 0) return 0;
    return keys.at(code)[(flags & kShiftFlag) != 0 ? 1 : 0];
  });
}

// Such as "1 at 10,20 1=1 51=77 58=12345" for a press, or "10 code 12 flags 100000" for a key.
// Unless `whole`, without what only repeats those.
inline std::string Show(const Post& post, bool whole = false) {
  std::string text = absl::StrCat(static_cast<int>(post.type));
  if (post.code != 0) absl::StrAppend(&text, " code ", post.code);
  if (post.flags != 0) absl::StrAppend(&text, " flags ", absl::Hex(post.flags));
  if (!post.IsKey()) absl::StrAppend(&text, " at ", post.location.x, ",", post.location.y);
  if (post.type == Type::kWheel) absl::StrAppend(&text, " by ", post.wheel_x, ",", post.wheel_y);
  if (const auto& local = post.window_location; local && whole) {
    absl::StrAppend(&text, " in ", local->x, ",", local->y);
  }
  for (const auto& [field, value] : post.fields) {
    if (whole || field == kClickStateField || field == kWindowField || field == kRoutingField)
      absl::StrAppend(&text, " ", field, "=", value);
  }
  for (const char16_t unit : post.text) absl::StrAppend(&text, " u", absl::Hex(uint32_t{unit}));
  if (post.authenticated) text += " signed";
  return text;
}

class FakeSession final : public Session {
 public:
  std::vector<window_list::ListedWindow> Windows(bool hidden) override {
    std::vector<window_list::ListedWindow> listed = windows;
    std::erase_if(listed, [&](const auto& window) {
      return window.id == closed || (!hidden && !window.shown);
    });
    return listed;
  }
  std::vector<v1::Display> Displays() override { return displays; }
  int32_t FrontPid() override { return front; }
  std::vector<std::string> MappedFiles(int32_t /*pid*/) override { return mapped; }
  std::unique_ptr<DeviceTap> TapDevices(TapPlace /*place*/, TapListener listener) override {
    hear = std::move(listener);
    return std::make_unique<Tap>(*this);
  }
  Devices ReadDevices() override { return devices; }
  KeyLayout Layout() override { return FrenchLayout(); }
  bool MayPost() override { return may_post; }
  bool CanAuthenticate() override { return can_authenticate; }
  bool ScreenIsLocked() override { return locked; }
  bool CanSendFocus() override { return can_send_focus; }

  void Send(int32_t pid, const Post& post) override {
    sent.push_back(absl::StrCat(pid, ": ", Show(post)));
    times.push_back(SystemClock().Now());
    after_post();
  }

  bool SendFocus(int32_t pid, const FocusRecord& record) override {
    const char* verb = record[0x8A] == 1 ? " gains " : " loses ";
    focus.push_back(absl::StrCat(pid, record[0x08] == 1 ? " keys " : verb, int{record[0x3C]}));
    after_focus();
    return takes_focus;
  }

  void PersonTypes() {
    if ((hear && hear({Type::kKeyDown, front})) || held > 0) {
      ++held;
    } else {
      typed_into.push_back(front);
    }
  }

  struct Tap final : DeviceTap {
    explicit Tap(FakeSession& owner) : session(owner) {}
    ~Tap() override { session.hear = nullptr; }
    bool IsDeaf() override { return session.secure_input; }
    size_t HeldKeys() override { return session.held; }
    void PassOn(size_t most) override {
      for (; most > 0 && session.held > 0; --most, --session.held)
        session.typed_into.push_back(session.front);
    }
    FakeSession& session;
  };

  std::vector<window_list::ListedWindow> windows;
  std::atomic<uint32_t> closed = 0;
  std::vector<v1::Display> displays;
  int32_t front = 0;
  std::vector<std::string> mapped{"/usr/lib/dyld"};
  Devices devices;
  bool may_post = true;
  bool locked = false;
  bool secure_input = false;
  bool can_authenticate = true;
  bool takes_focus = true;
  bool can_send_focus = true;

  std::vector<std::string> sent;
  std::vector<std::string> focus;
  TapListener hear;
  size_t held = 0;
  // The process that got each key of the person's.
  std::vector<int32_t> typed_into;
  // Of the posts.
  std::vector<Instant> times;
  std::function<void()> after_post = [] {};
  std::function<void()> after_focus = [] {};
};

}  // namespace backseat::quartz
