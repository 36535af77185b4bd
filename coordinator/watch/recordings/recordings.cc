#include "coordinator/watch/recordings/recordings.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "common/base/error_reason.h"
#include "common/base/utf8.h"
#include "common/crypto/digest.h"
#include "coordinator/journal/recording_store.h"
#include "coordinator/ops/limits.h"
#include "coordinator/watch/frames/frame_stream.h"
#include "coordinator/watch/recordings/recorder.h"
#include "spdlog/spdlog.h"

namespace backseat {
namespace {

constexpr int kDefaultVideoFps = 15;
constexpr Duration kDefaultLength = std::chrono::hours(1);
constexpr uint64_t kChunkBytes = 256 << 10;

bool IsRunning(const v1::Recording& recording) {
  return recording.state() == v1::RECORDING_STATE_RUNNING;
}

bool MayManage(const Caller& caller, const v1::Recording& recording) {
  return recording.caller() == caller.name() || caller.Has(Scope::kAdmin);
}

bool MaySee(const Caller& caller, const StoredRecording& stored) {
  const v1::Recording& recording = stored.recording;
  if (!MayManage(caller, recording)) return false;
  if (recording.has_window()) return caller.MaySee(recording.window(), recording.caller());
  return caller.MaySeeDisplay(recording.caller(), AppFilter::From(stored.apps));
}

ipc::v1::NextFrameRequest FramesFor(const ipc::v1::Target& target, uint32_t max_edge, int fps) {
  ipc::v1::NextFrameRequest frames;
  *frames.mutable_target() = target;
  frames.mutable_encoding()->set_format(v1::FRAME_FORMAT_RAW);
  frames.mutable_encoding()->set_max_edge(max_edge == 0 ? limits::kVideoEdge
                                                        : std::min(max_edge, limits::kVideoEdge));
  frames.set_changes_only(true);
  *frames.mutable_interval() = ToProto(IntervalAt(fps));
  return frames;
}

}  // namespace

absl::StatusOr<v1::Recording> Recordings::Start(const Caller& caller,
                                                const v1::StartRecordingRequest& request) {
  const std::scoped_lock lock(starting_);
  size_t running = 0;
  for (const auto& [recording, asked, apps] : tools_.store.List()) {
    running += IsRunning(recording) ? 1 : 0;
    if (request.request_id().empty() || asked.request_id() != request.request_id() ||
        recording.caller() != caller.name()) {
      continue;
    }
    if (asked.SerializeAsString() == request.SerializeAsString()) {
      return Find(caller, recording.id());
    }
    return WithReason(absl::InvalidArgumentError(
                          "request_id was already used for another recording; give each its own"),
                      "REQUEST_ID_REUSED");
  }
  if (tools_.streams.closed()) return absl::UnavailableError("the server is stopping");
  if (running >= limits::kRunningRecordings) {
    return WithReason(absl::ResourceExhaustedError(absl::StrCat(
                          running, " recordings are running, which is the limit; stop one")),
                      "TOO_MANY_RECORDINGS");
  }
  return StartNew(caller, request);
}

absl::StatusOr<v1::Recording> Recordings::StartNew(const Caller& caller,
                                                   const v1::StartRecordingRequest& request) {
  const int fps = request.fps() == 0 ? kDefaultVideoFps : static_cast<int>(request.fps());
  ASSIGN_OR_RETURN(const ipc::v1::Target target, SelectTarget(tools_.services, caller, request));
  ASSIGN_OR_RETURN(Subscription frames,
                   tools_.feeds.Subscribe(FramesFor(target, request.max_edge(), fps)));
  const Instant start = clock_.Now();
  const WallTime wall_start = clock_.WallNow();
  const std::string id = RandomHex(16);
  StoredRecording stored{{}, request, caller.apps().ToProto()};
  stored.request.DiscardUnknownFields();
  stored.recording.set_id(id);
  stored.recording.set_state(v1::RECORDING_STATE_RUNNING);
  stored.recording.set_caller(caller.name());
  if (target.has_window()) *stored.recording.mutable_window() = target.window();
  *stored.recording.mutable_start_time() = ToProto(wall_start);

  auto recorder = [&]() -> absl::StatusOr<std::unique_ptr<Recorder>> {
    ASSIGN_OR_RETURN(UniqueFd file, tools_.store.Add(stored));
    return Recorder::Start(clock_, tools_.events,
                           {caller, target, std::move(frames), std::move(file), fps, start});
  }();
  if (!recorder.ok()) {
    tools_.store.Remove(id);
    return recorder.status();
  }
  const std::scoped_lock lock(mutex_);
  std::erase_if(runs_, [](const auto& each) {
    return each.second->thread.wait_for(Duration::zero()) == std::future_status::ready;
  });
  Run& run = *(runs_[id] = std::make_shared<Run>());
  std::promise<void> ended;
  run.ended = ended.get_future();
  run.thread = std::async(
      std::launch::async,
      [this, stored, wall_start, &run](std::unique_ptr<Recorder> own, std::promise<void> end) {
        Record(*own, stored, wall_start, run);
        end.set_value();
      },
      *std::move(recorder), std::move(ended));
  return Find(caller, id);
}

void Recordings::Record(Recorder& recorder, const StoredRecording& stored, WallTime start,
                        const Run& run) {
  using Ending = Recorder::Ending;
  const std::string& id = stored.recording.id();
  const Duration longest =
      stored.request.has_max_duration() ? FromProto(stored.request.max_duration()) : kDefaultLength;
  const Ending ending = recorder.Run([&](Duration length) -> std::optional<Ending> {
    if (run.wish == Wish::kStop) return Ending{.message = "it was stopped", .last_look = true};
    if (run.wish == Wish::kHungUp) return Ending{.message = "its client went away"};
    if (run.wish == Wish::kShutdown) return Ending{.message = "the server stopped"};
    if (length >= longest) return Ending{.message = "it reached its max_duration"};
    if (const absl::Status space = tools_.store.CheckSpace(); !space.ok()) {
      return Ending{v1::RECORDING_STATE_INTERRUPTED, std::string(space.message())};
    }
    const std::optional<StoredRecording> now = tools_.store.Find(id);
    if (now && now->recording.size_bytes() < tools_.store.MostBytesOfOne()) return std::nullopt;
    return Ending{.message = "it reached the size limit; serve with a higher --keep-recordings-mb"};
  });
  spdlog::info("a recording of {} has ended: {}", Quote(stored.recording.caller()), ending.message);
  tools_.store.End(id, ending.state, ending.message,
                   start + std::chrono::floor<WallTime::duration>(recorder.length()));
}

std::shared_ptr<Recordings::Run> Recordings::RunOf(const std::string& id) {
  const std::scoped_lock lock(mutex_);
  const auto found = runs_.find(id);
  return found == runs_.end() ? nullptr : found->second;
}

void Recordings::Finish(const std::string& id, Wish wish) {
  std::shared_ptr<Run> run = RunOf(id);
  if (const auto stored = tools_.store.Find(id); !run && stored && IsRunning(stored->recording)) {
    const std::scoped_lock once_started(starting_);
    run = RunOf(id);
  }
  if (!run) return;
  run->wish = wish;
  std::shared_future(run->ended).wait();
}

void Recordings::FinishAll() {
  const std::scoped_lock lock(starting_, mutex_);
  for (const auto& [id, run] : runs_) run->wish = Wish::kShutdown;
  for (const auto& [id, run] : runs_) run->ended.wait();
}

absl::StatusOr<v1::Recording> Recordings::Find(const Caller& caller, const std::string& id) const {
  const std::optional<StoredRecording> stored = tools_.store.Find(id);
  if (stored && MaySee(caller, *stored)) return stored->recording;
  return WithReason(
      absl::NotFoundError("this caller has no recording with that id; list the recordings"),
      "RECORDING_NOT_FOUND");
}

absl::StatusOr<v1::Recording> Recordings::Stop(const Caller& caller, const std::string& id) {
  RETURN_IF_ERROR(Find(caller, id).status());
  Finish(id, Wish::kStop);
  return Find(caller, id);
}

std::vector<v1::Recording> Recordings::List(const Caller& caller) const {
  std::vector<v1::Recording> list;
  for (StoredRecording& stored : tools_.store.List()) {
    if (MaySee(caller, stored)) list.push_back(std::move(stored.recording));
  }
  return list;
}

void Recordings::Delete(const Caller& caller, const std::string& id) {
  const std::optional<StoredRecording> stored = tools_.store.Find(id);
  if (!stored || !MayManage(caller, stored->recording)) return;
  Finish(id, Wish::kStop);
  tools_.store.Remove(id);
}

absl::Status Recordings::Fetch(const Call& call, const v1::FetchRecordingRequest& request,
                               const Sink<v1::FetchRecordingResponse>& sink) {
  RETURN_IF_ERROR(Find(call.caller, request.recording_id()).status());
  absl::Status sent = Send(call, request, sink);
  if (request.stop_on_hangup()) Finish(request.recording_id(), Wish::kHungUp);
  return sent;
}

// Only whole fragments are sent, so a copy plays wherever it is cut off.
absl::Status Recordings::Send(const Call& call, const v1::FetchRecordingRequest& request,
                              const Sink<v1::FetchRecordingResponse>& sink) const {
  ASSIGN_OR_RETURN(const OpenStreams::Place place, tools_.streams.Enter(call.caller.name()));
  ASSIGN_OR_RETURN(const UniqueFd video, tools_.store.OpenVideo(request.recording_id()));
  const uint64_t chunk = std::min<uint64_t>(kChunkBytes, call.caller.ReplyBytes(0) / 2);
  const absl::Status gone = absl::CancelledError("the caller has gone");
  uint64_t offset = request.offset();
  uint64_t playable = 0;
  while (true) {
    const std::optional<StoredRecording> stored = tools_.store.Find(request.recording_id());
    playable = PlayableLength(video.get(), playable);
    while (offset < playable) {
      v1::FetchRecordingResponse response;
      std::string& data = *response.mutable_data();
      data.resize(std::min(chunk, playable - offset));
      const ssize_t count =
          pread(video.get(), data.data(), data.size(), static_cast<off_t>(offset));
      if (count != std::ssize(data)) return absl::DataLossError("cannot read the video's file");
      if (!sink(response)) return gone;
      offset += count;
    }
    if (!request.follow() || !stored || !IsRunning(stored->recording)) break;
    if (!call.hung_up.Sleep(kStreamPatience)) return gone;
  }
  if (offset == playable) return absl::OkStatus();
  return absl::OutOfRangeError(
      absl::StrCat("offset is past the end; the recording has ", playable, " bytes"));
}

}  // namespace backseat
