#include "capture-service/x11/marked_copy.h"

#include <algorithm>
#include <array>

#include "capture-service/service/undrawn.h"

namespace backseat::capture {
namespace {

// The server may update the screen between any two requests, so little is in hand at a time.
constexpr int kBandHeight = 16;

// A window or one of its descendants, and where it lies in that window.
struct Part {
  xcb_window_t window = XCB_NONE;
  PixelRect place;
  uint8_t depth = 0;
};

// Leaves out what cannot be drawn in.
std::vector<Part> Locate(const x11::Connection& x, const std::vector<xcb_window_t>& windows) {
  std::vector<std::pair<xcb_get_geometry_cookie_t, xcb_translate_coordinates_cookie_t>> cookies;
  cookies.reserve(windows.size());
  for (const xcb_window_t each : windows) {
    cookies.emplace_back(xcb_get_geometry(x.get(), each),
                         xcb_translate_coordinates(x.get(), each, windows.front(), 0, 0));
  }
  std::vector<Part> parts;
  for (size_t i = 0; i < windows.size(); ++i) {
    const auto size = x.Await(xcb_get_geometry_reply, cookies[i].first);
    const auto origin = x.Await(xcb_translate_coordinates_reply, cookies[i].second);
    if (!size || !origin || size->depth == 0) continue;
    parts.push_back(
        {windows[i], {origin->dst_x, origin->dst_y, size->width, size->height}, size->depth});
  }
  return parts;
}

xcb_rectangle_t ToXcb(const PixelRect& area) {
  return {static_cast<int16_t>(area.x), static_cast<int16_t>(area.y),
          static_cast<uint16_t>(area.width), static_cast<uint16_t>(area.height)};
}

// Operations on one area of drawables that are alike. A window counts with its descendants.
class Painter {
 public:
  Painter(const x11::Connection& x, xcb_window_t window, const xcb_get_geometry_reply_t& size)
      : x_(x.get()), window_(window), depth_(size.depth), area_{0, 0, size.width, size.height} {
    const xcb_pixmap_t tile = xcb_generate_id(x_);
    xcb_create_pixmap(x_, depth_, tile, window, kMarkPeriod, kMarkPeriod);
    const std::array<uint32_t, 2> copying{XCB_SUBWINDOW_MODE_INCLUDE_INFERIORS, 0};
    xcb_create_gc(x_, copy_, window, XCB_GC_SUBWINDOW_MODE | XCB_GC_GRAPHICS_EXPOSURES,
                  copying.data());
    std::vector<uint32_t> marks;
    for (int row = 0; row < kMarkPeriod; ++row) {
      for (int column = 0; column < kMarkPeriod; ++column) marks.push_back(MarkAt(column, row));
    }
    xcb_put_image(x_, XCB_IMAGE_FORMAT_Z_PIXMAP, tile, copy_, kMarkPeriod, kMarkPeriod, 0, 0, 0,
                  depth_, marks.size() * sizeof(uint32_t),
                  reinterpret_cast<const uint8_t*>(marks.data()));
    const std::array<uint32_t, 5> flipping{XCB_GX_XOR, XCB_FILL_STYLE_TILED, tile,
                                           XCB_SUBWINDOW_MODE_INCLUDE_INFERIORS, 0};
    xcb_create_gc(x_, flip_, window,
                  XCB_GC_FUNCTION | XCB_GC_FILL_STYLE | XCB_GC_TILE | XCB_GC_SUBWINDOW_MODE |
                      XCB_GC_GRAPHICS_EXPOSURES,
                  flipping.data());
    xcb_free_pixmap(x_, tile);
    const std::array<uint32_t, 3> clearing{XCB_GX_AND, ~kMarkBits,
                                           XCB_SUBWINDOW_MODE_INCLUDE_INFERIORS};
    xcb_create_gc(x_, clear_, window, XCB_GC_FUNCTION | XCB_GC_FOREGROUND | XCB_GC_SUBWINDOW_MODE,
                  clearing.data());
  }
  Painter(const Painter&) = delete;
  Painter& operator=(const Painter&) = delete;
  ~Painter() {
    xcb_free_gc(x_, copy_);
    xcb_free_gc(x_, flip_);
    xcb_free_gc(x_, clear_);
  }

