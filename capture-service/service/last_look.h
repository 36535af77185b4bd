#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <optional>

#include "backseat/ipc/v1/capture.pb.h"
#include "capture-service/backend.h"
#include "capture-service/change/change_feed.h"
#include "capture-service/change/reference.h"
#include "capture-service/image/encoders.h"

namespace backseat::capture {

// The latest look at a window, for as long as the platform vouches that nothing has moved, and
// tells what has been drawn. Thread-safe.
class LastLook {
 public:
  // Taken before the pixels are read.
  struct Moment {
    std::optional<uint64_t> layout;
    uint64_t bookmark = 0;
  };
  struct Look {
    Moment moment;
    ipc::v1::Target target;
    // With nothing stirring.
    Reference reference;
    // Both are empty if it was not encoded.
    ipc::v1::CaptureRequest request;
    ipc::v1::CaptureResponse response;
  };
  struct Picture {
    Frame frame;
    // Of its first layer.
    RowHashes row_hashes;
    Reference reference;
  };

  LastLook(FrameSource& frames, ChangeSignal& changes) : frames_(frames), changes_(changes) {}

  Moment Now();
  // Null unless it is of this target, and still true at that moment.
  std::shared_ptr<const Look> Of(const ipc::v1::Target& target, const Moment& now);
  // The kept picture, brought up to date by reading only what was drawn. The caller has its pixels
  // alone, until it hands them to Keep. Nothing if the target must be read whole.
  std::optional<Picture> TakePatched(const ipc::v1::Target& target, const Moment& now);
  // Shows `use` the kept picture. False unless that is of this very look.
  bool Show(const Look& look, const std::function<void(const Picture&)>& use);
  // Nobody else may hold the picture's pixels.
  void Keep(std::shared_ptr<const Look> look, Picture picture);

 private:
  bool Patch(Picture& picture, const Moment& then, const Moment& now);

  FrameSource& frames_;
  ChangeSignal& changes_;
  std::mutex mutex_;
  std::shared_ptr<const Look> look_;
  // That of `look_`, unless it is taken or too large to keep.
  std::optional<Picture> picture_;
};

}  // namespace backseat::capture
