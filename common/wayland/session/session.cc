#include "common/wayland/session/session.h"

#include "common/os/process.h"
#include "common/x11/screen.h"

namespace backseat::wayland {

bool HasXwayland() {
  const auto x = x11::Connection::Open();
  return x.ok() && x11::IsXwayland(**x);
}

bool InSession() {
  const auto x = x11::Connection::Open();
  if (x.ok()) return x11::IsXwayland(**x);
  return !EnvironmentVariable("WAYLAND_DISPLAY").empty();
}

}  // namespace backseat::wayland
