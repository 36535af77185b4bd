#include "backseat/ipc/v1/capture.grpc.pb.h"
#include "capture-service/backend.h"
#include "capture-service/change/motion_sampler.h"
#include "capture-service/service/capturer.h"
#include "capture-service/service/masked_frames.h"
#include "capture-service/service/whole_screen_frames.h"
#include "capture-service/stream/streamer.h"
#include "common/base/logging.h"
#include "common/base/status_macros.h"
#include "common/base/worker.h"
#include "common/os/main_loop.h"
#include "common/rpc/service_host.h"
#include "common/state/state_dir.h"

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace backseat::capture {
namespace {

// For calls that wait nearly all the time, and whose callers do not wait for their end.
constexpr Duration kSlowly = std::chrono::milliseconds(500);

class CaptureService final : public ipc::v1::CaptureService::Service {
 public:
  CaptureService(ServiceHost& host, Capturer& capturer, Streamer& streamer)
      : host_(host), capturer_(capturer), streamer_(streamer) {}

  BACKSEAT_HANDLE(Survey, capturer_.ReadFacts())
  BACKSEAT_HANDLE(Capture, capturer_.Capture(*request))
  BACKSEAT_HANDLE(Guard, capturer_.Guard(*request))
  BACKSEAT_HANDLE(Settle, capturer_.Settle(*request, HangUpOf(*context)))
  BACKSEAT_HANDLE(NextFrame, streamer_.NextFrame(*request, HangUpOf(*context, kSlowly)))
  BACKSEAT_HANDLE(AwaitLayout, streamer_.AwaitLayout(*request, HangUpOf(*context, kSlowly)))

 private:
  ServiceHost& host_;
  Capturer& capturer_;
  Streamer& streamer_;
};

// Left alone, glibc gives each of gRPC's threads a heap, and each keeps a frame's worth of memory.
void KeepOneSmallHeap() {
#ifdef __GLIBC__
  // NOLINTBEGIN(concurrency-mt-unsafe): no thread has started yet.
  mallopt(M_ARENA_MAX, 1);
  mallopt(M_MMAP_THRESHOLD, 9 << 20);
  mallopt(M_TRIM_THRESHOLD, 12 << 20);
  // NOLINTEND(concurrency-mt-unsafe)
#endif
}

absl::Status Run(const std::filesystem::path& state_dir) {
  KeepOneSmallHeap();
  RETURN_IF_ERROR(EnterStateDir(state_dir));
  ChangeFeed feed;
  ASSIGN_OR_RETURN(const std::unique_ptr<Backend> backend, ChooseBackend(kBackends).connect(feed));
  MotionHistory history(SystemClock());
  const MotionSampler sampler(*backend, feed, history);
  MaskedFrames masked(*backend, *backend);
  WholeScreenFrames frames(*backend, masked);
  Capturer capturer(SystemClock(), *backend, frames, feed, history);
  Streamer streamer(SystemClock(), frames, feed);
  const Chore sweeping(std::chrono::seconds(1), [&] { streamer.Sweep(); });
  ServiceHost host(backend->Capabilities());
  CaptureService service(host, capturer, streamer);
  return host.Serve(state_layout::kCaptureSocket, service);
}

}  // namespace
}  // namespace backseat::capture

int main(int argc, char** argv) {
  backseat::BlockStopSignals();
  backseat::InitLogging("capture");
  if (const auto code = backseat::capture::RunHelper({argv, argv + argc})) return *code;
  const std::filesystem::path state_dir = backseat::ParseStateDirFlag(
      argc, argv, "Lists windows and reads their pixels. `backseat serve` runs it.");
  return backseat::RunBesideMainLoop(
      [&] { return backseat::ExitCodeFor(backseat::capture::Run(state_dir)); });
}
