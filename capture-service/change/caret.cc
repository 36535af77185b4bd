#include "capture-service/change/caret.h"

#include <algorithm>
#include <cstdlib>
#include <functional>
#include <iterator>
#include <numeric>
#include <utility>

namespace backseat::capture {
namespace {

// In desktop units.
constexpr double kTallestCaret = 96;

constexpr size_t kStaysKept = 16;

bool Precedes(uint32_t one, uint32_t other) { return static_cast<int32_t>(one - other) < 0; }

bool IsSameBar(const PixelRect& a, const PixelRect& b) {
  return !a.Intersection(b).empty() && std::abs(a.height - b.height) <= 2;
}

}  // namespace

bool IsCaret(std::span<const PixelRect> changes, double scale) {
  PixelRect bar;
  int rows = 0;
  for (const PixelRect& change : changes) {
    bar = bar.Union(change);
    rows += change.height;
  }
  // A line may be missed where the bar passes from one tile to the next.
  const bool unbroken = rows >= bar.height - 1;
  return unbroken && bar.width <= kWidestCaret * scale && bar.height >= kShortestCaret * scale &&
         bar.height <= kTallestCaret * scale;
}

std::vector<PixelRect> TakeCarets(std::vector<PixelRect>& changes, double scale) {
  // A picture that changes in more places is not being typed in.
  constexpr size_t kMostChanges = 256;
  std::vector<PixelRect> rest;
  std::vector<PixelRect> carets;
  for (const PixelRect& change : changes) {
    std::vector<PixelRect> pieces;
    if (change.width <= kWidestCaret * scale && changes.size() <= kMostChanges) {
      std::ranges::copy_if(changes, std::back_inserter(pieces), [&](const PixelRect& other) {
        return !other.Intersection(change.Grown(2)).empty();
      });
    }
    if (IsCaret(pieces, scale)) {
      carets.push_back(std::accumulate(pieces.begin(), pieces.end(), PixelRect(),
                                       std::mem_fn(&PixelRect::Union)));
    } else {
      rest.push_back(change);
    }
  }
  changes = std::move(rest);
  return carets;
}

void CaretTrail::Note(std::span<const PixelRect> carets, bool with_more, uint32_t now) {
  for (const PixelRect& caret : carets) {
    auto stay = std::ranges::find_if(stays_, [&](const Stay& one) {
      return !Precedes(one.last, latest_) && IsSameBar(one.place, caret);
    });
    if (stay == stays_.end()) stay = stays_.insert(stay, {caret, now, now, std::nullopt});
    stay->last = now;
    stay->outdated.reset();
    stay->sure |= !with_more && std::ranges::all_of(carets, [&](const PixelRect& other) {
      return std::abs(other.height - caret.height) <= 2;
    });
  }
  if (!carets.empty()) latest_ = now;
  while (stays_.size() > kStaysKept) stays_.pop_front();
  for (Stay& stay : stays_) {
    if (with_more && !stay.outdated) stay.outdated = now;
  }
}

bool CaretTrail::WasPresentAt(const Stay& stay, uint32_t time) const {
  if (Precedes(time, stay.last)) return true;
  const auto came_later = [&](const Stay& other) {
    return !Precedes(time, other.first) && Precedes(stay.last, other.last);
  };
  return (!stay.outdated || Precedes(time, *stay.outdated)) &&
         std::ranges::none_of(stays_, came_later);
}

std::optional<CaretTrail::Move> CaretTrail::MoveSince(uint32_t since) const {
  std::optional<Move> move;
  for (const Stay& stay : stays_) {
    // Several carets that blink together have not taken each other's place.
    const auto has_left = [&](const Stay& other) {
      return other.sure && other.place.height > kTallestStroke &&
             other.place.Intersection(stay.place).empty() && !Precedes(stay.first, other.last) &&
             WasPresentAt(other, since);
    };
    if (Precedes(since, stay.first) && stay.place.height > kTallestStroke &&
        std::ranges::any_of(stays_, has_left)) {
      move = {stay.place, stay.first - since};
    }
  }
  return move;
}

bool CaretTrail::HasBlinked(const PixelRect& bar) const {
  return std::ranges::any_of(stays_, [&](const Stay& stay) {
    return stay.first != stay.last && IsSameBar(stay.place, bar);
  });
}

}  // namespace backseat::capture
