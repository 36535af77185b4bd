#include "capture-service/change/change_list.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <span>

#include "capture-service/change/caret.h"
#include "capture-service/change/spot_look.h"
#include "capture-service/change/spots.h"
#include "common/rect_clusters.h"

namespace backseat::capture {
namespace {

using ipc::v1::ChangeKind;

// In desktop units: between the parts of one spinner or of one word, and how far a control reaches
// past its face. Of a shaded face, only a part may differ by a tint.
constexpr double kGap = 12;
constexpr double kHoverReach = 4;
constexpr double kTintReach = 20;
constexpr uint32_t kSoonMs = 1500;
// So many outlines and texts at once are the look of a window that has gained or lost the focus.
constexpr int kRestyled = 8;

ipc::v1::Change ChangeAt(const DesktopRect& bounds, ChangeKind kind) {
  ipc::v1::Change change;
  *change.mutable_bounds() = bounds.ToProto();
  change.set_kind(kind);
  return change;
}

// Compares one layer that has kept its size and place.
class LayerChanges {
 public:
  LayerChanges(const Reference& observed, const Reference::Layer& layer,
               const Influences& influences, const MotionHistory& history, ChangeList& list)
      : observed_(observed),
        layer_(layer),
        influences_(influences),
        history_(history),
        list_(list) {}

  // `before` is null if only the hashes are left.
  void List(std::vector<PixelRect> differences, const GreyPicture* before, const GreyPicture& now) {
    if (before != nullptr) FindMarchingOutlines(differences, *before, now);
    const std::vector<PixelRect> animations = TakeAnimations(differences);
    if (before == nullptr) {
      for (const PixelRect& rect : WithoutCarets(differences, observed_.scale))
        AddContent(rect, rect);
      return;
    }
    // The hashes miss one line in 256, and that may be a spot's outermost.
    for (PixelRect& rect : differences) rect = rect.Grown(2).Intersection(now.rect());
    std::vector<PixelRect> spots = FindSpots(*before, now, differences, kFaintestChange);
    TakeLifted(spots, *before, now);
    for (const PixelRect& rect : spots) Judge({*before, now, rect, observed_.scale});
    const size_t standing = fills_.size();
    // A highlight that fades out may be the counterpart of one that has come.
    for (const PixelRect& area : animations) {
      if (standing == 0 || area.height > Spot::kTallestHighlight * observed_.scale) continue;
      std::ranges::copy(LookOf({*before, now, area, observed_.scale}, false).fills,
                        std::back_inserter(fills_));
    }
    for (const Fill& fill : std::span(fills_).first(standing)) {
      const ChangeKind kind = fill.thin ? KindOfThin(fill) : KindOf(fill);
      kind == ipc::v1::CHANGE_KIND_CONTENT ? AddContent(fill.rect, fill.rect)
                                           : Add(fill.rect, kind);
    }
  }

 private:
  DesktopRect OnDesktop(const PixelRect& rect) const {
    const double scale = observed_.scale;
    return {layer_.bounds.x + (rect.x / scale), layer_.bounds.y + (rect.y / scale),
            rect.width / scale, rect.height / scale};
  }

  void Add(const PixelRect& rect, ChangeKind kind) {
    list_.changes.push_back(ChangeAt(OnDesktop(rect), kind));
    list_.changes.back().set_soon(
        history_.RestedSoonAfter(layer_.surface, rect, observed_.motion_time, kSoonMs));
  }

  void AddContent(const PixelRect& rect, const PixelRect& line) {
    // A carry reaches digits that have been standing still.
    const bool ticks = layer_.stirring.Touches(rect) && animating_.Touches(rect);
    Add(rect, ticks ? ipc::v1::CHANGE_KIND_TICKING : ipc::v1::CHANGE_KIND_CONTENT);
    *list_.changes.back().mutable_line() = OnDesktop(line).ToProto();
  }

  // The areas in which the rectangles that `belong` lie together.
  std::vector<PixelRect> ClustersOf(std::span<const PixelRect> rects, const auto& belongs,
                                    double gap = kGap) const {
    std::vector<DesktopRect> chosen;
    for (const PixelRect& rect : rects) {
      if (belongs(rect)) chosen.push_back(OnDesktop(rect));
    }
    std::vector<PixelRect> areas;
    for (const DesktopRect& cluster : Clusters(std::move(chosen), gap)) {
      areas.push_back(PixelsUnder(cluster, layer_.bounds, observed_.scale)
                          .Intersection(layer_.fingerprint.rect()));
    }
    return areas;
  }

