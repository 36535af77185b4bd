#include "capture-service/image/encoders.h"

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>
#include <libyuv/convert_from_argb.h>
#include <turbojpeg.h>
#include <xxhash.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <optional>
#include <utility>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "common/base/status_macros.h"

namespace backseat::capture {
namespace {

// A strip stays in the processor's cache from its hash to its compression.
constexpr int kStripPixels = 64 << 10;
// Fewer are not worth a second thread.
constexpr int kStripsForTwo = 8;
// The signature, and the chunks before and after the strips.
constexpr size_t kFramingBytes = 8 + 25 + 14 + 18 + 12;
constexpr size_t kGenerationBytes = 2 << 20;
constexpr size_t kBytesPerEntry = 200;

std::string BigEndian(uint32_t value) {
  return {static_cast<char>(value >> 24), static_cast<char>(value >> 16),
          static_cast<char>(value >> 8), static_cast<char>(value)};
}

std::string Chunk(absl::string_view type, absl::string_view content) {
  std::string chunk = absl::StrCat(BigEndian(content.size()), type, content, BigEndian(0));
  const uint32_t crc = crc32_gzip_refl(0, reinterpret_cast<const uint8_t*>(chunk.data()) + 4,
                                       type.size() + content.size());
  chunk.replace(chunk.size() - 4, 4, BigEndian(crc));
  return chunk;
}

// The Adler-32 of two runs of bytes in a row, from that of each.
uint32_t JoinChecksums(uint32_t first, uint32_t second, uint64_t second_size) {
  constexpr uint64_t kModulus = 65521;
  const uint64_t first_sum = (first & 0xffff) + kModulus - 1;
  const uint64_t low = (first_sum + (second & 0xffff)) % kModulus;
  const uint64_t high = ((first >> 16) + (second >> 16) + (first_sum * second_size)) % kModulus;
  return static_cast<uint32_t>((high << 16) | low);
}

}  // namespace

absl::StatusOr<Encoded> EncodeJpeg(const Pixels& pixels, size_t max_bytes) {
  constexpr int kQuality = 80;
  tjhandle compressor = tjInitCompress();
  unsigned char* data = nullptr;
  unsigned long size = 0;  // NOLINT(google-runtime-int): the library's type.
  const absl::Cleanup release = [&] {
    tjFree(data);
    tjDestroy(compressor);
  };
  if (tjCompress2(compressor, pixels.bytes(), pixels.width(), pixels.stride_bytes(),
                  pixels.height(), TJPF_BGRX, &data, &size, TJSAMP_420, kQuality, 0) != 0) {
    return absl::InternalError(
        absl::StrCat("cannot compress a JPEG: ", tjGetErrorStr2(compressor)));
  }
  if (size > max_bytes) return Encoded{size, {}};
  return Encoded{size, {reinterpret_cast<const char*>(data), size}};
}

struct PngEncoder::Strip {
  // A whole IDAT chunk, of whole deflate blocks.
  std::string chunk;
  // Of the bytes before compression.
  uint32_t checksum = 0;
  uint32_t raw_size = 0;
};

class PngEncoder::Compressor {
 public:
  // Takes strips of this size or fewer rows.
  Compressor(int width, int height)
      : row_bytes_(1 + (3 * width)),
        raw_(static_cast<size_t>(row_bytes_) * height),
        packed_(raw_.size() + kRoomForHeaders, '\0') {}

  absl::StatusOr<std::shared_ptr<const Strip>> Compress(const Pixels& rows) {
    // Each row starts with its filter, which stays 0, none: filters make text larger and slower.
    libyuv::ARGBToRAW(rows.bytes(), rows.stride_bytes(), raw_.data() + 1, row_bytes_, rows.width(),
                      rows.height());
    const uint32_t raw_size = rows.height() * row_bytes_;
    isal_deflate_stateless_init(stream_.get());
    stream_->level = 1;
    stream_->level_buf = workspace_.data();
    stream_->level_buf_size = static_cast<uint32_t>(workspace_.size());
    stream_->flush = FULL_FLUSH;
    stream_->next_in = raw_.data();
    stream_->avail_in = raw_size;
    stream_->next_out = reinterpret_cast<uint8_t*>(packed_.data());
    stream_->avail_out = static_cast<uint32_t>(packed_.size());
    if (isal_deflate_stateless(stream_.get()) != COMP_OK) {
      return absl::InternalError("cannot compress a PNG");
    }
    return std::make_shared<const Strip>(Strip{Chunk("IDAT", {packed_.data(), stream_->total_out}),
                                               isal_adler32(1, raw_.data(), raw_size), raw_size});
  }

 private:
  static constexpr size_t kRoomForHeaders = 1024;

