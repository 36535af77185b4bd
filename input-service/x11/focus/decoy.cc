#include "input-service/x11/focus/decoy.h"

#include <spdlog/spdlog.h>
#include <xcb/xinput.h>

#include <array>

#include "common/x11/top_levels.h"
#include "input-service/x11/devices/key_binding.h"
#include "input-service/x11/devices/xtest_device.h"
#include "input-service/x11/screen_queries.h"
#include "input-service/x11/toolkit.h"

namespace backseat::x11 {
namespace {

constexpr const char* kRestTitle = "Backseat decoy focus";

// Chromium grabs every pointer by its id. It takes the decoy only where that fails, which is at the
// start of a drag, and then ends the drag at the decoy's place.
bool GainsFromDecoy(const Process& process) {
  return ToolkitOfProcess(process.pid) != Toolkit::kChromium;
}

xcb_window_t FindRest(const Connection& x) {
  for (const TopLevel& window : ScanTopLevels(x)) {
    if (Decoy::IsRest(window)) return window.id;
  }
  return XCB_NONE;
}

// The window outlives this process. If it went, the focus would go to the root, and the window
// manager would take the person's for lost.
xcb_window_t FindOrMakeRest(const Connection& x) {
  if (const xcb_window_t rest = FindRest(x); rest != XCB_NONE) return rest;
  const auto own = Connection::Open();
  const Connection& maker = own.ok() ? **own : x;
  if (own.ok()) xcb_set_close_down_mode(maker.get(), XCB_CLOSE_DOWN_RETAIN_PERMANENT);
  const xcb_window_t rest = CreateInputWindow(maker);
  SetTitle(maker, rest, kRestTitle);
  const std::array<int32_t, 2> off_screen = {-1, -1};
  xcb_configure_window(maker.get(), rest, XCB_CONFIG_WINDOW_X | XCB_CONFIG_WINDOW_Y,
                       off_screen.data());
  xcb_map_window(maker.get(), rest);
  maker.Sync();
  return rest;
}

}  // namespace

Decoy::Decoy(const Connection& x) : x_(x) {
  Open(/*create=*/false);
  if (seat_) TakeFromAll(x_);
}

Decoy::~Decoy() {
  if (!clients_.empty()) Set({}, ScanTopLevels(x_));
}

bool Decoy::IsRest(const TopLevel& window) { return window.ours && window.title == kRestTitle; }

void Decoy::TakeFromAll(const Connection& x) {
  const std::set<uint16_t> ours = VirtualSeat::AllPointers(x);
  for (const TopLevel& window : ScanTopLevels(x)) {
    if (window.ours && window.override_redirect) continue;
    const auto pointer = x.Await(xcb_input_xi_get_client_pointer_reply,
                                 xcb_input_xi_get_client_pointer(x.get(), window.id));
    if (pointer && ours.contains(pointer->deviceid)) {
      xcb_input_xi_set_client_pointer(x.get(), window.id, kPersonsPointer);
    }
  }
  x.Sync();
}

// Xlib goes on asking the keyboard that it first read the keymap from, and exits once that is gone.
// A keyboard's first key announces it as new, at which Xlib asks anew which one is its own.
void Decoy::PrepareRemoval(const Connection& x) {
  const Decoy decoy(x);
  if (!decoy.seat_) return;
  const Connection& own = decoy.seat_->x();
  FakeInput(own, XCB_KEY_PRESS, kNoKey);
  FakeInput(own, XCB_KEY_RELEASE, kNoKey);
  own.Sync();
}

void Decoy::FinishRemoval(const Connection& x) {
  if (const xcb_window_t rest = FindRest(x); rest != XCB_NONE) xcb_kill_client(x.get(), rest);
}

void Decoy::Open(bool create) {
  auto seat = VirtualSeat::Open(VirtualSeat::Events::kXInputOnly, VirtualSeat::kDecoy, create);
  if (!seat.ok()) {
    spdlog::warn("menus will grab the person's devices: {}", seat.status().ToString());
  }
  if (!seat.ok() || !*seat) return;
  seat_ = *std::move(seat);
  CopyKeymapToDecoy(x_);
  rest_ = FindOrMakeRest(x_);
  SelectInputEvents(x_, rest_, seat_->keyboard(), XCB_INPUT_XI_EVENT_MASK_FOCUS_OUT);
  DropFocus();
}

void Decoy::Set(const std::set<uint64_t>& ids, std::span<const TopLevel> windows) {
  std::map<Client, bool> asked;
  std::set<Client> clients;
  for (const TopLevel& window : windows) {
    if (!ids.contains(window.id)) continue;
    const Client client(window.x_client, window.process.pid);
    const auto known = asked_.find(client);
    asked[client] = known == asked_.end() ? GainsFromDecoy(window.process) : known->second;
    if (asked[client]) clients.insert(client);
  }
  asked_ = std::move(asked);
  if (clients == clients_) return;
  if (!seat_) Open(/*create=*/true);
  if (seat_) {
    // By every window of a client, because any of them may have gone.
    for (const TopLevel& window : windows) {
      const Client client(window.x_client, window.process.pid);
      if (clients.contains(client) == clients_.contains(client)) continue;
      xcb_input_xi_set_client_pointer(
          x_.get(), window.id, clients.contains(client) ? seat_->pointer() : kPersonsPointer);
    }
    x_.Sync();
  }
  clients_ = std::move(clients);
}

void Decoy::Place(std::optional<DesktopPoint> point) {
  if (!seat_ || std::exchange(place_, point) == point) return;
  if (point) {
    seat_->ParkAt({static_cast<int16_t>(point->x), static_cast<int16_t>(point->y)});
  } else {
    seat_->Park();
  }
  SyncAndDropEvents(seat_->x());
}

xcb_window_t Decoy::FocusedFrame() const {
  if (!seat_) return XCB_NONE;
  const auto focus =
      x_.Await(xcb_input_xi_get_focus_reply, xcb_input_xi_get_focus(x_.get(), seat_->keyboard()));
  return focus && focus->focus != rest_ ? FrameOf(x_, focus->focus) : XCB_NONE;
}

void Decoy::DropFocus() {
  if (seat_) xcb_input_xi_set_focus(x_.get(), rest_, XCB_CURRENT_TIME, seat_->keyboard());
}

}  // namespace backseat::x11
