#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "backseat/v1/desktop.pb.h"
#include "coordinator/access/refusal.h"
#include "coordinator/act/action_tools.h"
#include "coordinator/act/asks/shown_window.h"
#include "coordinator/act/dispatch.h"
#include "coordinator/act/evidence.h"
#include "coordinator/act/guard/content_guard.h"

namespace backseat {

// Actions that go to the input service together, bound to one observation or to none. Most batches
// are one leg.
class Leg {
 public:
  using Actions = google::protobuf::RepeatedPtrField<v1::Action>;

  // `request` has this leg's actions alone.
  Leg(const ActionScope& scope, std::optional<Lease> lease, v1::ActRequest request);

  // Checks, calls `commit`, and sends, unless either refuses. The result says whether anything was
  // sent.
  void Run(const std::function<Refusal()>& commit);

  // Has Run refuse unless the window's focus is in a field.
  void RequireField() { needs_field_ = true; }

  // Only checks, and the guard does not wait to be asked.
  Refusal Vet();
  // After that, for a long wait before Run.
  void Pause() { call_.reset(); }
  // Has Run refuse unless the window is as a person saw it. May be null.
  void RequireUnchanged(std::shared_ptr<const ShownWindow> shown) { shown_ = std::move(shown); }
  // In place of Run, or of its refusal.
  void EndWith(v1::ActionResult refusal) { sent_ = {std::move(refusal)}; }

  // For a leg that the caller has not written: the step that it carries out. Without one it only
  // prepares that.
  void StandFor(const std::optional<v1::Action>& step);
  // What rules judge, and a person is shown.
  const Actions& meant() const { return meant_ ? *meant_ : request_.actions(); }

  // The index of its first action in the whole request.
  int place() const { return place_; }
  void set_place(int place) { place_ = place; }

  // Ends the leases that the leg has made stale, but for those on its own target.
  void SupersedeOthers() const;

  // Returns once the leg's target has settled, with Stillness::changed.
  std::optional<bool> AwaitChange(const v1::Refresh& bounds);
  // The same for a window that the leg has brought up.
  void AwaitStill(const v1::Window& window, const v1::Refresh& bounds);
  // False if the window's app already was at rest.
  bool AwaitRest(const v1::Window& window, Duration timeout);

  // Ends the call to the input service, and brings the result's disturbances up to date.
  void Finish();

  // The observations that the batch's drags end on, by id.
  DropLeases Drops() const;

  const std::optional<Lease>& lease() const { return lease_; }
  const v1::ActRequest& request() const { return request_; }
  const ipc::v1::Batch& batch() const { return batch_; }
  // The desktop just before the dispatch.
  const WindowList& before() const { return before_; }
  const Dispatched& sent() const { return sent_; }
  v1::ActionResult& result() { return sent_.result; }

 private:
  Refusal OpenCall();
  Refusal Check();
  Refusal WhyNoSecrets();
  void MakeBatch();
  Refusal Answer(const ipc::v1::GuardQuestion& question);
  Refusal WhyNotOnLease() const;
  Refusal WhyNotWithoutLease() const;
  // Null if it would not answer.
  DispatchCall* AnsweringCall() const;

  const ActionScope scope_;
  const ActionTools& tools_ = scope_.tools;
  const Caller& caller_ = scope_.caller;
  const v1::ActRequest request_;
  // Both are absent for actions that take no lease.
  const std::optional<Lease> lease_;
  std::optional<ContentGuard> guard_;

  std::optional<Actions> meant_;
  std::shared_ptr<const ShownWindow> shown_;
  // When that was last found unchanged.
  Instant unchanged_at_;
  SecretStore::Secrets secrets_;
  int place_ = 0;
  bool needs_field_ = false;
  std::unique_ptr<DispatchCall> call_;
  WindowList before_;
  ipc::v1::Batch batch_;
  Dispatched sent_;
};

}  // namespace backseat
