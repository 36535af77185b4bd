#pragma once

#include <cstdint>
#include <map>
#include <mutex>

#include "common/base/clock.h"
#include "input-service/dispatch/route_choice.h"
#include "input-service/step.h"

namespace backseat {

// Remembers each app's last click, so that the next step's is not taken for its second half.
// Thread-safe.
class ClickSpacing {
 public:
  // `app` is a pid, or 0 for a display. `read_at` is when it is known to have had the click.
  void Note(int32_t app, const Event& press, Instant read_at);
  // When a step that begins with `press`, and has this many in all, may send it.
  Instant Earliest(int32_t app, const ToolkitQuirks& quirks, const Event& press, size_t presses,
                   Duration double_click_time) const;

 private:
  struct Click {
    DesktopPoint point;
    Instant read_at;
  };

  mutable std::mutex mutex_;
  std::map<int32_t, Click> last_;
};

}  // namespace backseat
