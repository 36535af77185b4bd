#include "capture-service/x11/image_reader.h"

#include <sys/mman.h>
#include <xcb/composite.h>

#include <cerrno>

#include "absl/strings/str_cat.h"
#include "common/base/status_macros.h"
#include "common/os/unique_fd.h"

namespace backseat::capture {
namespace {

// A segment's pages cost memory only once they are used, so few sizes are needed.
constexpr size_t kSegmentStep = size_t{1} << 20;
// Room for one 4K frame, or for several smaller ones.
constexpr size_t kMaxIdleBytes = size_t{36} << 20;
constexpr size_t kMaxIdleSegments = 4;
// Twice an 8K display.
constexpr size_t kMaxPixels = size_t{1} << 26;

}  // namespace

class ImageReader::Segment {
 public:
  static absl::StatusOr<std::unique_ptr<Segment>> Create(const x11::Connection& x,
                                                         const x11::Connection& attacher,
                                                         size_t bytes) {
    UniqueFd fd(memfd_create("backseat-frame", MFD_CLOEXEC));
    if (!fd.valid() || ftruncate(fd.get(), static_cast<off_t>(bytes)) != 0) {
      return absl::ErrnoToStatus(errno, "cannot make shared memory for a frame");
    }
    void* memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, fd.get(), 0);
    if (memory == MAP_FAILED) return absl::ErrnoToStatus(errno, "cannot map a frame's memory");
    auto segment = std::make_unique<Segment>(x, xcb_generate_id(attacher.get()), memory, bytes);
    if (!attacher.Succeeded(
            xcb_shm_attach_fd_checked(attacher.get(), segment->id(), fd.Release(), 0))) {
      return absl::FailedPreconditionError(
          "the X server cannot share memory with this process; run both on one machine");
    }
    return segment;
  }

  Segment(const x11::Connection& x, xcb_shm_seg_t id, void* memory, size_t bytes)
      : x_(x), id_(id), memory_(memory), bytes_(bytes) {}
  Segment(const Segment&) = delete;
  Segment& operator=(const Segment&) = delete;
  ~Segment() {
    xcb_shm_detach(x_.get(), id_);
    xcb_flush(x_.get());
    munmap(memory_, bytes_);
  }

  xcb_shm_seg_t id() const { return id_; }
  uint32_t* pixels() const { return static_cast<uint32_t*>(memory_); }
  size_t bytes() const { return bytes_; }

 private:
  const x11::Connection& x_;
  xcb_shm_seg_t id_;
  void* memory_;
  size_t bytes_;
};

ImageReader::ImageReader(const x11::Connection& x, std::unique_ptr<x11::Connection> attacher)
    : x_(x), attacher_(std::move(attacher)) {}
ImageReader::~ImageReader() = default;

bool ImageReader::CanRead(const PixelRect& area) {
  return static_cast<size_t>(area.width) * area.height <= kMaxPixels;
}

absl::StatusOr<std::unique_ptr<ImageReader::Segment>> ImageReader::Borrow(size_t bytes) {
  {
    const std::scoped_lock lock(mutex_);
    const auto best = std::ranges::min_element(idle_, {}, [&](const auto& segment) {
      return segment->bytes() >= bytes ? segment->bytes() : SIZE_MAX;
    });
    if (best != idle_.end() && (*best)->bytes() >= bytes) {
      std::unique_ptr<Segment> segment = std::move(*best);
      idle_.erase(best);
      return segment;
    }
  }
  const std::scoped_lock alone(attacher_mutex_);
  return Segment::Create(x_, *attacher_, (bytes + kSegmentStep - 1) / kSegmentStep * kSegmentStep);
}

void ImageReader::GiveBack(std::unique_ptr<Segment> segment) {
  const std::scoped_lock lock(mutex_);
  idle_.push_back(std::move(segment));
  size_t total = 0;
  for (const auto& each : idle_) total += each->bytes();
  while (total > kMaxIdleBytes || idle_.size() > kMaxIdleSegments) {
    total -= idle_.front()->bytes();
    idle_.erase(idle_.begin());
  }
}

absl::StatusOr<ImageReader::Image> ImageReader::Read(xcb_drawable_t drawable,
                                                     const PixelRect& area) {
  const size_t count = static_cast<size_t>(area.width) * area.height;
  if (!CanRead(area)) {
    return absl::ResourceExhaustedError(absl::StrCat("the target has ", count,
                                                     " pixels and the limit is ", kMaxPixels,
                                                     "; make the window smaller"));
  }
  ASSIGN_OR_RETURN(std::unique_ptr<Segment> borrowed, Borrow(count * sizeof(uint32_t)));
  const std::shared_ptr<Segment> segment(
      borrowed.release(), [this](Segment* used) { GiveBack(std::unique_ptr<Segment>(used)); });
  const auto reply =
      x_.Await(xcb_shm_get_image_reply,
               xcb_shm_get_image(x_.get(), drawable, static_cast<int16_t>(area.x),
                                 static_cast<int16_t>(area.y), area.width, area.height, UINT32_MAX,
                                 XCB_IMAGE_FORMAT_Z_PIXMAP, segment->id(), 0));
  if (!reply) return absl::AbortedError("the target changed while it was read; try again");
  if (reply->depth != 24 && reply->depth != 32) {
    return absl::FailedPreconditionError(absl::StrCat(
        "the target has a color depth of ", reply->depth, "; run the X server at depth 24"));
  }
  return Image{{{segment, segment->pixels()}, area.width, area.height, area.width},
               reply->depth == 32};
}

absl::StatusOr<ImageReader::Image> ImageReader::ReadRedirected(xcb_window_t window,
                                                               const PixelRect& area) {
  // The server replaces the copy at each map and resize, so a name is not worth keeping.
  const xcb_pixmap_t pixmap = xcb_generate_id(x_.get());
  xcb_composite_name_window_pixmap(x_.get(), window, pixmap);
  absl::StatusOr<Image> image = Read(pixmap, area);
  xcb_free_pixmap(x_.get(), pixmap);
  xcb_flush(x_.get());
  return image;
}

}  // namespace backseat::capture
