#pragma once

#include "input-service/dispatch/window_system.h"
#include "input-service/linux/thread_states.h"
#include "input-service/wayland/agent_keymap.h"
#include "input-service/wayland/proxies.h"
#include "input-service/x11/toolkit.h"

namespace backseat::wayland {

// The route through a window's proxy. It has a connection of its own, so what it holds down comes
// up even if the service is killed.
class ProxySink final : public EventSink {
 public:
  explicit ProxySink(const v1::Window& window)
      : window_(window.id()), pid_(window.pid()), link_(ProxyOf(window_), Role::kEvents) {}

  std::optional<Halt> Vet(std::span<const Event> events, const TargetState& state) override;
  void Prepare(const TargetState& state) override;
  std::optional<Halt> BeginBurst(std::span<const Event>& burst, const TargetState& state,
                                 const HaltCheck& must_halt) override;
  void Send(size_t index) override;
  void EndBurst() override;
  AppResponse AwaitApp(Duration patience, const HaltCheck& must_halt) override;

 private:
  std::optional<Halt> AwaitTurn(bool needs_text_input, const HaltCheck& must_halt);
  void AwaitQueue(const Event& next, const HaltCheck& must_halt);
  void SendKey(const Event& event);
  void SetModifiers(uint32_t mask);
  uint32_t HeldMask() const;

  const uint64_t window_;
  const int32_t pid_;
  ProxyLink link_;
  AgentKeymap keymap_;
  // As the proxy last had it from this sink.
  std::string keymap_text_;
  std::map<Key, uint32_t> held_;

  bool wheel_is_queued_ = false;
  bool keys_are_queued_ = false;

  x11::Toolkit toolkit_ = x11::Toolkit::kUnknown;
  std::span<const Event> burst_;
  // It is one character, which goes in as from an input method.
  bool is_text_ = false;
  std::optional<uint32_t> modifiers_;
  wire::Events events_;
};

// Each asks every millisecond.
Rest AwaitEndOf(const std::function<bool()>& work, Instant deadline, const HaltCheck& must_halt);
Rest AwaitIdle(int32_t pid, Threads threads, Instant deadline, const HaltCheck& must_halt);

// Whether the window's app has read all that was sent to it.
AppResponse Ping(ProxyLink& link, uint64_t window, Duration patience, const HaltCheck& must_halt);

}  // namespace backseat::wayland
