#include "clients/console/feed.h"

#include <list>
#include <mutex>
#include <set>
#include <thread>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "clients/console/views.h"

namespace backseat::console {
namespace {

constexpr Duration kRetryAfter = std::chrono::seconds(1);
// An empty line tells the page that we are there, and us that it is.
constexpr Duration kPulse = std::chrono::seconds(3);
constexpr int kMostSmallPictures = 12;
constexpr uint32_t kSmallEdge = 400;
constexpr double kSmallFps = 2;
constexpr double kLargeFps = 30;

// The way to the page. Thread-safe.
class Outlet {
 public:
  explicit Outlet(const std::function<bool(const std::string&)>& write) : write_(write) {}

  // It waits for a slow page, and so the server drops frames.
  void Write(const std::string& line) {
    const std::scoped_lock lock(mutex_);
    if (!closed_.cancelled() && !write_(line + "\n")) closed_.Cancel();
  }
  void Send(const char* type, const std::string& desktop, Json fields) {
    fields["type"] = type;
    fields["desktop"] = desktop;
    Write(TextOf(fields));
  }
  const Cancellation& closed() const { return closed_; }

 private:
  const std::function<bool(const std::string&)>& write_;
  std::mutex mutex_;
  Cancellation closed_;
};

// Runs some work again and again, with a pause, for as long as it exists.
class Repeater {
 public:
  explicit Repeater(std::function<void(const Cancellation&)> work)
      : thread_([this, work = std::move(work)] {
          for (; !end_.cancelled(); end_.Sleep(kRetryAfter)) work(end_);
        }) {}
  ~Repeater() {
    end_.Cancel();
    thread_.join();
  }

 private:
  const Cancellation end_;
  std::thread thread_;
};

v1::StreamFramesRequest FramesOf(absl::string_view picture, bool large) {
  v1::StreamFramesRequest request;
  uint64_t id = 0;
  if (absl::ConsumePrefix(&picture, "window:") && absl::SimpleAtoi(picture, &id))
    request.mutable_window()->set_id(id);
  if (absl::ConsumePrefix(&picture, "display:") && absl::SimpleAtoi(picture, &id))
    request.mutable_display()->set_id(id);
  request.set_changes_only(true);
  request.set_format(large ? v1::FRAME_FORMAT_PNG : v1::FRAME_FORMAT_JPEG);
  request.set_max_fps(large ? kLargeFps : kSmallFps);
  request.set_max_edge(large ? 0 : kSmallEdge);
  return request;
}

// Tells the page of one desktop, over one connection to that.
class Follower {
 public:
  Follower(const Desktops& desktops, cli::Connection server, FeedOrder order, Outlet& outlet)
      : desktops_(desktops),
        server_(std::move(server)),
        order_(std::move(order)),
        outlet_(outlet) {}

  absl::Status Follow(const Cancellation& end) {
    RETURN_IF_ERROR(server_.Stream<v1::WatchEventsResponse>(
        v1::WatchEventsRequest(),
        [&](const v1::WatchEventsResponse& news) {
          const v1::Event& event = news.event();
          const bool is_behind = event.has_watching() || news.dropped() != 0;
          if (event.has_action_started()) Send("acting", ActingView(event.action_started()));
          if (is_behind || !(event.has_action_started() || event.has_action_ended()))
            RETURN_IF_ERROR(SendState(end));
          if (order_.history != 0 && (is_behind || event.has_action_ended())) SendHistory(end);
          return absl::OkStatus();
        },
        end));
    return absl::UnavailableError("the server is shutting down");
  }

 private:
  void Send(const char* type, Json fields) const {
    outlet_.Send(type, order_.desktop, std::move(fields));
  }

  absl::Status SendState(const Cancellation& end) {
    ASSIGN_OR_RETURN(auto info, server_.Call<v1::GetDesktopResponse>(v1::GetDesktopRequest(), end));
    ASSIGN_OR_RETURN(const auto asks,
                     server_.Call<v1::ListAsksResponse>(v1::ListAsksRequest(), end));
    ASSIGN_OR_RETURN(const auto listed,
                     server_.Call<v1::ListWindowsResponse>(v1::ListWindowsRequest(), end));
    info.clear_public_keys();
    Json pictures = Json::array();
    if (info.private_desktop()) {
      for (const v1::Display& display : info.displays()) {
        pictures.push_back({{"key", absl::StrCat("display:", display.id())},
                            {"title", "Whole screen"},
                            {"app", ""}});
      }
    }
    for (const v1::Window& window : listed.windows()) {
      pictures.push_back({{"key", absl::StrCat("window:", window.id())},
                          {"title", window.title()},
                          {"app", window.app()}});
    }
    Send("state", {{"info", JsonOf(info)},
                   {"asks", JsonOf(asks).value("asks", Json::array())},
                   {"pictures", pictures}});
    Stream(pictures);
    return absl::OkStatus();
  }

