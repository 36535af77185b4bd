#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <span>
#include <vector>

#include "capture-service/image/pixels.h"

namespace backseat::capture {

// In desktop units. A letter of ordinary text is no taller than kTallestStroke, and few carets are
// so low.
inline constexpr double kWidestCaret = 3;
inline constexpr double kShortestCaret = 11;
inline constexpr double kTallestStroke = 12;

// One thin, unbroken bar that is as tall as a line of text. A changed character is wider, shorter
// or in pieces. `scale` is in pixels for each desktop unit.
bool IsCaret(std::span<const PixelRect> changes, double scale);

// Takes out each change that is a caret together with those that touch it. Returns the carets.
std::vector<PixelRect> TakeCarets(std::vector<PixelRect>& changes, double scale = 1);

// Where one surface's caret has been drawn lately. A caret blinks, so two pictures alone often do
// not show that it has moved. Times are in milliseconds, and wrap.
class CaretTrail {
 public:
  struct Move {
    PixelRect to;
    uint32_t after_ms = 0;
  };

  // Of one sample: the carets that came or went, and whether anything else has changed.
  void Note(std::span<const PixelRect> carets, bool with_more, uint32_t now);

  // The latest one. A caret that has only begun to show has not moved.
  std::optional<Move> MoveSince(uint32_t since) const;
  // A bar of that height has come and gone there.
  bool HasBlinked(const PixelRect& bar) const;

 private:
  // An unbroken stay in one place.
  struct Stay {
    PixelRect place;
    uint32_t first = 0;
    uint32_t last = 0;
    // When something else was first drawn from `last` on. Typed text takes the caret along unseen.
    std::optional<uint32_t> outdated;
    // It has been drawn with nothing else, so it is no scrap of something larger.
    bool sure = false;
  };

  bool WasPresentAt(const Stay& stay, uint32_t time) const;

  // The oldest first.
  std::deque<Stay> stays_;
  uint32_t latest_ = 0;
};

}  // namespace backseat::capture
