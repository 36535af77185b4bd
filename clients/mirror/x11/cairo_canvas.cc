#include "clients/mirror/x11/cairo_canvas.h"

#include <pango/pangocairo.h>
#include <turbojpeg.h>

#include <cmath>
#include <cstring>
#include <numbers>
#include <string_view>

namespace backseat::mirror {
namespace {

class CairoCanvas final : public Canvas {
 public:
  explicit CairoCanvas(cairo_surface_t* surface) : cairo_(cairo_create(surface)) {
    cairo_translate(cairo_, kMargin, kMargin);
    cairo_set_line_cap(cairo_, CAIRO_LINE_CAP_ROUND);
  }
  CairoCanvas(const CairoCanvas&) = delete;
  CairoCanvas& operator=(const CairoCanvas&) = delete;
  ~CairoCanvas() override { cairo_destroy(cairo_); }

  void Fill(const TileRect& rect, double radius, Color color) override {
    Trace(rect, radius);
    Use(color);
    cairo_fill(cairo_);
  }

  void Outline(const TileRect& rect, double radius, double width, Color color) override {
    Trace(rect, radius);
    Stroke(width, color);
  }

  void Line(TilePoint from, TilePoint to, double width, Color color) override {
    cairo_move_to(cairo_, from.x, from.y);
    cairo_line_to(cairo_, to.x, to.y);
    Stroke(width, color);
  }

  void Draw(const Picture& picture, const TileRect& rect) override {
    // Cairo only reads a source.
    auto* bytes = reinterpret_cast<unsigned char*>(const_cast<uint32_t*>(picture.pixels.data()));
    const Surface source(cairo_image_surface_create_for_data(
        bytes, picture.translucent ? CAIRO_FORMAT_ARGB32 : CAIRO_FORMAT_RGB24, picture.width,
        picture.height, picture.width * 4));
    cairo_save(cairo_);
    cairo_translate(cairo_, rect.x, rect.y);
    cairo_scale(cairo_, rect.width / picture.width, rect.height / picture.height);
    cairo_set_source_surface(cairo_, source.get(), 0, 0);
    cairo_pattern_set_extend(cairo_get_source(cairo_), CAIRO_EXTEND_PAD);
    cairo_rectangle(cairo_, 0, 0, picture.width, picture.height);
    cairo_fill(cairo_);
    cairo_restore(cairo_);
  }

  void Write(const std::string& text, const TileRect& rect, double size, Color color) override {
    PangoLayout* layout = pango_cairo_create_layout(cairo_);
    PangoFontDescription* font = pango_font_description_from_string("Sans Medium");
    pango_font_description_set_absolute_size(font, size * PANGO_SCALE);
    pango_layout_set_font_description(layout, font);
    pango_font_description_free(font);
    pango_layout_set_single_paragraph_mode(layout, TRUE);
    pango_layout_set_ellipsize(layout, PANGO_ELLIPSIZE_END);
    pango_layout_set_width(layout, pango_units_from_double(rect.width));
    pango_layout_set_text(layout, text.c_str(), -1);
    int height = 0;
    pango_layout_get_pixel_size(layout, nullptr, &height);
    cairo_move_to(cairo_, rect.x, std::round(rect.y + ((rect.height - height) / 2)));
    Use(color);
    pango_cairo_show_layout(cairo_, layout);
    cairo_new_path(cairo_);
    g_object_unref(layout);
  }

  void Clip(const TileRect& rect, double radius) override {
    Trace(rect, radius);
    cairo_clip(cairo_);
  }

 private:
  void Trace(const TileRect& rect, double radius) {
    constexpr double kQuarter = std::numbers::pi / 2;
    cairo_new_sub_path(cairo_);
    cairo_arc(cairo_, rect.right() - radius, rect.bottom() - radius, radius, 0, kQuarter);
    cairo_arc(cairo_, rect.x + radius, rect.bottom() - radius, radius, kQuarter, 2 * kQuarter);
    cairo_arc(cairo_, rect.x + radius, rect.y + radius, radius, 2 * kQuarter, 3 * kQuarter);
    cairo_arc(cairo_, rect.right() - radius, rect.y + radius, radius, 3 * kQuarter, 4 * kQuarter);
    cairo_close_path(cairo_);
  }

  void Use(Color color) {
    cairo_set_source_rgba(cairo_, color.red(), color.green(), color.blue(), color.alpha);
  }

  void Stroke(double width, Color color) {
    cairo_set_line_width(cairo_, width);
    Use(color);
    cairo_stroke(cairo_);
  }

  cairo_t* cairo_;
};

bool DecodePng(std::string_view file, Picture& picture) {
  const auto read = [](void* rest, unsigned char* into, unsigned size) {
    auto& bytes = *static_cast<std::string_view*>(rest);
    if (bytes.size() < size) return CAIRO_STATUS_READ_ERROR;
    std::memcpy(into, bytes.data(), size);
    bytes.remove_prefix(size);
    return CAIRO_STATUS_SUCCESS;
  };
  const Surface decoded(cairo_image_surface_create_from_png_stream(read, &file));
  if (cairo_image_surface_get_width(decoded.get()) != picture.width ||
      cairo_image_surface_get_height(decoded.get()) != picture.height ||
      cairo_image_surface_get_stride(decoded.get()) != picture.width * 4) {
    return false;
  }
  std::memcpy(picture.pixels.data(), cairo_image_surface_get_data(decoded.get()),
              picture.pixels.size() * 4);
  return true;
}

bool DecodeJpeg(std::string_view file, Picture& picture) {
  const std::unique_ptr<void, int (*)(tjhandle)> decoder(tjInitDecompress(), tjDestroy);
  return tjDecompress2(decoder.get(), reinterpret_cast<const unsigned char*>(file.data()),
                       file.size(), reinterpret_cast<unsigned char*>(picture.pixels.data()),
                       picture.width, picture.width * 4, picture.height, TJPF_BGRX, 0) == 0;
}

}  // namespace

Surface RenderTile(const TileLook& look) {
  Surface image(cairo_image_surface_create(CAIRO_FORMAT_ARGB32,
                                           static_cast<int>(look.size.width + (2 * kMargin)),
                                           static_cast<int>(look.size.height + (2 * kMargin))));
  CairoCanvas canvas(image.get());
  PaintTile(look, canvas);
  return image;
}

bool DecodeInto(const v1::Image& image, Picture& picture) {
  return (image.format() == v1::IMAGE_FORMAT_JPEG ? DecodeJpeg : DecodePng)(image.data(), picture);
}

}  // namespace backseat::mirror
