#include <unistd.h>

#include <csignal>
#include <map>
#include <thread>

#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "common/os/files.h"
#include "common/state/state_dir.h"
#include "deploy/serve/private_desktop.h"

namespace backseat::cli {
namespace {

// An app may start another process even as it is killed.
constexpr int kMostRoundsOfKilling = 200;

struct Running {
  int32_t parent = 0;
  std::string home;
};

std::map<int32_t, Running> ListProcesses() {
  std::map<int32_t, Running> processes;
  for (const std::filesystem::path& folder :
       ListFolder("/proc").value_or(std::vector<std::filesystem::path>())) {
    int32_t pid = 0;
    if (!absl::SimpleAtoi(folder.filename().string(), &pid)) continue;
    const std::string status = ReadFile(folder / "stat").value_or("");
    // After the name, which may hold anything: the state, and the parent.
    const std::vector<std::string> fields =
        absl::StrSplit(status.substr(status.rfind(')') + 1), ' ', absl::SkipEmpty());
    Running process;
    if (fields.size() < 2 || fields[0] == "Z" || !absl::SimpleAtoi(fields[1], &process.parent))
      continue;
    const std::string variables = ReadFile(folder / "environ").value_or("");
    for (const absl::string_view entry : absl::StrSplit(variables, '\0')) {
      if (absl::StartsWith(entry, "HOME=")) process.home = std::string(entry.substr(5));
    }
    processes[pid] = std::move(process);
  }
  return processes;
}

}  // namespace

void KillApps(const std::filesystem::path& state_dir, std::set<int32_t> pids) {
  const std::filesystem::path home = state_dir / state_layout::kHome;
  for (int round = 0; round < kMostRoundsOfKilling; ++round) {
    std::map<int32_t, Running> others = ListProcesses();
    // The supervisor stops its own children, and those that started it are no apps.
    std::erase_if(others, [](const auto& one) { return one.second.parent == getpid(); });
    for (int32_t own = getpid(); others.contains(own);) own = others.extract(own).mapped().parent;
    std::erase_if(pids, [&](int32_t pid) { return !others.contains(pid); });
    for (size_t known = SIZE_MAX; std::exchange(known, pids.size()) != pids.size();) {
      for (const auto& [pid, process] : others) {
        std::error_code unknown;
        if (pids.contains(process.parent) || equivalent(home, process.home, unknown))
          pids.insert(pid);
      }
    }
    if (pids.empty()) return;
    for (const int32_t pid : pids) kill(pid, SIGKILL);
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
}

}  // namespace backseat::cli
