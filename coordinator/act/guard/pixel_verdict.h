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

// A change stops the batch if it is in a target's context: see TargetContext. Anywhere, so does a
// filled highlight that has moved; and for keys a caret or selection that has moved, a popup other
// than a tooltip that has opened or closed, and a new focus ring if the app names no control.
//
// Text, a tick or a picture that came or went is a change, down to a full stop. So is a clearly
// different colour, unless a pointer or the window's focus explains it and the person has not
// clicked there. These are none: a caret's blink, an underline, other focus rings, a scrollbar, a
// thin progress bar, marching dashes, a faint tint, and a spinner or video that ran then and still
// runs.
//
// These pass even in a context, and are reported:
// - The other items of the target's list, if the target is the item or a control that all have.
// - A clock or counter in a corner, a third of the window's diagonal from the target.
// - Bars and side panes that were drawn within 1.5 s of the result of the action before.
// - One ticking line that the tree gives as a time.
// - What a row or card shows while it is hovered, if the target is outside it.
// - A note such as "Saved" that came with the action before, and has faded.
// - What a terminal keeps printing, if the batch presses only Ctrl+C or Escape.
// - A browser's bubble with a link's address.
PixelVerdict JudgePixels(std::span<const ipc::v1::Change> changes,
                         std::span<const TargetContext> contexts, bool whole_window);

}  // namespace backseat
