#pragma once

#include <string>
#include <vector>

#include "absl/strings/string_view.h"

namespace backseat {

// Whether this is the Window.app, or the file name of the Window.executable, of a password manager
// or an authentication prompt, in any letter case.
bool IsSecretKeeper(absl::string_view name);

// The console's page has this in its title, and a window with it is out of every caller's reach.
inline constexpr const char* kConsoleMark = "[Backseat console]";

// A pattern matches a whole name in any letter case, and `*` stands for any text.
bool MatchesAny(const std::vector<std::string>& patterns, absl::string_view name);

namespace v1 {
class Window;
}  // namespace v1
namespace ipc::v1 {
class AppFilter;
class DesktopFacts;
class WindowFacts;
}  // namespace ipc::v1

// What a process goes by.
struct AppIdentity {
  // Window.app of each of its windows, shown or not, and the names of its bundle.
  std::vector<std::string> names;
  // Window.executable.
  std::string executable;
};

// What one window tells of its process.
AppIdentity IdentityOf(const v1::Window& window);
// With each name once.
AppIdentity ProcessOf(const v1::Window& window, const ipc::v1::DesktopFacts& desktop);

// Whether one of the patterns names the window's app or its executable.
bool IsAppAmong(const std::vector<std::string>& patterns, const v1::Window& window);

// Which apps are in a caller's reach. A pattern for executables matches the path if it has a slash,
// else the file name.
struct AppFilter {
  static AppFilter From(const ipc::v1::AppFilter& filter);
  ipc::v1::AppFilter ToProto() const;

  bool AllowsAll() const { return !HasLists() && !deny_secret_keepers; }
  // It leaves out more than the secret keepers.
  bool HasLists() const;

  // For an app that goes by this name alone.
  bool Denies(absl::string_view app) const;
  bool Allows(absl::string_view app) const;
  // A process is denied by any of its names, and by its executable.
  bool Denies(const AppIdentity& process) const;
  bool Allows(const AppIdentity& process) const;
  // A window is denied with any other of its process, shown or not, and with its owner. It is
  // allowed by its own name or executable; a dialog or popup also by its owner's name, and a
  // nameless window by its process's. Panels and notifications show other apps' titles, so they go
  // with the whole screen.
  bool Allows(const ipc::v1::WindowFacts& facts, const ipc::v1::DesktopFacts& desktop) const;
  // Whether the screen may be seen as it is, and be given real input: with lists never, and
  // otherwise while no denied window shows. Of the facts it needs only `on_screen`, and each
  // window's pid, app, title, executable and bounds.
  bool AllowsWholeScreen(const ipc::v1::DesktopFacts& desktop) const;

  bool operator==(const AppFilter&) const = default;

  std::vector<std::string> allow = {"*"};
  std::vector<std::string> deny;
  std::vector<std::string> allow_executables = {};
  std::vector<std::string> deny_executables = {};
  // Password managers and authentication prompts are denied, but for those that an allow list
  // names.
  bool deny_secret_keepers = false;
};

}  // namespace backseat
