// Commands that read the journal, from a server or from a state directory.
#include "absl/strings/str_cat.h"
#include "clients/cli/client_flags.h"
#include "clients/cli/commands/commands.h"
#include "clients/cli/journal/entry_text.h"
#include "clients/cli/journal/journal_flags.h"
#include "clients/cli/journal/trace_page.h"
#include "clients/cli/values.h"
#include "common/state/journal/journal_audit.h"
#include "common/state/journal/journal_reader.h"

namespace backseat::cli {
namespace {

using Take = std::function<absl::Status(const v1::ReadJournalResponse&)>;

// Which entries, and from where.
struct JournalFlags {
  void AddTo(const Command& command) {
    AddFilters(command);
    command.Section("Server").Value("--state-dir", "DIR",
                                    "Read the journal there, and ask no server",
                                    Into(ParsePath, &state_dir));
  }

  void AddFilters(const Command& command) {
    Command section = command.Section("Filters");
    request.set_include_checkpoint(true);
    v1::JournalFilter* filter = request.mutable_filter();
    section.Value("--by", "CALLER", "Actions of this caller",
                  Into(ParseName, filter->mutable_caller()));
    section.Value("-w,--window", "ID", "Actions on this window",
                  Then(ParseWhole<int64_t, 1>, [=](int64_t id) { filter->set_window_id(id); }));
    section
        .Value("--outcome", "WORD", "completed, refused, partial or unknown; may be repeated",
               Then(ParseEnum<v1::Outcome>, [=](v1::Outcome one) { filter->add_outcomes(one); }))
        .Repeated();
    section.Value("--since", "TIME", "Ended at or after this: 10m, 2h, 7d or 2025-06-30T14:05",
                  Then(ParseTime, [=](const auto& time) { *filter->mutable_since() = time; }));
    section.Value("--until", "TIME", "Ended before this",
                  Then(ParseTime, [=](const auto& time) { *filter->mutable_until() = time; }));
    section.Value("--request-id", "KEY", "The action with this key",
                  Into(ParseName, filter->mutable_request_id()));
    section.Value("--after", "NUMBER", "Actions that come later in the journal",
                  Then(ParseWhole<int64_t>, [this](int64_t n) { request.set_after_sequence(n); }));
    section.Value("-n,--last", "COUNT", "Only the newest that match",
                  Then(ParseWhole<uint32_t, 1>, [this](uint32_t n) { request.set_last(n); }));
  }

  // Nothing if the journal is to be read from `state_dir`.
  absl::StatusOr<std::optional<Connection>> Connect() {
    if (!state_dir.empty()) return std::nullopt;
    absl::StatusOr<Connection> server = client.Connect();
    if (server.ok()) return *std::move(server);
    ASSIGN_OR_RETURN(const std::optional<Settings> remote, client.locations.Remote());
    if (remote || !absl::IsUnavailable(server.status())) return server.status();
    if (client.locations.socket_is_given()) {
      return absl::UnavailableError(absl::StrCat(
          server.status().message(), ". To read a journal without a server, give --state-dir"));
    }
    ASSIGN_OR_RETURN(state_dir, client.locations.StateDir());
    Complain("no server answers, so this is the journal in " + state_dir);
    return std::nullopt;
  }

  absl::Status Read(const std::optional<Connection>& server, const Take& take,
                    const KeyRing& keys = {}) const {
    if (server) return server->Stream<v1::ReadJournalResponse>(request, take);
    absl::Status taken;
    const absl::Status read =
        ReadJournal(state_dir, request,
                    {.take = [&](const auto& response) { return (taken = take(response)).ok(); },
                     .keys = keys});
    return taken.ok() ? read : taken;
  }

