#include "common/wayland/strays.h"

#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <linux/netlink.h>
#include <linux/rtnetlink.h>
#include <linux/sock_diag.h>
#include <linux/unix_diag.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>

#include <array>
#include <cstring>
#include <set>
#include <span>

#include "common/base/utf8.h"
#include "common/linux/proc.h"
#include "common/os/files.h"
#include "common/os/unique_fd.h"
#include "common/wayland/places.h"

namespace backseat::wayland {
namespace {

namespace fs = std::filesystem;

// How the names of programs begin that are connected to a compositor, and have no window to work
// in.
constexpr std::array kFurniture{"backseat",
                                "Xwayland",
                                "gsd-",
                                "gnome-shell",
                                "gnome-session",
                                "goa-",
                                "evolution-alarm",
                                "mutter",
                                "xdg-desktop-portal",
                                "ibus-",
                                "fcitx",
                                "polkit-",
                                "kwin",
                                "kded",
                                "ksmserver",
                                "kaccess",
                                "kglobalaccel",
                                "kactivitymanagerd",
                                "kdeconnectd",
                                "kwalletd",
                                "kscreen",
                                "krunner",
                                "plasmashell",
                                "org_kde_",
                                "sway",
                                "waybar",
                                "mako",
                                "dunst",
                                "wl-",
                                "kanshi",
                                "gammastep",
                                "wlsunset"};

constexpr std::array kLockers{"gtklock", "hyprlock", "swaylock", "waylock"};

bool IsAmong(const std::string& executable, std::span<const char* const> starts) {
  const std::string name = fs::path(executable).filename();
  return std::ranges::any_of(starts, [&](const char* start) { return name.starts_with(start); });
}

std::vector<fs::path> Entries(const fs::path& folder) {
  return ListFolder(folder).value_or(std::vector<fs::path>());
}

// The inode of the socket's peer, if the socket was accepted at the file with the inode `listener`.
std::optional<uint32_t> PeerIfAt(const nlmsghdr& message, const struct stat& listener) {
  std::optional<uint32_t> peer;
  bool is_there = false;
  auto left = static_cast<unsigned>(message.nlmsg_len - NLMSG_LENGTH(sizeof(unix_diag_msg)));
  const auto* body = static_cast<const unix_diag_msg*>(NLMSG_DATA(&message));
  for (const auto* part = reinterpret_cast<const rtattr*>(body + 1); RTA_OK(part, left);
       part = RTA_NEXT(part, left)) {
    if (part->rta_type == UNIX_DIAG_PEER) peer = *static_cast<const uint32_t*>(RTA_DATA(part));
    if (part->rta_type != UNIX_DIAG_VFS) continue;
    const auto* file = static_cast<const unix_diag_vfs*>(RTA_DATA(part));
    // The kernel's own form of a device has 20 bits for the minor number.
    is_there = file->udiag_vfs_ino == static_cast<uint32_t>(listener.st_ino) &&
               file->udiag_vfs_dev == ((major(listener.st_dev) << 20U) | minor(listener.st_dev));
  }
  return is_there ? peer : std::nullopt;
}

// The inodes of the clients' ends.
std::set<uint32_t> ClientSockets() {
  struct {
    nlmsghdr header;
    unix_diag_req body;
  } question{{sizeof(question), SOCK_DIAG_BY_FAMILY, NLM_F_REQUEST | NLM_F_DUMP, 0, 0},
             {.sdiag_family = AF_UNIX,
              .udiag_states = 1U << TCP_ESTABLISHED,
              .udiag_show = UDIAG_SHOW_VFS | UDIAG_SHOW_PEER}};
  struct stat listener{};
  const UniqueFd kernel(socket(AF_NETLINK, SOCK_DGRAM | SOCK_CLOEXEC, NETLINK_SOCK_DIAG));
  if (stat(CompositorSocket().c_str(), &listener) != 0 ||
      send(kernel.get(), &question, sizeof(question), 0) < 0) {
    return {};
  }
  std::set<uint32_t> inodes;
  alignas(nlmsghdr) std::array<char, 32768> answer;
  for (ssize_t left = 0; (left = recv(kernel.get(), answer.data(), answer.size(), 0)) > 0;) {
    for (const auto* message = reinterpret_cast<const nlmsghdr*>(answer.data());
         NLMSG_OK(message, left); message = NLMSG_NEXT(message, left)) {
      if (message->nlmsg_type != SOCK_DIAG_BY_FAMILY) return inodes;
      if (const std::optional<uint32_t> peer = PeerIfAt(*message, listener)) inodes.insert(*peer);
    }
  }
  return inodes;
}

void FindHolders(std::map<uint32_t, int32_t>& holders) {
  for (const fs::path& process : Entries("/proc")) {
    int32_t pid = 0;
    if (!absl::SimpleAtoi(process.filename().string(), &pid)) continue;
    for (const fs::path& file : Entries(process / "fd")) {
      std::error_code closed;
      const std::string target = fs::read_symlink(file, closed);
      if (!target.starts_with("socket:[")) continue;
      const auto found = holders.find(std::strtoul(&target[target.find('[') + 1], nullptr, 10));
      if (found != holders.end() && found->second == 0) found->second = pid;
    }
  }
}

}  // namespace

void StrayFinder::Refresh() {
  std::map<uint32_t, int32_t> holders;
  std::vector<uint32_t> fresh;
  for (const uint32_t inode : ClientSockets()) {
    if (!holders_.contains(inode)) fresh.push_back(inode);
    holders[inode] = holders_[inode];
  }
  if (!fresh.empty()) FindHolders(holders);
  holders_ = std::move(holders);
  std::erase_if(lockers_, [this](uint32_t inode) { return !holders_.contains(inode); });
  for (const uint32_t inode : fresh) {
    if (IsAmong(ExecutableOf(holders_[inode]), kLockers)) lockers_.insert(inode);
  }
}

bool StrayFinder::HasLocker() {
  const std::scoped_lock lock(mutex_);
  Refresh();
  return !lockers_.empty();
}

std::vector<Stray> StrayFinder::Find() {
  const std::scoped_lock lock(mutex_);
  Refresh();
  std::set<int32_t> pids;
  for (const auto& [inode, pid] : holders_) pids.insert(pid);
  std::vector<Stray> strays;
  for (const int32_t pid : pids) {
    const std::string executable = ExecutableOf(pid);
    const std::string name = fs::path(executable).filename();
    if (name.empty() || IsAmong(name, kFurniture) || IsAmong(name, kLockers)) continue;
    strays.push_back({pid, StartTicks(pid), executable, name});
  }
  return strays;
}

std::string ExplainHandOver(const std::string& program) {
  const std::string name = fs::path(program).filename();
  for (const Stray& stray : StrayFinder().Find()) {
    // A script of one name may start a program of a longer one, or in a folder of that name.
    if (!stray.name.starts_with(name) &&
        !absl::StrContains(stray.executable, absl::StrCat("/", name, "/"))) {
      continue;
    }
    return absl::StrCat(Quote(name), " has handed over to a copy that was already running (pid ",
                        stray.pid, "), which is out of reach; quit that copy, and start it again");
  }
  return "";
}

}  // namespace backseat::wayland
