#include "coordinator/windows/window_filter.h"

#include <algorithm>
#include <map>
#include <utility>

#include "absl/strings/ascii.h"
#include "common/model/geometry.h"

namespace backseat {
namespace {

constexpr double kLeastAlpha = 0.01;
constexpr double kLeastWidth = 120;
constexpr double kLeastHeight = 90;

std::pair<bool, double> Rank(const WindowFacts& facts) {
  return {facts.on_screen(), DesktopRect::From(facts.window().bounds()).Area()};
}

std::vector<const WindowFacts*> OnePerId(const ipc::v1::DesktopFacts& desktop) {
  std::map<uint64_t, const WindowFacts*> best;
  for (const WindowFacts& facts : desktop.windows()) {
    const WindowFacts*& kept = best[facts.window().id()];
    if (kept == nullptr || Rank(facts) > Rank(*kept)) kept = &facts;
  }
  std::vector<const WindowFacts*> in_order;
  for (const WindowFacts& facts : desktop.windows()) {
    if (best[facts.window().id()] == &facts) in_order.push_back(&facts);
  }
  return in_order;
}

// The checks that come before the title's. A window that passes is a candidate.
v1::HiddenReason WhyNoCandidate(const WindowFacts& facts) {
  const v1::Rect& bounds = facts.window().bounds();
  if (facts.out_of_reach()) return v1::HIDDEN_REASON_OUT_OF_REACH;
  if (!IsOrdinary(facts)) return v1::HIDDEN_REASON_LAYER;
  if (!(facts.alpha() > kLeastAlpha)) return v1::HIDDEN_REASON_TRANSPARENT;
  if (!facts.shareable()) return v1::HIDDEN_REASON_NOT_SHAREABLE;
  if (!facts.on_screen()) return v1::HIDDEN_REASON_OFF_SCREEN;
  if (bounds.width() < kLeastWidth || bounds.height() < kLeastHeight) {
    return v1::HIDDEN_REASON_TOO_SMALL;
  }
  return v1::HIDDEN_REASON_UNSPECIFIED;
}

v1::HiddenReason WhyHidden(const WindowFacts& facts, int candidates_in_app) {
  if (const v1::HiddenReason reason = WhyNoCandidate(facts)) return reason;
  if (absl::StripAsciiWhitespace(facts.window().title()).empty() && candidates_in_app > 1) {
    return v1::HIDDEN_REASON_UNTITLED;
  }
  return facts.ours() ? v1::HIDDEN_REASON_OWN_WINDOW : v1::HIDDEN_REASON_UNSPECIFIED;
}

}  // namespace

WindowList FilterWindows(const ipc::v1::DesktopFacts& desktop, const AppFilter& apps) {
  const std::vector<const WindowFacts*> windows = OnePerId(desktop);
  std::map<int32_t, int> candidates;
  for (const WindowFacts* facts : windows) {
    if (WhyNoCandidate(*facts) == v1::HIDDEN_REASON_UNSPECIFIED)
      ++candidates[facts->window().pid()];
  }
  WindowList list;
  list.platform = desktop.platform();
  list.windows_only = desktop.windows_only();
  list.screen_locked = desktop.screen_locked();
  list.displays = {desktop.displays().begin(), desktop.displays().end()};
  list.apps = apps;
  for (const WindowFacts* facts : windows) {
    if (!apps.Allows(*facts, desktop)) {
      v1::Window& denied = list.denied.emplace_back();
      denied.set_id(facts->window().id());
      denied.set_pid(facts->window().pid());
      denied.set_process_generation(facts->window().process_generation());
      continue;
    }
    v1::Window& window = *list.windows.emplace_back(*facts).mutable_window();
    window.set_hidden_reason(WhyHidden(*facts, candidates[window.pid()]));
    // What is stored or told of this window is later judged without the others.
    for (const std::string& name : ProcessOf(facts->window(), desktop).names) {
      if (!name.empty() && name != window.app()) window.add_other_names(name);
    }
  }
  return list;
}

}  // namespace backseat
