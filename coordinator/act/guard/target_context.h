#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "backseat/v1/desktop.pb.h"
#include "coordinator/leases/lease.h"
#include "coordinator/windows/window_filter.h"

namespace backseat {

// A run of an observation's nodes.
struct NodeRange {
  size_t begin = 0;
  size_t end = 0;

  bool Has(size_t index) const { return index >= begin && index < end; }
};

// What gives one step its meaning, as it was observed. All is in desktop coordinates.
struct TargetContext {
  // Whether a change there bears on the step.
  bool Reaches(const DesktopRect& change) const;
  // The same, leaving out what is merely near.
  bool Holds(const DesktopRect& change) const;

  // The window; on a display, the one that the step reaches.
  DesktopRect window;
  // Where the step lands. Empty: not known, or out of view.
  DesktopRect target;
  // Set if it lands there whatever has moved.
  std::optional<DesktopPoint> point;
  // An open popup would take it, wherever that is.
  bool keys = false;
  // It only stops what a terminal is running, wherever that has got to.
  bool interrupts = false;
  // The band across the window that the target lies in. Empty for a tall target.
  DesktopRect row;
  // Its list item, form and dialog, and the selection that a command would work on.
  std::vector<DesktopRect> groups;
  // What is near, and what lies straight above and below, but for the other items of its list.
  DesktopRect region;
  // All of `region` is near, and not only the oval in it.
  bool square = false;
  DesktopRect column;
  DesktopRect list;
  DesktopRect focused;
  // The focused control has a thin caret.
  bool focused_takes_text = false;
  bool focused_is_terminal = false;
  // It tells just where its caret is. A rich editor may tell only of the paragraph.
  bool focused_tells_caret = false;
  // Set if the observation follows an action: the window without its bars and side panes, which
  // apps bring up to date late.
  std::optional<DesktopRect> work_area;

  // The target in the tree, and the innermost of its item, form and dialog.
  std::optional<size_t> node;
  NodeRange scope;
};

// The index of the first action that presses or types.
std::optional<int> GuardedStep(const v1::ActRequest& request);

// Of the guarded step, and then of each later one that names a point or an element to press.
std::vector<TargetContext> ContextsOf(const Lease& lease, const v1::ActRequest& request,
                                      const WindowList& list);
TargetContext ContextAt(const Lease& lease, ImagePoint point, const WindowList& list);

// A window without the top and the bottom, where its bars would be.
DesktopRect BetweenBars(const DesktopRect& window);

// Absent if it has no place in view.
std::optional<DesktopRect> PlaceOf(const ipc::v1::Node& node);

}  // namespace backseat
