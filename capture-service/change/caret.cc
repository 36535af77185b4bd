#include "capture-service/change/caret.h"

#include <algorithm>
#include <iterator>

namespace backseat::capture {
namespace {

// In desktop units.
constexpr double kWidestCaret = 3;
constexpr double kShortestCaret = 11;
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

std::vector<PixelRect> WithoutCarets(std::span<const PixelRect> changes, double scale) {
  // A picture that changes in more places is not being typed in.
  constexpr size_t kMostChanges = 256;
  std::vector<PixelRect> rest;
  for (const PixelRect& change : changes) {
    std::vector<PixelRect> pieces;
    if (change.width <= kWidestCaret * scale && changes.size() <= kMostChanges) {
      std::ranges::copy_if(changes, std::back_inserter(pieces), [&](const PixelRect& other) {
        return !other.Intersection(change.Grown(2)).empty();
      });
    }
    if (!IsCaret(pieces, scale)) rest.push_back(change);
  }
  return rest;
}

}  // namespace backseat::capture
