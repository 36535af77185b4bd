#include <algorithm>
#include <cmath>
#include <thread>

#include "common/base/status_macros.h"
#include "input-service/atspi/atspi_names.h"
#include "input-service/atspi/atspi_window.h"
#include "input-service/atspi/reference.h"

namespace backseat::atspi {
namespace {

using std::chrono::milliseconds;

constexpr int kMaxDepth = 128;
constexpr Duration kFirstPause = milliseconds(2);
constexpr Duration kLongestPause = milliseconds(64);
// For a page that has begun to answer.
constexpr Duration kAnswerTime = milliseconds(700);
constexpr AppRect kOffThePage{-100'000, -100'000, 1, 1};

absl::StatusOr<BusObject> Ask(Bus& bus, Toolkit toolkit, const BusObject& within, const AppRect& at,
                              Instant deadline) {
  BusObject found;
  bus.Call(
      within, atspi::kComponent, "GetAccessibleAtPoint",
      [&](Message& reply) { found = reply.Object(); }, "iiu", static_cast<int>(std::floor(at.x)),
      static_cast<int>(std::floor(at.y)), CoordinatesOf(toolkit));
  RETURN_IF_ERROR(bus.Finish(deadline));
  return found;
}

// Chromium passes the question on to the page, and answers at once with the page's last answer if
// that holds the point, or else with a guess. For a point off the page the answer is the page
// itself, which holds every point. So whatever follows that answer is fresh.
absl::StatusOr<BusObject> AskPage(Bus& bus, const BusObject& page, const AppRect& at,
                                  Instant deadline) {
  const auto ask = [&](const AppRect& where) {
    return Ask(bus, Toolkit::kChromium, page, where, deadline);
  };
  // Each question is work for a page that may be behind already.
  auto pause = [time = kFirstPause]() mutable {
    std::this_thread::sleep_for(time);
    time = std::min(time * 3 / 2, kLongestPause);
  };
  BusObject found;
  while (found != page) {
    if (SystemClock().Now() >= deadline) return absl::DeadlineExceededError("the page is busy");
    // The answer to the last question must not come after this one's, as that of a frame can.
    for (int round = 0; round < 2; ++round) {
      RETURN_IF_ERROR(ask(kOffThePage).status());
      pause();
    }
    ASSIGN_OR_RETURN(found, ask(at));
  }
  const Instant until = SystemClock().Now() + kAnswerTime;
  while (found == page && SystemClock().Now() < until) {
    pause();
    ASSIGN_OR_RETURN(found, ask(at));
  }
  return found;
}

}  // namespace

absl::StatusOr<BusObject> FindElementAt(Bus& bus, const TreeContext& context,
                                        const BusObject& within, DesktopPoint point,
                                        Instant deadline) {
  const DesktopRect pixel{point.x, point.y, 1, 1};
  if (context.toolkit == Toolkit::kChromium) {
    return AskPage(bus, within, context.InPixels().ToApp(pixel), deadline);
  }
  BusObject found = within;
  for (int depth = 0; depth < kMaxDepth; ++depth) {
    ASSIGN_OR_RETURN(const BusObject inner,
                     Ask(bus, context.toolkit, found, context.placement.ToApp(pixel), deadline));
    if (!IsObject(inner) || inner == found) break;
    found = inner;
    // GTK 4 goes all the way in one call.
    if (context.toolkit == Toolkit::kGtk4) break;
  }
  return found;
}

}  // namespace backseat::atspi
