#include "coordinator/ops/metrics.h"

#include <exception>
#include <optional>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "prometheus/counter.h"
#include "prometheus/exposer.h"
#include "prometheus/gauge.h"
#include "prometheus/histogram.h"
#include "prometheus/registry.h"
#include "spdlog/spdlog.h"

namespace backseat::metrics {
namespace {

using prometheus::BuildCounter;
using prometheus::BuildHistogram;
using prometheus::Family;
using prometheus::Histogram;

struct Families {
  std::shared_ptr<prometheus::Registry> registry = std::make_shared<prometheus::Registry>();

  template <typename Metric>
  Family<Metric>& Declare(prometheus::detail::Builder<Metric> builder, const char* name,
                          const char* help) {
    return builder.Name(absl::StrCat("backseat_", name)).Help(help).Register(*registry);
  }

  Family<prometheus::Counter>& rpcs =
      Declare(BuildCounter(), "rpcs_total", "Calls of the public API, by their status.");
  Family<Histogram>& rpc_seconds =
      Declare(BuildHistogram(), "rpc_seconds", "How long calls of the public API took.");
  Family<prometheus::Counter>& actions =
      Declare(BuildCounter(), "actions_total", "Actions, by how they ended. Replays do not count.");
  Family<Histogram>& phase_seconds =
      Declare(BuildHistogram(), "action_phase_seconds", "How long each phase of an action took.");
  Family<Histogram>& call_seconds =
      Declare(BuildHistogram(), "service_call_seconds", "How long calls to the two services took.");
  Family<prometheus::Gauge>& up =
      Declare(prometheus::BuildGauge(), "service_up", "1 while the service answers.");
};

struct Phase {
  const char* name;
  Instant since;
};

thread_local std::optional<Phase> current_phase;

Families& All() {
  static Families families;
  return families;
}

void Time(Family<Histogram>& family, const prometheus::Labels& labels, Duration took) {
  static const Histogram::BucketBoundaries kSeconds{0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1,
                                                    0.25,  0.5,    1,     2.5,  10,    60};
  family.Add(labels, kSeconds).Observe(std::chrono::duration<double>(took).count());
}

std::string Word(absl::string_view name, absl::string_view prefix) {
  return absl::AsciiStrToLower(absl::StripPrefix(name, prefix));
}

}  // namespace

void CountRpc(const std::string& rpc, absl::StatusCode code, Duration took) {
  All().rpcs.Add({{"rpc", rpc}, {"code", absl::StatusCodeToString(code)}}).Increment();
  Time(All().rpc_seconds, {{"rpc", rpc}}, took);
}

void CountServiceCall(const std::string& call, Duration took) {
  Time(All().call_seconds, {{"call", call}}, took);
}

void CountAction(const v1::ActionResult& result) {
  const std::string reason = result.reason() == v1::REASON_UNSPECIFIED
                                 ? "none"
                                 : Word(v1::Reason_Name(result.reason()), "REASON_");
  const std::string outcome = Word(v1::Outcome_Name(result.outcome()), "OUTCOME_");
  All().actions.Add({{"outcome", outcome}, {"reason", reason}}).Increment();
}

void SetServiceUp(const std::string& service, bool up) {
  All().up.Add({{"service", service}}).Set(up ? 1 : 0);
}

void EnterPhase(const char* phase) {
  LeavePhase();
  spdlog::debug("phase {}", phase);
  current_phase = {phase, SystemClock().Now()};
}

void LeavePhase() {
  if (const std::optional<Phase> phase = std::exchange(current_phase, std::nullopt)) {
    Time(All().phase_seconds, {{"phase", phase->name}}, SystemClock().Now() - phase->since);
  }
}

absl::StatusOr<std::shared_ptr<void>> Expose(const std::string& address) {
  try {
    auto exposer = std::make_shared<prometheus::Exposer>(address, /*num_threads=*/2);
    exposer->RegisterCollectable(All().registry);
    return exposer;
  } catch (const std::exception&) {
    return absl::FailedPreconditionError(absl::StrCat(
        "cannot serve metrics on ", address, "; give --metrics a free HOST:PORT of this machine"));
  }
}

}  // namespace backseat::metrics
