#pragma once

#include <xcb/shm.h>

#include <memory>
#include <mutex>
#include <vector>

#include "absl/status/statusor.h"
#include "capture-service/image/pixels.h"
#include "common/x11/connection.h"

namespace backseat::capture {

// Reads pixels from the X server into shared memory, which it uses again once the Pixels are
// dropped. They must not outlive it. Thread-safe.
class ImageReader {
 public:
  struct Image {
    Pixels pixels;
    bool has_alpha = false;
  };

  ImageReader(const x11::Connection& x, std::unique_ptr<x11::Connection> attacher);
  ImageReader(const ImageReader&) = delete;
  ImageReader& operator=(const ImageReader&) = delete;
  ~ImageReader();

  // Whether it is small enough.
  static bool CanRead(const PixelRect& area);

  // ABORTED if the drawable is gone or does not hold all of `area`.
  absl::StatusOr<Image> Read(xcb_drawable_t drawable, const PixelRect& area);

  // From the off-screen copy of a redirected child of the root. `area` counts from the outer
  // corner of its border.
  absl::StatusOr<Image> ReadRedirected(xcb_window_t window, const PixelRect& area);

 private:
  class Segment;

  absl::StatusOr<std::unique_ptr<Segment>> Borrow(size_t bytes);
  void GiveBack(std::unique_ptr<Segment> segment);

  const x11::Connection& x_;
  // X.Org crashes if a client is killed while a request that passes a file waits behind another.
  // So those go one at a time, on a connection that carries nothing else.
  const std::unique_ptr<x11::Connection> attacher_;
  std::mutex attacher_mutex_;
  std::mutex mutex_;
  // The least recently used first.
  std::vector<std::unique_ptr<Segment>> idle_;
};

}  // namespace backseat::capture
