#pragma once

#include <functional>

#include "wayland-proxy/relay/relay.h"
#include "wayland-proxy/scene/surface.h"

namespace backseat::proxy {

// Follows one connection's surfaces, copies what the app draws, and keeps it drawing while the
// compositor shows it to nobody.
class Surfaces {
 public:
  struct Listener {
    // Says whether the compositor is to have the commit.
    std::function<bool(Surface&)> committed;
    // `area` is in the surface's units. Absent: anything about its window may have changed.
    std::function<void(Surface&, std::optional<Box> area)> painted;
  };

  Surfaces(Relay& relay, const Clock& clock, Listener listener);

  // Commits the surface's present state to the compositor.
  void Present(Surface& surface);
  // Forgets its picture, as if the app had taken that away.
  void Blank(Surface& surface);

  // Answers the frame callbacks that the compositor is late with, and says when to call again.
  // In a hurry, it waits for the compositor no longer than a frame.
  std::optional<Instant> Pump(bool in_a_hurry);

 private:
  struct Buffer;

  void HookBuffers();
  void HookShapes();
  void HookSubsurfaces();
  void HookCallbacks();

  void Commit(Surface& surface);
  // Returns the pixels that have changed.
  Box TakeBuffer(Surface& surface, Buffer& buffer);
  std::shared_ptr<Picture> FreePicture(Surface& surface, const Buffer& buffer);
  std::shared_ptr<Picture> NewPicture(const Buffer& buffer);
  // Gives up the pictures that do not look like its present one.
  void DropPictures(Surface& surface);
  void Restack(Surface& surface, Surface* sibling, bool above);
  void Unlink(Surface& surface);
  void Answer(Surface& surface);

  Relay& relay_;
  const Clock& clock_;
  const Listener listener_;
  ObjectPtr shm_;
  std::vector<Ref<Surface>> waiting_;
  size_t bytes_ = 0;
};

// The arguments of a request from `first` on, as x, y, width and height.
Box BoxOf(Call& call, size_t first = 0);

// The time of Wayland's events.
uint32_t MillisecondsOf(const Clock& clock);

}  // namespace backseat::proxy
