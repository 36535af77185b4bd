#include "coordinator/act/follow/window_changes.h"

#include <algorithm>

#include "common/model/elements.h"

namespace backseat {
namespace {

constexpr Duration kListEvery = std::chrono::milliseconds(20);
// An app at rest may yet open or close a dialog, on a timer or from another process.
constexpr Duration kDialogGrace = std::chrono::milliseconds(700);
// For a promised dialog, where nothing else has come of the step.
constexpr Duration kOpeningTime = std::chrono::seconds(3);
constexpr Duration kLongestTurn = std::chrono::seconds(6);
constexpr Duration kRestSlice = std::chrono::milliseconds(200);
// Dialogs that open and close by themselves, as those of progress.
constexpr int kMostTurns = 4;
// A focus ring, and the grain in which drawing is told.
constexpr double kHalo = 16;

// Apps disable a dialog while they carry out its answer.
bool IsWithdrawn(Finder& finder) {
  const auto look = finder.Look(finder.trail().current(), v1::OBSERVE_MODE_ACCESSIBILITY);
  if (!look.ok()) return true;
  bool has_buttons = false;
  for (const ipc::v1::Node& node : look->content->nodes) {
    if (node.element().role() != "button") continue;
    if (!HasState(node.element(), "disabled")) return false;
    has_buttons = true;
  }
  return has_buttons;
}

enum class Turning : uint8_t { kStays, kTurned, kAtWork };

Turning LastLook(Finder& finder) {
  return finder.Update().value_or(false) ? Turning::kTurned : Turning::kStays;
}

bool IsOnScreen(const v1::Window& window, const WindowList& list) {
  const WindowFacts* facts = list.Find(window);
  return facts != nullptr && facts->on_screen();
}

bool IsBusy(const v1::Window& window, Leg& leg, const Clock& clock) {
  const Instant asked = clock.Now();
  leg.AwaitRest(window, kRestSlice);
  return clock.Now() >= asked + (kRestSlice / 2);
}

Turning AwaitTurn(const ActionScope& scope, Leg& leg, Aftermath aftermath, bool changed,
                  Duration longest, Finder& finder) {
  const Clock& clock = scope.tools.clock;
  const Instant limit = clock.Now() + longest;
  const bool closes = aftermath == Aftermath::kClosesDialog;
  Instant due = clock.Now() + (closes || changed ? kDialogGrace : kOpeningTime);
  const size_t opened = finder.trail().Opened(leg.before()).size();
  bool at_work = false;
  while (true) {
    const absl::StatusOr<bool> turned = finder.Update();
    if (turned.value_or(false)) return Turning::kTurned;
    if (!turned.ok() || aftermath == Aftermath::kNothing) return Turning::kStays;
    const v1::Window& window = finder.trail().current();
    if (!IsOnScreen(window, finder.list())) return Turning::kStays;
    if (!closes && finder.trail().Opened(finder.list()).size() > opened) return Turning::kStays;
    if (clock.Now() >= limit) return closes && at_work ? Turning::kAtWork : Turning::kStays;
    if (clock.Now() >= due) {
      at_work = IsBusy(window, leg, clock) || (closes && IsWithdrawn(finder));
      if (!at_work) return LastLook(finder);
      due = clock.Now() + kRestSlice;
    }
    if (!scope.cancellation.Sleep(kListEvery)) return Turning::kStays;
  }
}

// A tab or a link may light up well before what it leads to is there.
void AwaitPage(const ActionScope& scope, Leg& leg, Duration longest, const v1::Refresh& still,
               Finder& finder) {
  const std::optional<DesktopRect> opener =
      PageOpener(*leg.request().actions().rbegin(), *leg.lease());
  if (!opener || leg.result().outcome() != v1::OUTCOME_COMPLETED) return;
  const auto is_page = [&](const ipc::v1::Change& change) {
    // The click may have given the window the look of one that has the focus.
    if (change.kind() == ipc::v1::CHANGE_KIND_SLIGHT ||
        change.kind() == ipc::v1::CHANGE_KIND_RECOLOURED) {
      return false;
    }
    const DesktopRect area = DesktopRect::From(change.bounds());
    return area.y < opener->y - kHalo || area.bottom() > opener->bottom() + kHalo;
  };
  const Instant due = scope.tools.clock.Now() + std::min(longest, kDialogGrace);
  for (bool is_late = false; scope.tools.clock.Now() < due; is_late = true) {
    const auto drawn = finder.DrawnSince(*leg.lease());
    if (!drawn.ok() || std::ranges::any_of(*drawn, is_page)) {
      if (is_late) leg.AwaitStill(finder.trail().current(), still);
      return;
    }
    if (!scope.cancellation.Sleep(kListEvery)) return;
  }
}

}  // namespace

bool FollowWindows(const ActionScope& scope, Leg& leg, Aftermath aftermath, bool changed,
                   const v1::Refresh& bounds, Finder& finder) {
  const Duration longest = bounds.has_max_wait() ? FromProto(bounds.max_wait()) : kLongestTurn;
  const Turning turning = AwaitTurn(scope, leg, aftermath, changed, longest, finder);
  v1::Refresh still = bounds;
  still.clear_min_wait();
  if (turning == Turning::kStays) AwaitPage(scope, leg, longest, still, finder);
  for (int turn = 0; turn < kMostTurns && turning == Turning::kTurned; ++turn) {
    leg.AwaitStill(finder.trail().current(), still);
    if (!finder.Update().value_or(false)) break;
  }
  return turning == Turning::kAtWork;
}

}  // namespace backseat
