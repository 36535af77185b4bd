// backseat-video FPS: turns the steps of a recording on its input into raw video for ffmpeg. It is
// a process of its own, so that the one with the signing key works on no pixels.

#include <unistd.h>

#include <cstdio>

#include "absl/strings/numbers.h"
#include "backseat/ipc/v1/video.pb.h"
#include "capture-service/video/video_canvas.h"
#include "google/protobuf/io/zero_copy_stream_impl.h"
#include "google/protobuf/util/delimited_message_util.h"

namespace backseat {
namespace {

// An ffmpeg that reads nothing for this long is frozen.
constexpr unsigned kPatienceSeconds = 30;

// IVF is the simplest container that ffmpeg reads times from. Its numbers are little-endian.
struct IvfBytes {
  IvfBytes& Number(uint64_t value, int length) {
    for (int i = 0; i < length; ++i) bytes.push_back(static_cast<uint8_t>(value >> (8 * i)));
    return *this;
  }
  IvfBytes& Tag(std::string_view tag) {
    bytes.insert(bytes.end(), tag.begin(), tag.end());
    return *this;
  }

  std::vector<uint8_t> bytes;
};

std::vector<uint8_t> IvfHeader(VideoSize size, int fps) {
  constexpr int kHeaderBytes = 32;
  IvfBytes header;
  header.Tag("DKIF").Number(/*version*/ 0, 2).Number(kHeaderBytes, 2);
  header.Tag("I420").Number(size.width, 2).Number(size.height, 2);
  header.Number(fps, 4).Number(/*seconds*/ 1, 4).Number(/*frames, unknown*/ 0, 8);
  return header.bytes;
}

bool Write(std::span<const uint8_t> bytes) {
  alarm(kPatienceSeconds);
  const bool whole = std::fwrite(bytes.data(), 1, bytes.size(), stdout) == bytes.size();
  alarm(0);
  return whole;
}

// False once nothing more can be written.
bool Compose(int fps) {
  google::protobuf::io::FileInputStream input(STDIN_FILENO, /*block_size=*/1 << 16);
  ipc::v1::VideoStep step;
  const auto read = [&] {
    step.Clear();
    return google::protobuf::util::ParseDelimitedFromZeroCopyStream(&step, &input, nullptr);
  };
  if (!read()) return true;
  VideoCanvas canvas(step.frame());
  if (!Write(IvfHeader(canvas.size(), fps))) return false;
  GhostCursor ghost;
  GhostPose shown;
  std::span<const uint8_t> picture;
  int64_t last_tick = 0;
  do {
    if (step.has_frame()) {
      canvas.Apply(step.frame());
      picture = {};
    }
    const Instant now = SystemClock().Now();
    if (step.has_action())
      ghost.Follow(step.action().pointer(), step.action().window().bounds(), now);
    if (!step.has_tick()) continue;
    const GhostPose pose = ghost.PoseAt(now);
    // A still picture is repeated twice a second, so that a cut file has nearly its true length.
    const bool is_new = picture.empty() || pose != shown;
    if (!is_new && !step.always() && 2 * (step.tick() - last_tick) < fps) continue;
    if (is_new) picture = canvas.Render(shown = pose);
    last_tick = step.tick();
    if (!Write(IvfBytes().Number(picture.size(), 4).Number(last_tick, 8).bytes) || !Write(picture))
      return false;
  } while (read());
  return true;
}

}  // namespace
}  // namespace backseat

int main(int argc, char** argv) {
  int fps = 0;
  if (argc != 2 || !absl::SimpleAtoi(argv[1], &fps)) {
    static_cast<void>(std::fputs("the server starts this program for each recording\n", stderr));
    return 2;
  }
  static_cast<void>(std::setvbuf(stdout, nullptr, _IONBF, 0));
  return backseat::Compose(fps) ? 0 : 1;
}
