#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <set>
#include <span>
#include <vector>

#include "backseat/v1/event.pb.h"
#include "clients/mirror/screen.h"

namespace backseat::mirror {

// A window's picture, and where that lies.
struct View {
  v1::Window window;
  DesktopRect shown;
  std::shared_ptr<const Picture> picture;
};

// What the panel needs from the server.
struct Wishes {
  std::vector<v1::Window> windows;
  // Of their pictures, in pixels. 0: nobody would see them.
  uint32_t max_edge = 0;
};

// Decides what the mirror shows, from what the server tells and the person does. It has no thread,
// no clock and no window.
class Panel {
 public:
  // A hidden stack comes back with the first action after a pause this long.
  static constexpr Duration kPauseThatEndsHiding = std::chrono::minutes(1);

  // `windows` are those of `options.windows`.
  Panel(const Options& options, std::span<const v1::Window> windows);

  void OnEvent(const v1::Event& event, Instant now);
  void OnServerLost() { server_lost_ = true; }
  void OnStopFailed() { stop_failed_ = true; }
  // Each does nothing if the window has no tile.
  void OnView(View view);
  void OnWindow(const v1::Window& window);
  void OnGone(uint64_t id);

  // True if the person has asked to stop the agent.
  [[nodiscard]] bool OnPointer(const PointerEvent& event, Instant now);
  void Show() { hidden_ = false; }

  Arrangement Compose(Stage stage, DesktopPoint pointer, Instant now);
  Wishes wishes() const;
  // It will never show anything again: its owners, or the windows that it was given, are gone.
  bool finished() const;

 private:
  struct Tile {
    v1::Window window;
    TileLook look;
    GhostCursor ghost;
    Instant last_action;
    // The callers and request ids of the actions that have started and not ended.
    std::set<std::pair<std::string, std::string>> running;
  };

  Tile& Add(const v1::Window& window);
  void OnActionStarted(const v1::ActionEvent& action, Instant now);
  void OnActionEnded(const v1::ActionEvent& action, Instant now);
  Notice CurrentNotice() const;
  // Brings the look up to `now`, and says when it next changes.
  std::optional<Instant> Animate(uint64_t id, Tile& tile, Duration elapsed, Instant now) const;

  const bool adds_tiles_;
  const bool has_owners_;
  Stack stack_;
  std::map<uint64_t, Tile> tiles_;
  // The id and process generation of each window whose tile the person closed.
  std::set<std::pair<uint64_t, uint64_t>> closed_;
  bool hidden_ = false;
  bool stopped_ = false;
  bool stop_failed_ = false;
  bool server_lost_ = false;
  bool owners_gone_ = false;
  uint32_t max_edge_ = 0;
  Instant last_action_;
  Instant last_composed_;
};

}  // namespace backseat::mirror
