#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "backseat/v1/observation.pb.h"
#include "clients/mirror/layout.h"

namespace backseat::mirror {

// Rows of 0xAARRGGBB with no padding.
struct Picture {
  int width = 0;
  int height = 0;
  std::vector<uint32_t> pixels;
  // Then the colours are premultiplied. Otherwise the alpha means nothing.
  bool translucent = false;
};

// Fills a picture that already has the image's size, or fails. Each platform defines this, for any
// thread.
bool DecodeInto(const v1::Image& image, Picture& picture);

struct Color {
  uint32_t rgb = 0;
  double alpha = 1;

  double red() const { return ((rgb >> 16) & 0xff) / 255.0; }
  double green() const { return ((rgb >> 8) & 0xff) / 255.0; }
  double blue() const { return (rgb & 0xff) / 255.0; }
};

// What a platform draws a tile with. `radius` rounds a rectangle's corners.
class Canvas {
 public:
  virtual ~Canvas() = default;

  virtual void Fill(const TileRect& rect, double radius, Color color) = 0;
  virtual void Outline(const TileRect& rect, double radius, double width, Color color) = 0;
  // With round ends.
  virtual void Line(TilePoint from, TilePoint to, double width, Color color) = 0;
  virtual void Draw(const Picture& picture, const TileRect& rect) = 0;
  // Plain text on one line, from the left, in the middle of the height, and cut with an ellipsis.
  virtual void Write(const std::string& text, const TileRect& rect, double size, Color color) = 0;
  // For all that follows.
  virtual void Clip(const TileRect& rect, double radius) = 0;
};

}  // namespace backseat::mirror
