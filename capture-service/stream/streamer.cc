#include "capture-service/stream/streamer.h"

#include "absl/strings/str_cat.h"
#include "common/base/status_macros.h"

namespace backseat::capture {
namespace {

// An app that keeps painting the same pixels is read no more often than this.
constexpr Duration kShortestLookInterval = std::chrono::milliseconds(8);
constexpr Duration kLinger = std::chrono::seconds(3);

// Callers that may see different apps never share a display's pictures.
std::string ViewKey(const ipc::v1::NextFrameRequest& request) {
  const v1::Window& window = request.target().window();
  return absl::StrCat(window.id(), " ", window.pid(), " ", window.process_generation(), " ",
                      request.target().display().id(), request.target().has_apps() ? " of " : "",
                      request.target().apps().SerializeAsString());
}

}  // namespace

absl::StatusOr<ipc::v1::NextFrameResponse> Streamer::NextFrame(
    const ipc::v1::NextFrameRequest& request, const Cancellation& cancellation) {
  const Instant deadline = clock_.Now() + FromProto(request.max_wait());
  const Instant keep_until = deadline + FromProto(request.interval()) + kLinger;
  const std::string key = ViewKey(request);
  const auto view = views_.Use(key, keep_until, clock_, frames_, changes_, request.target());
  const auto rendition =
      renditions_.Use(absl::StrCat(request.encoding().ShortDebugString(), " of ", key), keep_until,
                      request.encoding(), png_);
  while (true) {
    ASSIGN_OR_RETURN(const std::shared_ptr<const Picture> picture, view->Newest());
    ASSIGN_OR_RETURN(ipc::v1::NextFrameResponse response,
                     rendition->Since(*picture, request.after(), request.changes_only()));
    if (response.has_frame() || clock_.Now() >= deadline ||
        !changes_.Await(picture->surfaces, picture->bookmark,
                        picture->read_at + kShortestLookInterval, deadline, cancellation)) {
      return response;
    }
  }
}

ipc::v1::AwaitLayoutResponse Streamer::AwaitLayout(const ipc::v1::AwaitLayoutRequest& request,
                                                   const Cancellation& cancellation) {
  const Instant now = clock_.Now();
  changes_.Await({}, request.bookmark(), now + FromProto(request.min_wait()),
                 now + FromProto(request.max_wait()), cancellation);
  ipc::v1::AwaitLayoutResponse response;
  response.set_bookmark(changes_.Bookmark());
  return response;
}

void Streamer::Sweep() {
  renditions_.Sweep(clock_.Now());
  views_.Sweep(clock_.Now());
}

}  // namespace backseat::capture
