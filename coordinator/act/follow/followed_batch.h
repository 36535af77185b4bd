#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "common/model/windows.h"
#include "coordinator/act/follow/file_chooser.h"
#include "coordinator/act/follow/finder.h"
#include "coordinator/act/leg.h"

namespace backseat {

// What the request as a whole does around each of its legs.
class LegHost {
 public:
  virtual ~LegHost() = default;

  // Runs it. A lease is spent, and the intent is in the journal, before anything is sent.
  virtual void Send(Leg& leg) = 0;
  // Waits for the turn of the window's process, if that is another. False if cancelled.
  virtual bool TakeTurn(const v1::Window& window) = 0;
};

// Runs a batch leg by leg, each in the window that the one before has led to.
class FollowedBatch {
 public:
  // `lease` is the caller's, if the request names one. All else outlives this.
  FollowedBatch(const ActionScope& scope, const v1::ActRequest& request, std::optional<Lease> lease,
                Finder& finder, LegHost& host);

  // The caller may not know of the dialog in which it begins.
  void StartUnseen() { anchor_ = {}; }

  // Has the steps and their looks, but no observation.
  v1::ActionResult Run();

  // What stays down. Empty: nothing.
  const std::string& hold_id() const { return hold_id_; }
  // The window that has that.
  const v1::Window& anchor() const { return anchor_; }
  // The look before the first step, if it had a tree.
  const std::optional<Lease>& first_look() const { return first_look_; }
  // It is a dialog that has been answered, and its app is still at work on that.
  bool IsClosing(const v1::Window& window) const { return SameIdentity(window, closing_); }

 private:
  // Each runs the step at `next_`, and those that go with it. It gives why the batch must end.
  Refusal RunNext();
  Refusal RunObserved(const v1::Action& action);
  Refusal RunLocated(const v1::Action& action, bool alone);
  Refusal RunPlain();
  Refusal RunWait();
  Refusal RunChooser();
  Refusal OpenChooser();
  Refusal AwaitChooser(Instant deadline, Lease& look, std::optional<ChooserMove>& move);

  Refusal VetLaterSteps();
  v1::ActRequest Part(const v1::Action& first, const Lease& lease, bool is_callers,
                      bool alone) const;
  // Sends, and unless that is refused waits for its effects and adds them to the result.
  Dispatched RunLeg(Lease lease, v1::ActRequest part, const std::function<void(Leg&)>& adjust = {});
  void Absorb(Leg& leg);
  // As RunLeg, with the clicks that give a field the Enter that follows its value.
  Dispatched RunOnElements(const Lease& lease, v1::ActRequest part);
  bool IsUnderError(const v1::Window& chooser);
  // Moves on by the steps of a leg. One that a dialog has cut short lets the batch go on.
  Refusal Advance(const Dispatched& sent);
  std::string Field() const;
  Instant Deadline(Duration usual) const;

  const ActionScope scope_;
  const v1::ActRequest& request_;
  const std::optional<Lease> lease_;
  Finder& finder_;
  LegHost& host_;

  int next_ = 0;
  v1::ActionResult result_;
  // Input has been sent; and some of it has pressed or typed.
  bool sent_ = false;
  bool pressed_ = false;
  // The last leg has changed the picture; and none has had an effect.
  bool changed_ = false;
  bool without_effect_ = true;
  // The window that the batch last knew itself to be in, and the step that it did there.
  v1::Window anchor_;
  v1::Action last_action_;
  // Where closing that window leads.
  v1::Window anchor_owner_;
  std::string hold_id_;
  std::optional<Lease> first_look_;
  v1::Window closing_;
  // For elements and conditions.
  Duration waited_{};
};

}  // namespace backseat
