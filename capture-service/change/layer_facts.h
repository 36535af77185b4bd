#pragma once

#include <optional>
#include <span>
#include <vector>

#include "capture-service/backend.h"
#include "capture-service/change/motion_history.h"
#include "capture-service/change/reference.h"
#include "capture-service/change/spot_look.h"
#include "common/model/geometry.h"

namespace backseat::capture {

// What, besides its content, may have made an app draw since an observation.
struct Influences {
  // As it is now.
  Presence person;
  // Where the agent's pointer was at the observation, and where it has been moved since.
  std::optional<DesktopPoint> agent_pointer;
  std::vector<DesktopPoint> agent_moves;
  bool focus_given = false;
};

// What is known of an observed layer besides its pixels: its place, its history, and what the
// pointers and the focus have done there since.
struct LayerFacts {
  // In desktop units: between the parts of one spinner or of one word.
  static constexpr double kGap = 12;

  const Reference& observed;
  const Reference::Layer& layer;
  const Influences& influences;
  const MotionHistory& history;

  DesktopRect OnDesktop(const PixelRect& rect) const;
  // The areas in which the rectangles that `belong` lie together.
  std::vector<PixelRect> AreasOf(std::span<const PixelRect> rects, const auto& belongs,
                                 double gap = kGap) const {
    const auto on_desktop = [this](const PixelRect& rect) { return OnDesktop(rect); };
    std::vector<PixelRect> areas;
    for (const DesktopRect& cluster : ClustersOf(rects, belongs, on_desktop, gap)) {
      areas.push_back(PixelsUnder(cluster, layer.bounds, observed.scale)
                          .Intersection(layer.fingerprint.rect()));
    }
    return areas;
  }

  bool PointerMoved() const;
  bool Refocused() const;
  bool IsUnderAgentsMove(const Fill& fill) const;
  // By the person, who may have switched it.
  bool IsPressed(const Fill& fill) const;
  // A pointer may have come to it or left it, as its app sees it.
  bool IsHovered(const Fill& fill) const;
  // One is known to have, and has pressed nothing there.
  bool IsCrossed(const Fill& fill) const;

 private:
  DesktopRect FaceOf(const Fill& fill) const;
};

}  // namespace backseat::capture
