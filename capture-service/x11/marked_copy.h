#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "capture-service/x11/image_reader.h"
#include "common/x11/connection.h"

namespace backseat::capture {

// A window's pixels with the marks of undrawn.h, as a pixmap on the server.
class MarkedCopy {
 public:
  MarkedCopy(const x11::Connection& x, const PixelRect& whole)
      : x_(x), pixmap_(xcb_generate_id(x.get())), whole_(whole) {}
  MarkedCopy(const MarkedCopy&) = delete;
  MarkedCopy& operator=(const MarkedCopy&) = delete;
  ~MarkedCopy();

  xcb_pixmap_t pixmap() const { return pixmap_; }
  const PixelRect& whole() const { return whole_; }

 private:
  const x11::Connection& x_;
  const xcb_pixmap_t pixmap_;
  const PixelRect whole_;
};

struct Marking {
  // Null if backgrounds fill all of the window, which is then as it was. Otherwise the app must be
  // asked to repaint, since it may have drawn some of what is now marked.
  std::shared_ptr<const MarkedCopy> copy;
  // The events from the first of these requests up to the second are about the marking alone.
  uint32_t began = 0;
  uint32_t ended = 0;
};

// Marks the parts of a window that have no background. `windows` are it and its descendants.
// Nothing if it is not viewable.
std::optional<Marking> MarkBareParts(const x11::Connection& x, ImageReader& reader,
                                     const std::vector<xcb_window_t>& windows);

}  // namespace backseat::capture
