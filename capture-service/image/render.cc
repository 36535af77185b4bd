#include "capture-service/image/render.h"

#include <libyuv/planar_functions.h>

#include <cmath>
#include <limits>
#include <utility>

#include "absl/strings/str_cat.h"
#include "capture-service/image/encoders.h"
#include "capture-service/image/marks.h"
#include "capture-service/image/scaler.h"
#include "common/base/status_macros.h"

namespace backseat::capture {
namespace {

// Rectangles in this file count from the top left of the frame's first layer.
PixelRect Place(const Frame& frame, const DesktopRect& area) {
  return PixelsUnder(area, frame.layers.front().bounds, frame.scale);
}

PixelRect Place(const Frame& frame, const Layer& layer) {
  const PixelRect corner = Place(frame, layer.bounds);
  return layer.pixels.rect().Moved(corner.x, corner.y);
}

PixelRect WholeArea(const Frame& frame) {
  PixelRect area;
  for (const Layer& layer : frame.layers) area = area.Union(Place(frame, layer));
  return area;
}

absl::StatusOr<PixelRect> AreaToShow(const Frame& frame, const ipc::v1::CaptureRequest& request) {
  PixelRect area = WholeArea(frame);
  if (!request.has_region()) return area;
  const auto region = DesktopRect::From(request.region());
  const bool finite = std::isfinite(region.right()) && std::isfinite(region.bottom());
  area = finite && !region.empty() ? area.Intersection(Place(frame, region)) : PixelRect{};
  if (area.empty()) {
    return absl::OutOfRangeError("the region lies outside the target; observe it again");
  }
  return area;
}

Pixels Compose(const Frame& frame, const PixelRect& area) {
  if (frame.layers.size() == 1) return frame.layers.front().pixels.Crop(area);
  Pixels canvas = Pixels::Backdrop(area.width, area.height);
  for (const Layer& layer : frame.layers) {
    const PixelRect place = Place(frame, layer);
    const Pixels from = layer.pixels.Crop(area.Moved(-place.x, -place.y));
    const Pixels to = canvas.Crop(place.Moved(-area.x, -area.y));
    if (layer.translucent) {
      libyuv::ARGBBlend(from.bytes(), from.stride_bytes(), to.bytes(), to.stride_bytes(),
                        to.bytes(), to.stride_bytes(), to.width(), to.height());
    } else {
      from.CopyTo(to);
    }
  }
  return canvas;
}

DesktopRect OnDesktop(const Frame& frame, const PixelRect& area) {
  const DesktopRect& origin = frame.layers.front().bounds;
  return {origin.x + (area.x / frame.scale), origin.y + (area.y / frame.scale),
          area.width / frame.scale, area.height / frame.scale};
}

Pixels WithMarks(const Pixels& pixels, const ipc::v1::CaptureRequest& request,
                 const DesktopRect& bounds, double scale) {
  if (request.marks().empty() && request.covers().empty()) return pixels;
  std::vector<Mark> marks;
  for (const ipc::v1::Mark& mark : request.marks()) {
    marks.push_back({PixelsUnder(DesktopRect::From(mark.bounds()), bounds, scale), mark.label()});
  }
  Pixels marked = pixels.Clone();
  for (const v1::Rect& cover : request.covers()) {
    constexpr uint32_t kGrey = 0xff808080;
    marked.Fill(PixelsUnder(DesktopRect::From(cover), bounds, scale).Intersection(marked.rect()),
                kGrey);
  }
  // On a dense display, labels stay as large as the app's own text.
  DrawMarks(marked, marks, std::max(1, static_cast<int>(std::lround(scale))));
  return marked;
}

Scaling FirstScaling(const PixelRect& area, const v1::ImageOptions& options) {
  const Scaling limited = FitWithin(area, options.max_edge(), options.max_pixels());
  if (!options.has_canvas()) return limited;
  const int64_t longest = std::max(area.width, area.height);
  const int64_t edge =
      std::min({int64_t{limited.LongEdge()}, longest * options.canvas().width() / area.width,
                longest * options.canvas().height() / area.height});
  return FitWithin(area, static_cast<uint32_t>(edge), 0);
}

Pixels Padded(const Pixels& picture, const v1::ImageOptions& options) {
  if (!options.has_canvas()) return picture;
  Pixels padded = Pixels::Backdrop(static_cast<int>(options.canvas().width()),
                                   static_cast<int>(options.canvas().height()));
  picture.CopyTo(padded.Crop(picture.rect()));
  return padded;
}

// Dense text takes up to about half a byte for a pixel, and a photo two or three.
bool IsPhoto(const Pixels& picture, size_t png_bytes) {
  constexpr size_t kSmallFile = 100'000;
  return png_bytes > kSmallFile &&
         std::cmp_greater(png_bytes, int64_t{picture.width()} * picture.height());
}

}  // namespace

Flattened Flatten(const Frame& frame) {
  const PixelRect area = WholeArea(frame);
  return {Compose(frame, area), OnDesktop(frame, area)};
}

absl::StatusOr<ipc::v1::CaptureResponse> Render(const Frame& frame,
                                                const ipc::v1::CaptureRequest& request,
                                                PngEncoder& png, RowHashes* known) {
  ASSIGN_OR_RETURN(const PixelRect area, AreaToShow(frame, request));
  const Pixels native = Compose(frame, area);
  const DesktopRect bounds = OnDesktop(frame, area);
  bool jpeg = request.image().format() == v1::IMAGE_FORMAT_JPEG;
  const size_t max_bytes =
      request.max_bytes() == 0 ? std::numeric_limits<size_t>::max() : request.max_bytes();

  Scaling scaling = FirstScaling(area, request.image());
  Pixels picture;
  Encoded encoded;
  while (true) {
    picture =
        Padded(WithMarks(Scale(native, scaling), request, bounds, frame.scale * scaling.factor),
               request.image());
    const Pixels& first = frame.layers.front().pixels;
    const bool as_read = picture.bytes() == first.bytes() && picture.rect() == first.rect();
    ASSIGN_OR_RETURN(encoded, jpeg ? EncodeJpeg(picture, max_bytes)
                                   : png.Encode(picture, max_bytes, as_read ? known : nullptr));
    if (!jpeg && request.image().format() == v1::IMAGE_FORMAT_AUTO &&
        (encoded.size > max_bytes || IsPhoto(picture, encoded.size))) {
      jpeg = true;
      ASSIGN_OR_RETURN(encoded, EncodeJpeg(picture, max_bytes));
    }
    if (encoded.size <= max_bytes) break;
    if (scaling.LongEdge() == 1) {
      return absl::ResourceExhaustedError(
          absl::StrCat("no image fits in ", max_bytes, " bytes; raise image.max_reply_bytes"));
    }
    // The size goes roughly with the area. Aiming a little low saves another round.
    const double shrink =
        0.95 * std::sqrt(static_cast<double>(max_bytes) / static_cast<double>(encoded.size));
    scaling = FitWithin(area, std::max(1, static_cast<int>(scaling.LongEdge() * shrink)), 0);
  }

  ipc::v1::CaptureResponse response;
  *response.mutable_target() = frame.target;
  v1::Image& image = *response.mutable_image();
  image.set_format(jpeg ? v1::IMAGE_FORMAT_JPEG : v1::IMAGE_FORMAT_PNG);
  image.set_width(picture.width());
  image.set_height(picture.height());
  image.set_data(std::move(encoded.data));
  *response.mutable_frame()->mutable_bounds() = bounds.ToProto();
  response.mutable_frame()->set_scale(frame.scale * scaling.factor);
  response.mutable_frame()->set_display_id(frame.display_id);
  for (size_t i = frame.layers.size() - 1; i > 0; --i) {
    const DesktopRect& popup = frame.layers[i].bounds;
    if (!popup.Intersection(bounds).empty()) *response.add_popups() = popup.ToProto();
  }
  return response;
}

}  // namespace backseat::capture
