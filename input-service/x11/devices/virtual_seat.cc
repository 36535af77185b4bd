#include "input-service/x11/devices/virtual_seat.h"

#include <xcb/xfixes.h>
#include <xcb/xinput.h>

#include <array>
#include <map>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "common/base/status_macros.h"
#include "common/x11/owners.h"
#include "common/x11/property.h"
#include "common/x11/top_levels.h"
#include "input-service/x11/devices/xtest_device.h"
#include "input-service/x11/recovery/watchdog_link.h"
#include "input-service/x11/screen_queries.h"
#include "input-service/x11/toolkit.h"

namespace backseat::x11 {
namespace {

constexpr const char* kSeatPrefix = "Backseat ";

std::string NameOf(VirtualSeat::Events events, int number) {
  return absl::StrCat(kSeatPrefix, events == VirtualSeat::Events::kCoreToo ? "core " : "", number);
}

// The master pointer and keyboard of each seat of ours, by the pointer's name.
std::map<std::string, std::pair<uint16_t, uint16_t>> ListSeats(const Connection& x) {
  std::map<std::string, std::pair<uint16_t, uint16_t>> seats;
  const auto reply = x.Await(xcb_input_xi_query_device_reply,
                             xcb_input_xi_query_device(x.get(), XCB_INPUT_DEVICE_ALL_MASTER));
  if (!reply) return seats;
  for (auto it = xcb_input_xi_query_device_infos_iterator(reply.get()); it.rem > 0;
       xcb_input_xi_device_info_next(&it)) {
    const std::string name(xcb_input_xi_device_info_name(it.data), it.data->name_len);
    if (it.data->type == XCB_INPUT_DEVICE_TYPE_MASTER_POINTER && name.starts_with(kSeatPrefix)) {
      seats[name] = {it.data->deviceid, it.data->attachment};
    }
  }
  return seats;
}

std::optional<std::pair<uint16_t, uint16_t>> FindMasters(const Connection& x,
                                                         const std::string& name) {
  const auto seats = ListSeats(x);
  const auto found = seats.find(name + " pointer");
  if (found == seats.end()) return std::nullopt;
  return found->second;
}

bool IsManagersFrame(const Connection& x, xcb_window_t window) {
  const auto facts =
      x.Await(xcb_get_window_attributes_reply, xcb_get_window_attributes(x.get(), window));
  return facts && (facts->all_event_masks & XCB_EVENT_MASK_SUBSTRUCTURE_REDIRECT) != 0;
}

void ShowOnTop(const Connection& x, xcb_window_t window, xcb_point_t point) {
  const std::array<int32_t, 3> place = {point.x, point.y, XCB_STACK_MODE_ABOVE};
  xcb_configure_window(x.get(), window,
                       XCB_CONFIG_WINDOW_X | XCB_CONFIG_WINDOW_Y | XCB_CONFIG_WINDOW_STACK_MODE,
                       place.data());
  xcb_map_window(x.get(), window);
}

// A new pointer starts in the middle of the screen. This covers that pixel, unless the person's
// pointer is on it: a window that has one pointer is not told of a second.
void CoverStartingPoint(const Connection& x, xcb_window_t cover) {
  const auto screen = x.Await(xcb_get_geometry_reply, xcb_get_geometry(x.get(), x.root()));
  const auto person = x.Await(xcb_input_xi_query_pointer_reply,
                              xcb_input_xi_query_pointer(x.get(), x.root(), kPersonsPointer));
  if (!screen || !person) return;
  const xcb_point_t middle{static_cast<int16_t>(screen->width / 2),
                           static_cast<int16_t>(screen->height / 2)};
  if (person->root_x / 0x10000 != middle.x || person->root_y / 0x10000 != middle.y) {
    ShowOnTop(x, cover, middle);
  }
}

void AddMasters(const Connection& x, const std::string& name, bool send_core) {
  // The server names the new keyboard's layout there, where setxkbmap reads the person's.
  const xcb_atom_t layout_names = x.Atom("_XKB_RULES_NAMES");
  const Property names(x, x.root(), layout_names);
  struct {
    xcb_input_add_master_t head;
    std::array<char, 32> name;
  } change{};
  change.head.type = XCB_INPUT_HIERARCHY_CHANGE_TYPE_ADD_MASTER;
  change.head.name_len = static_cast<uint16_t>(name.copy(change.name.data(), change.name.size()));
  change.head.len = static_cast<uint16_t>((sizeof(change.head) + change.head.name_len + 3) / 4);
  change.head.send_core = send_core ? 1 : 0;
  change.head.enable = 1;
  xcb_input_xi_change_hierarchy(x.get(), 1,
                                reinterpret_cast<const xcb_input_hierarchy_change_t*>(&change));
  if (!names.exists()) return;
  xcb_change_property(x.get(), XCB_PROP_MODE_REPLACE, x.root(), layout_names, names.type(), 8,
                      static_cast<uint32_t>(names.bytes().size()), names.bytes().data());
}

xcb_cursor_t CreateBlankCursor(const Connection& x) {
  xcb_connection_t* c = x.get();
  const xcb_pixmap_t mask = xcb_generate_id(c);
  xcb_create_pixmap(c, 1, mask, x.root(), 1, 1);
  const xcb_gcontext_t clear = xcb_generate_id(c);
  xcb_create_gc(c, clear, mask, 0, nullptr);
  const xcb_rectangle_t all{0, 0, 1, 1};
  xcb_poly_fill_rectangle(c, mask, clear, 1, &all);
  const xcb_cursor_t cursor = xcb_generate_id(c);
  xcb_create_cursor(c, cursor, mask, mask, 0, 0, 0, 0, 0, 0, 0, 0);
  xcb_free_gc(c, clear);
  xcb_free_pixmap(c, mask);
  return cursor;
}

}  // namespace

std::optional<uint16_t> VirtualSeat::FindDecoyKeyboard(const Connection& x) {
  const auto masters = FindMasters(x, NameOf(Events::kXInputOnly, kDecoy));
  return masters ? std::optional(masters->second) : std::nullopt;
}

std::set<uint16_t> VirtualSeat::AllPointers(const Connection& x) {
  std::set<uint16_t> pointers;
  for (const auto& [name, masters] : ListSeats(x)) pointers.insert(masters.first);
  return pointers;
}

std::optional<int32_t> VirtualSeat::FindDependentApp(const Connection& x) {
  if (ListSeats(x).empty()) return std::nullopt;
  for (const TopLevel& window : ScanTopLevels(x)) {
    const int32_t pid = window.process.pid;
    if (IsWindowOfQt(window.title) && !HasOldQt(MappedFiles(pid))) return pid;
  }
  // One that is starting has no window yet.
  for (const int32_t pid : Owners(x).Pids()) {
    if (CrashesWhenSeatGoes(MappedFiles(pid))) return pid;
  }
  return std::nullopt;
}

void VirtualSeat::RemoveAll(const Connection& x) {
  for (const auto& [name, masters] : ListSeats(x)) {
    xcb_input_remove_master_t change{};
    change.type = XCB_INPUT_HIERARCHY_CHANGE_TYPE_REMOVE_MASTER;
    change.len = sizeof(change) / 4;
    change.deviceid = masters.first;
    change.return_mode = XCB_INPUT_CHANGE_MODE_FLOAT;
    xcb_input_xi_change_hierarchy(x.get(), 1,
                                  reinterpret_cast<const xcb_input_hierarchy_change_t*>(&change));
  }
  x.Sync();
}

absl::StatusOr<std::unique_ptr<VirtualSeat>> VirtualSeat::Open(Events events, int number,
                                                               bool create) {
  const bool core = events == Events::kCoreToo;
  const std::string name = NameOf(events, number);
  ASSIGN_OR_RETURN(std::unique_ptr<Connection> x, OpenInputConnection());
  const Connection& connection = *x;
  if (!FindMasters(connection, name)) {
    if (!create) return nullptr;
    RETURN_IF_ERROR(AwaitWatchdog(connection));
  }

  // Before the grab, since the watchdog can cut only a connection that has a window.
  const xcb_window_t cover = CreateInputWindow(connection);
  // No other client gets to act on the new pointer before it has a cursor and is parked.
  xcb_grab_server(connection.get());
  if (!FindMasters(connection, name)) {
    CoverStartingPoint(connection, cover);
    AddMasters(connection, name, core);
  }
  const auto masters = FindMasters(connection, name);
  if (!masters) return absl::UnavailableError("the X server would not add an input device");
  std::unique_ptr<VirtualSeat> seat(new VirtualSeat(std::move(x), masters->first, masters->second));
  xcb_destroy_window(connection.get(), cover);
  xcb_ungrab_server(connection.get());
  connection.Sync();
  return seat;
}

VirtualSeat::VirtualSeat(std::unique_ptr<Connection> x, uint16_t pointer, uint16_t keyboard)
    : x_(std::move(x)),
      pointer_(pointer),
      keyboard_(keyboard),
      blank_(CreateBlankCursor(*x_)),
      parking_(CreateInputWindow(*x_)),
      other_parking_(CreateInputWindow(*x_)),
      never_shown_(CreateInputWindow(*x_)) {
  // Without a cursor of its own on the root, the pointer can crash the X server.
  xcb_input_xi_change_cursor(x_->get(), x_->root(), blank_, pointer_);
  xcb_input_xi_set_client_pointer(x_->get(), XCB_NONE, pointer_);
  SetLocks(*x_, keyboard_, 0, 0);
  Park();
  Conceal();
}

void VirtualSeat::MoveTo(xcb_point_t point) {
  const xcb_window_t frame = FrameAt(*x_, point);
  const xcb_window_t from = std::exchange(frame_, frame);
  if (from != frame && !hovering_ && IsManagersFrame(*x_, frame)) SlipInto(frame, from, point);
  FakeMotion(*x_, point);
}

// Window managers ignore a pointer that arrives as a grab ends, but so do some apps. So it arrives
// that way in a window of ours inside the frame, and from there in the app's as usual.
void VirtualSeat::SlipInto(xcb_window_t frame, xcb_window_t from, xcb_point_t point) {
  xcb_connection_t* c = x_->get();
  const auto inside = x_->Await(xcb_translate_coordinates_reply,
                                xcb_translate_coordinates(c, x_->root(), frame, point.x, point.y));
  // If an app has the grab, only that app hears of the crossing.
  if (!inside || GrabDevice(*x_, pointer_, from, blank_) != XCB_GRAB_STATUS_SUCCESS) return;
  const xcb_window_t porch = xcb_generate_id(c);
  const uint32_t override_redirect = 1;
  xcb_create_window(c, 0, porch, frame, inside->dst_x, inside->dst_y, 1, 1, 0,
                    XCB_WINDOW_CLASS_INPUT_ONLY, XCB_COPY_FROM_PARENT, XCB_CW_OVERRIDE_REDIRECT,
                    &override_redirect);
  xcb_map_window(c, porch);
  FakeMotion(*x_, point);
  xcb_input_xi_ungrab_device(c, XCB_CURRENT_TIME, pointer_);
  xcb_destroy_window(c, porch);
}

// The watchdog's window is still there once this process has gone.
void VirtualSeat::Park() {
  const DesktopRect monitor = MonitorBounds(*x_).back();
  const xcb_window_t lasting = WatchdogWindow(*x_);
  MoveOnto(lasting == XCB_NONE ? parking_ : lasting,
           {static_cast<int16_t>(monitor.right() - 1), static_cast<int16_t>(monitor.bottom() - 1)});
  if (lasting != XCB_NONE) xcb_unmap_window(x_->get(), parking_);
}

// From one window of ours to another, so that it is never in anybody else's, nor anywhere between.
void VirtualSeat::ParkAt(xcb_point_t point) {
  std::swap(parking_, other_parking_);
  MoveOnto(parking_, point);
  xcb_unmap_window(x_->get(), other_parking_);
}

void VirtualSeat::MoveOnto(xcb_window_t window, xcb_point_t point) {
  ShowOnTop(*x_, window, point);
  frame_ = window;
  FakeMotion(*x_, point);
  if (IsDeviceGrabbed(*x_, pointer_, never_shown_)) Conceal();
}

// While cursors are hidden, the release of a button that is up has this pointer drawn as nothing.
// The person's own is back within the same run of requests.
void VirtualSeat::Conceal() {
  constexpr uint8_t kUnusedButton = 10;
  xcb_xfixes_hide_cursor(x_->get(), x_->root());
  FakeInput(*x_, XCB_BUTTON_RELEASE, kUnusedButton);
  xcb_xfixes_show_cursor(x_->get(), x_->root());
}

// A grab on the window that the pointer is in causes no crossing, and keeps later ones to us.
void VirtualSeat::ParkHovering(xcb_window_t window) {
  hovering_ = GrabDevice(*x_, pointer_, window, blank_) == XCB_GRAB_STATUS_SUCCESS;
  Park();
}

void VirtualSeat::EndHover() {
  if (std::exchange(hovering_, false)) {
    xcb_input_xi_ungrab_device(x_->get(), XCB_CURRENT_TIME, pointer_);
  }
}

bool VirtualSeat::IsKeyDown(xcb_keycode_t key) const {
  const auto down = x_->Await(xcb_query_keymap_reply, xcb_query_keymap(x_->get()));
  return down && ((down->keys[key / 8] >> (key % 8U)) & 1U) != 0;
}

bool VirtualSeat::IsButtonDown(uint8_t button) const {
  const auto state = x_->Await(xcb_input_xi_query_pointer_reply,
                               xcb_input_xi_query_pointer(x_->get(), x_->root(), pointer_));
  return state && button / 32 < state->buttons_len &&
         ((xcb_input_xi_query_pointer_buttons(state.get())[button / 32] >> (button % 32U)) & 1U) !=
             0;
}

bool VirtualSeat::IsGrabbed() const {
  return IsDeviceGrabbed(*x_, pointer_, never_shown_) ||
         IsDeviceGrabbed(*x_, keyboard_, never_shown_);
}

}  // namespace backseat::x11
