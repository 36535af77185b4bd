#include "capture-service/service/masked_frames.h"

#include <libyuv/scale_argb.h>

#include <map>
#include <ranges>

#include "capture-service/backend.h"
#include "capture-service/image/render.h"
#include "common/base/status_macros.h"
#include "common/model/app_filter.h"
#include "common/model/windows.h"

namespace backseat::capture {
namespace {

Layer Blank(SurfaceId surface, const DesktopRect& bounds, double scale) {
  const PixelRect size = PixelsUnder(bounds, bounds, scale);
  return {surface, bounds, Pixels::Backdrop(size.width, size.height)};
}

// For a window that mostly lies on a display of another density.
Layer AtScale(const Layer& layer, double scale) {
  Layer scaled = Blank(layer.surface, layer.bounds, scale);
  scaled.translucent = layer.translucent;
  const Pixels& from = layer.pixels;
  const Pixels& to = scaled.pixels;
  libyuv::ARGBScale(from.bytes(), from.stride_bytes(), from.width(), from.height(), to.bytes(),
                    to.stride_bytes(), to.width(), to.height(), libyuv::kFilterBilinear);
  return scaled;
}

}  // namespace

absl::StatusOr<Frame> MaskedFrames::Read(const ipc::v1::Target& target, When when) {
  if (!target.has_display() || !target.has_apps()) return frames_.Read(target, when);
  ASSIGN_OR_RETURN(const ipc::v1::DesktopFacts desktop, windows_.ReadFacts());
  const uint32_t id = target.display().id();
  ASSIGN_OR_RETURN(const v1::Display display, FindDisplay(desktop.displays(), id));
  const AppFilter apps = AppFilter::From(target.apps());
  const auto bounds = DesktopRect::From(display.bounds());
  Frame frame;
  frame.target = target;
  *frame.target.mutable_display() = display;
  frame.display_id = id;
  frame.scale = display.scale();

  // Each window brings its popups.
  std::map<uint64_t, Layer> readable;
  for (const ipc::v1::WindowFacts& facts : desktop.windows()) {
    const DesktopRect shown = DesktopRect::From(facts.window().bounds()).Intersection(bounds);
    if (!facts.on_screen() || !IsOrdinary(facts) || !(facts.alpha() > 0) || shown.empty()) continue;
    const uint64_t number = facts.window().id();
    // The mirror may show any app.
    if (!facts.shareable() || facts.ours()) continue;
    if (!apps.Allows(facts, desktop)) {
      readable.try_emplace(number, Blank({SurfaceId::Kind::kWindow, number}, shown, frame.scale));
      continue;
    }
    ipc::v1::Target window;
    *window.mutable_window() = facts.window();
    const absl::StatusOr<Frame> own = frames_.Read(window, when);
    if (absl::IsNotFound(own.status())) continue;
    RETURN_IF_ERROR(own.status());
    for (const Layer& layer : own->layers) {
      frame.merged.push_back(layer.surface);
      readable[layer.surface.number] =
          own->scale == frame.scale ? layer : AtScale(layer, frame.scale);
    }
  }

  frame.layers.push_back(Blank({SurfaceId::Kind::kDisplay, id}, bounds, frame.scale));
  for (const ipc::v1::WindowFacts& facts : std::views::reverse(desktop.windows())) {
    const auto layer = readable.find(facts.window().id());
    if (layer != readable.end() && (IsOrdinary(facts) || apps.Allows(facts, desktop))) {
      frame.layers.push_back(layer->second);
    }
  }
  const Flattened whole = Flatten(frame);
  frame.layers.front().pixels = whole.pixels.Crop(PixelsUnder(bounds, whole.bounds, frame.scale));
  frame.layers.resize(1);
  return frame;
}

}  // namespace backseat::capture
