#include "capture-service/change/reference.h"

#include <algorithm>
#include <cstring>

namespace backseat::capture {
namespace {

// Raise it when the layout or the fingerprint's hash changes.
constexpr uint8_t kVersion = 3;

class Writer {
 public:
  template <typename T>
  void Put(const T& value) {
    bytes_.append(reinterpret_cast<const char*>(&value), sizeof(T));
  }

  template <typename T>
  void PutAll(std::span<const T> values) {
    Put(static_cast<uint32_t>(values.size()));
    bytes_.append(reinterpret_cast<const char*>(values.data()), values.size_bytes());
  }

  std::string Finish() && { return std::move(bytes_); }

 private:
  std::string bytes_;
};

// Gives zeros once the bytes have run out.
class Reader {
 public:
  explicit Reader(absl::string_view bytes) : bytes_(bytes) {}

  bool ended_exactly() const { return !overran_ && bytes_.empty(); }

  template <typename T>
  T Get() {
    T value{};
    if (Has(sizeof(T))) Take(&value, sizeof(T));
    return value;
  }

  template <typename T>
  std::vector<T> GetAll() {
    const size_t count = Get<uint32_t>();
    if (count == 0 || !Has(count * sizeof(T))) return {};
    std::vector<T> values(count);
    Take(values.data(), count * sizeof(T));
    return values;
  }

 private:
  bool Has(size_t size) {
    overran_ = overran_ || size > bytes_.size();
    return !overran_;
  }

  void Take(void* into, size_t size) {
    std::memcpy(into, bytes_.data(), size);
    bytes_.remove_prefix(size);
  }

  absl::string_view bytes_;
  bool overran_ = false;
};

absl::Status Malformed() {
  return absl::InvalidArgumentError("the reference is not one of this version; observe again");
}

}  // namespace

Reference Reference::Of(const Frame& frame) {
  Reference reference{frame.scale, {}, frame.app_windows};
  for (const capture::Layer& layer : frame.layers) {
    reference.layers.push_back(
        {layer.surface, layer.bounds, Fingerprint(layer.pixels), CellMask(), layer.tooltip});
  }
  return reference;
}

Reference Reference::WithMotion(const MotionHistory& history) const {
  Reference reference = *this;
  reference.motion_time = history.NowMs();
  for (Layer& layer : reference.layers) {
    layer.stirring =
        history.Moving(layer.surface, layer.fingerprint.rect(), MotionHistory::Level::kStirring);
  }
  return reference;
}

std::vector<SurfaceId> Reference::Surfaces() const {
  std::vector<SurfaceId> surfaces;
  surfaces.reserve(layers.size());
  for (const Layer& layer : layers) surfaces.push_back(layer.surface);
  return surfaces;
}

const Reference::Layer* Reference::Find(SurfaceId surface) const {
  const auto found = std::ranges::find(layers, surface, &Layer::surface);
  return found == layers.end() ? nullptr : &*found;
}

bool Reference::HasLayoutOf(const Reference& other) const {
  return app_windows == other.app_windows &&
         std::ranges::equal(layers, other.layers, [](const Layer& a, const Layer& b) {
           return a.surface == b.surface && a.bounds == b.bounds &&
                  a.fingerprint.rect() == b.fingerprint.rect();
         });
}

bool Reference::ShowsSameAs(const Reference& other) const {
  return HasLayoutOf(other) &&
         std::ranges::equal(layers, other.layers, [](const Layer& a, const Layer& b) {
           return std::ranges::equal(a.fingerprint.tiles(), b.fingerprint.tiles());
         });
}

std::string Reference::Serialize() const {
  Writer writer;
  writer.Put(kVersion);
  writer.Put(scale);
  writer.Put(presence);
  writer.Put(motion_time);
  writer.PutAll<uint64_t>(app_windows);
  writer.Put(static_cast<uint32_t>(layers.size()));
  for (const Layer& layer : layers) {
    writer.Put(layer.surface.kind);
    writer.Put(layer.surface.number);
    writer.Put(layer.bounds);
    writer.Put(layer.fingerprint.rect());
    writer.PutAll(layer.fingerprint.tiles());
    writer.PutAll<uint8_t>(layer.stirring.bits());
    writer.Put<uint8_t>(layer.tooltip ? 1 : 0);
  }
  return std::move(writer).Finish();
}

absl::StatusOr<Reference> Reference::Parse(absl::string_view bytes) {
  Reader reader(bytes);
  if (reader.Get<uint8_t>() != kVersion) return Malformed();
  Reference reference;
  reference.scale = reader.Get<double>();
  reference.presence = reader.Get<Presence>();
  reference.motion_time = reader.Get<uint32_t>();
  reference.app_windows = reader.GetAll<uint64_t>();
  for (auto remaining = reader.Get<uint32_t>(); remaining > 0; --remaining) {
    const SurfaceId surface{reader.Get<SurfaceId::Kind>(), reader.Get<uint64_t>()};
    const auto bounds = reader.Get<DesktopRect>();
    const auto size = reader.Get<PixelRect>();
    std::optional<Fingerprint> fingerprint =
        Fingerprint::FromTiles(size.width, size.height, reader.GetAll<Fingerprint::Tile>());
    if (!fingerprint) return Malformed();
    CellMask stirring(fingerprint->rect(), reader.GetAll<uint8_t>());
    const bool tooltip = reader.Get<uint8_t>() != 0;
    reference.layers.push_back(
        {surface, bounds, *std::move(fingerprint), std::move(stirring), tooltip});
  }
  if (!reader.ended_exactly() || reference.layers.empty()) return Malformed();
  return reference;
}

}  // namespace backseat::capture
