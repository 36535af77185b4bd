#pragma once

#include <atomic>
#include <memory>
#include <optional>
#include <vector>

#include "input-service/dispatch/recovery_notes.h"
#include "input-service/x11/devices/input_method.h"
#include "input-service/x11/devices/keymap.h"
#include "input-service/x11/recovery/noted_press.h"
#include "input-service/x11/routes/barriers.h"
#include "input-service/x11/routes/channel.h"
#include "input-service/x11/routes/drag_escort.h"
#include "input-service/x11/routes/pretended_focus.h"

namespace backseat::x11 {

// What all sinks share.
struct SinkContext {
  const Connection& x;
  Barriers& barriers;
  Keymap& keymap;
  RecoveryNotes& notes;
  const NoteSeal& seal;
  PretendedFocus& focus;
  std::atomic<bool>& drag_holes_taken;
};

// Puts events into X's terms for a channel, and notes each press until it is released.
class ChannelSink final : public EventSink {
 public:
  // `target` is empty for a display.
  ChannelSink(const SinkContext& context, Route route, Reader target,
              std::unique_ptr<Channel> channel);
  ChannelSink(const ChannelSink&) = delete;
  ChannelSink& operator=(const ChannelSink&) = delete;
  ~ChannelSink() override;

  std::optional<Halt> Vet(std::span<const Event> events, const TargetState& state) override;
  bool HasShortcut(std::span<const Event> events, const TargetState& state) override;
  void Prepare(const TargetState& state) override;
  std::optional<Halt> BeginBurst(std::span<const Event>& burst, const TargetState& state,
                                 const HaltCheck& must_halt) override;
  void Send(size_t index) override;
  void EndBurst() override;
  AppResponse AwaitApp(Duration patience, const HaltCheck& must_halt) override;

 private:
  struct Translation {
    Event event;
    Stroke stroke;
  };

  // Leaves out text, and keys that the layout lacks.
  std::vector<Stroke> Rehearse(std::span<const Event> events, const TargetState& state) const;
  std::optional<Halt> CheckCharacters(std::span<const Event> events, Toolkit toolkit);
  const InputMethod& input_method();
  xcb_keysym_t KeysymFor(const Event& event);
  // Shortens `burst` to the events whose keys can be had now.
  std::optional<Halt> BorrowKeys(std::span<const Event>& burst, std::vector<KeyPosition>& positions,
                                 const HaltCheck& must_halt);
  Stroke Translate(const Event& event, KeyPosition key, const TargetState& state) const;
  xcb_window_t WindowAt(DesktopPoint point, const TargetState& state) const;
  std::vector<Stroke> Down() const;
  void NotePresses(const std::vector<Stroke>& strokes);
  void GiveBackSpares();
  // Before other input, which would overtake the last turn.
  void AwaitWheel(const HaltCheck& must_halt);

  const SinkContext context_;
  const Route route_;
  Reader target_;
  const std::unique_ptr<Channel> channel_;
  // Both are absent in the foreground.
  std::optional<PretendedFocus::Claim> focus_;
  std::optional<DragEscort> escort_;
  // The target, or on a display the window that last had our keys.
  Reader reader_;
  // The one that was sent the borrowed keys.
  Reader borrower_;
  std::optional<InputMethod> input_method_;

  std::vector<Translation> burst_;
  std::vector<Translation> down_;
  bool sent_since_wait_ = false;
  bool turned_wheel_ = false;
  // Real ones, which the window manager may not have passed on yet.
  int held_presses_ = 0;
};

}  // namespace backseat::x11