  // A glance, which has no history, has one picture.
  void Stream(const Json& pictures) {
    std::set<std::string> wanted;
    for (int room = order_.history == 0 ? 1 : kMostSmallPictures; const Json& picture : pictures) {
      if (picture["key"] == order_.large || room-- > 0)
        wanted.insert(picture["key"].get<std::string>());
    }
    std::erase_if(streams_, [&](const auto& stream) { return !wanted.contains(stream.first); });
    for (const std::string& key : wanted)
      streams_.try_emplace(key, std::bind_front(&Follower::SendFrames, this, key));
  }

  void SendFrames(const std::string& key, const Cancellation& end) const {
    const bool large = key == order_.large;
    const absl::Status ended = server_.Stream<v1::StreamFramesResponse>(
        FramesOf(key, large),
        [&](const v1::StreamFramesResponse& next) {
          if (next.has_end()) return absl::AbortedError(next.end().message());
          Send("frame", {{"key", key}, {"large", large}, {"frame", JsonOf(next.frame())}});
          return absl::OkStatus();
        },
        end);
    if (!end.cancelled()) Send("blank", {{"key", key}, {"message", std::string(ended.message())}});
  }

  void SendHistory(const Cancellation& end) {
    Json entries = Json::array();
    const absl::Status read = ReadHistory(entries, end);
    Send("history", {{"entries", std::move(entries)}, {"problem", std::string(read.message())}});
  }

  absl::Status ReadHistory(Json& entries, const Cancellation& end) {
    // Each time, as they may have been rotated.
    ASSIGN_OR_RETURN(KeyRing keys, desktops_.KeysOf(server_));
    chain_.Trust(std::move(keys));
    v1::ReadJournalRequest request;
    request.set_after_sequence(sequence_);
    request.set_last(order_.history);
    return server_.Stream<v1::ReadJournalResponse>(
        request,
        [&](const v1::ReadJournalResponse& read) {
          entries.push_back(EntryView(read.entry(), chain_.Next(read.entry())));
          sequence_ = read.entry().statement().sequence();
          return absl::OkStatus();
        },
        end);
  }

  const Desktops& desktops_;
  const cli::Connection server_;
  const FeedOrder order_;
  Outlet& outlet_;
  cli::ChainCheck chain_{{}};
  uint64_t sequence_ = 0;
  std::map<std::string, Repeater> streams_;
};

void FollowOnce(Desktops& desktops, const FeedOrder& order, Outlet& outlet,
                const Cancellation& end) {
  const absl::StatusOr<cli::Connection> server = desktops.Open(order.desktop);
  const absl::Status lost =
      server.ok() ? Follower(desktops, *server, order, outlet).Follow(end) : server.status();
  if (!end.cancelled())
    outlet.Send("lost", order.desktop, {{"message", std::string(lost.message())}});
}

}  // namespace

void RunFeed(Desktops& desktops, const FeedOrder& order,
             const std::function<bool(const std::string&)>& write, const Cancellation& end) {
  Outlet outlet(write);
  const Cancellation over = Cancellation::AnyOf({end, outlet.closed()});
  const absl::StatusOr<std::vector<std::string>> names =
      order.desktop.empty() ? desktops.Names() : std::vector<std::string>();
  if (!names.ok()) {
    outlet.Send("lost", "", {{"message", std::string(names.status().message())}});
    return;
  }
  std::list<Repeater> followers;
  const auto follow = [&](const FeedOrder& one) {
    followers.emplace_back(std::bind_front(FollowOnce, std::ref(desktops), one, std::ref(outlet)));
  };
  if (names->empty()) {
    follow(order);
  } else {
    outlet.Send("fleet", "", {{"names", *names}});
  }
  for (const std::string& name : *names) follow({.desktop = name, .large = ""});
  while (over.Sleep(kPulse)) outlet.Write("");
}

}  // namespace backseat::console
