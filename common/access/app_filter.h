#pragma once

#include <string>
#include <vector>

#include "absl/strings/string_view.h"

namespace backseat {

namespace ipc::v1 {
class AppFilter;
class SurveyResponse;
class WindowFacts;
}  // namespace ipc::v1

// What a process goes by.
struct AppIdentity {
  // Window.app of each of its windows, shown or not.
  std::vector<std::string> names;
  // Window.executable.
  std::string executable;
};

// Which apps are in a caller's reach. A pattern matches a whole name in any letter case, and `*`
// stands for any text.
struct AppFilter {
  static AppFilter From(const ipc::v1::AppFilter& filter);
  ipc::v1::AppFilter ToProto() const;

  bool AllowsAll() const;
  // The name is in the deny list.
  bool Denies(absl::string_view app) const;
  bool Allows(absl::string_view app) const;
  bool Allows(const AppIdentity& process) const;
  // A dialog or popup also goes by its owner's name, and a nameless window by its process's.
  // Panels and notifications show other apps' titles, so only a filter that allows all has them.
  bool Allows(const ipc::v1::WindowFacts& facts, const ipc::v1::SurveyResponse& survey) const;

  bool operator==(const AppFilter&) const = default;

  std::vector<std::string> allow = {"*"};
  std::vector<std::string> deny;
};

}  // namespace backseat
