#include "input-service/atspi/app_directory.h"

#include <csignal>
#include <cstring>

#include "absl/strings/str_cat.h"
#include "common/base/status_macros.h"
#include "input-service/atspi/atspi_names.h"

namespace backseat::atspi {
namespace {

constexpr size_t kMaxIdle = 2;

absl::Status NoService(const absl::Status& why) {
  const std::string message = absl::StrCat("the accessibility bus cannot be reached (",
                                           why.message(), "); run `backseat doctor`");
  return absl::IsPermissionDenied(why) ? absl::PermissionDeniedError(message)
                                       : absl::UnavailableError(message);
}

Toolkit DialectOf(const std::string& toolkit, const std::string& name) {
  if (toolkit == "Chromium") return Toolkit::kChromium;
  if (toolkit == "Gecko") return Toolkit::kFirefox;
  if (toolkit == "Qt") return Toolkit::kQt;
  if (toolkit == "GTK") return Toolkit::kGtk4;
  if (toolkit == "J2SE-access-bridge") return Toolkit::kSwing;
  if (toolkit == "GAIL") return Toolkit::kGtk2;
  if (name == "soffice") return Toolkit::kLibreOffice;
  return toolkit == "gtk" ? Toolkit::kGtk3 : Toolkit::kOther;
}

// Asks only the registry and the daemon, so that no other app can hold it up.
absl::StatusOr<std::vector<BusObject>> RootsOf(Bus& bus, int pid, Instant deadline) {
  std::vector<BusObject> roots;
  bool answered = false;
  bus.Call({atspi::kRegistry, atspi::kRootPath}, atspi::kAccessible, "GetChildren",
           [&](Message& apps) {
             answered = apps.ok();
             apps.Each([&] {
               const BusObject root = apps.Object();
               bus.Call(
                   {"org.freedesktop.DBus", "/org/freedesktop/DBus"}, "org.freedesktop.DBus",
                   "GetConnectionUnixProcessID",
                   [&roots, root, pid](Message& owner) {
                     if (owner.ok() && owner.Integer() == pid) roots.push_back(root);
                   },
                   "s", root.name.c_str());
             });
           });
  if (const absl::Status status = bus.Finish(deadline); !status.ok()) return NoService(status);
  if (!answered) return NoService(absl::UnavailableError("its registry does not start"));
  return roots;
}

// Empty for one without windows: a Qt app with a GTK theme is on the bus twice.
absl::StatusOr<std::optional<App::Identity>> Identify(Bus& bus, const BusObject& root,
                                                      Instant deadline) {
  App::Identity identity{.root = root};
  std::string toolkit;
  std::string name;
  std::string version;
  int64_t windows = 0;
  bus.Get(root, atspi::kApplication, "ToolkitName", [&](Message& m) { toolkit = m.String(); });
  bus.Get(root, atspi::kApplication, "Version", [&](Message& m) { version = m.String(); });
  bus.Get(root, atspi::kAccessible, "Name", [&](Message& m) { name = m.String(); });
  bus.Get(root, atspi::kAccessible, "ChildCount", [&](Message& m) { windows = m.Integer(); });
  RETURN_IF_ERROR(AppFailure(bus.Finish(deadline)));
  if (windows == 0) return std::nullopt;
  identity.toolkit = DialectOf(toolkit, name);
  identity.keeps_old_places =
      identity.toolkit == Toolkit::kGtk4 && strverscmp(version.c_str(), "4.14") >= 0;
  if (identity.toolkit == Toolkit::kQt || identity.toolkit == Toolkit::kGtk4) return identity;

  bus.Call(root, atspi::kApplication, "GetApplicationBusAddress",
           [&](Message& reply) { identity.peer_address = reply.String(); });
  RETURN_IF_ERROR(AppFailure(bus.Finish(deadline)));
  // A sandboxed app's socket is out of our reach.
  const auto peer = Bus::OpenPeer(identity.peer_address);
  bool reached = false;
  if (peer.ok()) {
    (*peer)->Call(root, atspi::kAccessible, "GetRole", [&](Message& m) { reached = m.ok(); });
    const absl::Status status = (*peer)->Finish(deadline);
    if (absl::IsDeadlineExceeded(status)) return AppFailure(status);
  }
  if (!reached) identity.peer_address.clear();
  return identity;
}

}  // namespace

absl::Status AppFailure(const absl::Status& status) {
  if (status.ok()) return status;
  if (absl::IsDeadlineExceeded(status)) {
    return absl::DeadlineExceededError(
        "the app does not answer, so it is stopped, hung or very busy; try again later");
  }
  return absl::NotFoundError("the app has left the accessibility bus; observe again");
}

absl::StatusOr<std::unique_ptr<Bus>> App::Connect() const {
  auto bus = identity_.peer_address.empty() ? Bus::Open(identity_.bus_address)
                                            : Bus::OpenPeer(identity_.peer_address);
  if (!bus.ok()) return AppFailure(bus.status());
  return bus;
}

absl::StatusOr<std::unique_ptr<Bus>> App::Borrow() {
  if (const std::scoped_lock lock(mutex_); !idle_.empty()) {
    std::unique_ptr<Bus> bus = std::move(idle_.back());
    idle_.pop_back();
    return bus;
  }
  return Connect();
}

void App::GiveBack(std::unique_ptr<Bus> bus) {
  const std::scoped_lock lock(mutex_);
  if (bus->connected() && idle_.size() < kMaxIdle) idle_.push_back(std::move(bus));
}

absl::StatusOr<std::shared_ptr<App>> AppDirectory::Find(const std::string& bus_address, int pid,
                                                        uint64_t generation, Instant deadline) {
  {
    const std::scoped_lock lock(mutex_);
    std::erase_if(apps_, [&](const auto& entry) {
      return entry.second->identity().bus_address != bus_address ||
             (kill(entry.first.first, 0) != 0 && errno == ESRCH);
    });
    if (const auto known = apps_.find({pid, generation}); known != apps_.end()) {
      return known->second;
    }
  }
  auto bus = Bus::Open(bus_address);
  if (!bus.ok()) return NoService(bus.status());
  ASSIGN_OR_RETURN(const std::vector<BusObject> roots, RootsOf(**bus, pid, deadline));
  for (const BusObject& root : roots) {
    ASSIGN_OR_RETURN(std::optional<App::Identity> identity, Identify(**bus, root, deadline));
    if (!identity) continue;
    identity->bus_address = bus_address;
    const auto app = std::make_shared<App>(*std::move(identity), *std::move(bus));
    const std::scoped_lock lock(mutex_);
    return apps_.try_emplace({pid, generation}, app).first->second;
  }
  return absl::NotFoundError(
      "the app offers no element tree. If it is still starting, observe again. Chromium, Firefox "
      "and Qt offer one only if started after Backseat, so restart them; with Tk, xterm and the "
      "like, work from the image");
}

void AppDirectory::Forget(const App& app) {
  const std::scoped_lock lock(mutex_);
  std::erase_if(apps_, [&](const auto& entry) { return entry.second.get() == &app; });
}

TreeQuirks TreeQuirksOf(const App::Identity& app) {
  using std::chrono::milliseconds;
  // Without a connection of our own, a dialog inside a call blocks the one that the app needs for
  // each key.
  const bool has_own_line = !app.peer_address.empty();
  const Pressing through_atk = has_own_line ? Pressing::kActivates : Pressing::kMayHang;
  switch (app.toolkit) {
    case Toolkit::kGtk3:
    case Toolkit::kLibreOffice:
      return {.choosing = has_own_line ? Choosing::kSelectChild : Choosing::kOpenAndClick,
              .layering = Layering::kLastOnTop,
              .pressing = through_atk,
              // LibreOffice calls items enabled that have ceased to be, and runs them to no effect.
              .closed_menus_work = has_own_line && app.toolkit == Toolkit::kGtk3,
              .closed_menus_lag = true};
    case Toolkit::kGtk4:
      return {.layering = app.keeps_old_places ? Layering::kLastOnTop : Layering::kAskWindow,
              .keeps_old_pages = app.keeps_old_places,
              .pressing = Pressing::kActivates,
              .lists_rows_in_view = app.keeps_old_places,
              .press_time = milliseconds(300)};
    case Toolkit::kQt:
      return {.layering = Layering::kLastOnTop,
              .pressing = Pressing::kActivates,
              .press_time = milliseconds(150),
              .toggles_silently = true,
              .closed_menus_work = true,
              .closed_menus_lag = true};
    case Toolkit::kSwing:
      return {.layering = Layering::kFirstOnTop, .pressing = Pressing::kActivates};
    case Toolkit::kFirefox:
      return {.layering = Layering::kAskWindow, .scrolls_into_view = true, .fills_in_late = true};
    case Toolkit::kChromium:
      return {.choosing = Choosing::kInvokeOption,
              .layering = Layering::kAskPage,
              .scrolls_into_view = true,
              .fills_in_late = true};
    case Toolkit::kGtk2:
    case Toolkit::kOther:
      break;
  }
  return {.layering = Layering::kLastOnTop, .pressing = through_atk};
}

}  // namespace backseat::atspi
