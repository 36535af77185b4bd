#include "coordinator/guard/pixel_verdict.h"

#include <algorithm>
#include <cmath>

#include "common/rect_clusters.h"

namespace backseat {
namespace {

using ipc::v1::Change;

// In desktop units.
constexpr double kWidestCaret = 3;
constexpr double kTallestLetter = 40;
constexpr double kLargestSpinner = 64;
constexpr double kThickestProgressBar = 12;
constexpr double kWidestClock = 240;
constexpr double kTallestClock = 48;
// Changes this near to each other are one, as the lines of a list that has moved are.
constexpr double kClusterGap = 48;
// Of the window's diagonal.
constexpr double kFar = 0.35;

bool IsContent(const Change& change) {
  return change.kind() == ipc::v1::CHANGE_KIND_CONTENT ||
         change.kind() == ipc::v1::CHANGE_KIND_TICKING;
}

bool IsAnimation(const Change& change) { return change.kind() == ipc::v1::CHANGE_KIND_ANIMATION; }

bool IsSpinner(const DesktopRect& rect) {
  return std::max(rect.width, rect.height) <= kLargestSpinner ||
         rect.height <= kThickestProgressBar;
}

// A tree takes long to read, and half of all keys are sent while the caret has blinked.
bool IsCaret(const DesktopRect& rect, const TargetContext& context) {
  return context.focused_takes_text && rect.width <= kWidestCaret && Overlap(rect, context.focused);
}

// What would be a caret in a terminal. The next key would replace it.
bool IsSelectedLetter(const DesktopRect& rect, const TargetContext& context) {
  return context.keys && context.focused_takes_text && rect.Intersection(context.focused) == rect &&
         rect.width > kWidestCaret && rect.width <= 0.7 * rect.height &&
         rect.height < kTallestLetter;
}

// The app's late answer to the action before: a word count, a button that it enables.
bool IsAftermath(const Change& change, const TargetContext& context) {
  if (!context.work_area || !change.soon()) return false;
  if (change.kind() == ipc::v1::CHANGE_KIND_RECOLOURED) return true;
  const DesktopRect rect = DesktopRect::From(change.bounds());
  // An editor marks the bracket that matches.
  if (context.focused_takes_text && context.row.empty() && Overlap(rect, context.focused) &&
      rect.width <= kTallestLetter / 2 && rect.height <= kTallestLetter) {
    return true;
  }
  return !Overlap(rect, *context.work_area) && !Overlap(rect, context.target) &&
         std::ranges::none_of(context.groups,
                              [&](const DesktopRect& group) { return Overlap(rect, group); });
}

// It passes, unless a tree knows better.
bool IsSlight(const Change& change, const TargetContext& context) {
  const DesktopRect rect = DesktopRect::From(change.bounds());
  if (change.kind() == ipc::v1::CHANGE_KIND_SLIGHT) return !IsSelectedLetter(rect, context);
  // The ring goes by what the app believes of its focus, which others change too.
  const bool is_ring = Overlap(rect, context.focused) && rect.Area() >= context.focused.Area() / 2;
  return change.kind() == ipc::v1::CHANGE_KIND_RECOLOURED &&
         (is_ring || IsAftermath(change, context));
}

// A clock or a counter. One that was not seen to tick may be anything, so it passes only where it
// is merely near, and not at the top left, where the content begins.
bool IsInFarCorner(const DesktopRect& cluster, bool ticks, const TargetContext& context) {
  if (cluster.width > kWidestClock || cluster.height > kTallestClock) return false;
  const DesktopRect& window = context.window;
  const double across = (cluster.Center().x - window.x) / window.width;
  const double down = (cluster.Center().y - window.y) / window.height;
  // A browser's bars take the top.
  if ((across > 0.25 && across < 0.75) || (down > 0.3 && down < 0.85)) return false;
  // Keys for a whole terminal or page land nowhere in particular, and a prompt is at the left.
  const bool placed = !context.row.empty();
  const DesktopPoint gap = GapBetween(cluster, context.target);
  if (placed && std::hypot(gap.x, gap.y) < kFar * std::hypot(window.width, window.height))
    return false;
  const bool in_terminal = context.focused_is_terminal && Overlap(cluster, context.focused);
  return ticks ||
         (!context.Holds(cluster) && !in_terminal && (across > 0.5 || (placed && down > 0.5)));
}

// Where a browser shows the address of a link that is hovered.
bool IsLinkBubble(const DesktopRect& rect, const TargetContext& context) {
  const DesktopRect& window = context.window;
  return !context.row.empty() && !context.Holds(rect) && rect.height <= kTallestLetter &&
         rect.x - window.x <= kWidestCaret && window.bottom() - rect.bottom() <= kWidestCaret;
}

bool Stops(const Change& change, const DesktopRect& cluster, const TargetContext& context) {
  const DesktopRect rect = DesktopRect::From(change.bounds());
  if (IsAftermath(change, context) || IsLinkBubble(rect, context)) return false;
  if (change.kind() == ipc::v1::CHANGE_KIND_SELECTION) return true;
  if (change.kind() == ipc::v1::CHANGE_KIND_POPUP) {
    return context.keys ||
           (context.point ? rect.Contains(*context.point) : Overlap(rect, context.target));
  }
  return context.Reaches(rect) &&
         !IsInFarCorner(cluster,
                        IsAnimation(change) || change.kind() == ipc::v1::CHANGE_KIND_TICKING,
                        context);
}

std::vector<DesktopRect> ClustersOf(std::span<const Change> changes,
                                    bool (*belongs)(const Change&)) {
  std::vector<DesktopRect> rects;
  for (const Change& change : changes) {
    if (belongs(change))
      rects.push_back(DesktopRect::From(change.bounds()).Union(DesktopRect::From(change.line())));
  }
  return Clusters(std::move(rects), kClusterGap);
}

DesktopRect ClusterAt(const DesktopRect& rect, std::span<const DesktopRect> clusters) {
  const auto found =
      std::ranges::find_if(clusters, [&](const DesktopRect& one) { return Overlap(one, rect); });
  return found == clusters.end() ? rect : *found;
}

}  // namespace

PixelVerdict JudgePixels(std::span<const Change> changes, std::span<const TargetContext> contexts,
                         bool whole_window) {
  const std::vector<DesktopRect> content = ClustersOf(changes, IsContent);
  const std::vector<DesktopRect> animations = ClustersOf(changes, IsAnimation);
  const auto in_any = [&](const auto& holds) { return std::ranges::any_of(contexts, holds); };

  PixelVerdict verdict{};
  verdict.restless = true;
  for (const Change& change : changes) {
    const DesktopRect rect = DesktopRect::From(change.bounds());
    const DesktopRect cluster = ClusterAt(rect, IsAnimation(change) ? animations : content);
    const auto counts = [&](const TargetContext& one) {
      return whole_window || Stops(change, cluster, one);
    };
    if (std::ranges::all_of(contexts, [&](const auto& one) { return IsSlight(change, one); })) {
      if (in_any([&](const auto& one) {
            return (whole_window || one.Reaches(rect)) && !IsCaret(rect, one);
          })) {
        verdict.doubts.push_back(rect);
      }
    } else if (IsAnimation(change)) {
      if (!in_any(counts)) continue;
      verdict.doubts.push_back(rect);
      const auto in_row = [&](const TargetContext& one) {
        return whole_window || Overlap(rect, one.row);
      };
      if (!IsSpinner(cluster) && in_any(in_row)) verdict.moving_rows.push_back(rect);
    } else if (change.kind() == ipc::v1::CHANGE_KIND_TOOLTIP) {
      if (!in_any([&](const auto& one) { return one.point && rect.Contains(*one.point); }))
        continue;
      verdict.refused.push_back(rect);
      verdict.restless = false;
    } else if (in_any(counts)) {
      verdict.refused.push_back(rect);
      verdict.restless &= change.kind() == ipc::v1::CHANGE_KIND_TICKING;
    } else {
      verdict.elsewhere.push_back(rect);
    }
  }
  return verdict;
}

}  // namespace backseat
