#include "capture-service/change/change_list.h"

#include <algorithm>
#include <iterator>
#include <optional>
#include <span>

#include "capture-service/change/animations.h"
#include "capture-service/change/caret.h"
#include "capture-service/change/change_kinds.h"
#include "capture-service/change/glyphs.h"
#include "capture-service/change/spots.h"

namespace backseat::capture {
namespace {

using ipc::v1::ChangeKind;

constexpr uint32_t kSoonMs = 1500;
constexpr uint32_t kSoonForFocusMs = 500;
// In desktop units.
constexpr double kTallestBlockCaret = 40;

ipc::v1::Change ChangeAt(const DesktopRect& bounds, ChangeKind kind) {
  ipc::v1::Change change;
  *change.mutable_bounds() = bounds.ToProto();
  change.set_kind(kind);
  return change;
}

ChangeKind KindOfSlight(const DesktopRect& rect) {
  if (rect.width <= kWidestCaret) return ipc::v1::CHANGE_KIND_CARET;
  return rect.width <= 0.7 * rect.height && rect.height < kTallestBlockCaret
             ? ipc::v1::CHANGE_KIND_BLOCK_CARET
             : ipc::v1::CHANGE_KIND_SLIGHT;
}

std::vector<PixelRect> SpotsAt(std::vector<PixelRect> differences, const Spot& whole) {
  // The hashes miss one line in 256, and that may be a spot's outermost.
  for (PixelRect& rect : differences) rect = rect.Grown(2).Intersection(whole.rect());
  return FindSpots(whole.before(), whole.now(), differences, kFaintestChange);
}

// Lists the changes of one layer that has kept its size and place.
class LayerChanges {
 public:
  LayerChanges(const LayerFacts& facts, const Animations& animations, ChangeList& list)
      : facts_(facts), animations_(animations), list_(list) {}

  // `before` is null if only the hashes are left.
  void List(const std::vector<PixelRect>& differences, const GreyPicture* before,
            const GreyPicture& now) {
    list_.undecided |= animations_.undecided();
    for (const PixelRect& area : animations_.areas()) Add(area, ipc::v1::CHANGE_KIND_ANIMATION);
    std::vector<PixelRect> unexplained = differences;
    std::erase_if(unexplained, [&](const PixelRect& rect) { return animations_.Explain(rect); });
    if (before == nullptr) {
      TakeCarets(unexplained, facts_.observed.scale);
      for (const PixelRect& rect : unexplained) AddContent(rect, rect);
      return;
    }
    const Spot whole(*before, now, now.rect(), facts_.observed.scale);
    std::vector<PixelRect> spots = SpotsAt(std::move(unexplained), whole);
    RejoinCut(spots, differences, whole);
    TakeLifted(spots, whole);
    for (const PixelRect& rect : spots) Judge(whole.At(rect));
    JudgeFills(whole);
  }

 private:
  void Add(const PixelRect& rect, ChangeKind kind) {
    const DesktopRect bounds = facts_.OnDesktop(rect);
    if (kind == ipc::v1::CHANGE_KIND_SLIGHT) kind = KindOfSlight(bounds);
    list_.changes.push_back(ChangeAt(bounds, kind));
    if (kind == ipc::v1::CHANGE_KIND_SLIGHT || kind == ipc::v1::CHANGE_KIND_CARET) return;
    const uint32_t soon = kind == ipc::v1::CHANGE_KIND_RING_CAME ? kSoonForFocusMs : kSoonMs;
    list_.changes.back().set_soon(facts_.history.RestedSoonAfter(
        facts_.layer.surface, rect, facts_.observed.motion_time, soon));
  }

  void AddContent(const PixelRect& rect, const PixelRect& line) {
    Add(rect,
        animations_.Ticks(rect) ? ipc::v1::CHANGE_KIND_TICKING : ipc::v1::CHANGE_KIND_CONTENT);
    *list_.changes.back().mutable_line() = facts_.OnDesktop(line).ToProto();
  }

  // What is left of a focus ring that is partly taken for an animation looks like a new mark. Such
  // a piece gives way to its whole spot, if that shows no content.
  void RejoinCut(std::vector<PixelRect>& spots, const std::vector<PixelRect>& differences,
                 const Spot& whole) const {
    const auto is_content = [&](const PixelRect& rect) {
      return !LookAt(whole.At(rect)).content.empty();
    };
    const auto may_be_cut = [&](const PixelRect& spot) {
      const auto touches = [&](const PixelRect& area) {
        return !area.Intersection(spot.Grown(1)).empty();
      };
      return std::ranges::any_of(animations_.areas(), touches) && is_content(spot);
    };
    if (std::ranges::none_of(spots, may_be_cut)) return;
    std::vector<PixelRect> uncut = SpotsAt(differences, whole);
    std::ranges::sort(uncut, {}, [](const PixelRect& rect) { return rect.width * rect.height; });
    std::vector<PixelRect> rejoined;
    for (PixelRect spot : spots) {
      const auto own =
          std::ranges::find_if(uncut, [&](const PixelRect& one) { return one.Covers(spot); });
      if (own != uncut.end() && may_be_cut(spot) && !is_content(*own)) spot = *own;
      if (std::ranges::count(rejoined, spot) == 0) rejoined.push_back(spot);
    }
    spots = std::move(rejoined);
  }

