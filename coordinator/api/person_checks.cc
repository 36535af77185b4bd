// CheckRequest for the calls of PersonCalls and HousekeepingCalls.

#include "absl/strings/ascii.h"
#include "common/base/status_macros.h"
#include "common/base/utf8.h"
#include "common/model/action_traits.h"
#include "common/model/rights.h"
#include "coordinator/api/query_checks.h"
#include "coordinator/api/request_checks.h"
#include "coordinator/journal/exchange_folder.h"
#include "coordinator/ops/field_checks.h"
#include "coordinator/ops/limits.h"

namespace backseat {
namespace {

absl::Status CheckWords(absl::string_view field, const std::string& text, size_t most) {
  if (CountCharacters(text) <= most) return absl::OkStatus();
  return Invalid(field, absl::StrCat("is too long; the limit is ", most, " characters"));
}

absl::Status CheckAskTimeout(absl::string_view field, const auto& request) {
  if (request.has_timeout() && FromProto(request.timeout()) == Duration::zero()) {
    return Invalid(field, "is zero; leave it out, or give a time");
  }
  return CheckDuration(field, request.timeout(), kLongestAsk);
}

bool IsPersonsInput(const v1::Action& action) {
  const bool is_events = !PointsOf(action).empty() || GoesToFocus(action) || action.has_button_up();
  return is_events && action.type_text().secret().empty() &&
         action.drag().drop_observation_id().empty();
}

}  // namespace

absl::Status CheckAskFirst(const v1::AskFirst& ask) {
  RETURN_IF_ERROR(CheckWords("ask_first.message", ask.message(), limits::kAskCharacters));
  return CheckAskTimeout("ask_first.timeout", ask);
}

absl::Status CheckRequest(const v1::AskForHelpRequest& request) {
  if (request.message().empty())
    return Invalid("message", "is empty; say what the person is to do");
  RETURN_IF_ERROR(CheckWords("message", request.message(), limits::kAskCharacters));
  RETURN_IF_ERROR(CheckId("request_id", request.request_id()));
  if (request.has_window()) RETURN_IF_ERROR(CheckSelector(request.window()));
  RETURN_IF_ERROR(CheckDuration("wait", request.wait(), limits::kWaitForTimeout));
  return CheckAskTimeout("timeout", request);
}

absl::Status CheckRequest(const v1::ListAsksRequest& request) {
  RETURN_IF_ERROR(CheckOptionalId("id", request.id()));
  return CheckOptionalId("request_id", request.request_id());
}

absl::Status CheckRequest(const v1::AnswerRequest& request) {
  RETURN_IF_ERROR(CheckId("id", request.id()));
  RETURN_IF_ERROR(CheckWords("passphrase", request.passphrase(), limits::kSecretCharacters));
  return CheckWords("note", request.note(), limits::kAskCharacters);
}

absl::Status CheckRequest(const v1::TakeOverRequest& request) {
  return CheckWords("passphrase", request.passphrase(), limits::kSecretCharacters);
}

absl::Status CheckRequest(const v1::SendInputRequest& request) {
  RETURN_IF_ERROR(CheckId("takeover_id", request.takeover_id()));
  if (request.target_case() == v1::SendInputRequest::TARGET_NOT_SET) {
    return Invalid("target", "is missing; give a window or a display");
  }
  RETURN_IF_ERROR(CheckCoordinate("frame.bounds.x", request.frame().bounds().x()));
  RETURN_IF_ERROR(CheckCoordinate("frame.bounds.y", request.frame().bounds().y()));
  if (!(request.frame().scale() >= 0.01 && request.frame().scale() <= 100)) {
    return Invalid("frame", "has no scale; give the capture_frame of a streamed frame");
  }
  RETURN_IF_ERROR(CheckActions(request.actions()));
  if (std::ranges::all_of(request.actions(), IsPersonsInput)) return absl::OkStatus();
  return Invalid("actions", "may hold only points, keys, text and paste");
}

absl::Status CheckRequest(const v1::HandBackRequest& request) {
  RETURN_IF_ERROR(CheckId("takeover_id", request.takeover_id()));
  return CheckWords("note", request.note(), limits::kAskCharacters);
}

absl::Status CheckRequest(const v1::StoreSecretRequest& request) {
  const v1::Secret& secret = request.secret();
  if (secret.name() != kLocalCaller && !CheckRemoteName(secret.name()).ok()) {
    return Invalid("secret.name", "takes up to 64 letters, digits and the signs . _ @ -");
  }
  if (secret.apps().empty() || secret.apps_size() > limits::kAppsPerSecret) {
    return Invalid("secret.apps", absl::StrCat("takes from 1 to ", limits::kAppsPerSecret,
                                               " names, as `backseat windows` shows them"));
  }
  for (const std::string& app : secret.apps())
    RETURN_IF_ERROR(CheckName("secret.apps", app, limits::kQueryBytes));
  const auto is_control = [](char32_t c) { return c < 0x20 || (c >= 0x7f && c < 0xa0); };
  if (request.value().empty() || std::ranges::any_of(DecodeUtf8(request.value()), is_control)) {
    return Invalid("value",
                   "is empty, or has a line break or another control character; give one line");
  }
  return CheckWords("value", request.value(), limits::kSecretCharacters);
}

absl::Status CheckRequest(const v1::ListSecretsRequest& /*request*/) { return absl::OkStatus(); }

absl::Status CheckRequest(const v1::DeleteSecretRequest& request) {
  return CheckId("name", request.name());
}

absl::Status CheckRequest(const v1::PutFileRequest& request) {
  return CheckFileName(request.name());
}

absl::Status CheckRequest(const v1::FetchFileRequest& request) {
  return CheckFileName(request.name());
}

absl::Status CheckRequest(const v1::ListFilesRequest& /*request*/) { return absl::OkStatus(); }

absl::Status CheckRequest(const v1::DeleteFileRequest& request) {
  return CheckFileName(request.name());
}

absl::Status CheckRequest(const v1::ResetDesktopRequest& /*request*/) { return absl::OkStatus(); }

}  // namespace backseat
