// The least that a lossless observation of the screen can cost: a grab into shared memory, the
// fastest deflate, a digest and one transfer. For each line of input it writes the size in four
// bytes, the SHA-256, and the rows of RGB as raw deflate.

#include <isa-l/igzip_lib.h>
#include <libyuv/convert_from_argb.h>
#include <openssl/sha.h>
#include <sys/mman.h>
#include <xcb/shm.h>

#include <array>
#include <cstdlib>
#include <iostream>
#include <memory>
#include <string>
#include <vector>

#include "common/x11/connection.h"

namespace {

void Write(const void* bytes, size_t size) {
  std::cout.write(static_cast<const char*>(bytes), static_cast<std::streamsize>(size));
}

}  // namespace

int main() {
  const auto opened = backseat::x11::Connection::Open({&xcb_shm_id});
  if (!opened.ok()) return EXIT_FAILURE;
  const backseat::x11::Connection& x = **opened;
  const xcb_screen_t& screen = x.screen();
  const int width = screen.width_in_pixels;
  const int height = screen.height_in_pixels;
  const size_t count = static_cast<size_t>(width) * height;

  const xcb_shm_seg_t segment = xcb_generate_id(x.get());
  const auto made =
      x.Await(xcb_shm_create_segment_reply, xcb_shm_create_segment(x.get(), segment, 4 * count, 0));
  if (!made) return EXIT_FAILURE;
  const int memory = *xcb_shm_create_segment_reply_fds(x.get(), made.get());
  const auto* pixels =
      static_cast<const uint8_t*>(mmap(nullptr, 4 * count, PROT_READ, MAP_SHARED, memory, 0));
  std::vector<uint8_t> rows(3 * count);
  std::vector<uint8_t> packed(4 * count);
  std::vector<uint8_t> workspace(ISAL_DEF_LVL1_DEFAULT);
  const auto stream = std::make_unique<isal_zstream>();

  for (std::string line; std::getline(std::cin, line);) {
    x.Await(xcb_shm_get_image_reply, xcb_shm_get_image(x.get(), screen.root, 0, 0, width, height,
                                                       ~0U, XCB_IMAGE_FORMAT_Z_PIXMAP, segment, 0));
    libyuv::ARGBToRAW(pixels, 4 * width, rows.data(), 3 * width, width, height);
    isal_deflate_stateless_init(stream.get());
    stream->level = 1;
    stream->level_buf = workspace.data();
    stream->level_buf_size = workspace.size();
    stream->next_in = rows.data();
    stream->avail_in = rows.size();
    stream->next_out = packed.data();
    stream->avail_out = packed.size();
    if (isal_deflate_stateless(stream.get()) != COMP_OK) return EXIT_FAILURE;
    std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
    SHA256(packed.data(), stream->total_out, digest.data());
    Write(&stream->total_out, sizeof(stream->total_out));
    Write(digest.data(), digest.size());
    Write(packed.data(), stream->total_out);
    std::cout.flush();
  }
  return EXIT_SUCCESS;
}
