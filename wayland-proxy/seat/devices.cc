#include "wayland-proxy/seat/devices.h"

namespace backseat::proxy {
namespace {

constexpr uint32_t kAgentsDevices = WL_SEAT_CAPABILITY_POINTER | WL_SEAT_CAPABILITY_KEYBOARD;

struct Seat : State {
  // The compositor's.
  std::optional<uint32_t> capabilities;
};

}  // namespace

void OfferDevices(Relay& relay) {
  relay.OnEvent(wl_seat_interface, "capabilities", [&relay](Call& call) {
    const uint32_t now = call[0].word;
    const uint32_t before = std::exchange(call.Self<Seat>().capabilities, now).value_or(now);
    // The app's objects from before get nothing from a new device, so it is to make others.
    if (const uint32_t gained = now & ~before & kAgentsDevices) {
      relay.Tell(call.target, "capabilities", {(now | kAgentsDevices) & ~gained});
    }
    call[0] = now | kAgentsDevices;
  });
}

Devices::Devices(Relay& relay, wl_seat_capability capability, const char* request,
                 std::function<void(Object&)> added)
    : relay_(relay) {
  relay_.OnRequest(
      wl_seat_interface, request, [this, capability, added = std::move(added)](Call& call) {
        call.dropped = (call.Self<Seat>().capabilities.value_or(capability) & capability) == 0;
        All();
        objects_.push_back(call[0].object);
        added(*call[0].object);
      });
}

const std::vector<ObjectPtr>& Devices::All() {
  std::erase_if(objects_, [](const ObjectPtr& object) { return !object->alive; });
  return objects_;
}

void Devices::Tell(std::string_view event, const Args& args) {
  for (const ObjectPtr& object : All()) relay_.Tell(*object, event, args);
}

}  // namespace backseat::proxy
