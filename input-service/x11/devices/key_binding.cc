#include "input-service/x11/devices/key_binding.h"

#include <xcb/xinput.h>
#include <xkbcommon/xkbcommon-x11.h>

#include <cstring>
#include <string>
#include <vector>

#include "input-service/x11/devices/virtual_seat.h"
#include "input-service/x11/devices/xkb_header.h"
#include "spdlog/spdlog.h"

namespace backseat::x11 {
namespace {

// The server checks keysyms against the types in the same request, so both must be there.
constexpr uint16_t kParts = XCB_XKB_MAP_PART_KEY_TYPES | XCB_XKB_MAP_PART_KEY_SYMS;

// The core keyboard takes on the keymap of whichever of its devices the person types on.
std::vector<uint16_t> CoreKeyboardAndDevices(const Connection& x) {
  const auto core = static_cast<uint16_t>(xkb_x11_get_core_keyboard_device_id(x.get()));
  const auto reply = x.Await(xcb_input_xi_query_device_reply,
                             xcb_input_xi_query_device(x.get(), XCB_INPUT_DEVICE_ALL));
  std::vector<uint16_t> devices;
  for (auto it = xcb_input_xi_query_device_infos_iterator(reply.get()); it.rem > 0;
       xcb_input_xi_device_info_next(&it)) {
    if (it.data->type == XCB_INPUT_DEVICE_TYPE_SLAVE_KEYBOARD && it.data->attachment == core) {
      devices.push_back(it.data->deviceid);
    }
  }
  devices.push_back(core);
  return devices;
}

// A device's types and keysyms, as the body of a SetMap request.
class MapCopy {
 public:
  MapCopy(const Connection& x, uint16_t device, const std::map<xcb_keycode_t, Rebinding>& keys)
      : map_(x.Await(xcb_xkb_get_map_reply, xcb_xkb_get_map(x.get(), device, kParts, 0, 0, 0, 0, 0,
                                                            0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0))) {
    if (!map_) return;
    in_ = static_cast<const char*>(xcb_xkb_get_map_map(map_.get()));
    for (int i = 0; i < map_->nTypes; ++i) CopyType();
    for (int i = 0; i < map_->nKeySyms; ++i) {
      const auto key = keys.find(static_cast<xcb_keycode_t>(map_->firstKeySym + i));
      CopyKey(key == keys.end() ? nullptr : &key->second);
    }
  }

  // Whether any of the rebindings applied.
  bool rebound() const { return rebound_; }
  bool operator==(const MapCopy& other) const { return out_ == other.out_; }

  void WriteTo(const Connection& x, uint16_t device, uint16_t flags) const {
    if (map_ && !x.Succeeded(xcb_xkb_set_map_checked(
                    x.get(), device, kParts, flags, map_->minKeyCode, map_->maxKeyCode,
                    map_->firstType, map_->nTypes, map_->firstKeySym, map_->nKeySyms, keysym_count_,
                    0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, out_.data()))) {
      spdlog::warn("the X server would not change the keymap of device {}", device);
    }
  }

 private:
  void CopyType() {
    const auto type = Read<xcb_xkb_key_type_t>();
    Write(type);
    for (int i = 0; i < type.nMapEntries; ++i) {
      const auto entry = Read<xcb_xkb_kt_map_entry_t>();
      Write(xcb_xkb_kt_set_map_entry_t{entry.level, entry.mods_mods, entry.mods_vmods});
    }
    for (int i = 0; type.hasPreserve != 0 && i < type.nMapEntries; ++i) {
      Write(Read<xcb_xkb_mod_def_t>());
    }
  }

  // `rebinding` may be null.
  void CopyKey(const Rebinding* rebinding) {
    auto key = Read<xcb_xkb_key_sym_map_t>();
    std::vector<xcb_keysym_t> keysyms(key.nSyms);
    for (xcb_keysym_t& keysym : keysyms) keysym = Read<xcb_keysym_t>();
    const bool applies =
        rebinding != nullptr && (keysyms.empty() ? 0 : keysyms[0]) == rebinding->from;
    if (applies) {
      // One group of type 0, which has one level; or no group.
      const uint8_t count = rebinding->to == 0 ? 0 : 1;
      key = {.kt_index = {}, .groupInfo = count, .width = count, .nSyms = count};
      keysyms.assign(count, rebinding->to);
    }
    Write(key);
    for (const xcb_keysym_t keysym : keysyms) Write(keysym);
    keysym_count_ += key.nSyms;
    rebound_ = rebound_ || applies;
  }

  template <typename T>
  T Read() {
    T value;
    std::memcpy(&value, in_, sizeof(T));
    in_ += sizeof(T);
    return value;
  }

  template <typename T>
  void Write(const T& value) {
    out_.append(reinterpret_cast<const char*>(&value), sizeof(T));
  }

  const Owned<xcb_xkb_get_map_reply_t> map_;
  const char* in_ = nullptr;
  std::string out_;
  uint16_t keysym_count_ = 0;
  bool rebound_ = false;
};

void CopyCoreKeymap(const Connection& x, uint16_t device) {
  const MapCopy core(x, XCB_XKB_ID_USE_CORE_KBD, {});
  if (core != MapCopy(x, device, {})) core.WriteTo(x, device, XCB_XKB_SET_MAP_FLAGS_RESIZE_TYPES);
}

}  // namespace

void Rebind(const Connection& x, const std::map<xcb_keycode_t, Rebinding>& keys) {
  if (keys.empty()) return;
  // A layout that the person sets between our reading and writing must not be lost.
  const ServerGrab grab(x);
  for (const uint16_t device : CoreKeyboardAndDevices(x)) {
    if (const MapCopy copy(x, device, keys); copy.rebound()) copy.WriteTo(x, device, /*flags=*/0);
  }
  if (const auto decoy = VirtualSeat::FindDecoyKeyboard(x)) CopyCoreKeymap(x, *decoy);
}

void CopyKeymapToDecoy(const Connection& x) {
  const auto decoy = VirtualSeat::FindDecoyKeyboard(x);
  if (!decoy) return;
  const ServerGrab grab(x);
  CopyCoreKeymap(x, *decoy);
}

}  // namespace backseat::x11
