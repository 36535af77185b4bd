#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "capture-service/backend.h"
#include "capture-service/change/cell_mask.h"
#include "capture-service/change/fingerprint.h"
#include "capture-service/change/motion_history.h"
#include "capture-service/image/frame.h"

namespace backseat::capture {

// What a lease keeps of a frame: enough to tell later what has changed, and where.
struct Reference {
  struct Layer {
    SurfaceId surface;
    DesktopRect bounds;
    Fingerprint fingerprint;
    CellMask stirring;
    bool tooltip = false;
  };

  // As in Frame.
  double scale = 1;
  std::vector<Layer> layers;
  std::vector<uint64_t> app_windows;
  // At the observation.
  Presence presence = {};
  // When it was found what is stirring, by MotionHistory::NowMs.
  uint32_t motion_time = 0;

  // With nothing stirring.
  static Reference Of(const Frame& frame);

  // The bytes stay on this machine, so they are in its byte order.
  std::string Serialize() const;
  // The same picture, with what is stirring by now.
  Reference WithMotion(const MotionHistory& history) const;
  std::vector<SurfaceId> Surfaces() const;
  // Null if it has none.
  const Layer* Find(SurfaceId surface) const;
  // The same windows and popups, in the same places.
  bool HasLayoutOf(const Reference& other) const;
  bool ShowsSameAs(const Reference& other) const;
  static absl::StatusOr<Reference> Parse(absl::string_view bytes);
};

}  // namespace backseat::capture