  // They begin to march only after the action that selects, and so after its observation.
  void FindMarchingOutlines(std::span<const PixelRect> differences, const GreyPicture& before,
                            const GreyPicture& now) {
    const auto moves = [&](const PixelRect& rect) { return animating_.Covers(rect); };
    for (const PixelRect& area : ClustersOf(differences, moves)) {
      if (IsOutlineAlone({before, now, area, observed_.scale})) marching_.push_back(area.Grown(2));
    }
  }

  bool Marches(const PixelRect& rect) const {
    return animating_.Touches(rect) && std::ranges::any_of(marching_, [&](const PixelRect& area) {
             return rect.Intersection(area) == rect;
           });
  }

  // Some cells of an animation change seldom, so its pace is that of its fastest.
  std::vector<PixelRect> TakeAnimations(std::vector<PixelRect>& differences) {
    const auto keeps_changing = [&](const PixelRect& rect) {
      return layer_.stirring.ShareOf(rect) >= 0.75 && animating_.ShareOf(rect) >= 0.75;
    };
    const std::vector<PixelRect> moving = ClustersOf(differences, keeps_changing);
    if (moving.empty()) return {};
    std::vector<PixelRect> animations;
    const PixelRect whole = layer_.fingerprint.rect();
    const CellMask racing = history_.Racing(layer_.surface, whole, observed_.motion_time);
    const CellMask quick = history_.Quick(layer_.surface, whole);
    for (const PixelRect& area : moving) {
      if (Marches(area)) continue;
      if (!racing.Touches(area)) {
        list_.undecided |= quick.Touches(area);
        continue;
      }
      Add(animations.emplace_back(area), ipc::v1::CHANGE_KIND_ANIMATION);
      std::erase_if(differences, [&](const PixelRect& rect) {
        return rect.Intersection(area) == rect && keeps_changing(rect);
      });
    }
    return animations;
  }

  // The edges and the label of such a button are spots of their own.
  void TakeLifted(std::vector<PixelRect>& spots, const GreyPicture& before,
                  const GreyPicture& now) {
    if (!PersonMoved() && influences_.agent_moves.empty()) return;
    const auto is_low = [&](const PixelRect& rect) {
      return rect.height <= Spot::kTallestHighlight * observed_.scale;
    };
    for (const PixelRect& area : ClustersOf(spots, is_low, 2 * kGap)) {
      if (!IsHovered({area, /*strong=*/true}) || !IsNudged({before, now, area, observed_.scale}))
        continue;
      Add(area, ipc::v1::CHANGE_KIND_SLIGHT);
      std::erase_if(spots, [&](const PixelRect& rect) { return rect.Intersection(area) == rect; });
    }
  }

  void Judge(const Spot& spot) {
    const SpotLook look = Marches(spot.rect()) ? SpotLook() : LookOf(spot, Refocused());
    // Beside content a fill adds nothing, unless it is a highlight that has moved.
    std::ranges::copy_if(look.fills, std::back_inserter(fills_), [&](const Fill& fill) {
      return look.content.empty() || fill.rect != spot.rect() ||
             (fill.darker && fill.lighter && !fill.strong);
    });
    if (look.content.empty() && look.fills.empty()) Add(spot.rect(), ipc::v1::CHANGE_KIND_SLIGHT);
    for (const PixelRect& area :
         ClustersOf(look.content, [](const PixelRect& /*mark*/) { return true; })) {
      AddContent(area, LineAround(spot.At(area)));
    }
  }

  bool PersonMoved() const { return observed_.presence.pointer != influences_.person.pointer; }
  bool Refocused() const {
    return influences_.focus_given || observed_.presence.focus != influences_.person.focus;
  }

  DesktopRect FaceOf(const Fill& fill) const {
    return Grown(OnDesktop(fill.rect), kHoverReach, fill.strong ? kHoverReach : kTintReach);
  }

  bool IsUnderAgentsMove(const Fill& fill) const {
    return std::ranges::any_of(influences_.agent_moves,
                               [&](DesktopPoint point) { return FaceOf(fill).Contains(point); });
  }

  // A pointer may have come to it or left it, as its app sees it.
  bool IsHovered(const Fill& fill) const {
    const auto on_face = [&](DesktopPoint point) { return FaceOf(fill).Contains(point); };
    const bool stirred = PersonMoved() || Refocused() || !influences_.agent_moves.empty();
    return (stirred || !fill.strong) &&
           (on_face(observed_.presence.pointer) || on_face(influences_.person.pointer) ||
            (influences_.agent_pointer && on_face(*influences_.agent_pointer)) ||
            IsUnderAgentsMove(fill));
  }

  // The one has gained what the other has lost.
  static bool AreCounterparts(const Fill& a, const Fill& b) {
    return a.thin == b.thin && a.strong == b.strong && a.darker && b.lighter &&
           std::abs(a.rect.height - b.rect.height) <= a.rect.height / 4;
  }

