#include "common/base/status_macros.h"
#include "common/wayland/launch.h"
#include "common/wayland/strays.h"
#include "input-service/linux/processes.h"
#include "input-service/wayland/wayland_backend.h"

namespace backseat::wayland {
namespace {

class WaylandLauncher final : public Launcher {
 public:
  explicit WaylandLauncher(SharedProxies proxies) : proxies_(std::move(proxies)) {}

  // A compositor gives every new window the focus, so in the background the app stays hidden.
  absl::StatusOr<std::shared_ptr<const Launch>> Start(const std::vector<std::string>& command,
                                                      const std::vector<std::string>& arguments,
                                                      bool background) override {
    ASSIGN_OR_RETURN(const StartedProxy proxy, StartProxy({.hidden = background}));
    ASSIGN_OR_RETURN(std::shared_ptr<const Launch> launch,
                     LaunchProcess(command, arguments, proxy.environment));
    if (background) WithholdFromEarlierCopies(*launch);
    return launch;
  }

  std::optional<uint64_t> GenerationOf(int32_t pid) override { return GenerationOfLive(pid); }

  std::string WhyOutOfReach(const std::vector<std::string>& command) override {
    return ExplainHandOver(command.front());
  }

 private:
  // The launch may hand over to one of them.
  void WithholdFromEarlierCopies(const Launch& launch) {
    for (const auto& [proxy, listing] : proxies_->ListAll()) {
      for (const wire::Window& window : listing.windows()) {
        if (!launch.Includes(window.pid())) continue;
        proxies_->Call(proxy, About(window.id(), &wire::Request::mutable_withhold));
      }
    }
  }

  const SharedProxies proxies_;
};

}  // namespace

std::unique_ptr<Launcher> MakeLauncher(SharedProxies proxies) {
  return std::make_unique<WaylandLauncher>(std::move(proxies));
}

}  // namespace backseat::wayland
