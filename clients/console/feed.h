#pragma once

#include <functional>
#include <string>

#include "clients/console/desktops.h"

namespace backseat::console {

// What one page wants to be kept told of.
struct FeedOrder {
  // Empty: the only one, or a glance at each of a fleet.
  std::string desktop;
  // The picture that it shows large: "window:ID" or "display:ID". Empty: none.
  std::string large;
  // How many of the journal's last entries.
  uint32_t history = 0;
};

// Writes lines of JSON, one at a time, until that fails or `end` is cancelled. All goes over one
// connection, since a browser allows a host only six.
void RunFeed(Desktops& desktops, const FeedOrder& order,
             const std::function<bool(const std::string&)>& write, const Cancellation& end);

}  // namespace backseat::console
