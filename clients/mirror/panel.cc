#include "clients/mirror/panel.h"

#include <algorithm>
#include <cmath>

#include "common/base/utf8.h"

namespace backseat::mirror {
namespace {

using std::chrono::milliseconds;

constexpr Duration kFrame = milliseconds(16);
// A window that clicks pass through gets no word of the pointer, so it is asked for this often.
constexpr Duration kHoverPoll = milliseconds(40);
constexpr Duration kFade = milliseconds(140);
// The outline bridges the pauses between one agent's actions.
constexpr Duration kAfterglow = std::chrono::seconds(4);
constexpr size_t kTitleCharacters = 200;

std::string TitleOf(const v1::Window& window) {
  std::u32string title = DecodeUtf8(window.title().empty() ? window.app() : window.title());
  title.resize(std::min(title.size(), kTitleCharacters));
  std::ranges::replace_if(title, [](char32_t character) { return character < U' '; }, U' ');
  return EncodeUtf8(title);
}

// True until it is there.
bool Fade(double& level, bool on, Duration elapsed) {
  const double step = std::chrono::duration<double>(elapsed) / kFade;
  level = std::clamp(level + (on ? step : -step), 0.0, 1.0);
  return on ? level < 1 : level > 0;
}

}  // namespace

Panel::Panel(const Options& options, std::span<const v1::Window> windows)
    : adds_tiles_(options.windows.empty()),
      has_owners_(!options.owners.empty()),
      stack_(options.edge, options.corner) {
  for (size_t i = windows.size(); i-- > 0;) Add(windows[i]);
}

Panel::Tile& Panel::Add(const v1::Window& window) {
  if (!tiles_.contains(window.id()) && tiles_.size() >= kMostTiles) {
    OnGone(std::ranges::min_element(tiles_, {}, [](const auto& each) {
             return each.second.last_action;
           })->first);
  }
  Tile& tile = tiles_[window.id()];
  OnWindow(window);
  return tile;
}

void Panel::OnWindow(const v1::Window& window) {
  const auto found = tiles_.find(window.id());
  if (found == tiles_.end()) return;
  const Size size{window.bounds().width(), window.bounds().height()};
  TileLook& look = found->second.look;
  found->second.window = window;
  look.title = TitleOf(window);
  if (!look.picture) look.shown = {0, 0, size.width, size.height};
  stack_.Put(window.id(), size);
}

void Panel::OnView(View view) {
  const auto found = tiles_.find(view.window.id());
  if (found == tiles_.end()) return;
  OnWindow(view.window);
  TileLook& look = found->second.look;
  look.picture = std::move(view.picture);
  look.shown = {view.shown.x - view.window.bounds().x(), view.shown.y - view.window.bounds().y(),
                view.shown.width, view.shown.height};
}

void Panel::OnGone(uint64_t id) {
  tiles_.erase(id);
  stack_.Remove(id);
}

void Panel::OnEvent(const v1::Event& event, Instant now) {
  if (event.has_action_started()) OnActionStarted(event.action_started(), now);
  if (event.has_action_ended()) OnActionEnded(event.action_ended(), now);
  if (!event.has_watching() && !event.has_stopped() && !event.has_resumed()) return;
  stopped_ = event.has_stopped() || event.watching().has_stop();
  server_lost_ = false;
  // A stop that got lost with the server is still the person's to know of.
  if (stopped_) stop_failed_ = false;
  for (auto& [id, tile] : tiles_) tile.running.clear();
}

void Panel::OnActionStarted(const v1::ActionEvent& action, Instant now) {
  const v1::Window& window = action.window();
  const bool is_new = !tiles_.contains(window.id());
  if (!action.has_window() || (is_new && !adds_tiles_) ||
      closed_.contains({window.id(), window.process_generation()})) {
    return;
  }
  if (is_new || now - last_action_ >= kPauseThatEndsHiding) hidden_ = false;
  Tile& tile = Add(window);
  tile.ghost.Follow(action.pointer(), window.bounds(), now);
  tile.running.emplace(action.caller(), action.request_id());
  last_action_ = tile.last_action = now;
}

void Panel::OnActionEnded(const v1::ActionEvent& action, Instant now) {
  const auto found = tiles_.find(action.window().id());
  if (found == tiles_.end()) return;
  if (found->second.running.erase({action.caller(), action.request_id()}) == 0) return;
  last_action_ = found->second.last_action = now;
}

bool Panel::OnPointer(const PointerEvent& event, Instant now) {
  const std::optional<Spot> clicked = stack_.Handle(event);
  if (!clicked) return false;
  if (clicked->part == Part::kHide) {
    hidden_ = true;
    last_action_ = now;
  } else if (clicked->part == Part::kClose) {
    closed_.emplace(clicked->tile, tiles_.at(clicked->tile).window.process_generation());
    OnGone(clicked->tile);
  }
  return clicked->part == Part::kStop;
}

Notice Panel::CurrentNotice() const {
  if (stop_failed_) return Notice::kStopFailed;
  if (server_lost_) return Notice::kNoServer;
  return stopped_ ? Notice::kStopped : Notice::kNone;
}

std::optional<Instant> Panel::Animate(uint64_t id, Tile& tile, Duration elapsed,
                                      Instant now) const {
  TileLook& look = tile.look;
  const std::optional<Spot> hovered = stack_.hovered();
  const bool under_pointer = hovered && hovered->tile == id;
  const bool at_work = !tile.running.empty() ||
                       (tile.last_action != Instant() && now < tile.last_action + kAfterglow);
  look.corner = stack_.anchor().corner;
  look.notice = CurrentNotice();
  look.pointed = under_pointer ? hovered->part : Part::kBody;
  look.ghost = tile.ghost.PoseAt(now);
  const bool hover_fades = Fade(look.hover, under_pointer && !stack_.dragged(), elapsed);
  const bool outline_fades = Fade(look.activity, at_work && !server_lost_, elapsed);
  return hover_fades || outline_fades ? now : tile.ghost.NextChange(now);
}

Arrangement Panel::Compose(Stage stage, DesktopPoint pointer, Instant now) {
  if (!has_owners_) {
    for (const DesktopRect& area : stage.work_areas) {
      stage.hosts.push_back({stage.hosts.size() + 1, area});
    }
  }
  owners_gone_ = has_owners_ && stage.hosts.empty();
  const double scale = stage.scale;
  // What has only just begun did not go on during the rest before it.
  const Duration elapsed = std::min(now - std::exchange(last_composed_, now), kHoverPoll);
  stack_.SetStage(std::move(stage));
  stack_.Advance(elapsed);
  stack_.Hover(hidden_ ? std::nullopt : std::optional(pointer));

  Arrangement arrangement;
  arrangement.host = has_owners_ && !stack_.dragged() ? stack_.anchor().host : 0;
  Instant next = stack_.moving() ? now : now + kHoverPoll;
  for (const auto& [id, rect] : hidden_ ? std::vector<PlacedTile>() : stack_.Tiles()) {
    Tile& tile = tiles_.at(id);
    tile.look.size = {rect.width, rect.height};
    tile.look.scale = scale;
    next = std::min(next, Animate(id, tile, elapsed, now).value_or(next));
    const DesktopRect frame{std::round(rect.x) - kMargin, std::round(rect.y) - kMargin,
                            rect.width + (2 * kMargin), rect.height + (2 * kMargin)};
    arrangement.sheets.push_back(
        {id, frame, stack_.hovered() && stack_.hovered()->tile == id, tile.look});
  }
  if (arrangement.sheets.empty()) {
    max_edge_ = 0;
    return arrangement;
  }
  if (!stack_.resizing()) max_edge_ = static_cast<uint32_t>(std::ceil(stack_.edge() * scale));
  arrangement.next = std::max(next, now + kFrame);
  return arrangement;
}

Wishes Panel::wishes() const {
  Wishes wishes{{}, max_edge_};
  for (const auto& [id, tile] : tiles_) wishes.windows.push_back(tile.window);
  return wishes;
}

bool Panel::finished() const { return owners_gone_ || (!adds_tiles_ && tiles_.empty()); }

}  // namespace backseat::mirror
