#include "input-service/x11/devices/double_click_time.h"

#include <algorithm>

#include "common/x11/property.h"

namespace backseat::x11 {

Duration DoubleClickSetting(const Connection& x) {
  constexpr uint32_t kLongestSettings = 1U << 16U;
  constexpr uint32_t kLongestMilliseconds = 5000;
  const auto manager = x.Await(xcb_get_selection_owner_reply,
                               xcb_get_selection_owner(x.get(), x.Atom("_XSETTINGS_S0")));
  if (!manager || manager->owner == XCB_NONE) return {};
  const Property settings(x, manager->owner, x.Atom("_XSETTINGS_SETTINGS"), kLongestSettings);
  const absl::string_view bytes = settings.bytes();
  // The name is padded to 20 bytes. A serial number and the value follow, of 4 bytes each.
  const size_t name = bytes.find("Net/DoubleClickTime");
  if (name == absl::string_view::npos || bytes.size() < name + 28) return {};
  const bool big_endian = bytes.front() != 0;
  uint32_t value = 0;
  for (size_t i = 0; i < 4; ++i) {
    value = (value << 8U) | static_cast<uint8_t>(bytes[name + 24 + (big_endian ? i : 3 - i)]);
  }
  return std::chrono::milliseconds(std::min(value, kLongestMilliseconds));
}

}  // namespace backseat::x11
