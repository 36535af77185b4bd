#include "clients/mirror/x11/tile_window.h"

#include <xcb/shape.h>

#include <array>
#include <cmath>
#include <string_view>
#include <vector>

#include "clients/mirror/x11/cairo_canvas.h"
#include "common/x11/top_levels.h"

namespace backseat::mirror {
namespace {

using namespace std::string_view_literals;

void SetText(const x11::Connection& x, xcb_window_t window, xcb_atom_t name,
             std::string_view text) {
  xcb_change_property(x.get(), XCB_PROP_MODE_REPLACE, window, name, XCB_ATOM_STRING, 8,
                      static_cast<uint32_t>(text.size()), text.data());
}

// The tile's outline, row by row where it is round.
std::vector<xcb_rectangle_t> RowsOf(Size size) {
  std::vector<xcb_rectangle_t> rows;
  const auto add = [&](double inset, double y, double height) {
    rows.push_back({static_cast<int16_t>(kMargin + inset), static_cast<int16_t>(kMargin + y),
                    static_cast<uint16_t>(size.width - (2 * inset)),
                    static_cast<uint16_t>(height)});
  };
  for (int y = 0; y < kRadius; ++y) {
    const double rise = kRadius - y - 0.5;
    const double inset = std::round(kRadius - std::sqrt((kRadius * kRadius) - (rise * rise)));
    add(inset, y, 1);
    add(inset, size.height - y - 1, 1);
  }
  add(0, kRadius, size.height - (2 * kRadius));
  return rows;
}

}  // namespace

void MarkAsOurs(const x11::Connection& x, xcb_window_t window) {
  SetText(x, window, x.Atom(x11::kOwnWindowProperty), "1");
}

TileWindow::TileWindow(const x11::Connection& x, xcb_window_t parent)
    : x_(x), id_(xcb_generate_id(x.get())), colormap_(xcb_generate_id(x.get())) {
  // The deepest visual is the one with an alpha channel, if there is one.
  for (auto depths = xcb_screen_allowed_depths_iterator(&x.screen()); depths.rem > 0;
       xcb_depth_next(&depths)) {
    if (depths.data->visuals_len == 0 || depths.data->depth <= depth_) continue;
    depth_ = depths.data->depth;
    visual_ = xcb_depth_visuals(depths.data);
  }
  xcb_create_colormap(x.get(), XCB_COLORMAP_ALLOC_NONE, colormap_, x.root(), visual_->visual_id);
  constexpr uint32_t kEvents =
      XCB_EVENT_MASK_BUTTON_PRESS | XCB_EVENT_MASK_BUTTON_RELEASE | XCB_EVENT_MASK_POINTER_MOTION;
  const std::array<uint32_t, 4> values = {0, 1, kEvents, colormap_};
  xcb_create_window(
      x.get(), depth_, id_, parent, 0, 0, 1, 1, 0, XCB_WINDOW_CLASS_INPUT_OUTPUT,
      visual_->visual_id,
      XCB_CW_BORDER_PIXEL | XCB_CW_OVERRIDE_REDIRECT | XCB_CW_EVENT_MASK | XCB_CW_COLORMAP,
      values.data());
  MarkAsOurs(x, id_);
  SetText(x, id_, XCB_ATOM_WM_NAME, "Backseat mirror");
  SetText(x, id_, XCB_ATOM_WM_CLASS, "backseat-mirror\0Backseat\0"sv);
  // sway gives the keyboard even to a window that it does not manage, unless that has such a type.
  const xcb_atom_t type = x.Atom("_NET_WM_WINDOW_TYPE_UTILITY");
  xcb_change_property(x.get(), XCB_PROP_MODE_REPLACE, id_, x.Atom("_NET_WM_WINDOW_TYPE"),
                      XCB_ATOM_ATOM, 32, 1, &type);
  // Compositors add no shadow of their own to a window that says it draws one.
  constexpr auto kExtent = static_cast<uint32_t>(kMargin);
  const std::array<uint32_t, 4> extents = {kExtent, kExtent, kExtent, kExtent};
  xcb_change_property(x.get(), XCB_PROP_MODE_REPLACE, id_, x.Atom("_GTK_FRAME_EXTENTS"),
                      XCB_ATOM_CARDINAL, 32, extents.size(), extents.data());
}

TileWindow::~TileWindow() {
  xcb_destroy_window(x_.get(), id_);
  xcb_free_colormap(x_.get(), colormap_);
}

void TileWindow::Show(const Sheet& sheet, bool blends) {
  const bool repaint = !shown_ || shown_->look != sheet.look;
  if (repaint) Paint(sheet.look);
  if (!shown_ || shown_->frame != sheet.frame) {
    const DesktopRect& frame = sheet.frame;
    const std::array values = {static_cast<int32_t>(frame.x), static_cast<int32_t>(frame.y),
                               static_cast<int32_t>(frame.width),
                               static_cast<int32_t>(frame.height)};
    xcb_configure_window(x_.get(), id_,
                         XCB_CONFIG_WINDOW_X | XCB_CONFIG_WINDOW_Y | XCB_CONFIG_WINDOW_WIDTH |
                             XCB_CONFIG_WINDOW_HEIGHT,
                         values.data());
  }
  if (!shown_ || shown_->look.size != sheet.look.size || blends_ != blends ||
      shown_->takes_input != sheet.takes_input) {
    Shape(sheet, blends);
  }
  if (repaint) xcb_clear_area(x_.get(), 0, id_, 0, 0, 0, 0);
  if (!shown_) xcb_map_window(x_.get(), id_);
  shown_ = sheet;
  blends_ = blends;
}

// The picture becomes the window's background, which the server itself restores when it is
// uncovered.
void TileWindow::Paint(const TileLook& look) const {
  const Surface image = RenderTile(look);
  const int width = cairo_image_surface_get_width(image.get());
  const int height = cairo_image_surface_get_height(image.get());
  const xcb_pixmap_t pixmap = xcb_generate_id(x_.get());
  const xcb_gcontext_t context = xcb_generate_id(x_.get());
  xcb_create_pixmap(x_.get(), depth_, pixmap, x_.root(), width, height);
  xcb_create_gc(x_.get(), context, pixmap, 0, nullptr);
  xcb_put_image(x_.get(), XCB_IMAGE_FORMAT_Z_PIXMAP, pixmap, context, width, height, 0, 0, 0,
                depth_, width * height * 4, cairo_image_surface_get_data(image.get()));
  xcb_change_window_attributes(x_.get(), id_, XCB_CW_BACK_PIXMAP, &pixmap);
  xcb_free_gc(x_.get(), context);
  xcb_free_pixmap(x_.get(), pixmap);
}

void TileWindow::Shape(const Sheet& sheet, bool blends) const {
  const std::vector<xcb_rectangle_t> rows = RowsOf(sheet.look.size);
  const auto set = [&](xcb_shape_kind_t kind, size_t count) {
    xcb_shape_rectangles(x_.get(), XCB_SHAPE_SO_SET, kind, XCB_CLIP_ORDERING_UNSORTED, id_, 0, 0,
                         static_cast<uint32_t>(count), rows.data());
  };
  set(XCB_SHAPE_SK_INPUT, sheet.takes_input ? rows.size() : 0);
  if (blends && depth_ == 32) {
    xcb_shape_mask(x_.get(), XCB_SHAPE_SO_SET, XCB_SHAPE_SK_BOUNDING, id_, 0, 0, XCB_NONE);
  } else {
    set(XCB_SHAPE_SK_BOUNDING, rows.size());
  }
}

}  // namespace backseat::mirror
