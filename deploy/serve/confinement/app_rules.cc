#include "deploy/serve/confinement/app_rules.h"

#include <algorithm>
#include <set>

#include "absl/strings/escaping.h"
#include "nlohmann/json.hpp"

namespace backseat::cli {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;

constexpr int kMostLinks = 40;

// A path need not be UTF-8, as JSON must.
std::string Escaped(const fs::path& path) { return absl::CEscape(path.string()); }

fs::path PathIn(const Json& escaped) {
  std::string path;
  absl::CUnescape(escaped.get<std::string>(), &path);
  return path;
}

Paths Entries(const fs::path& folder) {
  Paths entries;
  std::error_code error;
  for (fs::directory_iterator it(folder, error), end; it != end; it.increment(error)) {
    entries.push_back(it->path());
  }
  return entries;
}

// Returns where the path leads, and adds each link on the way to `links`.
fs::path Follow(const fs::path& path, int& links_left, std::set<fs::path>& links) {
  fs::path reached = "/";
  for (const fs::path& part : path.relative_path()) {
    if (part.empty() || part == ".") continue;
    reached = part == ".." ? reached.parent_path() : reached / part;
    std::error_code no_link;
    const fs::path target = fs::read_symlink(reached, no_link);
    if (no_link || --links_left < 0) continue;
    links.insert(reached);
    reached = Follow(reached.parent_path() / target, links_left, links);
  }
  return reached;
}

bool IsBeneath(const fs::path& path, const fs::path& folder) {
  return std::ranges::mismatch(folder, path).in1 == folder.end();
}

void AllowAllBut(const Paths& barred, const fs::path& path, Allowance::To to,
                 std::vector<Allowance>& allowed) {
  Paths within;
  for (const fs::path& each : barred) {
    if (each == path) return;
    if (IsBeneath(each, path)) within.push_back(each);
  }
  if (within.empty()) {
    allowed.push_back({path, to});
    return;
  }
  for (const fs::path& entry : Entries(path)) {
    // What a link leads to is judged in its own place.
    if (std::error_code gone; !fs::is_symlink(entry, gone)) AllowAllBut(within, entry, to, allowed);
  }
}

}  // namespace

absl::StatusOr<AppRules> AppRules::FromJson(const std::string& text) {
  try {
    const Json json = Json::parse(text);
    AppRules rules;
    for (const Json& each : json.at("secret")) rules.secret.push_back(PathIn(each));
    for (const Json& each : json.at("read_only")) rules.read_only.push_back(PathIn(each));
    rules.user_home = PathIn(json.at("user_home"));
    rules.cookie = PathIn(json.at("cookie"));
    rules.home = PathIn(json.at("home"));
    rules.scratch = PathIn(json.at("scratch"));
    return rules;
  } catch (const Json::exception&) {
    return absl::DataLossError("the rules for the desktop's apps are damaged; restart the server");
  }
}

std::string AppRules::ToJson() const {
  Json json = {{"secret", Json::array()},         {"read_only", Json::array()},
               {"user_home", Escaped(user_home)}, {"cookie", Escaped(cookie)},
               {"home", Escaped(home)},           {"scratch", Escaped(scratch)}};
  for (const fs::path& path : secret) json["secret"].push_back(Escaped(path));
  for (const fs::path& path : read_only) json["read_only"].push_back(Escaped(path));
  return json.dump(2) + "\n";
}

Paths WithLinks(const Paths& paths) {
  std::set<fs::path> all;
  for (const fs::path& path : paths) {
    int links_left = kMostLinks;
    all.insert(Follow(path, links_left, all));
  }
  return {all.begin(), all.end()};
}

std::vector<Allowance> AllowancesFor(const AppRules& rules) {
  Paths fixed = rules.read_only;
  fixed.insert(fixed.end(), rules.secret.begin(), rules.secret.end());
  if (!rules.user_home.empty()) {
    // With one name barred, whether it exists or not, the folder takes no new entries.
    fixed.push_back(rules.user_home / ".profile");
    for (const fs::path& entry : Entries(rules.user_home)) {
      if (entry.filename().string().starts_with('.')) fixed.push_back(entry);
    }
  }
  using enum Allowance::To;
  std::vector<Allowance> allowed = {
      {rules.cookie, kRead}, {rules.home, kRead}, {rules.home, kWrite}};
  AllowAllBut(WithLinks(rules.secret), "/", kRead, allowed);
  AllowAllBut(WithLinks(fixed), "/", kWrite, allowed);
  return allowed;
}

}  // namespace backseat::cli
