#pragma once

#include <optional>
#include <span>
#include <vector>

#include "backseat/ipc/v1/capture.pb.h"
#include "coordinator/act/guard/target_context.h"

namespace backseat {

// A line of text that stood still when it was observed, and has changed where no context reaches.
struct FarText {
  DesktopRect line;
  // In a corner or a bar, where counters are.
  bool at_edge = false;
  // A part of it is as it was, as the label of a number is.
  bool edited = false;
};

// What the changes in a window's pixels mean for a batch. All is in desktop coordinates.
struct PixelVerdict {
  // These stop it.
  std::vector<DesktopRect> refused;
  // All of those were changing already when they were observed, so a fresh look is no cure.
  bool restless = false;
  // These are reported.
  std::vector<DesktopRect> elsewhere;
  // Those of them that a tree may know to be a total or the like.
  std::vector<FarText> far_texts;
  // Set if all that stops it is a few ticking digits in this line, which a tree may know as a
  // timer.
  std::optional<DesktopRect> ticking_line;
  // What has passed for a caret, a hover or an animation in a context. A tree may know better.
  std::vector<DesktopRect> doubts;
  // Large animations in a target's row. They pass only if the tree says that the row is the same.
  std::vector<DesktopRect> moving_rows;
};

PixelVerdict JudgePixels(std::span<const ipc::v1::Change> changes,
                         std::span<const TargetContext> contexts, bool whole_window);

}  // namespace backseat
