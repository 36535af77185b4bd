#include "coordinator/watch/recordings/video_encoder.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/wait.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <mutex>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "common/base/error_reason.h"
#include "common/base/status_macros.h"
#include "common/base/utf8.h"
#include "common/os/process.h"
#include "coordinator/journal/mp4_fragments.h"

namespace backseat {
namespace {

using std::chrono::milliseconds;

// An ffmpeg that does nothing for this long is frozen.
constexpr Duration kEncoderPatience = std::chrono::seconds(30);
constexpr size_t kMostSaidBytes = 1024;

std::vector<std::string> CommandFor(int fps) {
  return absl::StrSplit(
      absl::StrCat(
          "ffmpeg -nostdin -loglevel error -xerror "
          // Without these limits it would wait for seconds of input before it begins.
          "-f ivf -probesize 32 -fpsprobesize 0 -i pipe:0 "
          // With zerolatency, no picture is held back where a crash would lose it.
          "-c:v libx264 -preset veryfast -tune zerolatency "
          "-force_key_frames expr:gte(t,n_forced*10) "
          "-colorspace smpte170m -color_primaries bt709 -color_trc iec61966-2-1 -color_range tv "
          "-fps_mode passthrough -enc_time_base 1/",
          fps,
          " -movflags +empty_moov+default_base_moof -frag_duration 1000000 -flush_packets 1 "
          "-f mp4 pipe:1"),
      ' ');
}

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

absl::Status MakePipe(UniqueFd& reading, UniqueFd& writing) {
  std::array<int, 2> ends{};
  if (pipe(ends.data()) != 0) return absl::ErrnoToStatus(errno, "cannot make a pipe for ffmpeg");
  for (const int end : ends) fcntl(end, F_SETFD, FD_CLOEXEC);
  reading = UniqueFd(ends[0]);
  writing = UniqueFd(ends[1]);
  return absl::OkStatus();
}

// False if `patience` ran out.
bool AwaitReady(const UniqueFd& pipe, int16_t event, Duration patience) {
  pollfd wanted{.fd = pipe.get(), .events = event, .revents = 0};
  return poll(&wanted, 1, static_cast<int>(patience / milliseconds(1))) != 0;
}

}  // namespace

absl::StatusOr<std::unique_ptr<VideoEncoder>> VideoEncoder::Start(int file, VideoSize size, int fps,
                                                                  std::span<const uint8_t> first) {
  std::unique_ptr<VideoEncoder> encoder(new VideoEncoder());
  const absl::Status started = [&] {
    RETURN_IF_ERROR(encoder->Launch(file, fps));
    RETURN_IF_ERROR(encoder->Send(IvfHeader(size, fps)));
    RETURN_IF_ERROR(encoder->Write(0, first));
    return encoder->AwaitHeader(file);
  }();
  if (started.ok()) return encoder;
  return WithReason(
      absl::FailedPreconditionError(absl::StrCat(
          started.message(),
          "; recording needs ffmpeg 5.1 or later, with libx264, on the server's PATH (Debian: "
          "apt-get install ffmpeg; macOS: brew install ffmpeg)")),
      "ENCODER_UNAVAILABLE");
}

// The child keeps this process's blocked signals, so a Ctrl-C to the whole group leaves it to
// finish the file.
absl::Status VideoEncoder::Launch(int file, int fps) {
  // Another child must not be started before the pipes are marked, or it would hold them open.
  static std::mutex launching;
  const std::scoped_lock lock(launching);
  UniqueFd its_input;
  UniqueFd its_errors;
  RETURN_IF_ERROR(MakePipe(its_input, input_));
  RETURN_IF_ERROR(MakePipe(errors_, its_errors));
  fcntl(input_.get(), F_SETFL, O_NONBLOCK);

  ASSIGN_OR_RETURN(pid_, Spawn({.words = CommandFor(fps),
                                .streams = {its_input.get(), file, its_errors.get()}}));
  return absl::OkStatus();
}

absl::Status VideoEncoder::AwaitHeader(int file) {
  const Instant deadline = SystemClock().Now() + kEncoderPatience;
  while (PlayableLength(file) == 0) {
    if (!Listen(milliseconds(5)) || SystemClock().Now() > deadline) return Fail("wrote no video");
  }
  return absl::OkStatus();
}

absl::Status VideoEncoder::Write(int64_t tick, std::span<const uint8_t> picture) {
  RETURN_IF_ERROR(Send(IvfBytes().Number(picture.size(), 4).Number(tick, 8).bytes));
  RETURN_IF_ERROR(Send(picture));
  // It speaks only of errors, and does not exit after every one.
  return Listen({}) && said_.empty() ? absl::OkStatus() : Fail("has exited");
}

absl::Status VideoEncoder::Send(std::span<const uint8_t> bytes) {
  while (!bytes.empty()) {
    if (!AwaitReady(input_, POLLOUT, kEncoderPatience)) {
      kill(pid_, SIGKILL);
      Finish().IgnoreError();
      return absl::InternalError("ffmpeg has frozen");
    }
    const ssize_t written = write(input_.get(), bytes.data(), bytes.size());
    if (written < 0 && errno != EAGAIN && errno != EINTR) return Fail("has exited");
    if (written > 0) bytes = bytes.subspan(written);
  }
  return absl::OkStatus();
}

bool VideoEncoder::Listen(Duration patience) {
  if (!AwaitReady(errors_, POLLIN, patience)) return true;
  std::array<char, kMostSaidBytes> buffer{};
  const ssize_t count = read(errors_.get(), buffer.data(), buffer.size());
  if (count > 0 && said_.size() < kMostSaidBytes) said_.append(buffer.data(), count);
  return count != 0;
}

absl::Status VideoEncoder::Fail(const char* otherwise) {
  RETURN_IF_ERROR(Finish());
  return absl::InternalError(absl::StrCat("ffmpeg ", otherwise));
}

absl::Status VideoEncoder::Finish() {
  if (pid_ == 0) return absl::OkStatus();
  input_ = UniqueFd();
  const Instant deadline = SystemClock().Now() + kEncoderPatience;
  while (Listen(milliseconds(100))) {
    if (SystemClock().Now() < deadline) continue;
    kill(pid_, SIGKILL);
    break;
  }
  int status = 0;
  waitpid(std::exchange(pid_, 0), &status, 0);
  if (!said_.empty()) {
    return absl::InternalError(
        absl::StrCat("ffmpeg failed: ", Quote(absl::StripAsciiWhitespace(said_), 300)));
  }
  if (status == 0) return absl::OkStatus();
  return absl::InternalError(WIFEXITED(status)
                                 ? absl::StrCat("ffmpeg exited with ", WEXITSTATUS(status))
                                 : absl::StrCat("ffmpeg died of signal ", WTERMSIG(status)));
}

}  // namespace backseat
