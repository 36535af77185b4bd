#include "coordinator/watch/events/window_events.h"

#include <algorithm>

namespace backseat {

std::vector<v1::Event> WindowEvents(const std::vector<v1::Window>& before,
                                    const std::vector<v1::Window>& after) {
  const auto lacks = [](const std::vector<v1::Window>& list, const v1::Window& window) {
    return std::ranges::none_of(list, [&](const auto& each) { return SameIdentity(each, window); });
  };
  std::vector<v1::Event> events;
  for (const v1::Window& window : before) {
    if (lacks(after, window)) *events.emplace_back().mutable_window_disappeared() = window;
  }
  for (const v1::Window& window : after) {
    if (lacks(before, window)) *events.emplace_back().mutable_window_appeared() = window;
  }
  return events;
}

}  // namespace backseat
