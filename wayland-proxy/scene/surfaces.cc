#include "wayland-proxy/scene/surfaces.h"

#include <cmath>

namespace backseat::proxy {
namespace {

using std::chrono::milliseconds;
using wayland::SharedMemory;

constexpr int kLongestEdge = 16384;
constexpr size_t kMostBytes = size_t{2} << 30U;
// KWin holds two of a covered window's.
constexpr size_t kMostPictures = 3;
constexpr size_t kMostRegionParts = 4096;
constexpr size_t kMostChildren = 1024;
constexpr Duration kFrameTime = milliseconds(16);
constexpr Duration kPatienceForFrame = milliseconds(50);

struct Pool : State {
  std::shared_ptr<SharedMemory> memory;
};

struct Region : State {
  std::vector<RegionPart> parts;
};

// A wl_subsurface or a wp_viewport.
struct Extension : State {
  Ref<Surface> surface;
};

Surface* SurfaceOf(Call& call) { return call.Self<Extension>().surface.get(); }

bool IsPlain(const Shape& shape) {
  return shape.transform == WL_OUTPUT_TRANSFORM_NORMAL && !shape.source;
}

// `box` in a picture of the size `from`, for one of the size `to`. Rounds outwards.
Box Rescaled(const Box& box, const Box& from, const Box& to) {
  const Box part = box & from;
  if (from == to || part.empty()) return part;
  const double across = 1.0 * to.width / from.width;
  const double down = 1.0 * to.height / from.height;
  const Point corner{static_cast<int>(part.x * across) - 1, static_cast<int>(part.y * down) - 1};
  return to & Box{corner.x, corner.y, static_cast<int>(std::ceil(part.width * across)) + 3,
                  static_cast<int>(std::ceil(part.height * down)) + 3};
}

}  // namespace

struct Surfaces::Buffer : State {
  // An app's.
  std::shared_ptr<SharedMemory> pool;
  size_t offset = 0;
  size_t stride = 0;
  Box size;
  bool opaque = false;
  // A picture's: the compositor may be reading it.
  bool held = false;
};

Box BoxOf(Call& call, size_t first) {
  // Apps say "everything" by the greatest width from the least x.
  const auto span = [&](size_t start) {
    const int64_t from = call[start].integer();
    return std::pair(Tamed(from), Tamed(from + call[start + 2].integer()) - Tamed(from));
  };
  const auto [x, width] = span(first);
  const auto [y, height] = span(first + 1);
  return {x, y, width, height};
}

uint32_t MillisecondsOf(const Clock& clock) {
  return static_cast<uint32_t>(clock.Now().time_since_epoch() / milliseconds(1));
}

Surfaces::Surfaces(Relay& relay, const Clock& clock, Listener listener)
    : relay_(relay), clock_(clock), listener_(std::move(listener)) {
  HookBuffers();
  HookShapes();
  HookSubsurfaces();
  HookCallbacks();
  relay_.OnRequest(wl_surface_interface, "commit", [this](Call& call) {
    call.dropped = true;
    Commit(call.Self<Surface>());
  });
  relay_.OnRequest(wl_surface_interface, "destroy", [this](Call& call) {
    auto& surface = call.Self<Surface>();
    Unlink(surface);
    std::ranges::move(surface.next_callbacks, std::back_inserter(surface.callbacks));
    for (const ObjectPtr& callback : surface.callbacks) relay_.Retire(*callback);
    Blank(surface);
    listener_.painted(surface, std::nullopt);
  });
}

void Surfaces::HookBuffers() {
  relay_.OnEvent(wl_shm_interface, "format", [](Call& call) {
    call.dropped = call[0].word != WL_SHM_FORMAT_ARGB8888 && call[0].word != WL_SHM_FORMAT_XRGB8888;
  });
  relay_.OnRequest(wl_shm_interface, "create_pool", [this](Call& call) {
    call.dropped = true;
    shm_ = call.target.shared_from_this();
    auto& memory = call[0].As<Pool>()->memory;
    if (call[2].integer() > 0)
      memory = SharedMemory::MapUntrusted(call[1].file->get(), call[2].word);
    if (!memory) relay_.Fail("a pool cannot be mapped");
  });
  relay_.OnRequest(wl_shm_pool_interface, "resize", [this](Call& call) {
    if (call[0].integer() < 0 || !call.Self<Pool>().memory->Grow(call[0].word)) {
      relay_.Fail("a pool cannot be resized");
    }
  });
  relay_.OnRequest(wl_shm_pool_interface, "create_buffer", [this](Call& call) {
    Buffer& buffer = *call[0].As<Buffer>();
    buffer.pool = call.Self<Pool>().memory;
    buffer.offset = call[1].word;
    buffer.size = {0, 0, call[2].integer(), call[3].integer()};
    buffer.stride = call[4].word;
    buffer.opaque = call[5].word == WL_SHM_FORMAT_XRGB8888;
    const Box& size = buffer.size;
    if (size.empty() || size.width > kLongestEdge || size.height > kLongestEdge ||
        buffer.stride < size_t{4} * size.width || call[5].word > WL_SHM_FORMAT_XRGB8888 ||
        buffer.offset + (buffer.stride * size.height) > buffer.pool->size()) {
      relay_.Fail("a buffer has an unknown format, an edge over 16384, or no room in its pool");
    }
  });
  relay_.OnEvent(wl_buffer_interface, "release",
                 [](Call& call) { call.Self<Buffer>().held = false; });
  relay_.OnRequest(wl_surface_interface, "attach", [](Call& call) {
    call.dropped = true;
    call.Self<Surface>().attached = call.args;
  });
  for (const auto& [name, field] : {std::pair{"damage", &Surface::damage},
                                    std::pair{"damage_buffer", &Surface::buffer_damage}}) {
    relay_.OnRequest(wl_surface_interface, name, [field = field](Call& call) {
      call.dropped = true;
      Box& damage = call.Self<Surface>().*field;
      damage = damage | BoxOf(call);
    });
  }
}

void Surfaces::HookShapes() {
  for (const bool added : {true, false}) {
    relay_.OnRequest(wl_region_interface, added ? "add" : "subtract", [this, added](Call& call) {
      std::vector<RegionPart>& parts = call.Self<Region>().parts;
      parts.push_back({BoxOf(call), added});
      if (parts.size() > kMostRegionParts) relay_.Fail("a region has over 4096 parts");
    });
  }
  relay_.OnRequest(wl_surface_interface, "set_input_region", [](Call& call) {
    const Region* region = call[0].As<Region>();
    call.Self<Surface>().next_shape.input =
        region != nullptr ? std::optional(region->parts) : std::nullopt;
  });
  relay_.OnRequest(wl_surface_interface, "set_buffer_scale", [](Call& call) {
    call.Self<Surface>().next_shape.scale = std::clamp(call[0].integer(), 1, 16);
  });
  relay_.OnRequest(wl_surface_interface, "set_buffer_transform", [](Call& call) {
    call.Self<Surface>().next_shape.transform = call[0].word % 8;
  });
  relay_.OnRequest(wp_viewporter_interface, "get_viewport",
                   [](Call& call) { call[0].As<Extension>()->surface = call[1].As<Surface>(); });
  const auto on_viewport = [this](const char* name, void (*change)(Call&, Shape&)) {
    relay_.OnRequest(wp_viewport_interface, name, [change](Call& call) {
      if (Surface* surface = SurfaceOf(call)) change(call, surface->next_shape);
    });
  };
  on_viewport("set_source", [](Call& call, Shape& shape) {
    shape.source = {call[0].fixed(), call[1].fixed(), call[2].fixed(), call[3].fixed()};
    if (call[2].fixed() <= 0 || call[3].fixed() <= 0) shape.source.reset();
  });
  on_viewport("set_destination", [](Call& call, Shape& shape) {
    shape.destination = {0, 0, Tamed(call[0].integer()), Tamed(call[1].integer())};
  });
  on_viewport("destroy", [](Call& /*call*/, Shape& shape) {
    shape.source.reset();
    shape.destination = {};
  });
}

// A subsurface's commit counts at once, even where the compositor waits for its parent's. Apps send
// the two together.
void Surfaces::HookSubsurfaces() {
  relay_.OnRequest(wl_subcompositor_interface, "get_subsurface", [this](Call& call) {
    auto* surface = call[1].As<Surface>();
    auto* parent = call[2].As<Surface>();
    int depth = 0;
    for (const Surface* above = parent; above != nullptr && depth < kDeepest;
         above = above->parent.get()) {
      depth += above == surface ? kDeepest : 1;
    }
    if (depth >= kDeepest || surface->parent || parent->children.size() >= kMostChildren) {
      relay_.Fail("a subsurface has two parents, or its tree is a circle or too large");
      return;
    }
    call[0].As<Extension>()->surface = surface;
    surface->parent = parent;
    surface->position = surface->next_position = {};
    parent->children.emplace_back(surface);
  });
  relay_.OnRequest(wl_subsurface_interface, "set_position", [](Call& call) {
    if (Surface* surface = SurfaceOf(call)) {
      surface->next_position = {Tamed(call[0].integer()), Tamed(call[1].integer())};
    }
  });
  for (const bool above : {true, false}) {
    relay_.OnRequest(wl_subsurface_interface, above ? "place_above" : "place_below",
                     [this, above](Call& call) {
                       Surface* surface = SurfaceOf(call);
                       if (surface != nullptr) Restack(*surface, call[0].As<Surface>(), above);
                     });
  }
  relay_.OnRequest(wl_subsurface_interface, "destroy", [this](Call& call) {
    if (Surface* surface = SurfaceOf(call)) Unlink(*surface);
  });
}

void Surfaces::Restack(Surface& surface, Surface* sibling, bool above) {
  Surface* parent = surface.parent.get();
  if (parent == nullptr || sibling == &surface) return;
  if (sibling != parent && sibling->parent.get() != parent) return;
  Unlink(surface);
  std::vector<Ref<Surface>>& children = parent->children;
  const size_t at = sibling == parent ? parent->children_behind
                                      : std::ranges::find(children, sibling, &Ref<Surface>::get) -
                                            children.begin();
  const bool behind = sibling == parent ? !above : at < parent->children_behind;
  children.emplace(children.begin() + at + (above && sibling != parent ? 1 : 0), &surface);
  parent->children_behind += behind ? 1 : 0;
  surface.parent = parent;
}

void Surfaces::Unlink(Surface& surface) {
  Surface* parent = std::exchange(surface.parent, {}).get();
  if (parent == nullptr) return;
  const auto place = std::ranges::find(parent->children, &surface, &Ref<Surface>::get);
  if (std::cmp_less(place - parent->children.begin(), parent->children_behind)) {
    --parent->children_behind;
  }
  parent->children.erase(place);
  listener_.painted(*parent, std::nullopt);
}

void Surfaces::HookCallbacks() {
  relay_.OnRequest(wl_surface_interface, "frame", [](Call& call) {
    call.dropped = true;
    call.Self<Surface>().next_callbacks.push_back(call[0].object);
  });
  relay_.OnRequest(wp_presentation_interface, "feedback", [](Call& call) {
    Surface& surface = *call[0].As<Surface>();
    call.dropped = surface.is_overdue;
    if (call.dropped) surface.next_callbacks.push_back(call[1].object);
  });
}

void Surfaces::Commit(Surface& surface) {
  const Box old_size = surface.Size();
  const Shape old = std::exchange(surface.shape, surface.next_shape);
  bool rearranged = old.source != surface.shape.source || old.transform != surface.shape.transform;
  Box changed;
  if (const std::optional<Args> attached = std::exchange(surface.attached, std::nullopt)) {
    if (auto* buffer = (*attached)[0].As<Buffer>()) {
      changed = TakeBuffer(surface, *buffer);
      relay_.Tell(*buffer->object, "release");
    } else {
      surface.picture.reset();
    }
    surface.unsent = surface.unsent.value_or(Box{}) | changed;
    surface.offset = {Tamed((*attached)[1].integer()), Tamed((*attached)[2].integer())};
  }
  surface.damage = surface.buffer_damage = {};
  for (const Ref<Surface>& child : surface.children) {
    rearranged |= std::exchange(child->position, child->next_position) != child->next_position;
  }
  if (surface.callbacks.empty() && !surface.next_callbacks.empty()) {
    surface.waits_since = clock_.Now();
    if (std::ranges::count(Living(waiting_), &surface) == 0) waiting_.emplace_back(&surface);
  }
  std::ranges::move(std::exchange(surface.next_callbacks, {}),
                    std::back_inserter(surface.callbacks));

  if (listener_.committed(surface)) Present(surface);
  DropPictures(surface);
  if (rearranged || surface.Size() != old_size) {
    listener_.painted(surface, std::nullopt);
  } else if (!changed.empty()) {
    listener_.painted(surface, IsPlain(surface.shape)
                                   ? Rescaled(changed, surface.picture->size, old_size)
                                   : old_size);
  }
}

Box Surfaces::TakeBuffer(Surface& surface, Buffer& buffer) {
  const std::shared_ptr<Picture> last = surface.picture;
  surface.picture = FreePicture(surface, buffer);
  if (!surface.picture) return {};
  Picture& picture = *surface.picture;
  Box changed =
      (surface.buffer_damage & buffer.size) | Rescaled(surface.damage, surface.Size(), buffer.size);
  if (changed.empty() || (!surface.damage.empty() && !IsPlain(surface.shape)) || !last ||
      last->size != picture.size || last->opaque != picture.opaque) {
    changed = buffer.size;
  }
  for (const std::shared_ptr<Picture>& each : surface.pictures) each->stale = each->stale | changed;

  const Box part = std::exchange(picture.stale, {}) & buffer.size;
  const size_t stride = size_t{4} * buffer.size.width;
  const SharedMemory::Rows rows{buffer.offset + (part.y * buffer.stride) + (size_t{4} * part.x),
                                buffer.stride, size_t{4} * part.width,
                                static_cast<size_t>(part.height)};
  std::byte* corner = picture.memory->data() + (part.y * stride) + (size_t{4} * part.x);
  if (!buffer.pool->CopyRows(rows, corner, stride)) relay_.Fail("a pool's file is too short");
  return changed;
}

std::shared_ptr<Picture> Surfaces::FreePicture(Surface& surface, const Buffer& buffer) {
  std::vector<std::shared_ptr<Picture>> fitting;
  for (const std::shared_ptr<Picture>& picture : surface.pictures) {
    if (picture->size != buffer.size || picture->opaque != buffer.opaque) continue;
    if (!picture->buffer->As<Buffer>().held) return picture;
    fitting.push_back(picture);
  }
  // A compositor that holds so many is not showing them.
  if (fitting.size() >= kMostPictures) return fitting[fitting[0] == surface.picture ? 1 : 0];
  std::shared_ptr<Picture> picture = NewPicture(buffer);
  if (picture) surface.pictures.push_back(picture);
  return picture;
}

std::shared_ptr<Picture> Surfaces::NewPicture(const Buffer& buffer) {
  const int stride = 4 * buffer.size.width;
  const int bytes = stride * buffer.size.height;
  std::unique_ptr<SharedMemory> memory =
      bytes_ + bytes <= kMostBytes ? SharedMemory::Create(bytes) : nullptr;
  if (!memory) {
    relay_.Fail("there is no memory for a buffer, or the app's come to over 2 GiB");
    return nullptr;
  }
  bytes_ += bytes;
  const auto pool = std::make_shared<Object>(wl_shm_pool_interface, 1);
  const auto own = std::make_shared<Object>(wl_buffer_interface, 1);
  const uint32_t format = buffer.opaque ? WL_SHM_FORMAT_XRGB8888 : WL_SHM_FORMAT_ARGB8888;
  relay_.Ask(*shm_, "create_pool", {pool, memory->TakeFile(), bytes});
  relay_.Ask(*pool, "create_buffer",
             {own, 0, buffer.size.width, buffer.size.height, stride, format});
  relay_.Ask(*pool, "destroy");
  return std::make_shared<Picture>(
      Picture{std::move(memory), buffer.size, buffer.opaque, own, buffer.size});
}

void Surfaces::DropPictures(Surface& surface) {
  const Picture* present = surface.picture.get();
  std::erase_if(surface.pictures, [&](const std::shared_ptr<Picture>& picture) {
    if (present != nullptr && picture->size == present->size &&
        picture->opaque == present->opaque) {
      return false;
    }
    relay_.Ask(*picture->buffer, "destroy");
    bytes_ -= picture->memory->size();
    return true;
  });
}

void Surfaces::Blank(Surface& surface) {
  surface.picture.reset();
  surface.unsent.reset();
  DropPictures(surface);
}

void Surfaces::Present(Surface& surface) {
  Object& object = *surface.object;
  if (const std::optional<Box> changed = std::exchange(surface.unsent, std::nullopt)) {
    const ObjectPtr buffer = surface.picture ? surface.picture->buffer : nullptr;
    if (buffer) buffer->As<Buffer>().held = true;
    relay_.Ask(object, "attach", {buffer, surface.offset.x, surface.offset.y});
    const bool in_pixels = object.version >= WL_SURFACE_DAMAGE_BUFFER_SINCE_VERSION;
    Box box = surface.Size();
    if (buffer && in_pixels) box = *changed & surface.picture->size;
    if (buffer && !in_pixels && IsPlain(surface.shape)) {
      box = Rescaled(*changed, surface.picture->size, box);
    }
    relay_.Ask(object, in_pixels ? "damage_buffer" : "damage",
               {box.x, box.y, box.width, box.height});
  }
  if (!surface.callbacks.empty() && !std::exchange(surface.awaits_frame, true)) {
    relay_.Ask(object, "frame", {Relay::Callback([this, waiter = Ref(&surface)] {
                 if (!waiter) return;
                 waiter->awaits_frame = waiter->is_overdue = false;
                 Answer(*waiter.get());
               })});
  }
  relay_.Ask(object, "commit");
}

void Surfaces::Answer(Surface& surface) {
  for (const ObjectPtr& callback : std::exchange(surface.callbacks, {})) {
    if (callback->type == &wl_callback_interface) {
      relay_.Tell(*callback, "done", {MillisecondsOf(clock_)});
    } else {
      relay_.Tell(*callback, "discarded");
    }
    relay_.Retire(*callback);
  }
}

std::optional<Instant> Surfaces::Pump(bool in_a_hurry) {
  std::optional<Instant> next;
  for (Surface* surface : Living(waiting_)) {
    if (surface->callbacks.empty()) continue;
    const Instant due =
        surface->waits_since + (in_a_hurry || surface->is_overdue ? kFrameTime : kPatienceForFrame);
    if (due > clock_.Now()) {
      next = std::min(due, next.value_or(due));
    } else {
      surface->is_overdue = true;
      Answer(*surface);
    }
  }
  return next;
}

}  // namespace backseat::proxy
