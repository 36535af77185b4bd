#pragma once

#include <string>
#include <vector>

#include "wayland-proxy/seat/pipes.h"

// The objects through which apps copy, paste and drag. The clipboard's and the primary selection's
// have different interfaces, and the same messages.
namespace backseat::proxy {

// What the app has to give.
struct Source : State {
  std::vector<std::string> types;
  uint32_t actions = WL_DATA_DEVICE_MANAGER_DND_ACTION_COPY;
  // Of a selection of the person's, so that the proxy can go on giving it.
  CopyPtr saved;
};

// What it may take.
struct Offer : State {
  std::vector<std::string> types;
  // One of the proxy's own is served by the source while that lives, and otherwise by the copy.
  Ref<Source> source;
  CopyPtr copy;
  // In a drag.
  bool accepted = false;
  uint32_t action = WL_DATA_DEVICE_MANAGER_DND_ACTION_NONE;
};

struct Device : State {
  // The compositor's offer of the person's selection. While the app is driven, it is the proxy's.
  ObjectPtr real_offer;
};

// Makes an offer known to the app, with its types.
inline void Announce(Relay& relay, Device& device, const ObjectPtr& offer) {
  relay.Tell(*device.object, "data_offer", {offer});
  for (const std::string& type : offer->As<Offer>().types) relay.Tell(*offer, "offer", {type});
}

}  // namespace backseat::proxy
