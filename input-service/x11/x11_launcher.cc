

#include "common/base/status_macros.h"
#include "input-service/commands/launcher.h"
#include "input-service/linux/processes.h"
#include "input-service/x11/launch_stacking.h"
#include "input-service/x11/x11_backend.h"

namespace backseat::x11 {
namespace {

class X11Launcher final : public Launcher {
 public:
  explicit X11Launcher(std::unique_ptr<Connection> x) : stacking_(std::move(x)) {}

  absl::StatusOr<std::shared_ptr<const Launch>> Start(const std::vector<std::string>& command,
                                                      const std::vector<std::string>& arguments,
                                                      bool background) override {
    const auto start = [&] { return LaunchProcess(command, arguments); };
    return background ? stacking_.StartBehind(start) : start();
  }

  std::optional<uint64_t> GenerationOf(int32_t pid) override { return GenerationOfLive(pid); }

 private:
  LaunchStacking stacking_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Launcher>> MakeLauncher() {
  ASSIGN_OR_RETURN(auto x, Connection::Open());
  return std::make_unique<X11Launcher>(std::move(x));
}

}  // namespace backseat::x11
