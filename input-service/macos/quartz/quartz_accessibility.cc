#include <condition_variable>
#include <map>
#include <mutex>

#include "input-service/macos/ax/ax_window.h"
#include "input-service/macos/quartz/quartz_desktop.h"

namespace backseat::quartz {
namespace {

// Shared with the callbacks, which may outlive whoever asked for them.
struct Versions {
  std::mutex mutex;
  std::condition_variable grown;
  std::map<int, uint64_t> by_pid;
};

class AxAccessibility final : public Accessibility {
 public:
  AxAccessibility(Session& session, ax::Api& ax) : session_(session), ax_(ax) {}

  absl::StatusOr<std::unique_ptr<AccessibleWindow>> Open(const v1::Window& window,
                                                         Instant deadline) override {
    ipc::v1::Target target;
    *target.mutable_window() = window;
    const std::optional<TargetState> state = LookAt(session_, target);
    if (!state) return absl::NotFoundError("the window has closed");
    ax::WindowSetting setting{{}, state->quirks.id == kChromium};
    for (const Popup& popup : state->popups) setting.surfaces.push_back(popup.bounds);
    setting.surfaces.push_back(state->bounds);
    if (setting.chromium) AskForTree(window, deadline);

    auto opened = ax::OpenWindow(ax_, window, std::move(setting), deadline);
    if (!opened.ok()) return opened;
    ax_.Watch(window, [versions = versions_, pid = window.pid()] {
      const std::scoped_lock lock(versions->mutex);
      ++versions->by_pid[pid];
      versions->grown.notify_all();
    });
    return opened;
  }

  uint64_t TreeVersion(int pid) override {
    const std::scoped_lock lock(versions_->mutex);
    return versions_->by_pid[pid];
  }

  bool AwaitVersionAfter(int pid, uint64_t version, Instant deadline,
                         const Cancellation& cancellation) override {
    std::unique_lock lock(versions_->mutex);
    return cancellation.Wait(
        versions_->grown, lock, [&] { return versions_->by_pid[pid] > version; }, deadline);
  }

 private:
  // Chromium builds no tree until it is asked to, once for each run of it.
  void AskForTree(const v1::Window& window, Instant deadline) {
    std::unique_lock lock(mutex_);
    if (asked_[window.pid()] == window.process_generation()) return;
    lock.unlock();
    const Handle app = ax_.App(window.pid());
    absl::Status status = ax_.Write(app, "AXManualAccessibility", true, deadline);
    // The older flag also makes the app animate its windows' moves, so it comes second.
    if (absl::IsFailedPrecondition(status)) {
      status = ax_.Write(app, "AXEnhancedUserInterface", true, deadline);
    }
    lock.lock();
    if (status.ok() || absl::IsFailedPrecondition(status)) {
      asked_[window.pid()] = window.process_generation();
    }
  }

  Session& session_;
  ax::Api& ax_;
  const std::shared_ptr<Versions> versions_ = std::make_shared<Versions>();
  std::mutex mutex_;
  // The generation of each pid.
  std::map<int32_t, std::optional<uint64_t>> asked_;
};

}  // namespace

std::unique_ptr<Accessibility> MakeAxAccessibility(Session& session, ax::Api& ax) {
  return std::make_unique<AxAccessibility>(session, ax);
}

}  // namespace backseat::quartz
