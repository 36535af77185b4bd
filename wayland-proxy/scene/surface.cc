#include "wayland-proxy/scene/surface.h"

#include <pixman.h>

#include <cmath>

namespace backseat::proxy {
namespace {

using Image = std::unique_ptr<pixman_image_t, decltype(&pixman_image_unref)>;

Image ImageOf(void* pixels, const Box& size, bool opaque) {
  return {pixman_image_create_bits(opaque ? PIXMAN_x8r8g8b8 : PIXMAN_a8r8g8b8, size.width,
                                   size.height, static_cast<uint32_t*>(pixels), size.width * 4),
          pixman_image_unref};
}

// The buffer's size in pixels, once it is upright.
Box Upright(const Surface& surface) {
  const Box& size = surface.picture->size;
  return surface.shape.transform % 2 == 0 ? size : Box{0, 0, size.height, size.width};
}

// What is shown of the upright buffer: x, y, width and height, in pixels.
std::array<double, 4> Shown(const Surface& surface) {
  const Box whole = Upright(surface);
  if (!surface.shape.source) return {0, 0, 1.0 * whole.width, 1.0 * whole.height};
  std::array<double, 4> shown = *surface.shape.source;
  for (double& number : shown) number *= surface.shape.scale;
  return shown;
}

// From a pixel of `box`, where the surface is drawn, to one of its buffer.
pixman_f_transform ToBuffer(const Surface& surface, const Box& box) {
  const auto [x, y, width, height] = Shown(surface);
  pixman_f_transform to_upright{
      {{width / box.width, 0, x}, {0, height / box.height, y}, {0, 0, 1}}};
  // A buffer holds its content mirrored, if at all, and then turned counter-clockwise.
  Box size = Upright(surface);
  const auto then = [&](pixman_f_transform next) {
    pixman_f_transform_multiply(&to_upright, &next, &to_upright);
  };
  if (surface.shape.transform >= WL_OUTPUT_TRANSFORM_FLIPPED) {
    then({{{-1, 0, 1.0 * size.width}, {0, 1, 0}, {0, 0, 1}}});
  }
  for (uint32_t turn = 0; turn < surface.shape.transform % 4; ++turn) {
    then({{{0, 1, 0}, {-1, 0, 1.0 * size.width}, {0, 0, 1}}});
    std::swap(size.width, size.height);
  }
  return to_upright;
}

void DrawOne(const Placed& placed, double scale, const Box& area, pixman_image_t* canvas) {
  const Surface& surface = *placed.surface;
  const auto pixels = [scale](int units) { return Tamed(std::llround(units * scale)); };
  const Box box{pixels(placed.box.x), pixels(placed.box.y), pixels(placed.box.width),
                pixels(placed.box.height)};
  const Box part = box & area;
  if (part.empty()) return;
  const Picture& picture = *surface.picture;
  const Image image = ImageOf(picture.memory->data(), picture.size, picture.opaque);
  const pixman_f_transform exact = ToBuffer(surface, box);
  pixman_transform transform;
  if (!image || pixman_transform_from_pixman_f_transform(&transform, &exact) == 0) return;
  if (pixman_transform_is_identity(&transform) == 0) {
    pixman_image_set_transform(image.get(), &transform);
    pixman_image_set_filter(image.get(), PIXMAN_FILTER_BILINEAR, nullptr, 0);
    pixman_image_set_repeat(image.get(), PIXMAN_REPEAT_PAD);
  }
  pixman_image_composite32(PIXMAN_OP_OVER, image.get(), nullptr, canvas, part.x - box.x,
                           part.y - box.y, 0, 0, part.x - area.x, part.y - area.y, part.width,
                           part.height);
}

// NOLINTNEXTLINE(misc-no-recursion): subsurfaces nest no deeper than kDeepest.
void AddTree(Surface& surface, Point at, int depth, std::vector<Placed>& placed) {
  if (!surface.picture || depth > kDeepest) return;
  for (size_t i = 0; i <= surface.children.size(); ++i) {
    if (i == surface.children_behind) placed.push_back({&surface, surface.Size().At(at)});
    Surface* child = i < surface.children.size() ? surface.children[i].get() : nullptr;
    if (child != nullptr) AddTree(*child, at + child->position, depth + 1, placed);
  }
}

}  // namespace

Box Surface::Size() const {
  if (!picture) return {};
  if (!shape.destination.empty()) return shape.destination;
  const auto [x, y, width, height] = Shown(*this);
  const auto units = [&](double pixels) {
    return std::max(1, Tamed(std::llround(pixels / shape.scale)));
  };
  return {0, 0, units(width), units(height)};
}

double Surface::Density() const { return picture ? Shown(*this)[2] / Size().width : 0; }

bool Surface::TakesInputAt(Point point) const {
  bool inside = !shape.input;
  for (const RegionPart& part : shape.input.value_or(std::vector<RegionPart>())) {
    if (part.box.Contains(point)) inside = part.added;
  }
  return inside && Size().Contains(point);
}

std::vector<Placed> Flatten(Surface& root, Point at) {
  std::vector<Placed> placed;
  AddTree(root, at, 0, placed);
  return placed;
}

void Draw(const std::vector<Placed>& surfaces, double scale, const Box& area, uint32_t background,
          uint32_t* pixels) {
  pixman_fill(pixels, area.width, 32, 0, 0, area.width, area.height, background);
  const Image canvas = ImageOf(pixels, area, /*opaque=*/false);
  for (const Placed& placed : surfaces) {
    if (canvas) DrawOne(placed, scale, area, canvas.get());
  }
}

}  // namespace backseat::proxy
