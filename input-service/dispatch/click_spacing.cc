#include "input-service/dispatch/click_spacing.h"

#include <algorithm>
#include <cmath>

#include "input-service/dispatch/planner.h"

namespace backseat {
namespace {

// For clocks that do not tick together.
constexpr Duration kMargin = std::chrono::milliseconds(20);
// Longer than anybody's double click.
constexpr Duration kClickKeptFor = std::chrono::seconds(10);

}  // namespace

void ClickSpacing::Note(int32_t app, const Event& press, Instant read_at) {
  const std::scoped_lock lock(mutex_);
  std::erase_if(last_,
                [&](const auto& old) { return read_at - old.second.read_at > kClickKeptFor; });
  last_[app] = {press.point, read_at};
}

Instant ClickSpacing::Earliest(int32_t app, const ToolkitQuirks& quirks, const Event& press,
                               size_t presses, Duration double_click_time) const {
  const double reach = quirks.double_click_reach;
  const std::scoped_lock lock(mutex_);
  Instant earliest;
  for (const auto& [other, click] : last_) {
    if (reach == 0 || (other != app && other != 0 && app != 0)) continue;
    const double apart =
        std::max(std::abs(click.point.x - press.point.x), std::abs(click.point.y - press.point.y));
    const bool merges = apart <= reach || (quirks.miscounts_double_clicks && presses > 1);
    earliest =
        std::max(earliest, click.read_at + (merges ? double_click_time + kMargin : kPolledPhase));
  }
  return earliest;
}

}  // namespace backseat
