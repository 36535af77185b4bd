#pragma once

#include <span>
#include <vector>

#include "capture-service/change/layer_facts.h"

namespace backseat::capture {

// Finds what keeps moving in a layer.
class Animations {
 public:
  // `facts` outlives this. `before` is null if only the hashes are left.
  Animations(const LayerFacts& facts, std::span<const PixelRect> differences,
             const GreyPicture* before, const GreyPicture& now);

  // Spinners and videos.
  const std::vector<PixelRect>& areas() const { return areas_; }
  // As in ChangeList.
  bool undecided() const { return undecided_; }
  // The difference is a part of one of them.
  bool Explain(const PixelRect& difference) const;
  // It is of the dashes around a selection.
  bool Marches(const PixelRect& rect) const;
  // It was changing at the observation, at any pace, and still is.
  bool Ticks(const PixelRect& rect) const;

 private:
  bool KeepsChanging(const PixelRect& rect) const;
  bool IsNumber(const Spot& area) const;

  const LayerFacts& facts_;
  const CellMask animating_;
  std::vector<PixelRect> marching_;
  std::vector<PixelRect> areas_;
  bool undecided_ = false;
};

}  // namespace backseat::capture