  v1::ReadJournalRequest request;
  std::string state_dir;
  ClientFlags client;
};

absl::StatusOr<ExitCode> Log(JournalFlags& flags) {
  ASSIGN_OR_RETURN(const std::optional<Connection> server, flags.Connect());
  std::string heading = flags.client.json ? "" : LogHeading();
  RETURN_IF_ERROR(flags.Read(server, [&](const v1::ReadJournalResponse& response) {
    if (response.has_checkpoint()) {
      Complain("earlier actions have been purged");
      return absl::OkStatus();
    }
    return Print(std::exchange(heading, "") +
                 (flags.client.json ? ToJsonLine(response) : LogLine(response.entry())));
  }));
  RETURN_IF_ERROR(Print(heading));
  return ExitCode::kDone;
}

struct TraceFlags {
  JournalFlags journal;
  KeyFlags keys;
  std::string out;
};

absl::StatusOr<KeyRing> KeysFor(const TraceFlags& flags, const std::optional<Connection>& server) {
  if (!flags.keys.files.empty()) return flags.keys.Load({});
  if (!server) return ReadPublicKeys(flags.journal.state_dir);
  return FetchKeys(*server, flags.journal.client.locations);
}

absl::StatusOr<ExitCode> Trace(TraceFlags& flags) {
  if (flags.out == "-") return absl::InvalidArgumentError("--out takes a file's name");
  RETURN_IF_ERROR(CheckWritable(flags.out));
  ASSIGN_OR_RETURN(const std::optional<Connection> server, flags.journal.Connect());
  if (!server) RETURN_IF_ERROR(OpenJournalToRead(flags.journal.state_dir).status());
  ASSIGN_OR_RETURN(const KeyRing keys, KeysFor(flags, server));
  TracePage page(keys);
  OutputFile file(flags.out);
  const auto add = [&](const v1::ReadJournalResponse& response) {
    if (!response.has_checkpoint()) return file.Write(page.Add(response.entry()));
    page.AddCheckpoint(response.checkpoint());
    return absl::OkStatus();
  };
  const absl::Status read = flags.journal.Read(server, add, keys);
  // A page that has been begun says why it is not whole. Otherwise an earlier one stays.
  if (!read.ok() && page.empty()) return read;
  RETURN_IF_ERROR(file.Write(page.Finish(read)));
  RETURN_IF_ERROR(read);
  const std::string summary = absl::StrCat(flags.out, ": ", page.Summary());
  if (!page.verifies()) return absl::DataLossError(summary);
  RETURN_IF_ERROR(Print(summary + "\n"));
  return ExitCode::kDone;
}

absl::StatusOr<ExitCode> Export(const JournalFlags& flags, const std::string& path) {
  RETURN_IF_ERROR(CheckWritable(path));
  v1::ExportRunRequest request;
  *request.mutable_filter() = flags.request.filter();
  request.set_after_sequence(flags.request.after_sequence());
  request.set_last(flags.request.last());
  ASSIGN_OR_RETURN(const Connection server, flags.client.Connect());
  RETURN_IF_ERROR(WriteWhole(path, [&](OutputFile& file) {
    return server.Stream<v1::ExportRunResponse>(
        request, [&](const v1::ExportRunResponse& piece) { return file.Write(piece.data()); });
  }));
  return ExitCode::kDone;
}

void AddExport(CommandLine& line) {
  Command command = line.Add("Reviewing", "export",
                             "Write a run as one sealed file that `backseat verify` checks");
  auto& flags = command.Keep<JournalFlags>();
  auto& path = command.Keep<std::string>();
  command.Value("-o,--output", "FILE", "Where the run goes", Into(ParsePath, &path)).Required();
  flags.AddFilters(command);
  flags.client.AddServerFlags(command);
  command.Example("backseat export -o run.jsonl --since 1h");
  command.Runs([&] { return Export(flags, path); });
}

}  // namespace

void AddJournalCommands(CommandLine& line) {
  Command log = line.Add("Reviewing", "log", "List the journal's actions, oldest first");
  auto& journal = log.Keep<JournalFlags>();
  journal.AddTo(log);
  journal.client.AddTo(log);
  log.Example("backseat log --since 1h --outcome refused");
  log.Runs([&] { return Log(journal); });

  Command trace =
      line.Add("Reviewing", "trace", "Write the actions and their images as one HTML page");
  auto& flags = trace.Keep<TraceFlags>();
  trace.Value("-o,--out", "FILE", "Where the page goes", Into(ParsePath, &flags.out)).Required();
  flags.keys.AddTo(trace, "the server's, or the state directory's");
  flags.journal.AddTo(trace);
  flags.journal.client.AddServerFlags(trace);
  flags.journal.request.set_include_images(true);
  trace.Example("backseat trace --out trace.html --last 50");
  trace.Runs([&] { return Trace(flags); });
  AddExport(line);
}

}  // namespace backseat::cli
