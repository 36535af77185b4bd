#pragma once

#include <isa-l/igzip_lib.h>

#include <memory>
#include <string>
#include <vector>

#include "backseat/v1/observation.pb.h"
#include "capture-service/image/test_frames.h"
#include "gtest/gtest.h"

// Tests judge a PNG by its pixels, since equal pixels can give different files.
namespace backseat::capture {

// Reads only the unfiltered RGB files that the encoder writes.
inline Pixels Decode(const v1::Image& image) {
  std::string compressed;
  for (size_t at = 8; at < image.data().size();) {
    size_t length = 0;
    for (const char byte : image.data().substr(at, 4)) {
      length = (length << 8) | static_cast<uint8_t>(byte);
    }
    if (image.data().substr(at + 4, 4) == "IDAT") compressed += image.data().substr(at + 8, length);
    at += length + 12;
  }
  Pixels pixels =
      Pixels::Allocate(static_cast<int>(image.width()), static_cast<int>(image.height()));
  std::vector<uint8_t> rows(static_cast<size_t>(1 + (3 * pixels.width())) * pixels.height());
  const auto state = std::make_unique<inflate_state>();
  isal_inflate_init(state.get());
  state->crc_flag = ISAL_ZLIB;
  state->next_in = reinterpret_cast<uint8_t*>(compressed.data());
  state->avail_in = static_cast<uint32_t>(compressed.size());
  state->next_out = rows.data();
  state->avail_out = static_cast<uint32_t>(rows.size());
  EXPECT_EQ(isal_inflate(state.get()), ISAL_DECOMP_OK);
  EXPECT_EQ(state->block_state, ISAL_BLOCK_FINISH);
  const uint8_t* next = rows.data();
  for (int y = 0; y < pixels.height(); ++y) {
    ++next;
    for (int x = 0; x < pixels.width(); ++x, next += 3) {
      pixels.Row(y)[x] = kBlack | (next[0] << 16) | (next[1] << 8) | next[2];
    }
  }
  return pixels;
}

// Ignores alpha.
inline ::testing::AssertionResult Shows(const v1::Image& image, const Pixels& expected) {
  const Pixels shown = Decode(image);
  if (shown.rect() != expected.rect()) {
    return ::testing::AssertionFailure() << "it is " << shown.width() << " by " << shown.height();
  }
  for (int y = 0; y < shown.height(); ++y) {
    for (int x = 0; x < shown.width(); ++x) {
      if (shown.Row(y)[x] != (expected.Row(y)[x] | kBlack)) {
        return ::testing::AssertionFailure() << "it differs at " << x << ", " << y;
      }
    }
  }
  return ::testing::AssertionSuccess();
}

}  // namespace backseat::capture
