#include "clients/cli/act.h"

#include <algorithm>
#include <future>

#include "absl/strings/str_cat.h"
#include "backseat/v1/statement.pb.h"
#include "clients/cli/element_words.h"
#include "clients/cli/interruption.h"
#include "clients/cli/output.h"
#include "clients/cli/values.h"
#include "common/base/error_reason.h"
#include "common/crypto/digest.h"
#include "common/model/action_traits.h"
#include "google/protobuf/util/json_util.h"

namespace backseat::cli {
namespace {

constexpr auto kCancelPatience = std::chrono::seconds(5);
constexpr auto kLookPatience = std::chrono::seconds(3);
constexpr auto kLookPause = std::chrono::milliseconds(250);

v1::ObserveMode ModeNeededBy(const v1::Action& action) {
  if (NeedsTree(action)) return v1::OBSERVE_MODE_ACCESSIBILITY;
  return GoesToFocus(action) ? v1::OBSERVE_MODE_FOCUS : v1::OBSERVE_MODE_PIXELS;
}

bool TakesNoLease(const v1::ActRequest& request) {
  return !request.actions().empty() && std::ranges::none_of(request.actions(), NeedsLease);
}

absl::Status CheckTarget(const ActFlags& flags) {
  if (TakesNoLease(flags.request)) return absl::OkStatus();
  const bool has_lease = !flags.request.observation_id().empty();
  if (has_lease == flags.target.names_anything()) {
    return absl::InvalidArgumentError(
        "give either --observation ID, or a target to observe first, such as --app NAME");
  }
  const auto has_id = [](const v1::Action& action) { return ElementIdOf(action).has_value(); };
  if (!has_lease && std::ranges::any_of(flags.request.actions(), has_id)) {
    return absl::InvalidArgumentError(
        "an element's id holds in one observation only; give --observation, or name the element as "
        "ROLE:NAME, such as button:OK");
  }
  return absl::OkStatus();
}

// The request, with the lease of a new observation.
absl::StatusOr<v1::ActRequest> ObserveFirst(const Connection& server, const ActFlags& flags) {
  v1::ObserveRequest look;
  RETURN_IF_ERROR(flags.target.Fill(look));
  look.set_session_id(flags.client.session);
  look.set_mode(v1::OBSERVE_MODE_PIXELS);
  for (const v1::Action& action : flags.request.actions()) {
    look.set_mode(std::max(look.mode(), ModeNeededBy(action)));
  }
  if (flags.view.tree.diff()) look.set_mode(v1::OBSERVE_MODE_ACCESSIBILITY);
  if (flags.request.refresh().has_image()) *look.mutable_image() = flags.request.refresh().image();
  look.mutable_tree()->set_raw(flags.view.tree.raw());
  ASSIGN_OR_RETURN(const auto response, server.Call<v1::ObserveResponse>(look));

  v1::ActRequest request = flags.request;
  request.set_observation_id(response.observation().id());
  return request;
}

// A new observation would make a retry another request. So a retry takes the lease of the first
// try, and the server judges whether the rest is the same.
absl::StatusOr<v1::ActRequest> AsFirstTried(const Connection& server, v1::ActRequest request) {
  ASSIGN_OR_RETURN(const v1::ActionStatement first, FirstTry(server, request.request_id()));
  request.set_observation_id(first.observation_id());
  return request;
}

absl::StatusOr<v1::ActRequest> Prepare(const Connection& server, const ActFlags& flags) {
  if (!flags.request.observation_id().empty() || TakesNoLease(flags.request)) return flags.request;
  absl::StatusOr<v1::ActRequest> retry = AsFirstTried(server, flags.request);
  return absl::IsNotFound(retry.status()) ? ObserveFirst(server, flags) : retry;
}

// Nobody has seen that look, so a new one serves as well. A key of the user's is for one request.
bool OutdatedOwnLook(const v1::ActRequest& given, const v1::ActionResult& result) {
  return given.observation_id().empty() && given.request_id().empty() &&
         result.outcome() == v1::OUTCOME_REFUSED && result.reason() == v1::REASON_CONTENT_CHANGED &&
         result.approvals().empty();
}

Cancellation PatienceOf(const v1::ActRequest& request) {
  return Cancellation::After(request.has_step_timeout() ? FromProto(request.step_timeout())
                                                        : Duration(kLookPatience));
}

// After Ctrl-C the server is asked to cancel, and has a while to say how far it got.
absl::StatusOr<v1::ActResponse> Send(const Connection& server, const v1::ActRequest& request) {
  v1::CancelActionRequest cancel;
  cancel.set_request_id(request.request_id());
  const Cancellation over;
  const Cancellation woken = Cancellation::AnyOf({Interruption(), over});
  const auto cancelling = std::async(std::launch::async, [&] {
    while (woken.Sleep(std::chrono::days(1))) {
    }
    const Cancellation late = Cancellation::AnyOf({over, Cancellation::After(kCancelPatience)});
    // Again and again, since a cancel can overtake the request.
    for (; !late.cancelled(); late.Sleep(std::chrono::milliseconds(100))) {
      server.Call<v1::CancelActionResponse>(cancel, late).IgnoreError();
    }
    over.Cancel();
  });
  auto response = server.Call<v1::ActResponse>(request, over);
  over.Cancel();
  cancelling.wait();
  return response;
}

}  // namespace

bool ProvesNothingSent(const absl::Status& status) {
  return absl::IsInvalidArgument(status) || absl::IsAlreadyExists(status) ||
         absl::IsFailedPrecondition(status) || absl::IsPermissionDenied(status) ||
         absl::IsResourceExhausted(status) || absl::IsUnimplemented(status) ||
         absl::IsUnauthenticated(status) || absl::IsNotFound(status);
}

void ActFlags::AddTo(Command command) {
  command.Section("Target").Value("--observation", "ID",
                                  "The lease to spend. Without it, the target is observed first",
                                  Into(ParseName, request.mutable_observation_id()));
  target.AddWindowFlags(command);
  target.AddDisplayFlag(command);
  command.Flag("--allow-content-change", "Act even if the target or its context has changed",
               [this] { request.set_allow_content_change(true); });
  command.Flag("--guard-whole-window", "Refuse if anything in the window has changed",
               [this] { request.set_guard_whole_window(true); });
  command.Flag("--auto", "Borrow the idle person's pointer and keyboard where it must",
               [this] { request.set_delivery(v1::DELIVERY_AUTO); });
  command.Value("--unproven-route", "ROUTE", "Send by this route where none is known to arrive",
                Into(ParseName, request.mutable_unproven_route()));
  command.Flag("--no-follow", "Stay with this window when a dialog opens or closes",
               [this] { follows = false; });
  command.Value(
      "--timeout", "SECONDS", "How long a step waits for its element or condition",
      Then(ParseSeconds, [this](const auto& time) { *request.mutable_step_timeout() = time; }));
  AddWithoutLease(std::move(command));
}

void ActFlags::AddWithoutLease(Command command) {
  command.Flag("--foreground", "May activate the window, and use the real pointer and keyboard",
               [this] { request.set_delivery(v1::DELIVERY_FOREGROUND); });
  command.Value("--request-id", "KEY",
                "A repeat under this key gets the stored answer, and sends nothing",
                Into(ParseName, request.mutable_request_id()));
  command.Value("--ask-first", "MESSAGE", "Wait for a person's yes, and tell them this",
                Then(ParseText, [this](const std::string& text) {
                  request.mutable_ask_first()->set_message(text);
                }));
  files.AddTo(command);
  const std::string heading = "The observation after the action";
  Command section = command.Section(heading);
  v1::Refresh* refresh = request.mutable_refresh();
  section.Flag("--no-refresh", "Take none, and do not wait for the window to settle",
               [refresh] { refresh->set_skip(true); });
  section.Value(
      "--min-wait", "SECONDS", "The least wait for a quiet window",
      Then(ParseSeconds, [refresh](const auto& time) { *refresh->mutable_min_wait() = time; }));
  section.Value(
      "--max-wait", "SECONDS", "The longest. Default: 1",
      Then(ParseSeconds, [refresh](const auto& time) { *refresh->mutable_max_wait() = time; }));
  view.AddTo(command, heading);
  client.AddSessionFlag(command);
  client.AddTo(command);
}

absl::StatusOr<v1::ActionStatement> FirstTry(const Connection& server,
                                             const std::string& request_id) {
  if (request_id.empty()) return absl::NotFoundError("the request has no id yet");
  v1::GetActionRequest ask;
  ask.set_request_id(request_id);
  ASSIGN_OR_RETURN(const auto stored, server.Call<v1::GetActionResponse>(ask));
  v1::ActionStatement first;
  google::protobuf::util::JsonParseOptions options;
  options.ignore_unknown_fields = true;
  if (!JsonStringToMessage(stored.result().receipt().payload(), &first, options).ok()) {
    return absl::DataLossError("the stored receipt of this --request-id cannot be read");
  }
  return first;
}

absl::StatusOr<ExitCode> Act(ActFlags flags) {
  for (v1::Action& action : *flags.request.mutable_actions())
    RETURN_IF_ERROR(ReadElementWords(action));
  RETURN_IF_ERROR(CheckTarget(flags));
  if (!flags.follows && std::ranges::any_of(flags.request.actions(), LooksFirst)) {
    return absl::InvalidArgumentError(
        "--no-follow takes only points and ids; a step that describes its element always follows");
  }
  flags.request.set_follow(flags.follows && !TakesNoLease(flags.request));
  RETURN_IF_ERROR(flags.view.Check());
  RETURN_IF_ERROR(flags.files.CheckWritable());
  v1::Refresh& refresh = *flags.request.mutable_refresh();
  if (refresh.skip() && !flags.files.image_path.empty()) {
    return absl::InvalidArgumentError("--no-refresh takes no image; leave it or --output out");
  }
  refresh.set_mode(flags.view.mode);
  *refresh.mutable_tree() = flags.view.Tree();
  if (const v1::ImageOptions image = flags.view.ImageFor(flags.files); image.ByteSizeLong() != 0) {
    *refresh.mutable_image() = image;
  }
  flags.request.set_session_id(flags.client.session);
  ASSIGN_OR_RETURN(const Connection server, flags.client.Connect());
  // A server that has no approvals would skip the field, and act.
  if (flags.request.has_ask_first())
    RETURN_IF_ERROR(server.Call<v1::ListAsksResponse>(v1::ListAsksRequest()).status());
  const Cancellation patience = Cancellation::AnyOf({Interruption(), PatienceOf(flags.request)});
  v1::ActRequest request;
  absl::StatusOr<v1::ActResponse> response;
  do {
    ASSIGN_OR_RETURN(request, Prepare(server, flags));
    // Known beforehand, the key finds the result again if the answer is lost.
    if (request.request_id().empty()) request.set_request_id("cli-" + RandomHex(12));
    response = Send(server, request);
  } while (response.ok() && OutdatedOwnLook(flags.request, response->result()) &&
           patience.Sleep(kLookPause));
  if (response.ok()) return Report(*std::move(response), flags.files, flags.client);
  if (ProvesNothingSent(response.status())) return response.status();
  Complain(absl::StrCat("the outcome is unknown, and input may have been sent (",
                        response.status().message(), "); ask with: backseat result --request-id ",
                        ShellQuote(request.request_id())));
  return ExitCode::kUnknown;
}

}  // namespace backseat::cli