  void Create(xcb_pixmap_t pixmap) const {
    xcb_create_pixmap(x_, depth_, pixmap, window_, area_.width, area_.height);
  }
  void Aim(const PixelRect& area) { area_ = ToXcb(area); }
  void Copy(xcb_drawable_t from, xcb_drawable_t to) const { Apply(copy_, from, to); }
  void Xor(xcb_drawable_t from, xcb_drawable_t to) const { Apply(flip_, from, to); }
  void Mark(xcb_drawable_t drawable) const {
    xcb_poly_fill_rectangle(x_, drawable, clear_, 1, &area_);
    xcb_poly_fill_rectangle(x_, drawable, flip_, 1, &area_);
  }
  void PaintBackgrounds(const std::vector<Part>& parts) const {
    for (const Part& part : parts) {
      const PixelRect common =
          part.place.Intersection({area_.x, area_.y, area_.width, area_.height});
      if (common.empty()) continue;
      const xcb_rectangle_t own = ToXcb(common.Moved(-part.place.x, -part.place.y));
      xcb_clear_area(x_, 0, part.window, own.x, own.y, own.width, own.height);
    }
  }

 private:
  void Apply(xcb_gcontext_t how, xcb_drawable_t from, xcb_drawable_t to) const {
    xcb_copy_area(x_, from, to, how, area_.x, area_.y, area_.x, area_.y, area_.width, area_.height);
  }

  xcb_connection_t* const x_;
  const xcb_window_t window_;
  const uint8_t depth_;
  xcb_rectangle_t area_;
  const xcb_gcontext_t copy_ = xcb_generate_id(x_);
  const xcb_gcontext_t clear_ = xcb_generate_id(x_);
  const xcb_gcontext_t flip_ = xcb_generate_id(x_);
};

}  // namespace

MarkedCopy::~MarkedCopy() {
  xcb_free_pixmap(x_.get(), pixmap_);
  xcb_flush(x_.get());
}

std::optional<Marking> MarkBareParts(const x11::Connection& x, ImageReader& reader,
                                     const std::vector<xcb_window_t>& windows) {
  const xcb_window_t window = windows.front();
  const auto attributes_cookie = xcb_get_window_attributes(x.get(), window);
  const auto size = x.Await(xcb_get_geometry_reply, xcb_get_geometry(x.get(), window));
  const auto attributes = x.Await(xcb_get_window_attributes_reply, attributes_cookie);
  if (!size || !attributes || attributes->map_state != XCB_MAP_STATE_VIEWABLE) return std::nullopt;
  const PixelRect whole{0, 0, size->width, size->height};
  // Nobody could read it.
  if (size->depth < 24 || !ImageReader::CanRead(whole)) return std::nullopt;

  Painter painter(x, window, *size);
  Marking marking{std::make_shared<const MarkedCopy>(x, whole)};
  const xcb_pixmap_t marked = marking.copy->pixmap();
  const MarkedCopy scratch_space(x, whole);
  const xcb_pixmap_t scratch = scratch_space.pixmap();
  painter.Create(marked);
  painter.Create(scratch);
  std::vector<Part> parts;
  {
    const x11::ServerGrab grab(x);
    parts = Locate(x, windows);
    marking.began = xcb_no_operation(x.get()).sequence;
    // X does not tell whether a window has a background, but paints it on request.
    for (int top = 0; top < whole.height; top += kBandHeight) {
      painter.Aim(whole.Intersection({0, top, whole.width, kBandHeight}));
      painter.Copy(window, marked);
      painter.Copy(marked, scratch);
      painter.PaintBackgrounds(parts);
      // Now zero where the window is bare, and elsewhere what turns the background into the
      // content.
      painter.Xor(window, scratch);
      painter.Mark(window);
      painter.PaintBackgrounds(parts);
      painter.Xor(scratch, window);
      painter.Copy(window, scratch);
    }
    marking.ended = xcb_no_operation(x.get()).sequence;
  }
  painter.Aim(whole);
  painter.Mark(marked);
  // A part of another depth is drawn in a pixmap of its own, where its content was not put back.
  if (std::ranges::any_of(parts, [&](const Part& part) { return part.depth != size->depth; })) {
    return marking;
  }
  const auto result = reader.Read(scratch, whole);
  const auto all_marked = reader.Read(marked, whole);
  if (result.ok() && all_marked.ok() && !HasUndrawn(result->pixels, all_marked->pixels)) {
    marking.copy.reset();
  }
  return marking;
}

}  // namespace backseat::capture
