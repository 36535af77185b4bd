#include "clients/mirror/mirror.h"

#include <mutex>

#include "absl/strings/str_cat.h"
#include "clients/mirror/feed.h"
#include "common/base/status_macros.h"

namespace backseat::mirror {
namespace {

absl::StatusOr<std::vector<v1::Window>> LookUpAll(const cli::Connection& server,
                                                  const std::vector<uint64_t>& ids) {
  std::vector<v1::Window> windows;
  for (const uint64_t id : ids) {
    ASSIGN_OR_RETURN(const std::optional<v1::Window> window, LookUp(server, id));
    if (!window || window->id() != id) {
      return absl::NotFoundError(
          absl::StrCat("there is no window ", id, " to show; `backseat windows` lists them"));
    }
    if (window->hidden_reason() == v1::HIDDEN_REASON_OWN_WINDOW ||
        window->hidden_reason() == v1::HIDDEN_REASON_NOT_SHAREABLE) {
      return absl::FailedPreconditionError(absl::StrCat(
          "window ", id, " cannot be captured; `backseat windows` lists those that can"));
    }
    windows.push_back(*window);
  }
  return windows;
}

// Joins the panel to the threads of the screen and of the feed.
class WiredMirror final : public Mirror, private Screen::Director {
 public:
  WiredMirror(const Options& options, std::span<const v1::Window> windows, Connect connect,
              std::unique_ptr<Screen> screen)
      : panel_(options, windows),
        screen_(std::move(screen)),
        feed_(std::move(connect), options.pictures,
              [this](const std::function<void(Panel&)>& change) { Change(change); }) {
    screen_->Start(*this);
  }

  // The screen calls the feed and the feed wakes the screen, so they are parted first.
  ~WiredMirror() override {
    std::unique_lock lock(mutex_);
    const std::unique_ptr<Screen> screen = std::move(screen_);
    lock.unlock();
  }

  void Show() override {
    Change([](Panel& panel) { panel.Show(); });
  }

  bool Finished() override {
    const std::scoped_lock lock(mutex_);
    return panel_.finished();
  }

 private:
  void Change(const std::function<void(Panel&)>& change) {
    const std::scoped_lock lock(mutex_);
    change(panel_);
    if (screen_) screen_->Wake();
  }

  void OnPointer(const PointerEvent& event) override {
    const std::scoped_lock lock(mutex_);
    if (panel_.OnPointer(event, SystemClock().Now())) feed_.StopTheAgent();
  }

  Arrangement Direct(Stage stage, DesktopPoint pointer) override {
    const std::scoped_lock lock(mutex_);
    Arrangement arrangement = panel_.Compose(std::move(stage), pointer, SystemClock().Now());
    feed_.Follow(panel_.wishes());
    return arrangement;
  }

  std::mutex mutex_;
  Panel panel_;
  std::unique_ptr<Screen> screen_;
  Feed feed_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Mirror>> Mirror::Open(const Options& options, Connect connect) {
  RETURN_IF_ERROR(CheckOptions(options));
  ASSIGN_OR_RETURN(const cli::Connection server, connect());
  ASSIGN_OR_RETURN(const std::vector<v1::Window> windows, LookUpAll(server, options.windows));
  ASSIGN_OR_RETURN(std::unique_ptr<Screen> screen, OpenScreen(options));
  return std::make_unique<WiredMirror>(options, windows, std::move(connect), std::move(screen));
}

}  // namespace backseat::mirror
