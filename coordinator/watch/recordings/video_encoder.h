#pragma once

#include <sys/types.h>

#include <cstdint>
#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "backseat/ipc/v1/video.pb.h"
#include "common/base/clock.h"
#include "common/os/unique_fd.h"

namespace backseat {

// backseat-video, which draws each picture, and an ffmpeg process that writes H.264 in fragmented
// MP4. Each picture carries its own time, so a still window or a slow machine costs pictures and
// never length. If this process dies, ffmpeg sees its input end and finishes the file.
class VideoEncoder {
 public:
  // Returns once `first` has been accepted as the picture at tick 0, and `file` has its header.
  // FAILED_PRECONDITION: there is no ffmpeg that can do this.
  static absl::StatusOr<std::unique_ptr<VideoEncoder>> Start(int file, int fps, v1::Frame first);
  VideoEncoder(const VideoEncoder&) = delete;
  VideoEncoder& operator=(const VideoEncoder&) = delete;
  ~VideoEncoder() { Finish().IgnoreError(); }

  // After an error, which quotes ffmpeg, the processes have ended.
  absl::Status Write(const ipc::v1::VideoStep& step);
  // Waits for the process to end the file.
  absl::Status Finish();

 private:
  VideoEncoder() = default;
  absl::Status Launch(int file, int fps);
  absl::Status Send(std::string_view bytes);
  absl::Status AwaitHeader(int file);
  // Keeps what ffmpeg has said. False once it has exited.
  bool Listen(Duration patience);
  absl::Status Fail(const char* otherwise);

  pid_t pid_ = 0;
  pid_t painter_ = 0;
  UniqueFd input_;
  UniqueFd errors_;
  std::string said_;
};

}  // namespace backseat
