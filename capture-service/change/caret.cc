#include "capture-service/change/caret.h"

#include <algorithm>
#include <functional>
#include <iterator>
#include <numeric>
#include <utility>

namespace backseat::capture {
namespace {

// In desktop units.
constexpr double kTallestCaret = 96;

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

}  // namespace backseat::capture
