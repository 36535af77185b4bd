#include "coordinator/api/health.h"

#include "backseat/ipc/v1/control.pb.h"
#include "coordinator/ops/metrics.h"
#include "spdlog/spdlog.h"

namespace backseat {
namespace {

constexpr std::array<const char*, 2> kNames{"capture", "input"};
constexpr Duration kPeriod = std::chrono::seconds(1);
constexpr Duration kPatience = std::chrono::milliseconds(1500);
// One miss may be a restart, or a busy machine.
constexpr int kMostMisses = 2;

}  // namespace

HealthWatch::HealthWatch(const Services& services, Report report)
    : report_(std::move(report)),
      capture_(kPeriod, [this, &link = services.capture] { Probe(0, link); }),
      input_(kPeriod, [this, &link = services.input] { Probe(1, link); }) {
  for (size_t index = 0; index < kNames.size(); ++index) Publish(index, true);
}

void HealthWatch::Probe(size_t index, ServiceLink& link) {
  const bool answered = link.Call(ipc::v1::HelloRequest(), {.timeout = kPatience}).ok();
  const int before = misses_[index];
  misses_[index] = answered ? 0 : std::min(before + 1, kMostMisses);
  if ((before == kMostMisses) == (misses_[index] == kMostMisses)) return;
  spdlog::warn("the {} service {}", kNames[index], answered ? "answers again" : "does not answer");
  Publish(index, answered);
}

void HealthWatch::Publish(size_t index, bool serving) {
  const std::scoped_lock lock(mutex_);
  serving_[index] = serving;
  metrics::SetServiceUp(kNames[index], serving);
  report_(kNames[index], serving);
  report_("", serving_[0] && serving_[1]);
}

}  // namespace backseat
