#pragma once

#include <span>
#include <string_view>

#include "wayland-proxy/relay/message.h"

namespace backseat::proxy {

class Relay;

// An interface that apps may bind.
struct Global {
  const wl_interface* type;
  // The last that the proxy was written for. Later ones have messages whose meaning it lacks.
  uint32_t newest;
  // The proxy offers it where the compositor does not, to hear what the app says through it.
  bool always = false;

  uint32_t Version() const { return std::min<uint32_t>(newest, type->version); }
};

std::span<const Global> KnownGlobals();
// Null if it is not known.
const Global* FindGlobal(std::string_view name);

// Hides all others from the app. Among them are the ways to share a GPU's buffers, which the proxy
// cannot read, and those to watch or work the rest of the desktop.
void FilterGlobals(Relay& relay);

}  // namespace backseat::proxy