  ChangeKind KindOfThin(const Fill& fill) const {
    if (!fill.strong || std::ranges::count_if(fills_, [](const Fill& one) {
                          return one.thin && one.strong;
                        }) >= kRestyled) {
      return ipc::v1::CHANGE_KIND_SLIGHT;
    }
    // A click that marks another choice also gives the window the focus.
    const bool moved = std::ranges::any_of(fills_, [&](const Fill& other) {
      return (AreCounterparts(fill, other) || AreCounterparts(other, fill)) &&
             !(IsHovered(fill) && IsHovered(other)) &&
             fill.rect.height <= Spot::kTallestHighlight * 2 * observed_.scale;
    });
    // Qt takes its ring away only a moment after the focus has gone.
    return !moved && (Refocused() || IsHovered(fill) || fill.ring)
               ? ipc::v1::CHANGE_KIND_SLIGHT
               : ipc::v1::CHANGE_KIND_RECOLOURED;
  }

  ChangeKind KindOf(const Fill& fill) const {
    const DesktopRect face = OnDesktop(fill.rect);
    const bool control = std::max(face.width, face.height) > Spot::kLargestCheckbox;
    for (const Fill& other : fills_) {
      if (!control || !(AreCounterparts(fill, other) || AreCounterparts(other, fill))) continue;
      // In a menu the highlight follows the pointer.
      if (IsUnderAgentsMove(fill) || IsUnderAgentsMove(other)) return ipc::v1::CHANGE_KIND_SLIGHT;
      // A person who clicks one row and then another has hovered over both, so only a tint passes.
      if (fill.strong || !(Refocused() || (IsHovered(fill) && IsHovered(other)))) {
        return ipc::v1::CHANGE_KIND_SELECTION;
      }
    }
    // A selection or an accent turns grey while its window lacks the focus.
    const bool explained = !fill.other_hue && (Refocused() || (control && IsHovered(fill)));
    const bool fits = face.height <= Spot::kTallestHighlight;
    return !fill.strong || (explained && fits) ? ipc::v1::CHANGE_KIND_SLIGHT
                                               : ipc::v1::CHANGE_KIND_CONTENT;
  }

  const Reference& observed_;
  const Reference::Layer& layer_;
  const Influences& influences_;
  const MotionHistory& history_;
  const CellMask animating_ =
      history_.Moving(layer_.surface, layer_.fingerprint.rect(), MotionHistory::Level::kAnimating);
  ChangeList& list_;
  std::vector<PixelRect> marching_;
  std::vector<Fill> fills_;
};

}  // namespace

ChangeList ListChanges(const Reference& observed, const Snapshot* pixels, const Snapshot& now,
                       const Influences& influences, const MotionHistory& history) {
  const Reference::Layer& was = observed.layers.front();
  const Reference::Layer& is = now.reference.layers.front();
  if (was.fingerprint.rect() != is.fingerprint.rect()) {
    return {{ChangeAt(was.bounds, ipc::v1::CHANGE_KIND_CONTENT)}};
  }
  // A move of the whole target is not a change of its content.
  const auto as_observed = [&](const DesktopRect& rect) {
    return DesktopRect{rect.x + was.bounds.x - is.bounds.x, rect.y + was.bounds.y - is.bounds.y,
                       rect.width, rect.height};
  };
  const auto kind_of = [](const Reference::Layer& popup) {
    return popup.tooltip ? ipc::v1::CHANGE_KIND_TOOLTIP : ipc::v1::CHANGE_KIND_POPUP;
  };
  ChangeList list;
  std::vector<SurfaceId> stayed;
  for (size_t i = 0; i < now.layers.size(); ++i) {
    const Reference::Layer& layer = now.reference.layers[i];
    const Reference::Layer* earlier = observed.Find(layer.surface);
    if (earlier == nullptr || earlier->bounds != as_observed(layer.bounds) ||
        earlier->fingerprint.rect() != layer.fingerprint.rect()) {
      list.changes.push_back(ChangeAt(as_observed(layer.bounds), kind_of(layer)));
      continue;
    }
    stayed.push_back(layer.surface);
    std::vector<PixelRect> differences = earlier->fingerprint.Differences(layer.fingerprint);
    if (differences.empty() || layer.tooltip) continue;
    const GreyPicture* before = pixels == nullptr ? nullptr : &pixels->layers[earlier - &was];
    LayerChanges(observed, *earlier, influences, history, list)
        .List(std::move(differences), before, now.layers[i]);
  }
  for (const Reference::Layer& layer : observed.layers) {
    if (std::ranges::count(stayed, layer.surface) == 0)
      list.changes.push_back(ChangeAt(layer.bounds, kind_of(layer)));
  }
  return list;
}

}  // namespace backseat::capture
