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
#include "coordinator/journal/recording_store.h"
#include "google/protobuf/io/zero_copy_stream_impl_lite.h"
#include "google/protobuf/util/delimited_message_util.h"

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

absl::Status MakePipe(UniqueFd& reading, UniqueFd& writing) {
  std::array<int, 2> ends{};
  if (pipe(ends.data()) != 0) return absl::ErrnoToStatus(errno, "cannot make a pipe for ffmpeg");
  for (const int end : ends) fcntl(end, F_SETFD, FD_CLOEXEC);
  reading = UniqueFd(ends[0]);
  writing = UniqueFd(ends[1]);
  return absl::OkStatus();
}

absl::Status Ending(const char* program, int status) {
  if (status == 0) return absl::OkStatus();
  return absl::InternalError(WIFEXITED(status)
                                 ? absl::StrCat(program, " exited with ", WEXITSTATUS(status))
                                 : absl::StrCat(program, " died of signal ", WTERMSIG(status)));
}

// False if `patience` ran out.
bool AwaitReady(const UniqueFd& pipe, int16_t event, Duration patience) {
  pollfd wanted{.fd = pipe.get(), .events = event, .revents = 0};
  return poll(&wanted, 1, static_cast<int>(patience / milliseconds(1))) != 0;
}

}  // namespace

absl::StatusOr<std::unique_ptr<VideoEncoder>> VideoEncoder::Start(int file, int fps,
                                                                  v1::Frame first) {
  ipc::v1::VideoStep step;
  *step.mutable_frame() = std::move(first);
  step.set_tick(0);
  std::unique_ptr<VideoEncoder> encoder(new VideoEncoder());
  const absl::Status started = [&] {
    RETURN_IF_ERROR(encoder->Launch(file, fps));
    RETURN_IF_ERROR(encoder->Write(step));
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

// Each child keeps this process's blocked signals, so a Ctrl-C to the whole group leaves it to
// finish the file.
absl::Status VideoEncoder::Launch(int file, int fps) {
  // Another child must not be started before the pipes are marked, or it would hold them open.
  static std::mutex launching;
  const std::scoped_lock lock(launching);
  UniqueFd its_input;
  UniqueFd its_errors;
  UniqueFd steps;
  UniqueFd pictures;
  RETURN_IF_ERROR(MakePipe(steps, input_));
  RETURN_IF_ERROR(MakePipe(its_input, pictures));
  RETURN_IF_ERROR(MakePipe(errors_, its_errors));
  fcntl(input_.get(), F_SETFL, O_NONBLOCK);

  ASSIGN_OR_RETURN(pid_, Spawn({.words = CommandFor(fps),
                                .streams = {its_input.get(), file, its_errors.get()}}));
  ASSIGN_OR_RETURN(painter_,
                   Spawn({.words = {ProgramFolder() / "backseat-video", absl::StrCat(fps)},
                          .streams = {steps.get(), pictures.get(), -1}}));
  return absl::OkStatus();
}

absl::Status VideoEncoder::AwaitHeader(int file) {
  const Instant deadline = SystemClock().Now() + kEncoderPatience;
  while (PlayableLength(file) == 0) {
    if (!Listen(milliseconds(5)) || SystemClock().Now() > deadline) return Fail("wrote no video");
  }
  return absl::OkStatus();
}

absl::Status VideoEncoder::Write(const ipc::v1::VideoStep& step) {
  std::string bytes;
  {
    google::protobuf::io::StringOutputStream stream(&bytes);
    google::protobuf::util::SerializeDelimitedToZeroCopyStream(step, &stream);
  }
  RETURN_IF_ERROR(Send(bytes));
  // It speaks only of errors, and does not exit after every one.
  return Listen({}) && said_.empty() ? absl::OkStatus() : Fail("has exited");
}

absl::Status VideoEncoder::Send(std::string_view bytes) {
  while (!bytes.empty()) {
    if (!AwaitReady(input_, POLLOUT, kEncoderPatience)) {
      kill(pid_, SIGKILL);
      Finish().IgnoreError();
      return absl::InternalError("ffmpeg has frozen");
    }
    const ssize_t written = write(input_.get(), bytes.data(), bytes.size());
    if (written < 0 && errno != EAGAIN && errno != EINTR) return Fail("has exited");
    if (written > 0) bytes.remove_prefix(written);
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
  int painted = 0;
  bool frozen = false;
  while (!frozen && Listen(milliseconds(100))) {
    if (painter_ != 0 && waitpid(painter_, &painted, WNOHANG) > 0) painter_ = 0;
    // The painter sets an alarm for each write to ffmpeg.
    frozen =
        SystemClock().Now() >= deadline || (WIFSIGNALED(painted) && WTERMSIG(painted) == SIGALRM);
  }
  if (frozen) kill(pid_, SIGKILL);
  int status = 0;
  waitpid(std::exchange(pid_, 0), &status, 0);
  if (painter_ != 0 && kill(painter_, SIGKILL) == 0) waitpid(painter_, &painted, 0);
  if (frozen) return absl::InternalError("ffmpeg has frozen");
  if (!said_.empty()) {
    return absl::InternalError(
        absl::StrCat("ffmpeg failed: ", Quote(absl::StripAsciiWhitespace(said_), 300)));
  }
  return status != 0 ? Ending("ffmpeg", status) : Ending("backseat-video", painted);
}

}  // namespace backseat
