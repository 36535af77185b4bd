#include "input-service/wayland/refocus.h"

#include <absl/cleanup/cleanup.h>
#include <absl/strings/str_join.h>
#include <poll.h>
#include <systemd/sd-bus.h>

#include <nlohmann/json.hpp>

#include "common/os/files.h"
#include "common/os/process.h"
#include "common/wayland/channel.h"
#include "common/x11/owners.h"
#include "common/x11/property.h"
#include "common/x11/top_levels.h"
#include "input-service/wayland/shy_windows.h"
#include "input-service/x11/screen_queries.h"

namespace backseat::wayland {
namespace {

using Windows = std::set<xcb_window_t>;
using std::chrono::milliseconds;

constexpr Duration kPatienceForCompositor = milliseconds(250);

// Empty if it does not answer.
std::string AskSway(uint32_t type, const std::string& words) {
  constexpr std::string_view kMagic = "i3-ipc";
  absl::StatusOr<UniqueFd> socket = ConnectTo(EnvironmentVariable("SWAYSOCK"));
  if (!socket.ok()) return "";
  Channel sway(*std::move(socket), words.size() + 64);
  std::array<uint32_t, 2> header{static_cast<uint32_t>(words.size()), type};
  sway.Queue(std::string(kMagic).append(reinterpret_cast<const char*>(&header), sizeof(header)) +
             words);
  sway.Flush();
  const Instant deadline = SystemClock().Now() + kPatienceForCompositor;
  const size_t start = kMagic.size() + sizeof(header);
  for (pollfd ready{sway.fd(), POLLIN, 0};
       poll(&ready, 1, PollTimeout(deadline)) > 0 && sway.Receive();) {
    if (sway.input().size() < start) continue;
    sway.input().copy(reinterpret_cast<char*>(&header), sizeof(header), kMagic.size());
    if (sway.input().size() >= start + header[0]) return std::string(sway.input().substr(start));
  }
  return "";
}

// Each node lists its children in the order in which they had the focus.
// NOLINTNEXTLINE(misc-no-recursion): as deep as the person has nested their windows.
std::optional<int64_t> LastFocused(const nlohmann::json& node, const Windows& others) {
  if (node.contains("pid")) {
    const bool is_other = node.contains("window") && node["window"].is_number() &&
                          others.contains(node["window"].get<xcb_window_t>());
    return is_other ? std::nullopt : std::optional(node.value("id", int64_t{0}));
  }
  for (const nlohmann::json& id : node.value("focus", nlohmann::json::array())) {
    for (const char* kind : {"nodes", "floating_nodes"}) {
      for (const nlohmann::json& child : node.value(kind, nlohmann::json::array())) {
        const auto found =
            child.value("id", int64_t{0}) == id ? LastFocused(child, others) : std::nullopt;
        if (found) return found;
      }
    }
  }
  return std::nullopt;
}

void RefocusSway(const Windows& others) {
  constexpr uint32_t kRunCommand = 0;
  constexpr uint32_t kGetTree = 4;
  const auto tree =
      nlohmann::json::parse(AskSway(kGetTree, ""), nullptr, /*allow_exceptions=*/false);
  if (const std::optional<int64_t> id =
          tree.is_object() ? LastFocused(tree, others) : std::nullopt) {
    AskSway(kRunCommand, absl::StrCat("[con_id=", *id, "] focus"));
  }
}

// KWin 6 has other names than 5. Neither tells a script the order of the focus, so it goes by
// stacking. An app's late answer to the focus can leave no window active, which X11 cannot see.
constexpr const char* kKwinScript = R"js(
const others = [%s];
const isOld = "clientList" in workspace;
const now = workspace.currentDesktop;
const isHere = (w) => w.onAllDesktops || (isOld ? w.desktop == now : w.desktops.includes(now));
const last = Array.from(isOld ? workspace.clientList() : workspace.windowList())
  .filter((w) => (w.normalWindow || w.dialog) && w.wantsInput && !w.minimized && !w.keepAbove)
  .filter((w) => isHere(w) && !others.includes(w.pid))
  .sort((a, b) => a.stackingOrder - b.stackingOrder)
  .pop();
const active = isOld ? "activeClient" : "activeWindow";
if (last) workspace[active] = last;
const until = Date.now() + 1000;
const timer = new QTimer();
timer.timeout.connect(() => {
  if (!last || Date.now() > until) timer.stop();
  else if (!workspace[active]) workspace[active] = last;
});
timer.start(5);
)js";

void RefocusKwin(const x11::Connection& x, const Windows& others) {
  x11::Owners owners(x);
  std::set<int32_t> pids;
  for (const xcb_window_t window : others) pids.insert(owners.Of(window).pid);
  // A service works in the state directory.
  const std::string file = std::filesystem::absolute("run/refocus.js");
  sd_bus* bus = nullptr;
  const absl::Cleanup close = [&] { sd_bus_flush_close_unref(bus); };
  if (!ReplaceFile(file, absl::StrFormat(kKwinScript, absl::StrJoin(pids, ",")),
                   Survives::kProcessCrash)
           .ok() ||
      sd_bus_open_user(&bus) < 0) {
    return;
  }
  sd_bus_set_method_call_timeout(bus, kPatienceForCompositor / std::chrono::microseconds(1));
  const auto call = [&](const char* method, const char* types, auto... arguments) {
    sd_bus_call_method(bus, "org.kde.KWin", "/Scripting", "org.kde.kwin.Scripting", method, nullptr,
                       nullptr, types, arguments...);
  };
  call("unloadScript", "s", "backseat");
  call("loadScript", "ss", file.c_str(), "backseat");
  call("start", "");
}

void AwaitFocus(const x11::Connection& x, const std::function<bool(xcb_window_t frame)>& is_right) {
  const Instant deadline = SystemClock().Now() + kPatienceForCompositor;
  while (!is_right(x11::FocusedFrame(x)) && SystemClock().Now() < deadline) {
    std::this_thread::sleep_for(milliseconds(1));
  }
}

// When the focused window closes, Mutter turns to the last one that takes input. So these say for a
// moment that they take none, while a window of ours opens and closes.
void RefocusByBouncing(const x11::Connection& x, const Windows& others) {
  const auto set = [&](xcb_window_t window, const char* name, xcb_atom_t type,
                       const std::vector<uint32_t>& words) {
    xcb_change_property(x.get(), XCB_PROP_MODE_REPLACE, window, x.Atom(name), type, 32,
                        static_cast<uint32_t>(words.size()), words.data());
  };
  std::map<xcb_window_t, FocusHints> hints;
  for (const xcb_window_t window : others) {
    if (x11::IsViewable(x, window)) hints[window] = RemoveFocusHints(x, window);
  }

  const xcb_window_t ours = xcb_generate_id(x.get());
  xcb_create_window(x.get(), XCB_COPY_FROM_PARENT, ours, x.root(), 0, 0, 1, 1, 0,
                    XCB_WINDOW_CLASS_INPUT_OUTPUT, XCB_COPY_FROM_PARENT, 0, nullptr);
  set(ours, x11::kOwnWindowProperty, XCB_ATOM_CARDINAL, {1});
  // Without a frame.
  set(ours, "_MOTIF_WM_HINTS", x.Atom("_MOTIF_WM_HINTS"), {2, 0, 0, 0, 0});
  xcb_map_window(x.get(), ours);
  AwaitFocus(x, [&](xcb_window_t frame) { return frame == x11::FrameOf(x, ours); });
  xcb_destroy_window(x.get(), ours);
  AwaitFocus(x, [&](xcb_window_t /*frame*/) {
    return !x11::Property(x, x.root(), "_NET_CLIENT_LIST").Contains(ours);
  });
  for (const auto& [window, had] : hints) RestoreFocusHints(x, window, had);
  x.Sync();
}

std::string ManagerName(const x11::Connection& x) {
  const xcb_window_t manager =
      x11::Property(x, x.root(), "_NET_SUPPORTING_WM_CHECK").ValueOr(XCB_NONE);
  return x11::Property(x, manager, "_NET_WM_NAME").Text();
}

}  // namespace

bool RaisesUnfocusedWindows(const x11::Connection& x) {
  const std::string name = ManagerName(x);
  return name.starts_with("wlroots") || name.starts_with("KWin");
}

void FocusAnyBut(const x11::Connection& x, const Windows& windows) {
  const std::string name = ManagerName(x);
  if (name.starts_with("wlroots")) {
    RefocusSway(windows);
  } else if (name.starts_with("KWin")) {
    RefocusKwin(x, windows);
  } else {
    RefocusByBouncing(x, windows);
  }
}

}  // namespace backseat::wayland
