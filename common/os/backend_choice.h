#pragma once

#include <algorithm>

namespace backseat {

namespace wayland {
// A real X server in DISPLAY wins, as when someone starts Xvfb from a Wayland session. It is
// defined in common/wayland/session, above the lists of back ends.
bool InSession();
}  // namespace wayland

// One of the back ends that a service was built with.
template <typename Connect>
struct BackendKind {
  // Its folders' name, by which the conformance suite is told to test it.
  const char* name;
  // Whether the environment names a session of this kind. Null for the last.
  bool (*is_here)();
  Connect* connect;
};

// The first whose session this is. Otherwise the last, whose error then says what is missing.
template <typename Kind, size_t kCount>
const Kind& ChooseBackend(const Kind (&kinds)[kCount]) {
  const Kind* found = std::ranges::find_if(
      kinds, [](const Kind& kind) { return kind.is_here == nullptr || kind.is_here(); });
  return *found;
}

}  // namespace backseat
