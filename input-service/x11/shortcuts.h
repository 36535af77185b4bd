#pragma once

#include "common/x11/connection.h"
#include "input-service/x11/channel.h"

// Whether a real press of a key would be taken on its way to the app.
namespace backseat::x11 {

// The X server itself acts on these: it switches consoles, changes modes or exits.
bool IsServerShortcut(const Stroke& key);

// Another client has a grab for it on the root, of the core or of the XInput 2 kind.
bool IsGrabbedFromCore(const Connection& x, const Stroke& key);
bool IsGrabbedFromAllDevices(const Connection& x, const Stroke& key);

}  // namespace backseat::x11
