#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "clients/mirror/options.h"
#include "clients/mirror/stack.h"
#include "clients/mirror/tile_look.h"

namespace backseat::mirror {

// The window of one tile.
struct Sheet {
  uint64_t id = 0;
  // The tile with its margin, in whole points.
  DesktopRect frame;
  // Otherwise clicks pass through it.
  bool takes_input = false;
  TileLook look;
};

// All that is to be on the screen.
struct Arrangement {
  // Front to back, and directly above `host`; above every normal window if that is 0.
  std::vector<Sheet> sheets;
  uint64_t host = 0;
  // When to ask again, if nothing happens before.
  std::optional<Instant> next;
};

// The mirror's seam to the platform. It runs on a thread of its own on X11, and on the main queue
// on macOS. Its windows never take the focus.
class Screen {
 public:
  class Director {
   public:
    virtual ~Director() = default;
    virtual void OnPointer(const PointerEvent& event) = 0;
    // The stage's hosts are those of the owners that still exist.
    virtual Arrangement Direct(Stage stage, DesktopPoint pointer) = 0;
  };

  // Takes the windows down.
  virtual ~Screen() = default;

  // Call once. The director must outlive the screen.
  virtual void Start(Director& director) = 0;
  // Has the director asked soon. For any thread.
  virtual void Wake() = 0;
};

// Each platform defines this. NOT_FOUND names an owner that does not exist.
absl::StatusOr<std::unique_ptr<Screen>> OpenScreen(const Options& options);

}  // namespace backseat::mirror
