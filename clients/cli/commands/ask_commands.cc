// The commands with which an agent asks a person, and the person answers.

#include <unistd.h>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "clients/cli/client_flags.h"
#include "clients/cli/commands/commands.h"
#include "clients/cli/journal/entry_text.h"
#include "clients/cli/journal/journal_flags.h"
#include "clients/cli/journal/marks.h"
#include "clients/cli/values.h"
#include "common/base/utf8.h"
#include "common/crypto/digest.h"
#include "common/crypto/passphrase.h"

namespace backseat::cli {
namespace {

constexpr const char* kAskGroup = "Asking a person";

struct ApproveFlags {
  v1::AnswerRequest answer;
  std::string picture;
  ClientFlags client;
};

// With its picture. Without an id, the only one that waits.
absl::StatusOr<v1::Ask> FindAsk(const Connection& server, const std::string& id) {
  v1::ListAsksRequest request;
  request.set_id(id);
  ASSIGN_OR_RETURN(auto listed, server.Call<v1::ListAsksResponse>(request));
  if (listed.asks().empty()) {
    return absl::NotFoundError(
        "nothing waits that this caller may answer; an approver gives --caller NAME");
  }
  if (listed.asks_size() > 1)
    return absl::InvalidArgumentError("several asks wait; give an id from `backseat asks`");
  if (!id.empty()) return std::move(*listed.mutable_asks(0));
  request.set_id(listed.asks(0).id());
  ASSIGN_OR_RETURN(listed, server.Call<v1::ListAsksResponse>(request));
  return listed.asks().empty() ? v1::Ask() : listed.asks(0);
}

// Shows what a yes would allow. Gives the passphrase.
absl::StatusOr<std::string> Consult(const Connection& server, const ApproveFlags& flags,
                                    const v1::Ask& ask) {
  const v1::Proposal& proposal = ask.proposal();
  std::string text = Describe(ask) + "\n";
  for (const std::string& step : DescribeSteps(proposal)) absl::StrAppend(&text, "  ", step, "\n");
  std::filesystem::path picture = flags.picture;
  if (picture.empty())
    picture = std::filesystem::temp_directory_path() / ("backseat-ask-" + RandomHex(16) + ".svg");
  const absl::Cleanup remove = [&] {
    if (flags.picture.empty()) unlink(picture.c_str());
  };
  if (proposal.has_observation()) {
    ASSIGN_OR_RETURN(const KeyRing keys, FetchKeys(server, flags.client.locations));
    RETURN_IF_ERROR(VerifyObservation(proposal.observation(), keys).status());
    RETURN_IF_ERROR(
        WriteOutput(picture, MarkedPicture(proposal.observation().image(), MarksOf(proposal))));
    absl::StrAppend(&text, "the signed picture, for a browser: file://", absolute(picture).string(),
                    "\n");
  }
  Complain(absl::StripSuffix(text, "\n"));
  return ReadUnseen("Your passphrase approves this, and nothing leaves it waiting: ");
}

absl::StatusOr<ExitCode> Approve(ApproveFlags& flags) {
  if (!flags.picture.empty()) RETURN_IF_ERROR(CheckWritable(flags.picture));
  ASSIGN_OR_RETURN(const Connection server, flags.client.Connect());
  ASSIGN_OR_RETURN(const v1::Ask ask, FindAsk(server, flags.answer.id()));
  if (ask.state() != v1::ASK_STATE_WAITING)
    return absl::FailedPreconditionError("it has ended: " + Describe(ask));
  flags.answer.set_id(ask.id());
  if (flags.answer.yes() && ask.has_proposal()) {
    ASSIGN_OR_RETURN(*flags.answer.mutable_passphrase(), Consult(server, flags, ask));
    if (flags.answer.passphrase().empty()) return absl::CancelledError("no answer was given");
  }
  ASSIGN_OR_RETURN(const auto response, server.Call<v1::AnswerResponse>(flags.answer));
  RETURN_IF_ERROR(
      Print(flags.client.json ? ToJsonLine(response) : Describe(response.ask()) + "\n"));
  const v1::AskState wanted = flags.answer.yes() ? v1::ASK_STATE_YES : v1::ASK_STATE_NO;
  return response.ask().state() == wanted ? ExitCode::kDone : ExitCode::kRefused;
}

void AddApprove(CommandLine& line) {
  Command command =
      line.Add(kAskGroup, "approve", "Show what an agent asks for, and say yes or no");
  auto& flags = command.Keep<ApproveFlags>();
  flags.answer.set_yes(true);
  command.Value("id", "ID", "From `backseat asks`. Default: the only one",
                Into(ParseName, flags.answer.mutable_id()));
  command.Flag("--no", "Turn it down", [&] { flags.answer.set_yes(false); });
  command.Value("--note", "TEXT", "For the agent", Into(ParseText, flags.answer.mutable_note()));
  command.Value("-o,--output", "FILE", "Keep the marked picture here, as SVG",
                Into(ParsePath, &flags.picture));
  flags.client.AddTo(command);
  command.Example("backseat approve --caller ada");
  command.Runs([&] { return Approve(flags); });
}

void AddAsks(CommandLine& line) {
  Command command = line.Add(kAskGroup, "asks", "List what waits for a person");
  auto& client = command.Keep<ClientFlags>();
  client.AddTo(command);
  command.Runs([&] { return client.CallAndShow<v1::ListAsksResponse>(v1::ListAsksRequest()); });
}

void AddAskForHelp(CommandLine& line) {
  Command command = line.Add(kAskGroup, "ask-for-help",
                             "Ask a person to take over, and wait until they hand back");
  auto& request = command.Keep<v1::AskForHelpRequest>();
  auto& target = command.Keep<TargetFlags>();
  auto& client = command.Keep<ClientFlags>();
  command
      .Value("message", "TEXT", "What they are to do", Into(ParseName, request.mutable_message()))
      .Required();
  command.Value("--timeout", "SECONDS", "How long the question stands. Default: 600",
                Then(ParseSeconds, [&](const auto& time) { *request.mutable_timeout() = time; }));
  command.Value("--request-id", "KEY", "A repeat under this key waits for the same answer",
                Into(ParseName, request.mutable_request_id()));
  target.AddWindowFlags(command);
  client.AddTo(command);
  command.Example("backseat ask-for-help 'Please log in' --app chromium");
  command.Runs([&]() -> absl::StatusOr<ExitCode> {
    if (target.names_window()) *request.mutable_window() = target.window;
    if (request.request_id().empty()) request.set_request_id("cli-" + RandomHex(12));
    ASSIGN_OR_RETURN(const Connection server, client.Connect());
    v1::AskForHelpResponse response;
    while (!response.has_ask() || response.ask().state() == v1::ASK_STATE_WAITING) {
      ASSIGN_OR_RETURN(response, server.Call<v1::AskForHelpResponse>(request));
    }
    RETURN_IF_ERROR(Print(client.json ? ToJsonLine(response) : Describe(response.ask()) + "\n"));
    return response.ask().state() == v1::ASK_STATE_YES ? ExitCode::kDone : ExitCode::kRefused;
  });
}

}  // namespace

void AddAskCommands(CommandLine& line) {
  AddAskForHelp(line);
  AddAsks(line);
  AddApprove(line);
}

}  // namespace backseat::cli
