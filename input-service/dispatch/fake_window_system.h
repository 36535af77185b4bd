#pragma once

#include <array>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "common/base/utf8.h"
#include "input-service/dispatch/window_system.h"

namespace backseat {

// For tests, such as "down 10,20", "key_up a" or "tap b".
inline std::string Describe(const Event& event) {
  constexpr auto kNames = std::to_array(
      {"move", "down", "up", "wheel", "key_down", "key_up", "tap", "pause", "catch_up"});
  std::string text = kNames.at(static_cast<size_t>(event.kind));
  if (event.IsPointer())
    absl::StrAppend(&text, " ", UnitAt(event.point.x), ",", UnitAt(event.point.y));
  if (event.IsKey()) {
    const auto* character = std::get_if<char32_t>(&event.key);
    const bool is_modifier = std::holds_alternative<Modifier>(event.key);
    absl::StrAppend(&text, " ",
                    character != nullptr ? EncodeUtf8({character, 1})
                    : is_modifier        ? "modifier"
                                         : "named");
  }
  if (!event.IsPacing() && event.modifiers.Has(Modifier::kControl)) text += " ctrl";
  return text;
}

// For tests: one window, whose app records what it gets.
class FakeWindowSystem final : public WindowSystem {
 public:
  std::optional<TargetState> state;
  AppResponse reading = AppResponse::kDone;
  uint64_t focused = 0;
  // Whatever is offered to this route is refused.
  std::optional<Route> unsafe_route;
  std::function<void()> after_each_event = [] {};
  std::vector<std::string> received;

  std::optional<TargetState> Look(const ipc::v1::Target& /*target*/) override { return state; }
  void AwaitNewWindows() override {}
  Rest AwaitRest(const v1::Window& /*window*/, Duration /*patience*/,
                 const HaltCheck& /*must_halt*/) override {
    return Rest::kAtOnce;
  }
  uint64_t FocusedWindow() override { return focused; }
  std::unique_ptr<EventSink> OpenSink(Route route, const ipc::v1::Target& /*target*/) override {
    return std::make_unique<Sink>(*this, route);
  }

 private:
  class Sink final : public EventSink {
   public:
    Sink(FakeWindowSystem& system, Route route) : system_(system), route_(route) {}

    std::optional<Halt> Vet(std::span<const Event> /*events*/,
                            const TargetState& /*state*/) override {
      if (system_.unsafe_route != route_) return std::nullopt;
      return Halt{v1::REASON_BACKGROUND_UNAVAILABLE, "unsafe"};
    }
    void Prepare(const TargetState& /*state*/) override {}
    std::optional<Halt> BeginBurst(std::span<const Event>& burst, const TargetState& /*state*/,
                                   const HaltCheck& /*must_halt*/) override {
      burst_ = burst;
      return std::nullopt;
    }
    void Send(size_t index) override {
      system_.received.push_back(Describe(burst_[index]));
      system_.after_each_event();
    }
    void EndBurst() override {}
    AppResponse AwaitApp(Duration /*patience*/, const HaltCheck& /*must_halt*/) override {
      return system_.reading;
    }

   private:
    FakeWindowSystem& system_;
    const Route route_;
    std::span<const Event> burst_;
  };
};

}  // namespace backseat
