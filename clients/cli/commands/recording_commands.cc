#include <utility>

#include "absl/strings/str_cat.h"
#include "clients/cli/client_flags.h"
#include "clients/cli/commands/commands.h"
#include "clients/cli/interruption.h"
#include "clients/cli/values.h"

namespace backseat::cli {
namespace {

constexpr auto kLongestRecording = std::chrono::days(1);
// Ctrl-C must end the command even if the server is frozen.
constexpr auto kStopPatience = std::chrono::seconds(20);

absl::Status Download(const Connection& server, const v1::FetchRecordingRequest& request,
                      const std::string& path, const Cancellation& cancellation = {}) {
  OutputFile file(path);
  return server.Stream<v1::FetchRecordingResponse>(
      request, [&](const auto& chunk) { return file.Write(chunk.data()); }, cancellation);
}

absl::StatusOr<v1::StopRecordingResponse> Stop(const Connection& server, const std::string& id) {
  v1::StopRecordingRequest request;
  request.set_recording_id(id);
  return server.Call<v1::StopRecordingResponse>(request, Cancellation::After(kStopPatience));
}

absl::Status Delete(const Connection& server, const std::string& id) {
  v1::DeleteRecordingRequest request;
  request.set_recording_id(id);
  return server.Call<v1::DeleteRecordingResponse>(request).status();
}

struct RecordFlags {
  absl::StatusOr<ExitCode> Run() {
    RETURN_IF_ERROR(target.Fill(request));
    if (path.empty() != detach) {
      return absl::InvalidArgumentError("give either --out FILE.mp4 or --detach");
    }
    if (!detach) RETURN_IF_ERROR(CheckWritable(path));
    if (!detach && !request.has_max_duration()) {
      *request.mutable_max_duration() = ToProto(kLongestRecording);
    }
    ASSIGN_OR_RETURN(const Connection server, client.Connect());
    ASSIGN_OR_RETURN(const auto started,
                     server.Call<v1::StartRecordingResponse>(request, Interruption()));
    if (!detach) return Copy(server, started.recording().id());
    RETURN_IF_ERROR(client.Show(started));
    return ExitCode::kDone;
  }

  absl::StatusOr<ExitCode> Copy(const Connection& server, const std::string& id) const {
    Complain(absl::StrCat("recording to ", path, "; Ctrl-C ends it"));
    v1::FetchRecordingRequest fetch;
    fetch.set_recording_id(id);
    fetch.set_follow(true);
    fetch.set_stop_on_hangup(true);
    const Cancellation give_up;
    const auto stopping = Interruption().OnCancel([&] {
      if (!Stop(server, id).ok()) give_up.Cancel();
    });
    const absl::Status copied = Download(server, fetch, path, give_up);
    const auto ended = copied.ok() ? Stop(server, id) : copied;
    if (!ended.ok()) {
      return absl::UnavailableError(
          absl::StrCat(ended.status().message(),
                       ". What was written plays; for the server's copy, run: "
                       "backseat recordings --fetch ",
                       id, " --out FILE.mp4"));
    }
    if (!keep) RETURN_IF_ERROR(Delete(server, id));
    RETURN_IF_ERROR(client.Show(*ended));
    const bool whole = ended->recording().state() == v1::RECORDING_STATE_FINISHED;
    return whole ? ExitCode::kDone : ExitCode::kFailed;
  }

  v1::StartRecordingRequest request;
  TargetFlags target;
  ClientFlags client;
  std::string path;
  bool keep = false;
  bool detach = false;
};

void AddRecord(CommandLine& line) {
  Command command =
      line.Add("Watching", "record", "Record a window or display as MP4, until Ctrl-C");
  auto& flags = command.Keep<RecordFlags>();
  v1::StartRecordingRequest& request = flags.request;
  command.Value("-o,--out,--output", "FILE", "Write the video here, as it grows",
                Into(ParsePath, &flags.path));
  command.Flag("--keep", "Keep the server's copy too", [&] { flags.keep = true; });
  command.Flag("--detach", "Only start it, and print its id for `backseat recordings`",
               [&] { flags.detach = true; });
  command.Value("--fps", "N", "At most so many frames a second. Default: 15",
                Then(ParseWhole<int, 1, 60>, [&](int fps) { request.set_fps(fps); }));
  command.Value("--max-edge", "PIXELS", "Scale down so that the longer edge is at most this",
                Then(ParseWhole<int, 1>, [&](int edge) { request.set_max_edge(edge); }));
  command.Value(
      "--max-duration", "SECONDS", "End after this long. Default: a day; with --detach, an hour",
      Then(ParseSeconds, [&](const auto& time) { *request.mutable_max_duration() = time; }));
  flags.target.AddWindowFlags(command);
  flags.target.AddDisplayFlag(command);
  flags.client.AddTo(command);
  command.Example("backseat record --app mousepad --out session.mp4");
  command.Runs([&] { return flags.Run(); });
}

struct RecordingsFlags {
  absl::Status Run() const {
    if (fetch.empty() != path.empty()) {
      return absl::InvalidArgumentError("--fetch ID and --out FILE.mp4 go together; give both");
    }
    if (!path.empty()) RETURN_IF_ERROR(CheckWritable(path));
    ASSIGN_OR_RETURN(const Connection server, client.Connect());
    if (!remove.empty()) return Delete(server, remove);
    if (!stop.empty()) {
      ASSIGN_OR_RETURN(const auto stopped, Stop(server, stop));
      return client.Show(stopped);
    }
    if (!fetch.empty()) {
      v1::FetchRecordingRequest request;
      request.set_recording_id(fetch);
      return Download(server, request, path);
    }
    ASSIGN_OR_RETURN(const auto list,
                     server.Call<v1::ListRecordingsResponse>(v1::ListRecordingsRequest()));
    return client.Show(list);
  }

  ClientFlags client;
  std::string stop;
  std::string fetch;
  std::string remove;
  std::string path;
};

void AddRecordings(CommandLine& line) {
  Command command =
      line.Add("Watching", "recordings", "List the server's videos, or stop, fetch or delete one");
  auto& flags = command.Keep<RecordingsFlags>();
  const Option stop =
      command.Value("--stop", "ID", "Finish this one", Into(ParseName, &flags.stop));
  const Option fetch = command
                           .Value("--fetch", "ID", "Copy this one, as far as it has come, to --out",
                                  Into(ParseName, &flags.fetch))
                           .Excludes(stop);
  command.Value("--delete", "ID", "Remove this one", Into(ParseName, &flags.remove))
      .Excludes(stop)
      .Excludes(fetch);
  command.Value("-o,--out,--output", "FILE", "Where --fetch writes", Into(ParsePath, &flags.path));
  flags.client.AddTo(command);
  command.Example("backseat recordings --fetch ID --out session.mp4");
  command.Runs([&]() -> absl::StatusOr<ExitCode> {
    RETURN_IF_ERROR(flags.Run());
    return ExitCode::kDone;
  });
}

}  // namespace

void AddRecordingCommands(CommandLine& line) {
  AddRecord(line);
  AddRecordings(line);
}

}  // namespace backseat::cli
