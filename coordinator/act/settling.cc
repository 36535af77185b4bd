#include "coordinator/act/settling.h"

#include <algorithm>

#include "backseat/ipc/v1/input.pb.h"

namespace backseat {
namespace {

// How long an app may take to show a first effect, and to paint its next frame.
constexpr Duration kChangeWait = std::chrono::milliseconds(200);
constexpr Duration kQuiet = std::chrono::milliseconds(35);
constexpr Duration kDefaultMaxWait = std::chrono::seconds(1);
// An app that animates is found at work again and again.
constexpr int kMostRestRounds = 3;

// Waits until the target's app is at rest. False if it already was.
bool WaitedForApp(ServiceLink& input, const ipc::v1::Target& target, Duration timeout,
                  const Cancelled& cancelled) {
  if (!target.has_window() || timeout == Duration::zero()) return false;
  ipc::v1::AwaitRestRequest request;
  *request.mutable_window() = target.window();
  *request.mutable_timeout() = ToProto(timeout);
  const auto rest = input.Call<ipc::v1::AwaitRestResponse>(
      request, {.timeout = timeout + CallOptions().timeout, .cancelled = cancelled});
  return rest.ok() && rest->was_busy();
}

}  // namespace

Stillness AwaitStillness(const Services& services, const ipc::v1::Target& target,
                         const v1::Refresh& refresh, Baseline baseline, bool ask_app,
                         const Cancelled& cancelled) {
  const Duration max_wait = refresh.has_max_wait()
                                ? FromProto(refresh.max_wait())
                                : std::max(kDefaultMaxWait, FromProto(refresh.min_wait()));
  ipc::v1::SettleRequest settle;
  *settle.mutable_target() = target;
  settle.set_reference(std::move(baseline.reference));
  if (baseline.pointer) *settle.add_hovered() = baseline.pointer->ToProto();
  *settle.mutable_change_wait() = ToProto(kChangeWait);
  *settle.mutable_quiet() = ToProto(kQuiet);
  *settle.mutable_min_wait() = refresh.min_wait();
  const Instant deadline = SystemClock().Now() + max_wait;
  const auto left = [&] { return std::max(deadline - SystemClock().Now(), Duration::zero()); };
  const auto await_pixels = [&] {
    *settle.mutable_max_wait() = ToProto(left());
    return services.capture.Call<ipc::v1::SettleResponse>(
        settle, {.timeout = max_wait + CallOptions().timeout, .cancelled = cancelled});
  };
  auto seen = await_pixels();
  // A window also stands still while its app is too busy to paint, as with building a dialog.
  settle.clear_change_wait();
  settle.clear_min_wait();
  for (int round = 0; round < kMostRestRounds && ask_app && seen.ok() && seen->settled() &&
                      WaitedForApp(services.input, target, left(), cancelled);
       ++round) {
    seen = await_pixels();
  }
  if (seen.ok()) {
    return {.settled = seen->settled(), .changed = seen->changed() && !seen->incidental()};
  }
  if (absl::IsNotFound(seen.status())) return {.settled = true, .changed = true};
  return {};
}

}  // namespace backseat