  // The edges and the label of a button that lifts under the pointer are spots of their own.
  void TakeLifted(std::vector<PixelRect>& spots, const Spot& whole) {
    if (!facts_.PointerMoved()) return;
    const auto is_low = [&](const PixelRect& rect) {
      return whole.At(rect).height() <= Spot::kTallestHighlight;
    };
    for (const PixelRect& area : facts_.AreasOf(spots, is_low, 2 * LayerFacts::kGap)) {
      if (!facts_.IsHovered({area, /*strong=*/true}) || !IsNudged(whole.At(area))) continue;
      Add(area, ipc::v1::CHANGE_KIND_SLIGHT);
      std::erase_if(spots, [&](const PixelRect& rect) { return area.Covers(rect); });
    }
  }

  bool IsThinLetter(const Spot& spot) const {
    return HasLetterBesideCaret(spot) ||
           (IsStrokeOfText(spot) && !IsProgress(spot) &&
            !facts_.history.HasBlinked(facts_.layer.surface, spot.rect()));
  }

  SpotLook LookAt(const Spot& spot) const {
    if (animations_.Marches(spot.rect())) {
      // A focus ring that fades in keeps changing too, but all of it in one direction.
      std::vector<Fill> rings = LookOf(spot, facts_.Refocused()).fills;
      std::erase_if(rings, [](const Fill& one) { return !one.ring || one.darker == one.lighter; });
      return {{}, std::move(rings)};
    }
    return IsThinLetter(spot) ? SpotLook{{spot.rect()}, {}} : LookOf(spot, facts_.Refocused());
  }

  void Judge(const Spot& spot) {
    const SpotLook look = LookAt(spot);
    // Beside content a fill adds nothing, unless it is a highlight that has moved.
    std::ranges::copy_if(look.fills, std::back_inserter(fills_), [&](const Fill& fill) {
      return look.content.empty() || fill.rect != spot.rect() ||
             (fill.darker && fill.lighter && !fill.strong);
    });
    if (look.content.empty()) {
      if (look.fills.empty()) Add(spot.rect(), ipc::v1::CHANGE_KIND_SLIGHT);
    } else if (IsRevealedByHover(spot, look, facts_)) {
      Add(spot.rect(), ipc::v1::CHANGE_KIND_REVEALED);
    } else if (HasFaded(spot, facts_)) {
      Add(spot.rect(), ipc::v1::CHANGE_KIND_FADED);
    } else {
      for (const PixelRect& area : facts_.AreasOf(look.content, [](const auto&) { return true; }))
        AddContent(area, LineAround(spot.At(area)));
    }
  }

  void JudgeFills(const Spot& whole) {
    const size_t standing = fills_.size();
    // A highlight that fades out may be the counterpart of one that has come.
    for (const PixelRect& area : animations_.areas()) {
      if (standing == 0 || whole.At(area).height() > Spot::kTallestHighlight) continue;
      std::ranges::copy(LookOf(whole.At(area), false).fills, std::back_inserter(fills_));
    }
    for (const Fill& fill : std::span(fills_).first(standing)) {
      const ChangeKind kind = KindOfFill(fill, fills_, facts_);
      kind == ipc::v1::CHANGE_KIND_CONTENT ? AddContent(fill.rect, fill.rect)
                                           : Add(fill.rect, kind);
    }
  }

  const LayerFacts& facts_;
  const Animations& animations_;
  ChangeList& list_;
  std::vector<Fill> fills_;
};

}  // namespace

ChangeList ListUnseenChanges(const Reference& observed, const MotionHistory& history) {
  const Reference::Layer& layer = observed.layers.front();
  const std::optional<CaretTrail::Move> move =
      history.CaretMove(layer.surface, observed.motion_time);
  if (!move) return {};
  const Influences none;
  ipc::v1::Change change = ChangeAt(LayerFacts{observed, layer, none, history}.OnDesktop(move->to),
                                    ipc::v1::CHANGE_KIND_CARET_MOVED);
  change.set_soon(move->after_ms <= kSoonForFocusMs);
  return {{change}};
}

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
  ChangeList list = ListUnseenChanges(observed, history);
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
    const std::vector<PixelRect> differences = earlier->fingerprint.Differences(layer.fingerprint);
    if (differences.empty() || layer.tooltip) continue;
    const GreyPicture* before = pixels == nullptr ? nullptr : &pixels->layers[earlier - &was];
    const LayerFacts facts{observed, *earlier, influences, history};
    const Animations animations(facts, differences, before, now.layers[i]);
    LayerChanges(facts, animations, list).List(differences, before, now.layers[i]);
  }
  for (const Reference::Layer& layer : observed.layers) {
    if (std::ranges::count(stayed, layer.surface) == 0)
      list.changes.push_back(ChangeAt(layer.bounds, kind_of(layer)));
  }
  const bool flows = history.Flows(was.surface, observed.motion_time);
  for (ipc::v1::Change& change : list.changes) change.set_flowing(flows);
  return list;
}

}  // namespace backseat::capture
