#include <chrono>
#include <future>
#include <memory>
#include <thread>

#include "capture-service/backend.h"
#include "capture-service/macos/screen.h"
#include "capture-service/macos/streaming_backend.h"
#include "common/macos/permission_probe.h"

namespace backseat::capture {
namespace {

constexpr Duration kStreamPatience = std::chrono::milliseconds(300);

class MacBackend final : public Backend {
 public:
  explicit MacBackend(ChangeListener& listener)
      : streaming_(SystemClock(), *screen_, listener, kStreamPatience),
        poller_([this, ended = end_.get_future()] {
          while (ended.wait_for(streaming_.Poll()) == std::future_status::timeout) {
          }
        }) {}
  MacBackend(const MacBackend&) = delete;
  MacBackend& operator=(const MacBackend&) = delete;

  ~MacBackend() override {
    end_.set_value();
    poller_.join();
  }

  std::vector<v1::Capability> Capabilities() const override {
    return {v1::CAPABILITY_COVERED_WINDOWS, v1::CAPABILITY_DISPLAYS};
  }

  absl::StatusOr<ipc::v1::DesktopFacts> ReadFacts() override { return streaming_.ReadFacts(); }
  Presence SensePresence(const ipc::v1::Target& /*target*/) override {
    return SensePresenceOnMac();
  }
  absl::StatusOr<Frame> Read(const ipc::v1::Target& target, When when) override {
    return streaming_.Read(target, when);
  }
  absl::StatusOr<Pixels> Sample(SurfaceId surface, const PixelRect& area) override {
    return streaming_.Sample(surface, area);
  }

 private:
  const std::unique_ptr<Screen> screen_ = OpenCaptureKitScreen();
  StreamingBackend streaming_;
  std::promise<void> end_;
  std::thread poller_;
};

}  // namespace

std::optional<int> RunHelper(const std::vector<std::string>& words) {
  return macos::AnswerPermissionProbe(words, MayCapture);
}

// A missing permission is no reason not to start: each call then says how to grant it.
absl::StatusOr<std::unique_ptr<Backend>> ConnectToMacos(ChangeListener& listener) {
  return std::make_unique<MacBackend>(listener);
}

}  // namespace backseat::capture
