#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "clients/cli/client_flags.h"
#include "clients/cli/commands/commands.h"
#include "clients/cli/interruption.h"
#include "clients/cli/values.h"
#include "common/os/files.h"

namespace backseat::cli {
namespace {

// Hands each message to `take`, until the stream ends, Ctrl-C, or `take` returns CANCELLED.
template <typename Response>
absl::StatusOr<ExitCode> Follow(const ClientFlags& client, const google::protobuf::Message& request,
                                const std::function<absl::Status(Response&)>& take) {
  ASSIGN_OR_RETURN(const Connection server, client.Connect());
  bool enough = false;
  const absl::Status end = server.Stream<Response>(
      request,
      [&](Response& response) {
        absl::Status taken = take(response);
        enough = absl::IsCancelled(taken);
        return taken;
      },
      Interruption());
  if (end.ok() || enough || (Interrupted() && absl::IsCancelled(end))) return ExitCode::kDone;
  return end;
}

struct StreamFlags {
  // Takes the pixels out of `frame`.
  absl::Status Save(v1::Frame& frame) const {
    const std::string ending =
        frame.format() == v1::FRAME_FORMAT_JPEG ? "jpg" : Word(frame.format());
    if (!std::filesystem::exists(folder)) RETURN_IF_ERROR(MakePrivateDirectory(folder));
    for (v1::Patch& patch : *frame.mutable_patches()) {
      std::string name = absl::StrFormat("%s/%06d", folder, frame.sequence());
      if (request.changes_only() || frame.format() == v1::FRAME_FORMAT_RAW) {
        absl::StrAppendFormat(&name, "-%dx%d+%d+%d", patch.width(), patch.height(), patch.x(),
                              patch.y());
      }
      RETURN_IF_ERROR(WriteOutput(absl::StrCat(name, ".", ending), patch.data()));
      patch.clear_data();
    }
    return absl::OkStatus();
  }

  absl::Status Take(v1::StreamFramesResponse& response) {
    if (response.has_frame() && !folder.empty()) RETURN_IF_ERROR(Save(*response.mutable_frame()));
    RETURN_IF_ERROR(client.Show(response));
    if (response.has_frame()) return --left == 0 ? absl::CancelledError() : absl::OkStatus();
    if (response.end().reason() == v1::STREAM_END_REASON_TARGET_GONE) return absl::OkStatus();
    return absl::UnavailableError(response.end().message());
  }

  v1::StreamFramesRequest request;
  TargetFlags target;
  ClientFlags client;
  std::string folder;
  // Never reaches 0 unless a flag sets it.
  int64_t left = -1;
};

void AddStream(CommandLine& line) {
  Command command = line.Add("Watching", "stream", "Follow a window's or display's pictures");
  auto& flags = command.Keep<StreamFlags>();
  v1::StreamFramesRequest& request = flags.request;
  command.Value("-o,--output", "FOLDER", "Write each frame here, named by its number",
                Into(ParsePath, &flags.folder));
  command.Value("--count", "N", "End after so many frames. Default: at Ctrl-C",
                Into(ParseWhole<int64_t, 1>, &flags.left));
  command.Value("--fps", "N", "At most so many frames a second. Default: 30",
                Then(ParseWhole<int, 1, 120>, [&](int fps) { request.set_max_fps(fps); }));
  command.Value("--format", "FORMAT", "jpeg (the default), png or raw",
                Then(ParseEnum<v1::FrameFormat>, [&](auto format) { request.set_format(format); }));
  command.Value("--max-edge", "PIXELS", "Scale down so that the longer edge is at most this",
                Then(ParseWhole<int, 1>, [&](int edge) { request.set_max_edge(edge); }));
  command.Flag("--changes-only", "After the first frame, only the rectangles that changed",
               [&] { request.set_changes_only(true); });
  flags.target.AddWindowFlags(command);
  flags.target.AddDisplayFlag(command);
  flags.client.AddTo(command);
  command.Example("backseat stream --app mousepad --fps 5 --count 20 -o frames");
  command.Runs([&]() -> absl::StatusOr<ExitCode> {
    RETURN_IF_ERROR(flags.target.Fill(request));
    request.set_max_reply_bytes(std::numeric_limits<int32_t>::max());
    return Follow<v1::StreamFramesResponse>(flags.client, request,
                                            [&](auto& response) { return flags.Take(response); });
  });
}

void AddEvents(CommandLine& line) {
  Command command =
      line.Add("Watching", "events", "Print windows, actions, stops and resumes, until Ctrl-C");
  auto& client = command.Keep<ClientFlags>();
  client.AddTo(command);
  command.Runs([&] {
    return Follow<v1::WatchEventsResponse>(client, v1::WatchEventsRequest(),
                                           [&](auto& response) { return client.Show(response); });
  });
}

}  // namespace

void AddWatchCommands(CommandLine& line) {
  AddStream(line);
  AddEvents(line);
}

}  // namespace backseat::cli
