#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <tuple>
#include <vector>

#include "absl/status/statusor.h"
#include "capture-service/image/pixels.h"

namespace backseat::capture {

struct Encoded {
  // The size of the whole file.
  size_t size = 0;
  // The file, or nothing if it is over the limit.
  std::string data;
};

// Ignores alpha.
absl::StatusOr<Encoded> EncodeJpeg(const Pixels& pixels, size_t max_bytes);

using RowHash = std::array<uint64_t, 2>;
// What is known of each row of one picture. Whoever changes a row clears its hash.
using RowHashes = std::vector<std::optional<RowHash>>;

// Compresses a picture in strips that stand alone, and remembers the latest ones by their content:
// from one observation to the next, most of a window stays as it was. Thread-safe.
class PngEncoder {
 public:
  // Ignores alpha. It fills in `known`, and does not look at a strip that is known and remembered.
  absl::StatusOr<Encoded> Encode(const Pixels& pixels, size_t max_bytes,
                                 RowHashes* known = nullptr);

 private:
  struct Strip;
  class Compressor;
  // The width, and a 128-bit hash of the pixels.
  using Key = std::tuple<int, uint64_t, uint64_t>;
  using Strips = std::map<Key, std::shared_ptr<const Strip>>;
  using StripList = std::vector<std::shared_ptr<const Strip>>;

  // Gives their size. `strips` is whole only if that is within `max_bytes`.
  absl::StatusOr<size_t> CompressStrips(const Pixels& pixels, size_t max_bytes, RowHashes& hashes,
                                        StripList& strips);
  static Key KeyOf(const Pixels& rows, std::span<RowHashes::value_type> hashes);
  std::shared_ptr<const Strip> Recall(const Key& key);
  void Remember(const Key& key, const std::shared_ptr<const Strip>& strip);

  std::mutex mutex_;
  // When the newer set is full, it becomes the older.
  Strips newer_;
  Strips older_;
  size_t newer_bytes_ = 0;
};

}  // namespace backseat::capture
