#include "common/access/app_filter.h"

#include <fnmatch.h>

#include <algorithm>

#include "absl/strings/str_replace.h"
#include "backseat/ipc/v1/capture.pb.h"
#include "common/utf8.h"

namespace backseat {
namespace {

bool MatchesAny(const std::vector<std::string>& patterns, absl::string_view app) {
  const std::string folded = FoldCase(app);
  return std::ranges::any_of(patterns, [&](const std::string& pattern) {
    const std::string glob = absl::StrReplaceAll(FoldCase(pattern), {{"[", "[[]"}, {"?", "[?]"}});
    return fnmatch(glob.c_str(), folded.c_str(), FNM_NOESCAPE) == 0;
  });
}

// The window, then its owners.
std::vector<const v1::Window*> LineOf(const v1::Window& window,
                                      const ipc::v1::SurveyResponse& survey) {
  std::vector<const v1::Window*> line = {&window};
  // Bounded, because apps can make owners go round in a circle.
  while (line.back()->owner_id() != 0 && std::ssize(line) <= survey.windows_size()) {
    const auto owner = std::ranges::find(survey.windows(), line.back()->owner_id(),
                                         [](const auto& facts) { return facts.window().id(); });
    if (owner == survey.windows().end()) break;
    line.push_back(&owner->window());
  }
  return line;
}

}  // namespace

AppFilter AppFilter::From(const ipc::v1::AppFilter& filter) {
  return {{filter.allow().begin(), filter.allow().end()},
          {filter.deny().begin(), filter.deny().end()}};
}

ipc::v1::AppFilter AppFilter::ToProto() const {
  ipc::v1::AppFilter filter;
  filter.mutable_allow()->Add(allow.begin(), allow.end());
  filter.mutable_deny()->Add(deny.begin(), deny.end());
  return filter;
}

bool AppFilter::AllowsAll() const {
  return deny.empty() && std::ranges::find(allow, "*") != allow.end();
}

bool AppFilter::Denies(absl::string_view app) const { return MatchesAny(deny, app); }

bool AppFilter::Allows(absl::string_view app) const {
  return MatchesAny(allow, app) && !Denies(app);
}

bool AppFilter::Allows(const AppIdentity& process) const {
  const auto allowed = [&](const std::string& name) { return MatchesAny(allow, name); };
  const auto denied = [&](const std::string& name) { return Denies(name); };
  return (allowed("") || std::ranges::any_of(process.names, allowed)) &&
         std::ranges::none_of(process.names, denied);
}

bool AppFilter::Allows(const ipc::v1::WindowFacts& facts,
                       const ipc::v1::SurveyResponse& survey) const {
  if (AllowsAll()) return true;
  const v1::Window& window = facts.window();
  // The mirror, too, may name any app.
  if (facts.ours() || (facts.layer() != 0 && window.owner_id() == 0)) return false;
  // Windows from other machines all have the pid 0.
  const auto same_process = [&](const v1::Window* other) {
    return other == &window || (window.pid() != 0 && other->pid() == window.pid());
  };
  std::vector<const v1::Window*> kin = LineOf(window, survey);
  if (window.app().empty() && kin.size() == 1) {
    for (const ipc::v1::WindowFacts& other : survey.windows()) {
      if (same_process(&other.window())) kin.push_back(&other.window());
    }
  }
  // Another process's dialog, such as a password prompt, does not inherit an allowance.
  return std::ranges::any_of(
             kin, [&](auto* one) { return same_process(one) && MatchesAny(allow, one->app()); }) &&
         std::ranges::none_of(kin, [&](auto* one) { return Denies(one->app()); });
}

}  // namespace backseat
