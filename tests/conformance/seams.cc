#include "tests/conformance/seams.h"

#include <unistd.h>

#include <csignal>
#include <iostream>
#include <thread>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"
#include "common/base/status_macros.h"
#include "common/os/main_loop.h"
#include "gmock/gmock.h"
#include "input-service/dispatch/recovery_notes.h"
#include "input-service/focus/seat.h"

namespace backseat::conformance {
namespace {

Seams* connected = nullptr;

absl::StatusOr<int> RunSuite(const std::filesystem::path& program_folder) {
  // The input seam keeps its notes in the working directory.
  const auto notes =
      std::filesystem::temp_directory_path() / absl::StrCat("backseat-conformance-", getpid());
  std::filesystem::create_directories((notes / kRecoveryNotesFile).parent_path());
  std::filesystem::current_path(notes);
  const absl::Cleanup remove_notes = [&] { std::filesystem::remove_all(notes); };

  capture::ChangeFeed changes;
  ASSIGN_OR_RETURN(const auto capture, capture::ConnectToPlatform(changes));
  RETURN_IF_ERROR(capture->ReadFacts().status());
  ASSIGN_OR_RETURN(const auto input, ConnectToWindowSystem());
  Seams seams{changes, *capture, *input, program_folder / "conformance-window"};
  connected = &seams;
  const absl::Cleanup forget = [] { connected = nullptr; };
  return RUN_ALL_TESTS();
}

}  // namespace

Seams& TheSeams() { return *connected; }

bool Eventually(const std::function<bool()>& condition) {
  const Instant deadline = SystemClock().Now() + kWaitLimit;
  while (!condition()) {
    if (SystemClock().Now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
  return true;
}

std::optional<ipc::v1::WindowFacts> ListedFacts(uint64_t window_id) {
  const ipc::v1::DesktopFacts desktop = TheSeams().capture.ReadFacts().value();
  for (const ipc::v1::WindowFacts& facts : desktop.windows()) {
    if (facts.window().id() == window_id) return facts;
  }
  return std::nullopt;
}

}  // namespace backseat::conformance

int main(int argc, char** argv) {
  if (const auto code = backseat::RunWatchdogIfAsked({argv, argv + argc})) return *code;
  ::testing::InitGoogleMock(&argc, argv);
  static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
  const std::filesystem::path folder = std::filesystem::absolute(argv[0]).parent_path();
  return backseat::RunBesideMainLoop([&] {
    const absl::StatusOr<int> result = backseat::conformance::RunSuite(folder);
    if (!result.ok()) std::cerr << result.status().message() << '\n';
    return result.value_or(2);
  });
}
