#include "coordinator/act/guard/pixel_verdict.h"

#include <algorithm>
#include <cmath>

#include "common/model/geometry.h"

namespace backseat {
namespace {

using ipc::v1::Change;

// In desktop units.
constexpr double kThickestFrame = 3;
constexpr double kShortestLabel = 24;
constexpr double kTallestLetter = 40;
constexpr double kLargestSpinner = 64;
constexpr double kThickestProgressBar = 12;
constexpr double kWidestClock = 240;
constexpr double kTallestClock = 48;
// Changes this near to each other are one, as the lines of a list that has moved are.
constexpr double kClusterGap = 48;
// Of the window's diagonal.
constexpr double kFar = 0.35;

DesktopRect RectOf(const Change& change) { return DesktopRect::From(change.bounds()); }
DesktopRect LineOf(const Change& change) {
  return RectOf(change).Union(DesktopRect::From(change.line()));
}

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
bool IsOwnCaret(const Change& change, const TargetContext& context) {
  return change.kind() == ipc::v1::CHANGE_KIND_CARET && context.focused_takes_text &&
         Overlap(RectOf(change), context.focused);
}

// What would be a caret in a terminal. The next key would replace it.
bool IsSelectedLetter(const DesktopRect& rect, const TargetContext& context) {
  return context.keys && context.focused_takes_text && context.focused.Covers(rect);
}

bool IsWhereKeysGo(const DesktopRect& rect, const TargetContext& context) {
  return context.keys && Overlap(rect, context.focused.empty() ? context.window : context.focused);
}

// A terminal's caret has left one letter for another.
bool HasBlockMoved(const Change& block, std::span<const Change> changes,
                   const TargetContext& context) {
  return IsWhereKeysGo(RectOf(block), context) &&
         std::ranges::any_of(changes, [&](const Change& other) {
           return &other != &block && other.kind() == block.kind() &&
                  IsWhereKeysGo(RectOf(other), context) &&
                  other.bounds().height() == block.bounds().height();
         });
}

// The app's late answer to the action before: a word count, a button that it enables.
bool IsAftermath(const Change& change, const TargetContext& context) {
  if (!context.work_area || !change.soon()) return false;
  if (change.kind() == ipc::v1::CHANGE_KIND_RECOLOURED) return true;
  const DesktopRect rect = RectOf(change);
  // An editor marks the bracket that matches.
  if (context.focused_takes_text && context.row.empty() && Overlap(rect, context.focused) &&
      rect.width <= kTallestLetter / 2 && rect.height <= kTallestLetter) {
    return true;
  }
  return !Overlap(rect, *context.work_area) && !Overlap(rect, context.target) &&
         std::ranges::none_of(context.groups,
                              [&](const DesktopRect& group) { return Overlap(rect, group); });
}

// Where the app names no control, as GTK 4 names none in a window that is not active, only a ring
// tells that the focus has gone to another. The action before may have moved it.
bool TellsOfNewFocus(const Change& ring, const TargetContext& context) {
  return context.keys && context.focused.empty() && !(context.work_area && ring.soon());
}

// It passes, unless a tree knows better.
bool IsSlight(const Change& change, std::span<const Change> changes, const TargetContext& context) {
  const DesktopRect rect = RectOf(change);
  if (change.kind() == ipc::v1::CHANGE_KIND_SLIGHT || change.kind() == ipc::v1::CHANGE_KIND_CARET)
    return true;
  if (change.kind() == ipc::v1::CHANGE_KIND_BLOCK_CARET)
    return !IsSelectedLetter(rect, context) && !HasBlockMoved(change, changes, context);
  if (change.kind() == ipc::v1::CHANGE_KIND_RING_CAME) return !TellsOfNewFocus(change, context);
  // The ring goes by what the app believes of its focus, which others change too.
  const bool is_ring = Overlap(rect, context.focused) && rect.Area() >= context.focused.Area() / 2;
  return change.kind() == ipc::v1::CHANGE_KIND_RECOLOURED &&
         (is_ring || IsAftermath(change, context));
}

// From 0 to 1 each way.
DesktopPoint ShareOfWindow(const DesktopRect& rect, const DesktopRect& window) {
  return {(rect.Center().x - window.x) / window.width,
          (rect.Center().y - window.y) / window.height};
}

bool IsInCorner(const DesktopRect& cluster, const DesktopRect& window) {
  const auto [across, down] = ShareOfWindow(cluster, window);
  // A browser's bars take the top.
  return cluster.width <= kWidestClock && cluster.height <= kTallestClock &&
         (across <= 0.25 || across >= 0.75) && (down <= 0.3 || down >= 0.85);
}

// A clock or a counter. One that was not seen to tick may be anything, so it passes only where it
// is merely near, and not at the top left, where the content begins.
bool IsInFarCorner(const DesktopRect& cluster, bool ticks, const TargetContext& context) {
  const DesktopRect& window = context.window;
  if (!IsInCorner(cluster, window)) return false;
  const auto [across, down] = ShareOfWindow(cluster, window);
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
         rect.x - window.x <= kThickestFrame && window.bottom() - rect.bottom() <= kThickestFrame;
}

// What a hover shows, a note on the action before, and what a program prints until it is stopped.
bool IsByTheWay(const Change& change, const TargetContext& context) {
  const DesktopRect rect = RectOf(change);
  if (change.kind() == ipc::v1::CHANGE_KIND_REVEALED) return !Overlap(rect, context.target);
  if (change.kind() == ipc::v1::CHANGE_KIND_FADED && context.work_area &&
      !Overlap(rect, context.target) &&
      !(context.focused_takes_text && Overlap(rect, context.focused))) {
    return true;
  }
  return context.interrupts && change.flowing() && change.kind() != ipc::v1::CHANGE_KIND_POPUP;
}

// It passes, however near it is and whatever it says.
bool IsExcused(const Change& change, const TargetContext& context) {
  return IsByTheWay(change, context) || IsAftermath(change, context) ||
         IsLinkBubble(RectOf(change), context);
}

bool Stops(const Change& change, const DesktopRect& cluster, const TargetContext& context) {
  const DesktopRect rect = RectOf(change);
  if (change.kind() == ipc::v1::CHANGE_KIND_RING_CAME) return TellsOfNewFocus(change, context);
  if (IsExcused(change, context)) return false;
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

// For a tooltip and a caret's move, which matter only to where input lands, and are not reported.
std::optional<bool> Misleads(const Change& change, std::span<const TargetContext> contexts) {
  const DesktopRect rect = RectOf(change);
  if (change.kind() == ipc::v1::CHANGE_KIND_TOOLTIP) {
    return std::ranges::any_of(
        contexts, [&](const auto& one) { return one.point && rect.Contains(*one.point); });
  }
  if (change.kind() != ipc::v1::CHANGE_KIND_CARET_MOVED) return std::nullopt;
  const TargetContext& first = contexts.front();
  if (first.focused_tells_caret) return false;
  // The action before may have moved it, and the app have drawn that late.
  return IsWhereKeysGo(rect, first) && !(first.work_area && change.soon()) &&
         !IsByTheWay(change, first);
}

bool IsBesideTarget(const Change& change, const TargetContext& context) {
  // Keys for a whole page have no one place.
  return context.row.empty() || !Overlap(RectOf(change), context.target);
}

std::optional<DesktopRect> TickingLine(std::span<const Change* const> stopping,
                                       std::span<const TargetContext> contexts) {
  std::optional<DesktopRect> line;
  for (const Change* change : stopping) {
    const DesktopRect rect = RectOf(*change);
    line = LineOf(*change).Union(line.value_or(DesktopRect()));
    const auto is_beside = [&](const TargetContext& one) { return IsBesideTarget(*change, one); };
    if (change->kind() != ipc::v1::CHANGE_KIND_TICKING || rect.width > 3 * rect.height ||
        line->height > 2 * rect.height || !std::ranges::all_of(contexts, is_beside)) {
      return std::nullopt;
    }
  }
  return line;
}

std::vector<FarText> FarTexts(std::span<const Change* const> passing,
                              const TargetContext& context) {
  const auto is_news = [&](const Change* change) {
    const DesktopRect rect = RectOf(*change);
    return change->kind() == ipc::v1::CHANGE_KIND_CONTENT && rect.height <= kTallestClock &&
           Overlap(rect, context.window) && !context.list.Covers(rect) &&
           !IsExcused(*change, context);
  };
  std::vector<FarText> texts;
  for (const DesktopRect& line :
       ClustersOf(passing, is_news, [](const Change* change) { return LineOf(*change); }, 0)) {
    DesktopRect changed;
    for (const Change* change : passing) {
      if (Overlap(RectOf(*change), line)) changed = changed.Union(RectOf(*change));
    }
    const bool in_bar = !Overlap(line, BetweenBars(context.window));
    texts.push_back({line, in_bar || IsInCorner(line, context.window),
                     line.width - changed.width >= kShortestLabel});
  }
  return texts;
}

std::vector<DesktopRect> RectsOf(std::span<const Change* const> changes) {
  std::vector<DesktopRect> rects;
  for (const Change* change : changes) rects.push_back(RectOf(*change));
  return rects;
}

DesktopRect ClusterAt(const DesktopRect& rect, std::span<const DesktopRect> clusters) {
  const auto found =
      std::ranges::find_if(clusters, [&](const DesktopRect& one) { return Overlap(one, rect); });
  return found == clusters.end() ? rect : *found;
}

}  // namespace

PixelVerdict JudgePixels(std::span<const Change> changes, std::span<const TargetContext> contexts,
                         bool whole_window) {
  const std::vector<DesktopRect> content = ClustersOf(changes, IsContent, LineOf, kClusterGap);
  const std::vector<DesktopRect> animations = ClustersOf(changes, IsAnimation, LineOf, kClusterGap);
  const auto in_any = [&](const auto& holds) { return std::ranges::any_of(contexts, holds); };

  PixelVerdict verdict{};
  std::vector<const Change*> stopping;
  std::vector<const Change*> passing;
  for (const Change& change : changes) {
    const DesktopRect rect = RectOf(change);
    const DesktopRect cluster = ClusterAt(rect, IsAnimation(change) ? animations : content);
    const auto counts = [&](const auto& one) {
      return whole_window || Stops(change, cluster, one);
    };
    const auto is_slight = [&](const auto& one) { return IsSlight(change, changes, one); };
    const auto is_in_doubt = [&](const auto& one) {
      return (whole_window || one.Reaches(rect)) && !IsOwnCaret(change, one);
    };
    const auto in_row = [&](const auto& one) { return whole_window || Overlap(rect, one.row); };
    if (std::ranges::all_of(contexts, is_slight)) {
      if (in_any(is_in_doubt)) verdict.doubts.push_back(rect);
    } else if (IsAnimation(change)) {
      if (!in_any(counts)) continue;
      verdict.doubts.push_back(rect);
      if (!IsSpinner(cluster) && in_any(in_row)) verdict.moving_rows.push_back(rect);
    } else if (const std::optional<bool> misleads = Misleads(change, contexts)) {
      if (*misleads) stopping.push_back(&change);
    } else {
      (in_any(counts) ? stopping : passing).push_back(&change);
    }
  }
  verdict.refused = RectsOf(stopping);
  verdict.elsewhere = RectsOf(passing);
  verdict.restless = std::ranges::all_of(stopping, [](const Change* change) {
    return change->kind() == ipc::v1::CHANGE_KIND_TICKING;
  });
  if (!whole_window) verdict.ticking_line = TickingLine(stopping, contexts);
  if (!passing.empty()) verdict.far_texts = FarTexts(passing, contexts.front());
  return verdict;
}

}  // namespace backseat
