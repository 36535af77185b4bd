#pragma once

#include <algorithm>
#include <span>

#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "backseat/v1/window.pb.h"
#include "common/model/geometry.h"

namespace backseat::capture {

// The display that holds most of `bounds`; null if none holds any.
const v1::Display* DisplayHolding(std::span<const v1::Display> displays, const DesktopRect& bounds);

template <typename Displays>
absl::StatusOr<v1::Display> FindDisplay(const Displays& displays, uint32_t id) {
  const auto found = std::ranges::find(displays, id, &v1::Display::id);
  if (found != displays.end()) return *found;
  return absl::NotFoundError(absl::StrCat("display ", id, " is gone; list the displays again"));
}

}  // namespace backseat::capture
