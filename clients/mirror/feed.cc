#include "clients/mirror/feed.h"

#include <algorithm>
#include <cstring>

#include "backseat/v1/desktop.pb.h"
#include "common/base/status_macros.h"
#include "common/model/windows.h"
#include "spdlog/spdlog.h"

namespace backseat::mirror {
namespace {

constexpr Duration kRetryPause = std::chrono::seconds(1);
constexpr Duration kStopPatience = std::chrono::seconds(10);
constexpr double kFramesPerSecond = 30;
// Beyond any observation.
constexpr size_t kMostPixels = size_t{1} << 28;

absl::StatusOr<View> ViewOf(const v1::Frame& frame) {
  const size_t count = size_t{frame.width()} * frame.height();
  if (count == 0 || frame.patches_size() != 1 || frame.patches(0).data().size() != count * 4) {
    return absl::DataLossError("a frame is not the whole raw picture that was asked for");
  }
  Picture picture{static_cast<int>(frame.width()), static_cast<int>(frame.height()),
                  std::vector<uint32_t>(count)};
  std::memcpy(picture.pixels.data(), frame.patches(0).data().data(), count * 4);
  return View{frame.window(), DesktopRect::From(frame.capture_frame().bounds()),
              std::make_shared<Picture>(std::move(picture))};
}

// An image may be padded at the right and the bottom.
Picture Cropped(const Picture& picture, const ImageRect& area) {
  Picture cropped{std::clamp(static_cast<int>(std::lround(area.width)), 1, picture.width),
                  std::clamp(static_cast<int>(std::lround(area.height)), 1, picture.height),
                  {}};
  for (int y = 0; y < cropped.height; ++y) {
    const auto row = picture.pixels.begin() + (static_cast<ptrdiff_t>(y) * picture.width);
    cropped.pixels.insert(cropped.pixels.end(), row, row + cropped.width);
  }
  return cropped;
}

absl::StatusOr<View> ViewOf(const v1::Observation& seen) {
  const v1::Image& image = seen.image();
  const size_t count = size_t{image.width()} * image.height();
  const absl::Status damaged =
      absl::DataLossError("an action's image is damaged; `backseat verify --journal` finds it");
  if (count == 0 || count > kMostPixels) return damaged;
  Picture picture{static_cast<int>(image.width()), static_cast<int>(image.height()),
                  std::vector<uint32_t>(count)};
  if (!DecodeInto(image, picture)) return damaged;
  const auto shown = DesktopRect::From(seen.frame().bounds());
  return View{seen.window(), shown,
              std::make_shared<Picture>(Cropped(picture, ToImage(shown, seen.frame())))};
}

// A failure that is tried again each second is logged once.
void LogIfNew(const absl::Status& status, absl::Status& previous) {
  if (!status.ok() && !absl::IsCancelled(status) && status != previous) {
    spdlog::warn("{}", std::string(status.message()));
  }
  previous = status;
}

}  // namespace

absl::StatusOr<std::optional<v1::Window>> LookUp(const cli::Connection& server, uint64_t id,
                                                 const Cancellation& cancellation) {
  v1::ListWindowsRequest request;
  request.mutable_filter()->set_id(id);
  request.set_include_hidden(true);
  ASSIGN_OR_RETURN(const auto list, server.Call<v1::ListWindowsResponse>(request, cancellation));
  return list.windows().empty() ? std::nullopt : std::optional(list.windows(0));
}

Feed::Feed(Connect connect, Pictures pictures, Tell tell)
    : connect_(std::move(connect)),
      pictures_(pictures),
      tell_(std::move(tell)),
      watcher_(std::make_unique<Worker>([this](const Worker& worker) { WatchEvents(worker); })) {}

Feed::~Feed() {
  Follow({});
  watcher_.reset();
  errands_.clear();
}

absl::StatusOr<cli::Connection> Feed::Server() {
  const std::scoped_lock lock(mutex_);
  if (!server_) return absl::CancelledError("the server is away");
  return *server_;
}

void Feed::WatchEvents(const Worker& worker) {
  const auto watch = [&]() -> absl::Status {
    ASSIGN_OR_RETURN(const cli::Connection server, connect_());
    return server.Stream<v1::WatchEventsResponse>(
        v1::WatchEventsRequest(),
        [&](const v1::WatchEventsResponse& response) {
          OnEvent(server, response.event());
          return absl::OkStatus();
        },
        worker.dismissal());
  };
  for (absl::Status previous; worker.wanted(); worker.Rest(kRetryPause)) {
    LogIfNew(watch(), previous);
    tell_([](Panel& panel) { panel.OnServerLost(); });
    const std::scoped_lock lock(mutex_);
    server_.reset();
  }
}

void Feed::OnEvent(const cli::Connection& server, const v1::Event& event) {
  tell_([&](Panel& panel) { panel.OnEvent(event, SystemClock().Now()); });
  const std::scoped_lock lock(mutex_);
  if (event.has_watching()) server_ = server;
  for (const auto& [id, follower] : followers_) {
    if (event.has_watching() || event.action_ended().window().id() == id ||
        event.window_appeared().id() == id || event.window_disappeared().id() == id) {
      follower.worker->Poke();
    }
  }
}

void Feed::Follow(const Wishes& wishes) {
  // A flipbook's images have the size that the agent asked for.
  const uint32_t max_edge =
      pictures_ == Pictures::kLive ? wishes.max_edge : std::min(wishes.max_edge, 1U);
  const std::scoped_lock lock(mutex_);
  std::map<uint64_t, Follower> kept;
  for (const v1::Window& window : wishes.windows) {
    Follower& present = followers_[window.id()];
    if (present.worker && !present.worker->done() && present.max_edge == max_edge) {
      kept[window.id()] = std::move(present);
      continue;
    }
    kept[window.id()] = {max_edge,
                         std::make_unique<Worker>([this, window, max_edge](const Worker& own) {
                           FollowWindow(window, max_edge, own);
                         })};
  }
  for (auto& [id, follower] : std::exchange(followers_, std::move(kept))) {
    if (!follower.worker) continue;
    follower.worker->Dismiss();
    errands_.push_back(std::move(follower.worker));
  }
  std::erase_if(errands_, [](const auto& errand) { return errand->done(); });
}

void Feed::FollowWindow(const v1::Window& window, uint32_t max_edge, const Worker& worker) {
  bool gone = false;
  bool stale = true;
  const auto follow = [&]() -> absl::Status {
    ASSIGN_OR_RETURN(const cli::Connection server, Server());
    ASSIGN_OR_RETURN(const std::optional<v1::Window> now,
                     LookUp(server, window.id(), worker.dismissal()));
    gone = !now || !SameProcess(*now, window);
    if (gone || max_edge == 0) return absl::OkStatus();
    tell_([&](Panel& panel) { panel.OnWindow(*now); });
    if (pictures_ == Pictures::kFlipbook) {
      if (stale) RETURN_IF_ERROR(ShowLastAction(server, *now, worker));
      stale = false;
      return absl::OkStatus();
    }
    if (now->hidden_reason() == v1::HIDDEN_REASON_OFF_SCREEN) return absl::OkStatus();
    return StreamFrames(server, window, max_edge, worker);
  };
  for (absl::Status previous; worker.wanted(); stale |= worker.Rest(kRetryPause)) {
    LogIfNew(follow(), previous);
    if (!gone) continue;
    tell_([&](Panel& panel) { panel.OnGone(window.id()); });
    return;
  }
}

absl::Status Feed::StreamFrames(const cli::Connection& server, const v1::Window& window,
                                uint32_t max_edge, const Worker& worker) {
  v1::StreamFramesRequest request;
  request.mutable_window()->set_id(window.id());
  request.set_format(v1::FRAME_FORMAT_RAW);
  request.set_max_edge(max_edge);
  request.set_max_fps(kFramesPerSecond);
  return server.Stream<v1::StreamFramesResponse>(
      request,
      [&](const v1::StreamFramesResponse& response) -> absl::Status {
        if (!worker.wanted()) return absl::CancelledError("the tile needs no more frames");
        if (!response.has_frame()) return absl::OkStatus();
        ASSIGN_OR_RETURN(View view, ViewOf(response.frame()));
        tell_([&](Panel& panel) { panel.OnView(std::move(view)); });
        return absl::OkStatus();
      },
      worker.dismissal());
}

absl::Status Feed::ShowLastAction(const cli::Connection& server, const v1::Window& window,
                                  const Worker& worker) {
  v1::ReadJournalRequest request;
  request.mutable_filter()->set_window_id(window.id());
  request.set_last(1);
  request.set_include_images(true);
  return server.Stream<v1::ReadJournalResponse>(
      request,
      [&](const v1::ReadJournalResponse& response) -> absl::Status {
        const v1::JournalEntry& entry = response.entry();
        const v1::Observation& seen =
            entry.result().has_observation() ? entry.result().observation() : entry.spent();
        if (seen.image().data().empty() || seen.window().id() != window.id() ||
            !SameProcess(seen.window(), window)) {
          return absl::OkStatus();
        }
        ASSIGN_OR_RETURN(View view, ViewOf(seen));
        tell_([&](Panel& panel) {
          panel.OnView(std::move(view));
          panel.OnWindow(window);
        });
        return absl::OkStatus();
      },
      worker.dismissal());
}

void Feed::StopTheAgent() {
  const auto stop = [this]() -> absl::Status {
    absl::StatusOr<cli::Connection> server = Server();
    if (!server.ok()) server = connect_();
    RETURN_IF_ERROR(server.status());
    v1::StopRequest request;
    request.set_note("the mirror's stop control");
    // Closing the mirror does not take a stop back.
    return server->Call<v1::StopResponse>(request, Cancellation::After(kStopPatience)).status();
  };
  const std::scoped_lock lock(mutex_);
  errands_.push_back(std::make_unique<Worker>([this, stop](const Worker& /*worker*/) {
    const absl::Status status = stop();
    if (status.ok()) return;
    spdlog::error("could not stop the agent: {}", std::string(status.message()));
    tell_([](Panel& panel) { panel.OnStopFailed(); });
  }));
}

}  // namespace backseat::mirror
