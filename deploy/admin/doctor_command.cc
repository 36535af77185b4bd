#include <unistd.h>

#include <algorithm>
#include <array>
#include <set>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "clients/cli/client_flags.h"
#include "clients/cli/values.h"
#include "common/base/utf8.h"
#include "common/macos/bundles.h"
#include "common/state/state_dir.h"
#include "deploy/commands.h"
#include "deploy/serve/finding.h"
#include "deploy/serve/private_desktop.h"
#include "deploy/serve/server_files.h"
#include "nlohmann/json.hpp"

namespace backseat::cli {
namespace {

namespace fs = std::filesystem;
using Findings = std::vector<Finding>;

constexpr uintmax_t kLittleSpace = uintmax_t{100} << 20U;

Finding Fault(std::string subject, const absl::Status& status, Health health = Health::kProblem) {
  return {std::move(subject), health, std::string(status.message())};
}

void ExaminePrograms(Findings& findings) {
  const auto note = [&](const absl::StatusOr<fs::path>& found, Health if_missing) {
    findings.push_back(found.ok() ? Finding{"program", Health::kOk, *found}
                                  : Fault("program", found.status(), if_missing));
  };
  for (const char* name : kServices) note(FindService(name), Health::kProblem);
  // Only recordings need it.
  note(FindInstalled("ffmpeg", "ffmpeg"), Health::kNote);
  // With a desktop at hand, only --headless needs these.
  const Health if_missing = HasSessionDesktop() ? Health::kNote : Health::kProblem;
  for (const auto& found : FindDesktopPrograms()) note(found, if_missing);
}

Finding ExamineStateDir(const fs::path& state_dir) {
  const auto say = [&](Health health, absl::string_view more) {
    return Finding{"state directory", health, absl::StrCat(state_dir.string(), more)};
  };
  std::error_code ignored;
  fs::path nearest = state_dir;
  while (!fs::exists(nearest, ignored)) nearest = nearest.parent_path();
  if (!fs::is_directory(nearest, ignored) || access(nearest.c_str(), W_OK | X_OK) != 0) {
    return say(Health::kProblem, absl::StrCat(" cannot be used, as ", nearest.string(),
                                              " is no writable folder; give another --state-dir"));
  }
  if (const absl::Status ours = CheckStateDir(state_dir); !ours.ok()) {
    return Finding{"state directory", Health::kProblem, std::string(ours.message())};
  }
  if (fs::space(nearest, ignored).available < kLittleSpace) {
    return say(Health::kNote, " has under 100 MB free, and a full disk refuses actions; free some");
  }
  return say(Health::kOk, nearest == state_dir ? "" : " will be made by `backseat serve`");
}

// Asks the server for one tree of each process, since only it knows what the app offers.
absl::Status ExamineApps(const Connection& server, Findings& findings) {
  ASSIGN_OR_RETURN(const auto list, server.Call<v1::ListWindowsResponse>(v1::ListWindowsRequest()));
  ASSIGN_OR_RETURN(const auto desktop,
                   server.Call<v1::GetDesktopResponse>(v1::GetDesktopRequest()));
  // There a look would put a badge on each window, and slow Chromium's apps until they quit.
  if (desktop.platform() == "macos") {
    findings.push_back({"permission", Health::kOk, "Backseat Capture sees the screen"});
    findings.push_back(std::ranges::count(desktop.capabilities(), v1::CAPABILITY_ELEMENTS) > 0
                           ? Finding{"permission", Health::kOk, "Backseat Input has Accessibility"}
                           : Finding{"permission", Health::kProblem, macos::kAccessibilityCure});
    return absl::OkStatus();
  }
  std::set<int32_t> examined;
  for (const v1::Window& window : list.windows()) {
    if (!examined.insert(window.pid()).second) continue;
    v1::ObserveRequest look;
    look.mutable_window()->set_id(window.id());
    look.mutable_lease_ttl()->set_seconds(0);
    look.mutable_image()->set_omit_data(true);
    const auto response = server.Call<v1::ObserveResponse>(look);
    const std::string app = absl::StrCat(Quote(window.app()), " (pid ", window.pid(), "): ");
    if (!response.ok()) {
      findings.push_back({"app", Health::kNote, absl::StrCat(app, response.status().message())});
    } else if (const v1::Observation& seen = response->observation(); seen.has_tree_problem()) {
      const bool is_denied = seen.tree_problem().failure() == v1::TREE_FAILURE_PERMISSION_MISSING;
      findings.push_back({"app", is_denied ? Health::kProblem : Health::kNote,
                          absl::StrCat(app, "tree ", Word(seen.tree_quality()), ": ",
                                       seen.tree_problem().message())});
    } else {
      findings.push_back(
          {"app", Health::kOk, absl::StrCat(app, seen.elements_size(), " elements")});
    }
  }
  return absl::OkStatus();
}

void ExamineServer(const ClientFlags& client, Findings& findings) {
  const auto remote = client.locations.Remote();
  const absl::StatusOr<fs::path> socket = client.locations.Socket();
  const bool is_local = remote.ok() && !remote->has_value();
  const char* subject = is_local ? "socket" : "address";
  const absl::StatusOr<Connection> server = client.Connect();
  if (!server.ok()) {
    findings.push_back(Fault(subject, server.status(),
                             is_local && socket.ok() ? Health::kNote : Health::kProblem));
    return;
  }
  findings.push_back({subject, Health::kOk,
                      "a server answers at " +
                          (is_local ? socket->string() : remote->value_or(Settings()).address)});
  if (const absl::Status status = ExamineApps(*server, findings); !status.ok()) {
    findings.push_back(Fault("services", status));
  }
}

Findings Examine(const ClientFlags& client) {
  Findings findings;
  // This machine's desktop has no bearing on a remote one.
  if (const auto remote = client.locations.Remote(); !remote.ok() || remote->has_value()) {
    ExamineServer(client, findings);
    return findings;
  }
  ExaminePrograms(findings);
  const absl::StatusOr<fs::path> state_dir = client.locations.StateDir();
  findings.push_back(state_dir.ok() ? ExamineStateDir(*state_dir)
                                    : Fault("state directory", state_dir.status()));
  // The services see the private desktop, if there is one, whatever this shell sees.
  if (state_dir.ok()) EnterPrivateDesktop(*state_dir).IgnoreError();
  if (HasSessionDesktop()) {
    for (Finding& finding : ExamineDesktop()) findings.push_back(std::move(finding));
  } else {
    findings.push_back(
        {"display", Health::kNote, "none is set, so `backseat serve` starts a private desktop"});
  }
  ExamineServer(client, findings);
  return findings;
}

const char* WordFor(Health health) {
  return std::array{"ok", "note", "problem"}.at(static_cast<size_t>(health));
}

std::string AsText(const Findings& findings) {
  std::string text;
  for (const auto& [subject, health, message] : findings) {
    absl::StrAppendFormat(&text, "%-8s %-16s %s\n", WordFor(health), subject, message);
  }
  return text;
}

std::string AsJson(const Findings& findings) {
  nlohmann::json list = nlohmann::json::array();
  for (const auto& [subject, health, message] : findings) {
    list.push_back(
        {{"subject", subject}, {"health", WordFor(health)}, {"message", ToValidUtf8(message)}});
  }
  return nlohmann::json{{"findings", list}}.dump(-1, ' ', /*ensure_ascii=*/true) + "\n";
}

}  // namespace

void AddDoctorCommand(CommandLine& line) {
  Command command = line.Add("Checking", "doctor", "Say what is missing, and how to get it");
  auto& client = command.Keep<ClientFlags>();
  client.locations.AddStateDirFlag(command);
  client.AddTo(command);
  command.Runs([&]() -> absl::StatusOr<ExitCode> {
    const Findings findings = Examine(client);
    RETURN_IF_ERROR(Print(client.json ? AsJson(findings) : AsText(findings)));
    const bool is_well = std::ranges::count(findings, Health::kProblem, &Finding::health) == 0;
    return is_well ? ExitCode::kDone : ExitCode::kFailed;
  });
}

}  // namespace backseat::cli
