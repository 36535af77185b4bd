#include "clients/console/desktops.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "clients/cli/journal/journal_flags.h"

namespace backseat::console {

absl::StatusOr<std::vector<std::string>> Desktops::Names() const {
  ASSIGN_OR_RETURN(const std::optional<cli::Settings> remote, client_.locations.Remote());
  if (!remote || !remote->desktop.empty()) return std::vector<std::string>();
  ASSIGN_OR_RETURN(const cli::Connection server, cli::Connection::Open(*remote));
  ASSIGN_OR_RETURN(const auto fleet,
                   server.Call<v1::ListDesktopsResponse>(v1::ListDesktopsRequest()));
  return std::vector(fleet.names().begin(), fleet.names().end());
}

absl::StatusOr<cli::Connection> Desktops::Open(const std::string& name) {
  ASSIGN_OR_RETURN(std::optional<cli::Settings> remote, client_.locations.Remote());
  if (!name.empty()) {
    if (!remote || !remote->desktop.empty() || !std::ranges::all_of(name, absl::ascii_isgraph)) {
      return absl::NotFoundError("this console has no desktop of that name");
    }
    remote->desktop = name;
  }
  absl::StatusOr<cli::Connection> server =
      remote ? cli::Connection::Open(*remote) : client_.Connect();
  const std::scoped_lock lock(mutex_);
  opened_.erase(name);
  if (server.ok()) opened_.emplace(name, *server);
  return server;
}

absl::StatusOr<cli::Connection> Desktops::Reach(const std::string& name) {
  {
    const std::scoped_lock lock(mutex_);
    if (const auto found = opened_.find(name); found != opened_.end()) return found->second;
  }
  return Open(name);
}

absl::StatusOr<KeyRing> Desktops::KeysOf(const cli::Connection& server) const {
  return cli::FetchKeys(server, client_.locations);
}

}  // namespace backseat::console
