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
#include "input-service/backend.h"
#include "input-service/dispatch/recovery_notes.h"

namespace backseat::conformance {
namespace {

Seams* connected = nullptr;

absl::StatusOr<int> RunSuite(const std::filesystem::path& program_folder, std::string_view name) {
  const auto is_named = [name](const auto& kind) { return kind.name == name; };
  const auto* for_capture = std::ranges::find_if(capture::kBackends, is_named);
  const auto* for_input = std::ranges::find_if(kInputBackends, is_named);
  if (for_capture == std::end(capture::kBackends) || for_input == std::end(kInputBackends)) {
    return absl::NotFoundError("a service lacks that back end; without arguments, this lists them");
  }

  // The input seam keeps its notes in the working directory.
  const auto notes =
      std::filesystem::temp_directory_path() / absl::StrCat("backseat-conformance-", getpid());
  std::filesystem::create_directories((notes / kRecoveryNotesFile).parent_path());
  std::filesystem::current_path(notes);
  const absl::Cleanup remove_notes = [&] { std::filesystem::remove_all(notes); };

  capture::ChangeFeed changes;
  ASSIGN_OR_RETURN(const auto capture, for_capture->connect(changes));
  RETURN_IF_ERROR(capture->ReadFacts().status());
  ASSIGN_OR_RETURN(const InputBackend input, for_input->connect());
  Seams seams{changes, *capture, *input.window_system, input.capabilities,
              program_folder / absl::StrCat("conformance-window-", std::string(name))};
  connected = &seams;
  const absl::Cleanup forget = [] { connected = nullptr; };
  return RUN_ALL_TESTS();
}

}  // namespace

Seams& TheSeams() { return *connected; }

bool Has(v1::Capability capability) {
  return std::ranges::count(TheSeams().input_capabilities, capability) +
             std::ranges::count(TheSeams().capture.Capabilities(), capability) >
         0;
}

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
  if (const auto code = backseat::RunHelper({argv, argv + argc})) return *code;
  ::testing::InitGoogleMock(&argc, argv);
  if (argc < 2) {
    for (const auto& kind : backseat::capture::kBackends) std::cout << kind.name << '\n';
    return 0;
  }
  static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
  const std::filesystem::path folder = std::filesystem::absolute(argv[0]).parent_path();
  return backseat::RunBesideMainLoop([&] {
    const absl::StatusOr<int> result = backseat::conformance::RunSuite(folder, argv[1]);
    if (!result.ok()) std::cerr << result.status().message() << '\n';
    return result.value_or(2);
  });
}
