#include <systemd/sd-bus.h>
#include <xcb/xcb.h>

#include <array>
#include <string_view>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "clients/cli/describe.h"
#include "clients/cli/locations.h"
#include "common/base/utf8.h"
#include "common/wayland/launch.h"
#include "common/wayland/places.h"
#include "common/wayland/session/session.h"
#include "common/wayland/strays.h"
#include "common/x11/connection.h"
#include "deploy/serve/finding.h"
#include "deploy/serve/server_files.h"

namespace backseat::cli {
namespace {

// Opening the connection already checks X-Resource.
constexpr std::array kExtensions = {"Composite", "DAMAGE",          "MIT-SHM",   "RANDR",
                                    "SHAPE",     "XInputExtension", "XKEYBOARD", "XTEST"};
constexpr uint64_t kBusPatienceMicros = 10'000'000;

bool HasExtension(const x11::Connection& x, std::string_view name) {
  const auto reply =
      x.Await(xcb_query_extension_reply, xcb_query_extension(x.get(), name.size(), name.data()));
  return reply && reply->present != 0;
}

Finding ExamineExtensions(const x11::Connection& x) {
  std::vector<std::string> missing;
  for (const char* name : kExtensions) {
    if (!HasExtension(x, name)) missing.emplace_back(name);
  }
  if (missing.empty()) return {"extensions", Health::kOk, absl::StrJoin(kExtensions, " ")};
  return {"extensions", Health::kProblem,
          absl::StrCat("the X server lacks ", absl::StrJoin(missing, ", "),
                       "; enable that in its configuration, or use `backseat serve --headless`")};
}

Finding ExamineWindowManager(const x11::Connection& x) {
  const auto check =
      x.Await(xcb_get_property_reply,
              xcb_get_property(x.get(), 0, x.root(), x.Atom("_NET_SUPPORTING_WM_CHECK"),
                               XCB_ATOM_WINDOW, 0, 1));
  if (check && check->value_len > 0) return {"window manager", Health::kOk, "running"};
  return {"window manager", Health::kNote,
          "none is running, so dialogs and focus may misbehave; start one, such as openbox"};
}

std::vector<Finding> ExamineDisplay() {
  const auto x = x11::Connection::Open();
  if (!x.ok()) return {{"display", Health::kProblem, std::string(x.status().message())}};
  const Finding display{"display", Health::kOk, EnvironmentVariable("DISPLAY")};
  return {display, ExamineExtensions(**x), ExamineWindowManager(**x)};
}

std::vector<Finding> ExamineWayland() {
  if (const absl::Status answers = wayland::CheckCompositor(); !answers.ok()) {
    return {{"display", Health::kProblem, std::string(answers.message())}};
  }
  std::vector<Finding> findings{
      {"display", Health::kOk, "Wayland, at " + wayland::CompositorSocket().string()}};
  const absl::StatusOr<std::filesystem::path> proxy = FindService("backseat-proxy");
  findings.push_back(
      proxy.ok() ? Finding{"program", Health::kOk, *proxy}
                 : Finding{"program", Health::kProblem, std::string(proxy.status().message())});
  const auto x = x11::Connection::Open();
  findings.push_back(
      x.ok() ? ExamineExtensions(**x)
             : Finding{"Xwayland", Health::kNote,
                       "DISPLAY names none, so X11 apps are out of reach and there is no mirror"});
  for (const wayland::Stray& stray : wayland::StrayFinder().Find()) {
    findings.push_back(
        {"app", Health::kNote,
         absl::StrCat(Quote(stray.name), " (pid ", stray.pid, ") is out of reach. ", kHowToReach)});
  }
  return findings;
}

// Pixels and input work without either bus, so their absence is only a note.
std::vector<Finding> ExamineBuses() {
  sd_bus* bus = nullptr;
  const absl::Cleanup close = [&] { sd_bus_close_unref(bus); };
  const auto call = [&](const char* service, const char* path, const char* method) {
    return sd_bus_call_method(bus, service, path, service, method, nullptr, nullptr, "") >= 0;
  };
  if (sd_bus_open_user(&bus) < 0 || sd_bus_set_method_call_timeout(bus, kBusPatienceMicros) < 0 ||
      !call("org.freedesktop.DBus", "/org/freedesktop/DBus", "GetId")) {
    return {{"session bus", Health::kNote,
             "cannot be reached, so there are no element trees; set DBUS_SESSION_BUS_ADDRESS to "
             "the desktop's bus"}};
  }
  const Finding reached{"session bus", Health::kOk, "answers"};
  if (call("org.a11y.Bus", "/org/a11y/bus", "GetAddress")) {
    return {reached, {"accessibility", Health::kOk, "AT-SPI answers"}};
  }
  return {reached,
          {"accessibility", Health::kNote,
           "AT-SPI does not answer, so there are no element trees; on Debian: apt-get install "
           "at-spi2-core"}};
}

}  // namespace

std::vector<Finding> ExamineDesktop() {
  std::vector<Finding> findings = wayland::InSession() ? ExamineWayland() : ExamineDisplay();
  for (Finding& finding : ExamineBuses()) findings.push_back(std::move(finding));
  return findings;
}

}  // namespace backseat::cli
