// What an action aims at, drawn over a picture in SVG.

#pragma once

#include <string>
#include <vector>

#include "backseat/v1/ask.pb.h"
#include "backseat/v1/journal.pb.h"

namespace backseat::cli {

// The rules for the class "marks". They take their colour from --mark.
inline constexpr const char* kMarkStyle = R"css(
.marks { fill: none; stroke: var(--mark); stroke-width: 3; stroke-linejoin: round;
  filter: drop-shadow(0 0 1px #fff) drop-shadow(0 0 1px #fff) }
.marks * { vector-effect: non-scaling-stroke }
.marks .end, .marks text { fill: var(--mark); stroke: none; font-weight: 700; text-anchor: middle;
  dominant-baseline: central }
)css";

// Shapes in the image's pixels, numbered as the steps are.
std::string MarksOf(const v1::JournalEntry& entry, const v1::Image& image);
std::string MarksOf(const v1::Proposal& proposal);

// An <image> with the picture in it.
std::string ImageShape(const v1::Image& image, absl::string_view id);
// A whole file.
std::string MarkedPicture(const v1::Image& image, absl::string_view marks);

}  // namespace backseat::cli
