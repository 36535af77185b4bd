#include "input-service/x11/routes/input_holes.h"

#include <xcb/shape.h>

#include <span>

#include "input-service/x11/screen_queries.h"

namespace backseat::x11 {
namespace {

// Their values are the window and then, for a shape, four for each rectangle.
constexpr const char* kShaped = "shaped";
constexpr const char* kUnshaped = "unshaped";

// More than a desktop stacks on one point.
constexpr int kMostCovers = 256;

// A window with no input shape of its own reports this one rectangle.
bool IsDefaultShape(std::span<const xcb_rectangle_t> shape, const xcb_get_geometry_reply_t& size) {
  const int border = size.border_width;
  return shape.size() == 1 && shape[0].x == -border && shape[0].y == -border &&
         shape[0].width == size.width + border && shape[0].height == size.height + border;
}

}  // namespace

InputHoles::~InputHoles() {
  if (covers_.empty()) return;
  for (const Note& cover : covers_) Mend(x_, cover);
  x_.Sync();
  notes_.Set(this, {});
}

bool InputHoles::Open(xcb_window_t frame, xcb_point_t point) {
  for (int i = 0; i < kMostCovers; ++i) {
    const xcb_window_t top = FrameAt(x_, point);
    if (top == XCB_NONE) break;
    if (top == frame) return true;
    if (!Cut(top, point)) break;
  }
  return false;
}

bool InputHoles::Cut(xcb_window_t cover, xcb_point_t point) {
  if (!origins_.contains(cover)) {
    const auto asked = xcb_shape_get_rectangles(x_.get(), cover, XCB_SHAPE_SK_INPUT);
    const auto size = x_.Await(xcb_get_geometry_reply, xcb_get_geometry(x_.get(), cover));
    const auto reply = x_.Await(xcb_shape_get_rectangles_reply, asked);
    if (!size || !reply) return false;
    const std::span<const xcb_rectangle_t> shape(xcb_shape_get_rectangles_rectangles(reply.get()),
                                                 reply->rectangles_len);
    Note& note = covers_.emplace_back(Note{kUnshaped, {cover}});
    if (!IsDefaultShape(shape, *size)) {
      note.kind = kShaped;
      for (const xcb_rectangle_t& part : shape) {
        note.values.insert(note.values.end(), {part.x, part.y, part.width, part.height});
      }
    }
    notes_.Set(this, covers_);
    origins_[cover] = {static_cast<int16_t>(size->x + size->border_width),
                       static_cast<int16_t>(size->y + size->border_width)};
  }
  const xcb_point_t origin = origins_[cover];
  const xcb_rectangle_t hole{static_cast<int16_t>(point.x - origin.x),
                             static_cast<int16_t>(point.y - origin.y), 1, 1};
  xcb_shape_rectangles(x_.get(), XCB_SHAPE_SO_SUBTRACT, XCB_SHAPE_SK_INPUT,
                       XCB_CLIP_ORDERING_UNSORTED, cover, 0, 0, 1, &hole);
  return true;
}

bool InputHoles::IsAbout(const Note& note) {
  return note.kind == kShaped || note.kind == kUnshaped;
}

void InputHoles::Mend(const Connection& x, const Note& note) {
  const std::vector<int64_t>& v = note.values;
  if (v.empty()) return;
  const auto cover = static_cast<xcb_window_t>(v[0]);
  if (note.kind == kUnshaped) {
    xcb_shape_mask(x.get(), XCB_SHAPE_SO_SET, XCB_SHAPE_SK_INPUT, cover, 0, 0, XCB_NONE);
  } else if (note.kind == kShaped) {
    std::vector<xcb_rectangle_t> shape;
    for (size_t i = 1; i + 3 < v.size(); i += 4) {
      shape.push_back({static_cast<int16_t>(v[i]), static_cast<int16_t>(v[i + 1]),
                       static_cast<uint16_t>(v[i + 2]), static_cast<uint16_t>(v[i + 3])});
    }
    xcb_shape_rectangles(x.get(), XCB_SHAPE_SO_SET, XCB_SHAPE_SK_INPUT, XCB_CLIP_ORDERING_UNSORTED,
                         cover, 0, 0, static_cast<uint32_t>(shape.size()), shape.data());
  }
}

}  // namespace backseat::x11
