#include "clients/mcp/replies.h"

#include <algorithm>
#include <ranges>
#include <set>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "clients/cli/describe.h"
#include "clients/cli/values.h"
#include "common/base/error_reason.h"
#include "common/base/utf8.h"
#include "common/model/elements.h"

namespace backseat::mcp {
namespace {

// Hosts refuse or cut a result of more than about 25,000 tokens.
constexpr size_t kLongestRead = 20'000;
constexpr int kMostFound = 40;
constexpr size_t kTitleCharacters = 200;

constexpr const char* kTellTheUser = "Do not try again or look for another way. Tell the user.";
constexpr const char* kNotLaunched =
    "If the message offers the app by another name, use that. Otherwise tell the user.";
constexpr const char* kNoNewWindow =
    "The app has started, but shows no new window. Do not launch it again: call list_windows.";
constexpr const char* kLookFirst =
    "Input may have arrived, so do not just repeat it. Call observe, and judge by what you see.";

std::string WindowPhrase(const v1::Window& window) {
  return absl::StrCat(window.id(), " ", Quote(window.app()), " ",
                      Quote(window.title(), kTitleCharacters),
                      window.owner_id() == 0 ? "" : absl::StrCat(" dialog of ", window.owner_id()));
}

std::string ObservationText(const v1::Observation& seen, News news) {
  if (seen.id().empty()) return "";
  std::string text = absl::StrCat("observation: ", seen.id(), "\n");
  if (seen.has_window()) absl::StrAppend(&text, "window: ", WindowPhrase(seen.window()), "\n");
  if (seen.has_blocked_by()) {
    absl::StrAppend(&text, "blocked by: ", WindowPhrase(seen.blocked_by()), "\n");
  }
  if (!seen.has_expire_time()) text += "note: this dialog is closing, and takes no action\n";
  if (news.image)
    absl::StrAppend(&text, "image: ", seen.image().width(), "x", seen.image().height(), "\n");
  if (news.same_image) text += "image: unchanged\n";
  if (seen.has_focus() && seen.mode() == v1::OBSERVE_MODE_FOCUS) {
    absl::StrAppend(&text, "focus: ", cli::Describe(seen.focus()), "\n");
  }
  if (news.tree == News::Tree::kNone) return text;
  if (seen.has_tree_problem()) {
    absl::StrAppend(&text, "tree: ", cli::Word(seen.tree_quality()), ": ",
                    seen.tree_problem().message(), "\n");
  }
  if (news.tree == News::Tree::kWhole) return text + seen.tree_text();
  const std::string& changes = seen.tree_diff().text();
  return absl::StrCat(text, changes.empty() ? "changes: none\n" : "changes:\n", changes);
}

// A step that went as asked is not worth a line.
std::string StepsText(const v1::ActionResult& result, int steps) {
  const bool completed = result.outcome() == v1::OUTCOME_COMPLETED;
  std::string text;
  const bool next_never_began =
      result.reason() >= v1::REASON_ELEMENT_NOT_FOUND && result.reason() != v1::REASON_TAKEN_OVER;
  if (!completed && !result.steps().empty() && next_never_began) {
    absl::StrAppend(&text, "steps: ", result.steps_size(), " of ", steps, " ran\n");
  } else if (!completed && !result.steps().empty()) {
    absl::StrAppend(&text, "steps: ", result.steps_size(), " of ", steps,
                    " were started; the last of those sent ", result.steps().rbegin()->sent_count(),
                    " keys or clicks\n");
  }
  for (int number = 1; const v1::StepResult& step : result.steps()) {
    if (step.route() == "foreground")
      absl::StrAppend(&text, "step ", number, ": route=foreground\n");
    if (step.has_app())
      absl::StrAppend(&text, "app: ", Quote(step.app().name()), " pid=", step.app().pid(), "\n");
    ++number;
  }
  return text;
}

std::string ResultText(const v1::ActionResult& result, int steps) {
  std::string text = absl::StrCat("outcome: ", cli::Word(result.outcome()), "\n");
  if (result.reason() != v1::REASON_UNSPECIFIED)
    absl::StrAppend(&text, "reason: ", cli::Word(result.reason()), "\n");
  if (!result.message().empty()) absl::StrAppend(&text, "message: ", result.message(), "\n");
  for (const v1::Approval& approval : result.approvals())
    absl::StrAppend(&text, "approval: ", cli::Describe(approval), "\n");
  text += StepsText(result, steps);
  if (result.no_visible_effect()) text += "effect: nothing seems to have happened\n";
  std::set<uint64_t> named{result.observation().window().id()};
  for (const v1::Observation& look : result.looks()) {
    if (look.window().owner_id() != 0 && named.insert(look.window().id()).second) {
      absl::StrAppend(&text, "went through: ", Quote(look.window().title(), kTitleCharacters),
                      "\n");
    }
  }
  for (const v1::Window& window : result.opened_windows()) {
    if (!named.contains(window.id()))
      absl::StrAppend(&text, "opened: ", WindowPhrase(window), "\n");
  }
  for (const v1::Disturbance& disturbance : result.disturbances()) {
    if (!disturbance.repaired())
      absl::StrAppend(&text, "disturbance: ", disturbance.message(), "\n");
  }
  if (!result.refresh_error().empty())
    absl::StrAppend(&text, "no observation: ", result.refresh_error(), "\n");
  if (result.has_observation() && !result.settled() && result.outcome() == v1::OUTCOME_COMPLETED) {
    text += "settled: no; the window was still changing\n";
  }
  return text;
}

Json Reply(std::string text, const v1::Image* image, const std::string& next, bool is_error) {
  if (!next.empty()) absl::StrAppend(&text, "next: ", next, "\n");
  Json content = Json::array();
  content.push_back({{"type", "text"}, {"text", std::move(text)}});
  if (image != nullptr) {
    content.push_back(
        {{"type", "image"},
         {"mimeType", image->format() == v1::IMAGE_FORMAT_JPEG ? "image/jpeg" : "image/png"},
         {"data", absl::Base64Escape(image->data())}});
  }
  return {{"content", std::move(content)}, {"isError", is_error}};
}

const v1::Image* ImageFor(const v1::Observation& seen, News news) {
  return news.image ? &seen.image() : nullptr;
}

std::string AdviceFor(const v1::ActionResult& result, bool foreground_allowed) {
  if (result.has_blocked_by() && result.blocked_by().id() == result.observation().window().id()) {
    return "Deal with the dialog above first.";
  }
  if (result.has_blocked_by()) {
    return absl::StrCat("Call observe with window_id ", result.blocked_by().id(),
                        ", and deal with that dialog first.");
  }
  switch (result.reason()) {
    case v1::REASON_STOPPED:
      return absl::StrCat("A person has stopped all input, and only a person can allow it again. ",
                          kTellTheUser);
    case v1::REASON_TAKEN_OVER:
      return "Call ask_person with no message, which waits until they hand back.";
    case v1::REASON_APPROVAL_DENIED:
    case v1::REASON_APPROVAL_TIMED_OUT:
    case v1::REASON_POLICY_DENIED:
    case v1::REASON_PERMISSION_MISSING:
    case v1::REASON_STORAGE_FULL:
      return kTellTheUser;
    case v1::REASON_LEASE_CONSUMED:
      return "An earlier act used this observation, and may have done this already. Call observe.";
    case v1::REASON_WINDOW_GONE:
      return "Call list_windows to see what is open now.";
    case v1::REASON_ELEMENT_NOT_FOUND:
    case v1::REASON_ELEMENT_AMBIGUOUS:
      return "Correct the locator, or use an element_id with the observation above.";
    case v1::REASON_NOT_MET:
      return "See above what happened instead.";
    case v1::REASON_POINT_OUTSIDE:
      return "Give a point on the window, in the pixels of its image, or an element_id.";
    case v1::REASON_ELEMENT_NOT_OBSERVED:
    case v1::REASON_NO_FOCUSED_CONTROL:
      return "Call observe in accessibility mode, and use the ids of that observation.";
    case v1::REASON_ACTION_UNAVAILABLE:
      return "Try another element or action, such as a click and then keys.";
    case v1::REASON_BACKGROUND_UNAVAILABLE:
      return absl::StrCat(
          "Act on a window's elements or menus instead.",
          foreground_allowed
              ? " Or set delivery to auto, which borrows the "
                "user's pointer and keyboard."
              : " If it has none, tell the user that this app needs --allow-foreground.");
    case v1::REASON_NOT_APPLIED:
      return "The app did not take it. Try another way, such as a click and then keys.";
    case v1::REASON_APP_UNRESPONSIVE:
    case v1::REASON_SERVICE_LOST:
    case v1::REASON_WINDOW_CLAIMED:
    case v1::REASON_PERSON_ACTIVE:
      return "Wait a little, then call observe. If this lasts, tell the user.";
    default:
      return result.has_observation()
                 ? "Look at the new observation above, and act with its id if that still fits."
                 : "Call observe, and act with the new observation's id.";
  }
}

std::string NextStep(const v1::ActionResult& result, bool foreground_allowed) {
  switch (result.outcome()) {
    case v1::OUTCOME_COMPLETED:
      return "";
    case v1::OUTCOME_REFUSED:
      return "Nothing was sent. " + AdviceFor(result, foreground_allowed);
    case v1::OUTCOME_PARTIAL:
      return "Do not repeat what was sent. " + AdviceFor(result, foreground_allowed);
    default:
      return kLookFirst;
  }
}

std::string AdviceFor(const absl::Status& error) {
  if (ReasonOf(error) == "OBSERVATION_NOT_FOUND") return "Call observe.";
  if (ReasonOf(error).starts_with("ELEMENT_")) return "Call find, and give an element_id from it.";
  if (absl::IsNotFound(error) || ReasonOf(error) == "WINDOW_AMBIGUOUS") {
    return "Call list_windows, and give a window_id from it.";
  }
  if (ReasonOf(error) == "NO_SERVER") return kTellTheUser;
  if (absl::IsInvalidArgument(error)) return "Correct the arguments, and call again.";
  if (absl::IsPermissionDenied(error) || absl::IsUnauthenticated(error)) return kTellTheUser;
  return "Wait a little and try once more. If this lasts, tell the user.";
}

}  // namespace

Json TextReply(std::string text) { return Reply(std::move(text), nullptr, "", /*is_error=*/false); }

Json ObservedReply(const v1::Observation& seen, News news) {
  return Reply(ObservationText(seen, news), ImageFor(seen, news), "", /*is_error=*/false);
}

Json FoundReply(const v1::Observation& seen) {
  std::string text = absl::StrCat(
      ObservationText(seen, {}), "found: ", seen.found_size(),
      seen.found_size() > kMostFound ? absl::StrCat("; the first ", kMostFound, " follow") : "",
      "\n");
  if (seen.has_tree_problem())
    absl::StrAppend(&text, "tree: ", seen.tree_problem().message(), "\n");
  for (const v1::Element& element : seen.found() | std::views::take(kMostFound)) {
    absl::StrAppend(&text, ElementLine(element, /*value_characters=*/200), "\n");
  }
  return TextReply(std::move(text));
}

Json ReadReply(const v1::Observation& seen, size_t offset) {
  const std::u32string whole = DecodeUtf8(seen.element_text());
  const std::u32string part = whole.substr(std::min(offset, whole.size()), kLongestRead);
  std::string text = absl::StrCat("text: ", Quote(EncodeUtf8(part), part.size()), "\n");
  if (const size_t end = offset + part.size(); end < whole.size()) {
    absl::StrAppend(&text, "more: ", whole.size() - end, " characters; read again with offset ",
                    end, "\n");
  }
  if (seen.has_tree_problem())
    absl::StrAppend(&text, "tree: ", seen.tree_problem().message(), "\n");
  return TextReply(std::move(text));
}

Json WaitedReply(const v1::WaitForResponse& response, News news, bool cut_short) {
  std::string text = absl::StrCat("answer: ", cli::Word(response.answer()), "\n");
  if (!response.message().empty()) absl::StrAppend(&text, "message: ", response.message(), "\n");
  const bool may_go_on = cut_short && response.answer() != v1::WAIT_ANSWER_MET;
  return Reply(
      text + ObservationText(response.observation(), news), ImageFor(response.observation(), news),
      may_go_on ? "One call may not wait as long as you asked. Call again to wait on." : "",
      /*is_error=*/false);
}

bool IsError(const v1::ActionResult& result) {
  const bool is_stale = result.outcome() == v1::OUTCOME_REFUSED && result.has_observation() &&
                        (result.reason() < v1::REASON_ELEMENT_NOT_FOUND ||
                         result.reason() == v1::REASON_APPROVAL_VOID);
  return result.outcome() != v1::OUTCOME_COMPLETED && !is_stale;
}

Json ActedReply(const v1::ActionResult& result, const v1::ActRequest& request, News news,
                bool foreground_allowed) {
  std::string next = NextStep(result, foreground_allowed);
  if (std::ranges::any_of(request.actions(), &v1::Action::has_launch_app)) {
    if (result.reason() == v1::REASON_POLICY_DENIED ||
        result.reason() == v1::REASON_ACTION_UNAVAILABLE) {
      next = kNotLaunched;
    } else if (result.outcome() == v1::OUTCOME_COMPLETED && !result.observation().has_window()) {
      next = kNoNewWindow;
    }
  }
  return Reply(
      ResultText(result, request.actions_size()) + ObservationText(result.observation(), news),
      ImageFor(result.observation(), news), next, IsError(result));
}

Json WaitingReply(const char* what) {
  return Reply(absl::StrCat("outcome: waiting\nmessage: ", what, ", in `backseat console`\n"),
               nullptr, "Call ask_person with no message to wait on.", /*is_error=*/false);
}

Json HelpedReply(const v1::Ask& ask) {
  const bool helped = ask.state() == v1::ASK_STATE_YES;
  return Reply(
      absl::StrCat(
          "answer: ", helped ? "done" : cli::Word(ask.state()), "\n",
          ask.note().empty() ? "" : "note: " + Quote(ask.note(), ask.note().size()) + "\n"),
      nullptr, helped ? "Call observe." : kTellTheUser, !helped);
}

Json Overtaken(Json reply) {
  reply["content"][0]["text"].get_ref<std::string&>().insert(
      0,
      "note: these steps were not sent. The act that waited for a person has ended, as follows\n");
  return reply;
}

Json LostReply(const absl::Status& error) {
  return Reply(absl::StrCat("outcome: unknown\nmessage: ", error.message(), "\n"), nullptr,
               kLookFirst, /*is_error=*/true);
}

Json FailedReply(const absl::Status& error) {
  return Reply(absl::StrCat("error: ", error.message(), "\n"), nullptr, AdviceFor(error),
               /*is_error=*/true);
}

}  // namespace backseat::mcp
