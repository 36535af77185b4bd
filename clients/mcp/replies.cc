#include "clients/mcp/replies.h"

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "clients/cli/describe.h"
#include "common/base/error_reason.h"

namespace backseat::mcp {
namespace {

// Hosts refuse or cut a result of more than about 25,000 tokens.
constexpr size_t kLongestText = 48'000;
constexpr const char* kTellTheUser = "Do not try again or look for another way. Tell the user.";
constexpr const char* kLookFirst =
    "Input may have arrived, so do not just repeat it. Call observe, and judge by what you see.";

std::string Shortened(std::string text) {
  if (text.size() <= kLongestText) return text;
  text.resize(text.rfind('\n', kLongestText) + 1);
  return text + "(cut here; zoom into a region to get its elements)\n";
}

Json Reply(std::string text, const v1::Image& image, const std::string& next) {
  if (!next.empty()) absl::StrAppend(&text, "next: ", next, "\n");
  Json content = Json::array();
  content.push_back({{"type", "text"}, {"text", std::move(text)}});
  if (!image.data().empty()) {
    content.push_back(
        {{"type", "image"},
         {"mimeType", image.format() == v1::IMAGE_FORMAT_JPEG ? "image/jpeg" : "image/png"},
         {"data", absl::Base64Escape(image.data())}});
  }
  return {{"content", std::move(content)}, {"isError", !next.empty()}};
}

std::string AdviceFor(const v1::ActionResult& result, bool foreground_allowed) {
  if (result.has_blocked_by()) {
    return absl::StrCat("Call observe with window_id ", result.blocked_by().id(),
                        ", and deal with that dialog first.");
  }
  switch (result.reason()) {
    case v1::REASON_STOPPED:
      return absl::StrCat("A person has stopped all input, and only a person can allow it again. ",
                          kTellTheUser);
    case v1::REASON_POLICY_DENIED:
    case v1::REASON_PERMISSION_MISSING:
    case v1::REASON_STORAGE_FULL:
      return kTellTheUser;
    case v1::REASON_LEASE_CONSUMED:
      return "An earlier act used this observation, and may have done this already. Call observe.";
    case v1::REASON_WINDOW_GONE:
      return "Call list_windows to see what is open now.";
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
      return "The steps above were sent as far as they count; do not repeat them. " +
             AdviceFor(result, foreground_allowed);
    default:
      return kLookFirst;
  }
}

std::string AdviceFor(const absl::Status& error) {
  if (ReasonOf(error) == "OBSERVATION_NOT_FOUND") return "Call observe.";
  if (absl::IsNotFound(error) || ReasonOf(error) == "WINDOW_AMBIGUOUS") {
    return "Call list_windows, and give a window_id from it.";
  }
  if (absl::IsInvalidArgument(error)) return "Correct the arguments, and call again.";
  if (absl::IsPermissionDenied(error) || absl::IsUnauthenticated(error)) return kTellTheUser;
  return "Wait a little and try once more. If this lasts, tell the user.";
}

}  // namespace

Json TextReply(std::string text) { return Reply(std::move(text), {}, ""); }

Json ObservedReply(const v1::ObserveResponse& response) {
  return Reply(Shortened(cli::Describe(response)), response.observation().image(), "");
}

Json ActedReply(const v1::ActResponse& response, bool foreground_allowed) {
  return Reply(Shortened(cli::Describe(response)), response.result().observation().image(),
               NextStep(response.result(), foreground_allowed));
}

Json LostReply(const absl::Status& error) {
  return Reply(absl::StrCat("outcome: unknown\nmessage: ", error.message(), "\n"), {}, kLookFirst);
}

Json FailedReply(const absl::Status& error) {
  return Reply(absl::StrCat("error: ", error.message(), "\n"), {}, AdviceFor(error));
}

}  // namespace backseat::mcp
