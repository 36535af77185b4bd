#pragma once

#include <atomic>
#include <optional>

#include "input-service/dispatch/recovery_notes.h"
#include "input-service/x11/routes/barriers.h"
#include "input-service/x11/routes/channel.h"
#include "input-service/x11/routes/input_holes.h"

namespace backseat::x11 {

// Sees a background drag through, as events alone cannot.
//
// For drag and drop an app asks the server what lies under the point, and would offer its data to
// the window that covers it. So holes stay open there until the app has dealt with each burst.
// Chromium also grabs the person's pointer, whose events would then end the drag.
class DragEscort {
 public:
  // Escorts share `holes_taken`: two sets of lasting holes would each restore the other's.
  DragEscort(const Connection& x, Barriers& barriers, RecoveryNotes& notes,
             std::atomic<bool>& holes_taken, Reader target)
      : x_(x), barriers_(barriers), notes_(notes), holes_taken_(holes_taken), target_(target) {}
  DragEscort(const DragEscort&) = delete;
  DragEscort& operator=(const DragEscort&) = delete;
  ~DragEscort();

  // After a halt no burst is open.
  std::optional<Halt> BeginBurst(const Burst& burst, const HaltCheck& must_halt);
  void EndBurst();
  // Call it once the app has read the bursts so far.
  void AwaitApp(const HaltCheck& must_halt);

 private:
  void CloseHoles();
  void FreezeRealPointer();
  void DisarmDragWindows();

  const Connection& x_;
  Barriers& barriers_;
  RecoveryNotes& notes_;
  std::atomic<bool>& holes_taken_;
  const Reader target_;

  Toolkit toolkit_ = Toolkit::kUnknown;
  std::optional<InputHoles> holes_;
  bool frozen_ = false;
};

}  // namespace backseat::x11
