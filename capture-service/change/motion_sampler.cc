#include "capture-service/change/motion_sampler.h"

namespace backseat::capture {

MotionSampler::MotionSampler(FrameSource& frames, ChangeFeed& feed, MotionHistory& history)
    : frames_(frames), feed_(feed), history_(history), thread_([this] {
        while (const std::optional<ChangeFeed::Due> due = feed_.NextDue()) Sample(*due);
      }) {}

MotionSampler::~MotionSampler() {
  feed_.Close();
  thread_.join();
}

void MotionSampler::Sample(const ChangeFeed::Due& due) {
  if (due.was_gone) {
    latest_.erase(due.surface);
    history_.Forget(due.surface);
  }
  auto entry = latest_.extract(due.surface);
  const bool known = !entry.empty() && entry.mapped().rect() == due.whole;
  const PixelRect area = known ? entry.mapped().TilesAround(due.painted) : due.whole;
  if (area.empty()) return;
  const absl::StatusOr<Pixels> pixels = frames_.Sample(due.surface, area);
  if (!pixels.ok()) return;
  if (!known) {
    latest_.emplace(due.surface, Fingerprint(*pixels));
    return;
  }
  const Fingerprint before = entry.mapped();
  entry.mapped().Update(area, *pixels);
  history_.Record(due.surface, due.whole, before.Differences(entry.mapped()));
  latest_.insert(std::move(entry));
}

}  // namespace backseat::capture
