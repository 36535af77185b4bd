#include "input-service/commands/app_commands.h"

#include <cerrno>
#include <csignal>

#include "absl/strings/str_cat.h"
#include "input-service/commands/read_back.h"

namespace backseat {
namespace {

constexpr const char* kProcessRoute = "process";
constexpr const char* kQuitRoute = "window_manager";
// For the window of an app that has handed over to one of its kind, and ended.
constexpr Duration kHandOver = std::chrono::seconds(2);

std::optional<Halt> Kill(int32_t pid) {
  if (kill(pid, SIGKILL) == 0) return std::nullopt;
  return Halt{v1::REASON_ACTION_UNAVAILABLE,
              absl::StrCat(absl::ErrnoToStatus(errno, "the app cannot be killed").message(),
                           "; ask it to quit, without force")};
}

}  // namespace

StepOutcome LaunchApp(const AppStep& with, const std::vector<std::string>& command,
                      const v1::LaunchApp& launch) {
  const std::vector<WindowFacts> before = with.windows.List();
  if (std::optional<Halt> halt = with.must_halt()) return NotAsked(*std::move(halt));
  const auto started = with.launcher.Start(
      command, {launch.arguments().begin(), launch.arguments().end()}, with.background);
  if (absl::IsDeadlineExceeded(started.status())) {
    return Asked(kProcessRoute, Halt{v1::REASON_APP_UNRESPONSIVE,
                                     "the system has not said whether the app started; list the "
                                     "apps before you launch it again"});
  }
  if (!started.ok()) {
    return NotAsked({v1::REASON_ACTION_UNAVAILABLE,
                     absl::StrCat(started.status().message(),
                                  "; install the app, or correct its command in the policy")});
  }
  const std::shared_ptr<const Launch>& process = *started;
  const ProcessTest included = [process](int32_t pid) { return process->Includes(pid); };
  with.guard(included);

  StepOutcome step = Asked(kProcessRoute, std::nullopt);
  v1::App& app = *step.result.mutable_app();
  app.set_name(launch.name());
  app.set_pid(process->pid());
  app.set_process_generation(with.launcher.GenerationOf(app.pid()).value_or(0));
  std::optional<Instant> ended_at;
  AwaitEffect(with.patience, with.must_halt, [&] {
    const std::optional<int> status = process->ExitStatus();
    const std::vector<WindowFacts> now = with.windows.List();
    if (const WindowFacts* opened = FindOpened(before, now, included)) {
      app.set_pid(opened->window().pid());
      app.set_process_generation(opened->window().process_generation());
      *app.add_windows() = opened->window();
      step.result.set_evidence(v1::EVIDENCE_VERIFIED);
      return true;
    }
    if (status.value_or(0) != 0) {
      step.halt = {v1::REASON_ACTION_UNAVAILABLE,
                   absl::StrCat("the app started, and ended with status ", status.value_or(0),
                                " before it showed a window; check its arguments, or run its "
                                "command in a terminal to see why")};
      return true;
    }
    if (status && !ended_at) ended_at = SystemClock().Now();
    if (!ended_at || SystemClock().Now() - *ended_at < kHandOver) return false;
    if (std::string why = with.launcher.WhyOutOfReach(command); !why.empty()) {
      step.halt = {v1::REASON_ACTION_UNAVAILABLE, std::move(why)};
    }
    return true;
  });
  return step;
}

StepOutcome QuitApp(const AppStep& with, const v1::QuitApp& quit) {
  const std::vector<WindowFacts> before = with.windows.List();
  std::vector<v1::Window> windows;
  for (const WindowFacts& each : before) {
    if (IsOfProcess(each.window(), quit.pid(), quit.process_generation())) {
      windows.push_back(each.window());
    }
  }
  const auto has_ended = [&] {
    return with.launcher.GenerationOf(quit.pid()) != quit.process_generation();
  };
  if (windows.empty() || has_ended()) {
    return NotAsked({v1::REASON_WINDOW_GONE, "the app has ended; list the apps again"});
  }
  const ProcessTest is_app = [app = quit.pid()](int32_t pid) { return pid == app; };
  with.guard(is_app);
  if (std::optional<Halt> halt = with.must_halt()) return NotAsked(*std::move(halt));
  StepOutcome step = quit.force() ? Asked(kProcessRoute, Kill(quit.pid()))
                                  : Asked(kQuitRoute, with.windows.Quit(windows));
  if (step.halt) return step;

  AwaitEffect(with.patience, with.must_halt, [&] {
    const std::vector<WindowFacts> now = with.windows.List();
    // The window system notices the end a little later.
    const bool windowless = std::ranges::none_of(
        now, [&](const WindowFacts& each) { return is_app(each.window().pid()); });
    const bool asks = !quit.force() && FindOpened(before, now, is_app) != nullptr;
    if (windowless || asks) step.result.set_evidence(v1::EVIDENCE_WINDOW_CHANGED);
    if (!windowless || !has_ended()) return asks;
    step.result.set_evidence(v1::EVIDENCE_VERIFIED);
    return true;
  });
  return step;
}

}  // namespace backseat
