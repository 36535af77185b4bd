#include "coordinator/api/request_checks.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "common/base/status_macros.h"
#include "common/model/elements.h"
#include "coordinator/api/query_checks.h"
#include "coordinator/ops/field_checks.h"
#include "coordinator/ops/limits.h"

namespace backseat {
namespace {

absl::Status CheckCanvas(const std::string& field, const v1::Canvas& canvas) {
  if (std::min(canvas.width(), canvas.height()) >= limits::kLeastCanvasEdge &&
      std::max(canvas.width(), canvas.height()) <= limits::kCanvasEdge) {
    return absl::OkStatus();
  }
  return Invalid(field, absl::StrCat("is ", canvas.width(), "x", canvas.height(),
                                     "; give a width and a height from ", limits::kLeastCanvasEdge,
                                     " to ", limits::kCanvasEdge));
}

template <typename Request>
absl::Status CheckWindowOrDisplay(const Request& request) {
  if (request.has_window()) return CheckSelector(request.window());
  if (request.has_display()) return absl::OkStatus();
  return Invalid("target", "is missing; give a window or a display");
}

absl::Status CheckTree(const std::string& field, const v1::TreeOptions& tree) {
  RETURN_IF_ERROR(
      CheckOptionalId(field + ".previous_observation_id", tree.previous_observation_id()));
  if (tree.known_observation_ids_size() > limits::kKnownObservations) {
    return Invalid(field + ".known_observation_ids",
                   absl::StrCat("is too long; the limit is ", limits::kKnownObservations));
  }
  if (tree.has_find()) RETURN_IF_ERROR(CheckLocator(field + ".find", tree.find()));
  if (tree.read().ByteSizeLong() != 0) RETURN_IF_ERROR(CheckLocator(field + ".read", tree.read()));
  if (tree.read_element_id().empty()) return absl::OkStatus();
  if (tree.has_read())
    return Invalid(field + ".read_element_id", "has no use with `read`; give one");
  return CheckId(field + ".read_element_id", tree.read_element_id());
}

// The fields that ObserveRequest, Refresh and SessionDefaults share.
template <typename Looking>
absl::Status CheckLook(const std::string& prefix, const Looking& look) {
  RETURN_IF_ERROR(CheckEnum(prefix + "mode", look.mode(), v1::ObserveMode_IsValid));
  RETURN_IF_ERROR(
      CheckEnum(prefix + "image.format", look.image().format(), v1::ImageFormat_IsValid));
  if (look.image().has_canvas()) {
    RETURN_IF_ERROR(CheckCanvas(prefix + "image.canvas", look.image().canvas()));
  }
  const uint32_t reply_bytes = look.image().max_reply_bytes();
  if (reply_bytes != 0 && reply_bytes < limits::kLeastReplyBytes) {
    return Invalid(prefix + "image.max_reply_bytes",
                   absl::StrCat("is too small for a receipt and an image; give at least ",
                                limits::kLeastReplyBytes));
  }
  if constexpr (requires { look.tree(); }) {
    RETURN_IF_ERROR(CheckTree(prefix + "tree", look.tree()));
  }
  return absl::OkStatus();
}

absl::Status CheckZoom(const v1::Zoom& zoom) {
  RETURN_IF_ERROR(CheckId("zoom.observation_id", zoom.observation_id()));
  const v1::Rect& region = zoom.region();
  RETURN_IF_ERROR(CheckCoordinate("zoom.region.x", region.x()));
  RETURN_IF_ERROR(CheckCoordinate("zoom.region.y", region.y()));
  RETURN_IF_ERROR(CheckCoordinate("zoom.region.width", region.width()));
  RETURN_IF_ERROR(CheckCoordinate("zoom.region.height", region.height()));
  if (region.width() >= 1 && region.height() >= 1) return absl::OkStatus();
  return Invalid("zoom.region", "is empty; give a width and a height of a pixel or more");
}

absl::Status CheckRefresh(const v1::Refresh& refresh) {
  RETURN_IF_ERROR(CheckLook("refresh.", refresh));
  RETURN_IF_ERROR(CheckDuration("refresh.min_wait", refresh.min_wait(), limits::kSettleWait));
  RETURN_IF_ERROR(CheckDuration("refresh.max_wait", refresh.max_wait(), limits::kSettleWait));
  if (refresh.has_max_wait() && FromProto(refresh.min_wait()) > FromProto(refresh.max_wait())) {
    return Invalid("refresh.min_wait", "is longer than refresh.max_wait; swap them");
  }
  return absl::OkStatus();
}

absl::Status CheckJournalFilter(const v1::JournalFilter& filter) {
  RETURN_IF_ERROR(CheckLength("filter.caller", filter.caller(), limits::kNameBytes));
  RETURN_IF_ERROR(CheckLength("filter.request_id", filter.request_id(), limits::kNameBytes));
  if (filter.outcomes_size() > v1::Outcome_ARRAYSIZE) {
    return Invalid("filter.outcomes", "is too long; name each outcome once");
  }
  for (const int outcome : filter.outcomes()) {
    RETURN_IF_ERROR(CheckEnum("filter.outcomes", outcome, v1::Outcome_IsValid));
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status CheckRequest(const v1::GetDesktopRequest& /*request*/) { return absl::OkStatus(); }

absl::Status CheckRequest(const v1::ListWindowsRequest& request) {
  return CheckFilter("filter", request.filter());
}

absl::Status CheckRequest(const v1::ObserveRequest& request) {
  if (request.target_case() == v1::ObserveRequest::TARGET_NOT_SET) {
    return Invalid("target", "is missing; give a window, a display or a zoom");
  }
  if (request.has_window()) RETURN_IF_ERROR(CheckSelector(request.window()));
  if (request.has_zoom()) RETURN_IF_ERROR(CheckZoom(request.zoom()));
  RETURN_IF_ERROR(CheckLook("", request));
  return CheckDuration("lease_ttl", request.lease_ttl(), limits::kLeaseLifetime);
}

absl::Status CheckRequest(const v1::ActRequest& request) {
  RETURN_IF_ERROR(CheckOptionalId("observation_id", request.observation_id()));
  RETURN_IF_ERROR(CheckOptionalId("request_id", request.request_id()));
  if (request.has_window()) RETURN_IF_ERROR(CheckSelector(request.window()));
  RETURN_IF_ERROR(CheckDuration("step_timeout", request.step_timeout(), limits::kWaitForTimeout));
  RETURN_IF_ERROR(CheckActions(request.actions()));
  RETURN_IF_ERROR(CheckCommandsTogether(request));
  RETURN_IF_ERROR(CheckEnum("delivery", request.delivery(), v1::Delivery_IsValid));
  constexpr std::array kRoutes = {"", "sent_event", "virtual_pointer", "virtual_keyboard"};
  if (std::ranges::count(kRoutes, request.unproven_route()) == 0) {
    return Invalid("unproven_route",
                   "is no route; give sent_event, virtual_pointer or virtual_keyboard");
  }
  if (request.guard_whole_window() && request.allow_content_change()) {
    return Invalid("guard_whole_window", "contradicts allow_content_change; set only one of them");
  }
  RETURN_IF_ERROR(CheckAskFirst(request.ask_first()));
  return CheckRefresh(request.refresh());
}

absl::Status CheckRequest(const v1::GetActionRequest& request) {
  if (request.has_observation_id()) return CheckId("observation_id", request.observation_id());
  if (request.has_request_id()) return CheckId("request_id", request.request_id());
  return Invalid("key", "is missing; give a request_id or an observation_id");
}

absl::Status CheckRequest(const v1::CancelActionRequest& request) {
  return CheckId("request_id", request.request_id());
}

absl::Status CheckRequest(const v1::ReadJournalRequest& request) {
  return CheckJournalFilter(request.filter());
}

absl::Status CheckRequest(const v1::ExportRunRequest& request) {
  return CheckJournalFilter(request.filter());
}

absl::Status CheckRequest(const v1::StreamFramesRequest& request) {
  RETURN_IF_ERROR(CheckWindowOrDisplay(request));
  const double fps = request.max_fps();
  const bool in_range = fps >= limits::kLeastStreamFps && fps <= limits::kStreamFps;
  if (fps != 0 && !in_range) {
    return Invalid("max_fps", absl::StrCat("is ", fps, "; give from ", limits::kLeastStreamFps,
                                           " to ", limits::kStreamFps));
  }
  if (request.max_reply_bytes() != 0 && request.max_reply_bytes() < limits::kLeastReplyBytes) {
    return Invalid("max_reply_bytes", absl::StrCat("is too small for a frame; give at least ",
                                                   limits::kLeastReplyBytes));
  }
  return CheckEnum("format", request.format(), v1::FrameFormat_IsValid);
}

absl::Status CheckRequest(const v1::WatchEventsRequest& /*request*/) { return absl::OkStatus(); }

absl::Status CheckRequest(const v1::StartRecordingRequest& request) {
  RETURN_IF_ERROR(CheckWindowOrDisplay(request));
  RETURN_IF_ERROR(CheckOptionalId("request_id", request.request_id()));
  if (request.fps() > limits::kVideoFps) {
    return Invalid("fps", absl::StrCat("is ", request.fps(), "; give at most ", limits::kVideoFps));
  }
  if (request.has_max_duration() && FromProto(request.max_duration()) == Duration::zero()) {
    return Invalid("max_duration", "is 0; give a length, or leave it out for an hour");
  }
  return CheckDuration("max_duration", request.max_duration(), limits::kVideoLength);
}

absl::Status CheckRequest(const v1::StopRecordingRequest& request) {
  return CheckId("recording_id", request.recording_id());
}

absl::Status CheckRequest(const v1::ListRecordingsRequest& /*request*/) { return absl::OkStatus(); }

absl::Status CheckRequest(const v1::FetchRecordingRequest& request) {
  if (request.stop_on_hangup() && !request.follow()) {
    return Invalid("stop_on_hangup", "needs follow; set both, or call StopRecording");
  }
  return CheckId("recording_id", request.recording_id());
}

absl::Status CheckRequest(const v1::DeleteRecordingRequest& request) {
  return CheckId("recording_id", request.recording_id());
}

absl::Status CheckRequest(const v1::ReleaseRequest& request) {
  return CheckId("observation_id", request.observation_id());
}

absl::Status CheckRequest(const v1::ListAppsRequest& /*request*/) { return absl::OkStatus(); }

absl::Status CheckRequest(const v1::ReadClipboardRequest& /*request*/) { return absl::OkStatus(); }

absl::Status CheckRequest(const v1::OpenSessionRequest& request) {
  RETURN_IF_ERROR(CheckLook("defaults.", request.defaults()));
  RETURN_IF_ERROR(
      CheckEnum("defaults.delivery", request.defaults().delivery(), v1::Delivery_IsValid));
  if (request.has_claim()) RETURN_IF_ERROR(CheckSelector(request.claim(), "claim"));
  if (request.has_idle_timeout() && FromProto(request.idle_timeout()) == Duration::zero()) {
    return Invalid("idle_timeout", "is zero; leave it out, or give a time");
  }
  return CheckDuration("idle_timeout", request.idle_timeout(), limits::kSessionIdleTimeout);
}

absl::Status CheckRequest(const v1::CloseSessionRequest& request) {
  return CheckId("session_id", request.session_id());
}

absl::Status CheckRequest(const v1::StopRequest& request) {
  return CheckLength("note", request.note(), limits::kStopNoteBytes);
}

absl::Status CheckRequest(const v1::ResumeRequest& /*request*/) { return absl::OkStatus(); }

absl::Status CheckRequest(const v1::WaitForRequest& request) {
  if (!request.condition().has_window_appears()) {
    RETURN_IF_ERROR(CheckSelector(request.window()));
  } else if (request.has_window()) {
    return Invalid("window", "has no use with window_appears, which is a selector itself");
  } else {
    RETURN_IF_ERROR(
        CheckSelector(request.condition().window_appears(), "condition.window_appears"));
  }
  RETURN_IF_ERROR(CheckCondition("condition", request.condition()));
  RETURN_IF_ERROR(CheckRefresh(request.refresh()));
  return CheckDuration("timeout", request.timeout(), limits::kWaitForTimeout);
}

}  // namespace backseat
