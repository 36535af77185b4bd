#pragma once

#include "wayland-proxy/scene/surfaces.h"
#include "wayland-proxy/seat/selection.h"

namespace backseat::proxy {

// Plays the compositor's part in drag and drop that the agent's pointer begins. It stays within the
// one connection.
class Drag {
 public:
  // `begin` is asked when the app starts one, and is false if no button of the agent's is down.
  Drag(Relay& relay, Serials& serials, Selection& clipboard, const Clock& clock,
       std::function<bool()> begin);

  bool active() const { return active_; }
  // `point` is in the surface's units.
  void MoveTo(Surface& surface, Point point);
  void Drop();
  void Cancel();

 private:
  void Leave();
  Offer* OwnOffer(Call& call);

  Relay& relay_;
  Serials& serials_;
  Selection& clipboard_;
  const Clock& clock_;

  bool active_ = false;
  // Null in a drag that carries no data.
  Ref<Source> source_;
  Ref<Surface> over_;
  std::vector<Ref<Offer>> offers_;
};

}  // namespace backseat::proxy
