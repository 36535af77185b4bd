#include "input-service/macos/commands/launch_plan.h"

#include "absl/strings/str_cat.h"
#include "common/base/utf8.h"

namespace backseat::quartz {

absl::StatusOr<LaunchPlan> PlanLaunch(const std::vector<std::string>& command,
                                      const std::vector<std::string>& arguments) {
  constexpr size_t kNone = std::string::npos;
  const std::string& program = command.front();
  LaunchPlan plan;
  if (const size_t end = (program + "/").find(".app/"); program.starts_with('/') && end != kNone) {
    plan.bundle_path = program.substr(0, end) + ".app";
  } else if (program.find('/') == kNone && program.find('.') != kNone) {
    plan.bundle_id = program;
  } else {
    return absl::InvalidArgumentError(
        absl::StrCat(Quote(program), " is neither the full path of an .app nor a bundle's id"));
  }
  plan.arguments.assign(command.begin() + 1, command.end());
  for (const std::string& word : arguments) {
    const bool document =
        word.starts_with('/') || (!word.starts_with('-') && word.find("://") != kNone);
    (document ? plan.documents : plan.arguments).push_back(word);
  }
  return plan;
}

}  // namespace backseat::quartz
