#include "wayland-proxy/scene/window.h"

#include <ranges>

namespace backseat::proxy {
namespace {

// Some apps make the invisible borders of their windows of subsurfaces.
constexpr int kWidestBorder = 12;

Box BoxAround(const std::vector<Placed>& surfaces) {
  Box box;
  for (const Placed& placed : surfaces) box = box | placed.box;
  return box;
}

bool TakesInput(const Surface& surface) {
  return !surface.shape.input || std::ranges::any_of(*surface.shape.input, [](const auto& part) {
    return part.added && !part.box.empty();
  });
}

// Not a border, a title bar, the page of a browser or a video.
bool ServesAsPopup(const Surface& child, const Box& box, const Layer& window) {
  if (std::min(box.width, box.height) <= kWidestBorder || box.Covers(window.bounds)) return false;
  if (!(window.bounds | window.surface_box).Covers(box)) return true;
  return TakesInput(child) && box.width < window.bounds.width &&
         !(box & window.surface_box).empty();
}

}  // namespace

Window* Window::Root() {
  Window* window = this;
  for (int depth = 0; window != nullptr && window->IsPopup(); ++depth) {
    window = depth < kDeepest ? window->parent.get() : nullptr;
  }
  return window;
}

Box Window::Geometry() const {
  const Box whole = surface ? BoxAround(Flatten(*surface.get(), {})) : Box{};
  return (geometry & whole).empty() ? whole : geometry & whole;
}

Box Window::Bounds() const {
  Point origin;
  const Window* window = this;
  for (int depth = 0; window != nullptr && window->IsPopup() && depth < kDeepest; ++depth) {
    origin = origin + window->place.origin();
    window = window->parent.get();
  }
  return Geometry().At(origin);
}

std::vector<Layer> LayersOf(Window& window) {
  Surface& root = *window.surface.get();
  const Box bounds = window.Bounds();
  const Box own = root.Size().At(bounds.origin() - window.Geometry().origin());
  std::vector<Layer> layers{
      {window.id, bounds, own, Flatten(root, own.origin()), window.grabs || TakesInput(root)}};
  for (const Ref<Surface>& child : root.children | std::views::drop(root.children_behind)) {
    const Box box = child->Size().At(own.origin() + child->position);
    if (!ServesAsPopup(*child.get(), box, layers.front())) continue;
    Layer layer{child->id, box, box, Flatten(*child.get(), box.origin()), TakesInput(*child.get())};
    std::erase_if(layers.front().surfaces, [&](const Placed& placed) {
      return std::ranges::count(layer.surfaces, placed.surface, &Placed::surface) > 0;
    });
    layers.push_back(std::move(layer));
  }
  return layers;
}

std::optional<Placed> SurfaceAt(const std::vector<Layer>& layers, Point point) {
  for (size_t i = layers.size(); i-- > 0;) {
    // A popup's shadow is in no picture, so it must not take a click that is meant for what it
    // hides.
    if (!layers[i].bounds.Contains(point)) continue;
    for (const Placed& placed : std::views::reverse(layers[i].surfaces)) {
      if (placed.surface->TakesInputAt(point - placed.box.origin())) return placed;
    }
  }
  return std::nullopt;
}

Window* RootOf(Surface* surface) {
  while (surface != nullptr && surface->parent) surface = surface->parent.get();
  return surface != nullptr && surface->window ? surface->window->Root() : nullptr;
}

}  // namespace backseat::proxy