  int row_bytes_;
  std::vector<uint8_t> raw_;
  std::string packed_;
  std::vector<uint8_t> workspace_ = std::vector<uint8_t>(ISAL_DEF_LVL1_DEFAULT);
  std::unique_ptr<isal_zstream> stream_ = std::make_unique<isal_zstream>();
};

absl::StatusOr<size_t> PngEncoder::CompressStrips(const Pixels& pixels, size_t max_bytes,
                                                  RowHashes& hashes, StripList& strips) {
  const int strip_rows = std::clamp(kStripPixels / pixels.width(), 1, pixels.height());
  strips.resize((pixels.height() + strip_rows - 1) / strip_rows);
  std::atomic<int> next = 0;
  std::atomic<size_t> size = 0;
  const auto work = [&]() -> absl::Status {
    std::optional<Compressor> compressor;
    for (int index = next++; index < std::ssize(strips); index = next++) {
      const Pixels rows = pixels.Crop({0, index * strip_rows, pixels.width(), strip_rows});
      const Key key =
          KeyOf(rows, std::span(hashes).subspan(static_cast<size_t>(index) * strip_rows));
      std::shared_ptr<const Strip> strip = Recall(key);
      if (!strip) {
        if (!compressor) compressor.emplace(pixels.width(), strip_rows);
        ASSIGN_OR_RETURN(strip, compressor->Compress(rows));
      }
      Remember(key, strip);
      // Past the limit it only counts, so a picture of noise costs no memory.
      size += strip->chunk.size();
      if (size <= max_bytes) strips[index] = std::move(strip);
    }
    return absl::OkStatus();
  };
  const auto new_strips = std::ranges::count(hashes, std::optional<RowHash>()) / strip_rows;
  std::future<absl::Status> helper =
      std::async(new_strips < kStripsForTwo ? std::launch::deferred : std::launch::async, work);
  RETURN_IF_ERROR(work());
  RETURN_IF_ERROR(helper.get());
  return size.load();
}

absl::StatusOr<Encoded> PngEncoder::Encode(const Pixels& pixels, size_t max_bytes,
                                           RowHashes* known) {
  RowHashes fresh;
  RowHashes& hashes = known != nullptr ? *known : fresh;
  hashes.resize(pixels.height());
  StripList strips;
  ASSIGN_OR_RETURN(const size_t strip_bytes, CompressStrips(pixels, max_bytes, hashes, strips));
  Encoded file;
  file.size = strip_bytes + kFramingBytes;
  if (file.size > max_bytes) return file;
  file.data.reserve(file.size);
  const auto append = [&](const std::string& bytes) { file.data += bytes; };
  const std::string eight_bit_rgb{8, 2, 0, 0, 0};
  const std::string zlib_header{0x78, 1};
  const std::string empty_last_block{3, 0};
  append("\x89PNG\r\n\x1a\n");
  append(Chunk("IHDR", BigEndian(pixels.width()) + BigEndian(pixels.height()) + eight_bit_rgb));
  append(Chunk("IDAT", zlib_header));

  uint32_t checksum = 1;
  for (const std::shared_ptr<const Strip>& strip : strips) {
    append(strip->chunk);
    checksum = JoinChecksums(checksum, strip->checksum, strip->raw_size);
  }
  append(Chunk("IDAT", empty_last_block + BigEndian(checksum)));
  append(Chunk("IEND", ""));
  return file;
}

PngEncoder::Key PngEncoder::KeyOf(const Pixels& rows, std::span<RowHashes::value_type> hashes) {
  std::vector<RowHash> all;
  for (int y = 0; y < rows.height(); ++y) {
    RowHashes::value_type& known = hashes[y];
    if (!known) {
      const XXH128_hash_t hash = XXH3_128bits(rows.Row(y), rows.width() * sizeof(uint32_t));
      known = {hash.high64, hash.low64};
    }
    all.push_back(*known);
  }
  const XXH128_hash_t hash = XXH3_128bits(all.data(), all.size() * sizeof(RowHash));
  return {rows.width(), hash.high64, hash.low64};
}

std::shared_ptr<const PngEncoder::Strip> PngEncoder::Recall(const Key& key) {
  const std::scoped_lock lock(mutex_);
  for (const Strips* strips : {&newer_, &older_}) {
    if (const auto found = strips->find(key); found != strips->end()) return found->second;
  }
  return nullptr;
}

void PngEncoder::Remember(const Key& key, const std::shared_ptr<const Strip>& strip) {
  const std::scoped_lock lock(mutex_);
  if (newer_.try_emplace(key, strip).second) newer_bytes_ += strip->chunk.size() + kBytesPerEntry;
  if (newer_bytes_ < kGenerationBytes) return;
  older_ = std::exchange(newer_, {});
  newer_bytes_ = 0;
}

}  // namespace backseat::capture
