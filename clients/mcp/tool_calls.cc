#include "clients/mcp/tool_calls.h"

#include <algorithm>
#include <map>
#include <string>
#include <utility>

#include "absl/strings/numbers.h"
#include "clients/cli/act.h"
#include "clients/mcp/replies.h"
#include "common/base/status_macros.h"
#include "common/crypto/digest.h"
#include "common/model/action_traits.h"
#include "common/model/windows.h"

namespace backseat::mcp {
namespace {

// Hosts refuse a result of over 1 MB, and base64 adds a third.
constexpr uint32_t kImageBytes = 690'000;
constexpr Parts kNothing{.tree = false, .image = false};

absl::Status NoWindow() {
  return absl::InvalidArgumentError("give a window_id from list_windows, an app or a title");
}

absl::StatusOr<Parts> PartsFor(const Errand& errand) {
  static const auto& words = *new std::map<Json, Parts>{
      {"both", {}}, {"tree", {.image = false}}, {"image", {.tree = false}}, {"none", kNothing}};
  const Json show = errand.arguments.value("show", Json());
  if (show.is_null()) return errand.memory.Choose(std::nullopt);
  const auto chosen = words.find(show);
  if (chosen == words.end())
    return absl::InvalidArgumentError("show takes both, tree, image or none");
  return errand.memory.Choose(chosen->second);
}

// For an ObserveRequest or a Refresh.
template <typename Looking>
void ShapeForModel(const Errand& errand, Parts parts, bool afresh, Looking& look) {
  v1::ImageOptions& image = *look.mutable_image();
  image.MergeFrom(errand.settings.image);
  image.set_format(v1::IMAGE_FORMAT_AUTO);
  image.set_max_bytes(kImageBytes);
  errand.memory.Prepare(parts, afresh, image, *look.mutable_tree());
}

absl::StatusOr<v1::Observation> Look(const Errand& errand, Parts parts,
                                     v1::ObserveRequest& request) {
  if (request.target_case() == v1::ObserveRequest::TARGET_NOT_SET) return NoWindow();
  ShapeForModel(errand, parts, /*afresh=*/true, request);
  ASSIGN_OR_RETURN(auto response, errand.Ask<v1::ObserveResponse>(request));
  return std::move(*response.mutable_observation());
}

Json ReplyTo(const Errand& errand, const v1::ActRequest& request,
             const absl::StatusOr<v1::ActionResult>& result) {
  if (!result.ok())
    return cli::ProvesNothingSent(result.status()) ? FailedReply(result.status())
                                                   : LostReply(result.status());
  Parts parts = errand.memory.Choose(std::nullopt);
  parts.image &= !IsError(*result) || result->observation().image_unchanged();
  const News news = errand.memory.Note(result->observation(), parts, /*afresh=*/false);
  return ActedReply(*result, request, news, errand.settings.allow_foreground);
}

// `arguments` are those that it was sent with.
Json Attend(const Errand& errand, std::unique_ptr<SentAction> action, Json arguments) {
  if (!action->AwaitOver(errand.settings.longest_call, errand.cancellation)) {
    const std::scoped_lock lock(errand.unanswered.mutex);
    // There is room for one. Another, of a call beside this, is withdrawn.
    if (!errand.unanswered.action) {
      errand.unanswered.action = std::move(action);
      errand.unanswered.arguments = std::move(arguments);
      return WaitingReply("a person has been asked for their yes");
    }
  }
  return ReplyTo(errand, action->request(), action->Finish(errand.cancellation));
}

std::pair<std::unique_ptr<SentAction>, Json> TakeWaitingAction(const Errand& errand) {
  const std::scoped_lock lock(errand.unanswered.mutex);
  return {std::move(errand.unanswered.action), std::move(errand.unanswered.arguments)};
}

// A repeat of the action that waits goes on waiting, and anything else withdraws that. Nothing if
// the new one can be sent.
std::optional<Json> SettleWaitingAction(const Errand& errand) {
  auto [action, arguments] = TakeWaitingAction(errand);
  if (!action) return std::nullopt;
  if (arguments == errand.arguments) return Attend(errand, std::move(action), std::move(arguments));
  const absl::StatusOr<v1::ActionResult> result = action->Finish(errand.cancellation);
  if (result.ok() && result->reason() == v1::REASON_CANCELLED &&
      result->outcome() == v1::OUTCOME_REFUSED)
    return std::nullopt;
  return Overtaken(ReplyTo(errand, action->request(), result));
}

absl::StatusOr<Json> AwaitHandBack(const Errand& errand) {
  const Cancellation over =
      Cancellation::AnyOf({errand.cancellation, Cancellation::After(errand.settings.longest_call)});
  v1::Ask done;
  done.set_state(v1::ASK_STATE_YES);
  while (!over.cancelled()) {
    ASSIGN_OR_RETURN(const auto desktop,
                     errand.Ask<v1::GetDesktopResponse>(v1::GetDesktopRequest()));
    if (!desktop.has_takeover()) return HelpedReply(done);
    over.Sleep(std::chrono::milliseconds(250));
  }
  return WaitingReply("a person still has the desktop");
}

}  // namespace

absl::StatusOr<Json> Observe(const Errand& errand, v1::ObserveRequest request) {
  ASSIGN_OR_RETURN(Parts parts, PartsFor(errand));
  // Whoever looks wants to see something, and whoever zooms or marks wants the picture.
  if (!parts.tree && !parts.image) parts = {};
  parts.image |= request.has_zoom() || request.image().mark_elements() || request.has_display() ||
                 request.mode() == v1::OBSERVE_MODE_PIXELS ||
                 request.mode() == v1::OBSERVE_MODE_FOCUS;
  ASSIGN_OR_RETURN(const v1::Observation seen, Look(errand, parts, request));
  if (!request.has_zoom())
    return ObservedReply(seen, errand.memory.Note(seen, parts, /*afresh=*/true));
  errand.memory.NoteAside(seen);
  return ObservedReply(seen, {parts.tree ? News::Tree::kWhole : News::Tree::kNone, true});
}

absl::StatusOr<Json> Find(const Errand& errand, v1::ObserveRequest request) {
  request.mutable_tree()->mutable_find()->set_partial_name(true);
  ASSIGN_OR_RETURN(const v1::Observation seen, Look(errand, kNothing, request));
  errand.memory.NoteAside(seen);
  return FoundReply(seen);
}

absl::StatusOr<Json> Read(const Errand& errand, v1::ObserveRequest request) {
  const Json given = errand.arguments.value("offset", Json());
  uint32_t offset = 0;
  if (!given.is_null() &&
      !absl::SimpleAtoi(given.is_string() ? given.get<std::string>() : given.dump(), &offset)) {
    return absl::InvalidArgumentError("offset takes a whole number");
  }
  if (request.tree().read_element_id().empty()) request.mutable_tree()->mutable_read();
  request.mutable_lease_ttl();
  ASSIGN_OR_RETURN(const v1::Observation seen, Look(errand, kNothing, request));
  return ReadReply(seen, offset);
}

absl::StatusOr<Json> WaitFor(const Errand& errand, v1::WaitForRequest request) {
  if (request.condition().has_window_appears()) {
    // Models name the window in either place.
    v1::WindowSelector& sought = *request.mutable_condition()->mutable_window_appears();
    if (sought.ByteSizeLong() == 0) sought = request.window();
    if (sought.app().empty()) sought.set_app(request.window().app());
    request.clear_window();
  } else if (!request.has_window()) {
    return NoWindow();
  }
  const bool cut_short = FromProto(request.timeout()) > errand.settings.longest_call;
  if (cut_short) *request.mutable_timeout() = ToProto(errand.settings.longest_call);
  ASSIGN_OR_RETURN(const Parts parts, PartsFor(errand));
  ShapeForModel(errand, parts, /*afresh=*/false, *request.mutable_refresh());
  ASSIGN_OR_RETURN(const auto response, errand.Ask<v1::WaitForResponse>(request));
  return WaitedReply(response, errand.memory.Note(response.observation(), parts, /*afresh=*/false),
                     cut_short);
}

// If the host sends an action again, the spent lease refuses it.
absl::StatusOr<Json> Act(const Errand& errand, v1::ActRequest request) {
  const bool needs_lease = std::ranges::any_of(request.actions(), NeedsLease);
  const std::optional<ModelMemory::Seen> seen = errand.memory.Recall(request.observation_id());
  if (!request.observation_id().empty()) {
    if (seen && !Matches(request.window(), seen->window)) {
      return absl::InvalidArgumentError(
          "observation_id is of another window than the one named; give only one of them");
    }
    request.clear_window();
  } else if (needs_lease && !request.has_window()) {
    return absl::InvalidArgumentError("give an observation_id, or a window_id, an app or a title");
  }
  // The default for a window never takes a person's devices, but that for a display does.
  if (!errand.settings.allow_foreground && !seen && !request.has_window()) {
    request.set_delivery(v1::DELIVERY_BACKGROUND);
  }
  request.set_request_id("mcp-" + RandomHex(12));
  request.set_end_with_call(needs_lease);
  request.set_follow(needs_lease);
  request.mutable_refresh()->set_mode(seen ? seen->mode : v1::OBSERVE_MODE_UNSPECIFIED);
  ASSIGN_OR_RETURN(const Parts parts, PartsFor(errand));
  if (std::optional<Json> reply = SettleWaitingAction(errand)) return *std::move(reply);
  ShapeForModel(errand, parts, /*afresh=*/false, *request.mutable_refresh());
  return Attend(errand, std::make_unique<SentAction>(errand.server, std::move(request)),
                errand.arguments);
}

absl::StatusOr<Json> ActWithoutLease(const Errand& errand, v1::Action action) {
  v1::ActRequest request;
  *request.add_actions() = std::move(action);
  return Act(errand, std::move(request));
}

absl::StatusOr<Json> AskPerson(const Errand& errand, v1::AskForHelpRequest request) {
  if (request.message().empty()) {
    auto [action, arguments] = TakeWaitingAction(errand);
    if (action) return Attend(errand, std::move(action), std::move(arguments));
  }
  std::optional<v1::AskForHelpRequest>& help = errand.unanswered.help;
  std::unique_lock lock(errand.unanswered.mutex);
  if (!help && request.message().empty()) {
    lock.unlock();
    return AwaitHandBack(errand);
  }
  request.set_request_id("mcp-" + RandomHex(12));
  if (help && (request.message().empty() || request.message() == help->message())) request = *help;
  *request.mutable_wait() =
      ToProto(std::min<Duration>(errand.settings.longest_call, std::chrono::minutes(5)));
  help = request;
  lock.unlock();
  const auto response = errand.Ask<v1::AskForHelpResponse>(request);
  if (response.ok() && response->ask().state() == v1::ASK_STATE_WAITING)
    return WaitingReply("a person has been asked for their help");
  lock.lock();
  if (!errand.cancellation.cancelled()) help.reset();
  RETURN_IF_ERROR(response.status());
  return HelpedReply(response->ask());
}

absl::StatusOr<Json> RestoreWindow(const Errand& errand, v1::ListWindowsRequest request) {
  request.set_include_hidden(true);
  ASSIGN_OR_RETURN(const auto listed, errand.Ask<v1::ListWindowsResponse>(request));
  if (request.filter().id() == 0 || listed.windows().empty()) {
    return absl::NotFoundError("no window has this window_id");
  }
  v1::Action action;
  *action.mutable_restore_window()->mutable_window() = listed.windows(0);
  return ActWithoutLease(errand, std::move(action));
}

}  // namespace backseat::mcp
