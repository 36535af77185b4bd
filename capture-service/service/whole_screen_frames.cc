#include "capture-service/service/whole_screen_frames.h"

#include <thread>

#include "common/base/status_macros.h"
#include "common/model/app_filter.h"

namespace backseat::capture {
namespace {

// A compositor shows a window for a moment after it has closed or been minimized.
constexpr Duration kFadeOut = std::chrono::milliseconds(500);

}  // namespace

absl::StatusOr<std::optional<Instant>> WholeScreenFrames::ClearFrom(
    const ipc::v1::AppFilter& apps) {
  const std::scoped_lock lock(mutex_);
  ASSIGN_OR_RETURN(const ipc::v1::DesktopFacts desktop, windows_.ReadFacts());
  const std::string key = apps.SerializeAsString();
  if (!AppFilter::From(apps).AllowsWholeScreen(desktop)) return clear_from_[key] = std::nullopt;
  const auto last = clear_from_.find(key);
  if (last == clear_from_.end()) return std::optional(Instant());
  if (!last->second) last->second = SystemClock().Now() + kFadeOut;
  return last->second;
}

absl::StatusOr<Frame> WholeScreenFrames::Read(const ipc::v1::Target& target, When when) {
  if (!target.has_display() || !target.has_apps() || AppFilter::From(target.apps()).HasLists()) {
    return frames_.Read(target, when);
  }
  ASSIGN_OR_RETURN(const std::optional<Instant> before, ClearFrom(target.apps()));
  if (!before) return frames_.Read(target, when);
  std::this_thread::sleep_for(*before - SystemClock().Now());
  ipc::v1::Target whole = target;
  whole.clear_apps();
  ASSIGN_OR_RETURN(Frame frame, frames_.Read(whole, when));
  ASSIGN_OR_RETURN(const std::optional<Instant> after, ClearFrom(target.apps()));
  if (after != before) return frames_.Read(target, when);
  *frame.target.mutable_apps() = target.apps();
  return frame;
}

}  // namespace backseat::capture
