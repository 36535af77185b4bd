#include "capture-service/image/jpeg_encoder.h"

#include <turbojpeg.h>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"

namespace backseat::capture {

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

}  // namespace backseat::capture
