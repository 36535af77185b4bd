// Starts and quits apps through NSWorkspace.

#import <AppKit/AppKit.h>
#include <libproc.h>

#include <future>

#include "common/base/status_macros.h"
#include "common/base/utf8.h"
#include "common/macos/cf_ref.h"
#include "input-service/commands/launcher.h"
#include "input-service/macos/commands/launch_plan.h"
#include "input-service/macos/commands/quartz_window_control.h"
#include "input-service/macos/macos_backend.h"

namespace backseat {
namespace {

using macos::ToNSString;

constexpr auto kOpenTime = std::chrono::seconds(8);

std::optional<uint64_t> StartOf(int32_t pid) {
  proc_bsdinfo info{};
  if (proc_pidinfo(pid, PROC_PIDTBSDINFO, 0, &info, PROC_PIDTBSDINFO_SIZE) !=
      static_cast<int>(PROC_PIDTBSDINFO_SIZE)) {
    return std::nullopt;
  }
  return (info.pbi_start_tvsec * 1'000'000) + info.pbi_start_tvusec;
}

class OpenedApp final : public Launch {
 public:
  explicit OpenedApp(int32_t pid) : pid_(pid) {}

  int32_t pid() const override { return pid_; }
  bool Includes(int32_t pid) const override { return pid == pid_; }
  // The app is launchd's child, so only its end is known, and not how it went.
  std::optional<int> ExitStatus() const override {
    return StartOf(pid_) ? std::nullopt : std::optional(0);
  }

 private:
  const int32_t pid_;
};

class WorkspaceLauncher final : public Launcher {
 public:
  absl::StatusOr<std::shared_ptr<const Launch>> Start(const std::vector<std::string>& command,
                                                      const std::vector<std::string>& arguments,
                                                      bool background) override {
    ASSIGN_OR_RETURN(const quartz::LaunchPlan plan, quartz::PlanLaunch(command, arguments));
    const auto opened = std::make_shared<std::promise<absl::StatusOr<int32_t>>>();
    std::future<absl::StatusOr<int32_t>> answer = opened->get_future();
    @autoreleasepool {
      NSWorkspace* workspace = NSWorkspace.sharedWorkspace;
      NSURL* bundle =
          plan.bundle_id.empty()
              ? [NSURL fileURLWithPath:ToNSString(plan.bundle_path)]
              : [workspace URLForApplicationWithBundleIdentifier:ToNSString(plan.bundle_id)];
      if (bundle == nil) return absl::NotFoundError("no app has the id " + Quote(plan.bundle_id));
      NSMutableArray<NSURL*>* documents = [NSMutableArray array];
      for (const std::string& word : plan.documents) {
        NSURL* url = word.starts_with('/') ? [NSURL fileURLWithPath:ToNSString(word)]
                                           : [NSURL URLWithString:ToNSString(word)];
        if (url == nil) return absl::InvalidArgumentError("an argument is a malformed URL");
        [documents addObject:url];
      }
      NSMutableArray<NSString*>* words = [NSMutableArray array];
      for (const std::string& word : plan.arguments) [words addObject:ToNSString(word)];

      NSWorkspaceOpenConfiguration* how = [NSWorkspaceOpenConfiguration configuration];
      how.activates = !background;
      how.promptsUserIfNeeded = NO;
      how.arguments = words;
      const auto done = ^(NSRunningApplication* app, NSError* error) {
        if (app != nil) {
          opened->set_value(app.processIdentifier);
        } else {
          opened->set_value(
              absl::FailedPreconditionError(macos::ToUtf8(error.localizedDescription)));
        }
      };
      if (documents.count == 0) {
        [workspace openApplicationAtURL:bundle configuration:how completionHandler:done];
      } else {
        [workspace openURLs:documents
            withApplicationAtURL:bundle
                   configuration:how
               completionHandler:done];
      }
    }
    if (answer.wait_for(kOpenTime) != std::future_status::ready) {
      return absl::DeadlineExceededError("Launch Services does not answer");
    }
    ASSIGN_OR_RETURN(const int32_t pid, answer.get());
    return std::make_shared<const OpenedApp>(pid);
  }

  std::optional<uint64_t> GenerationOf(int32_t pid) override { return StartOf(pid); }
};

bool Terminate(int32_t pid) {
  @autoreleasepool {
    return [[NSRunningApplication runningApplicationWithProcessIdentifier:pid] terminate];
  }
}

}  // namespace

std::unique_ptr<Launcher> MakeWorkspaceLauncher() { return std::make_unique<WorkspaceLauncher>(); }

std::unique_ptr<WindowControl> MakeWorkspaceWindowControl() {
  return quartz::MakeWindowControl(quartz::SystemSession(), ax::SystemApi(), Terminate);
}

}  // namespace backseat
