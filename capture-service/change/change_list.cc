#include "capture-service/change/change_list.h"

#include <algorithm>
#include <cmath>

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
    TakeAnimations(differences);
    if (before == nullptr) {
      for (const PixelRect& rect : WithoutCarets(differences, observed_.scale)) AddContent(rect);
      return;
    }
    // The hashes miss one line in 256, and that may be a spot's outermost.
    for (PixelRect& rect : differences) rect = rect.Grown(2).Intersection(now.rect());
    for (const PixelRect& rect : FindSpots(*before, now, differences, kFaintestChange)) {
      Judge({*before, now, rect, observed_.scale});
    }
    for (const Fill& fill : fills_) {
      const ChangeKind kind = KindOf(fill);
      kind == ipc::v1::CHANGE_KIND_CONTENT ? AddContent(fill.rect) : Add(fill.rect, kind);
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
  }

  void AddContent(const PixelRect& rect) {
    // A carry reaches digits that have been standing still.
    const bool ticks = layer_.stirring.Touches(rect) && animating_.Touches(rect);
    Add(rect, ticks ? ipc::v1::CHANGE_KIND_TICKING : ipc::v1::CHANGE_KIND_CONTENT);
  }

  // Some cells of an animation change seldom, so its pace is that of its fastest.
  void TakeAnimations(std::vector<PixelRect>& differences) {
    const auto keeps_changing = [&](const PixelRect& rect) {
      return layer_.stirring.ShareOf(rect) >= 0.75 && animating_.ShareOf(rect) >= 0.75;
    };
    std::vector<DesktopRect> moving;
    for (const PixelRect& rect : differences) {
      if (keeps_changing(rect)) moving.push_back(OnDesktop(rect));
    }
    if (moving.empty()) return;
    const PixelRect whole = layer_.fingerprint.rect();
    const CellMask racing = history_.Racing(layer_.surface, whole, observed_.motion_time);
    const CellMask quick = history_.Quick(layer_.surface, whole);
    for (const DesktopRect& cluster : Clusters(std::move(moving), kGap)) {
      const PixelRect area = PixelsUnder(cluster, layer_.bounds, observed_.scale);
      if (!racing.Touches(area)) {
        list_.undecided |= quick.Touches(area);
        continue;
      }
      Add(area, ipc::v1::CHANGE_KIND_ANIMATION);
      std::erase_if(differences, [&](const PixelRect& rect) {
        return rect.Intersection(area) == rect && keeps_changing(rect);
      });
    }
  }

  void Judge(const Spot& spot) {
    const SpotLook look = LookOf(spot, Refocused());
    fills_.insert(fills_.end(), look.fills.begin(), look.fills.end());
    if (look.content.empty() && look.fills.empty()) Add(spot.rect(), ipc::v1::CHANGE_KIND_SLIGHT);
    std::vector<DesktopRect> marks;
    marks.reserve(look.content.size());
    for (const PixelRect& mark : look.content) marks.push_back(OnDesktop(mark));
    for (const DesktopRect& cluster : Clusters(std::move(marks), kGap)) {
      AddContent(PixelsUnder(cluster, layer_.bounds, observed_.scale));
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
    return a.strong == b.strong && a.darker && b.lighter &&
           std::abs(a.rect.height - b.rect.height) <= a.rect.height / 4;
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
