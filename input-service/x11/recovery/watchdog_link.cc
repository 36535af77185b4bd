#include "input-service/x11/recovery/watchdog_link.h"

#include <sys/wait.h>
#include <xcb/xfixes.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <functional>
#include <thread>
#include <utility>

#include "absl/strings/str_cat.h"
#include "common/os/files.h"
#include "common/os/process.h"
#include "input-service/dispatch/recovery_notes.h"
#include "input-service/x11/devices/virtual_seat.h"
#include "input-service/x11/screen_queries.h"
#include "spdlog/spdlog.h"

namespace backseat::x11 {
namespace {

constexpr const char* kMarkerTitle = "Backseat input service";
// Less than the supervisor gives a service to stop.
constexpr Duration kPatienceForWatchdog = std::chrono::seconds(4);
// For a process that has left the X server to end.
constexpr Duration kPatienceForExit = std::chrono::milliseconds(100);
constexpr Duration kBetweenSpawns = std::chrono::seconds(1);

bool PollUntil(const std::function<bool()>& done, Duration patience) {
  const Instant deadline = SystemClock().Now() + patience;
  while (!done()) {
    if (SystemClock().Now() >= deadline) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  return true;
}

void TellWatchdog(const Connection& x, xcb_window_t watchdog, const char* type) {
  xcb_client_message_event_t message{};
  message.response_type = XCB_CLIENT_MESSAGE;
  message.format = 32;
  message.window = watchdog;
  message.type = x.Atom(type);
  SendEvent(x, watchdog, message);
  xcb_flush(x.get());
}

}  // namespace

bool IsServiceMarker(const TopLevel& window) { return window.ours && window.title == kMarkerTitle; }

bool IsSuspended(int32_t pid) {
  const std::string stat = ReadFile(absl::StrCat("/proc/", pid, "/stat")).value_or("");
  // The state follows the name, which may hold any character.
  const size_t name_end = stat.rfind(") ");
  return name_end != std::string::npos && stat[name_end + 2] == 'T';
}

xcb_window_t WatchdogWindow(const Connection& x) {
  const auto owner = x.Await(xcb_get_selection_owner_reply,
                             xcb_get_selection_owner(x.get(), x.Atom(kWatchdogSelection)));
  return owner ? owner->owner : XCB_NONE;
}

absl::Status AwaitWatchdog(const Connection& x) {
  if (PollUntil([&] { return WatchdogWindow(x) != XCB_NONE; }, kPatienceForWatchdog)) {
    return absl::OkStatus();
  }
  return absl::UnavailableError("the watchdog, which virtual devices need, has not started");
}

WatchdogLink::WatchdogLink(std::unique_ptr<Connection> x)
    : x_(std::move(x)), marker_(CreateInputWindow(*x_)) {
  std::error_code unknown;
  const std::string notes = std::filesystem::absolute(kRecoveryNotesFile, unknown);
  xcb_change_property(x_->get(), XCB_PROP_MODE_REPLACE, marker_, x_->Atom(kNotesProperty),
                      XCB_ATOM_STRING, 8, static_cast<uint32_t>(notes.size()), notes.data());
  SetTitle(*x_, marker_, kMarkerTitle);
  xcb_xfixes_select_selection_input(x_->get(), marker_, x_->Atom(kWatchdogSelection),
                                    XCB_XFIXES_SELECTION_EVENT_MASK_SELECTION_WINDOW_DESTROY |
                                        XCB_XFIXES_SELECTION_EVENT_MASK_SELECTION_CLIENT_CLOSE);
  Summon();
  const int lost =
      xcb_get_extension_data(x_->get(), &xcb_xfixes_id)->first_event + XCB_XFIXES_SELECTION_NOTIFY;
  reader_.emplace(*x_, [this, lost](const xcb_generic_event_t& event) {
    if (event.response_type != lost) return;
    std::this_thread::sleep_until(spawned_ + kBetweenSpawns);
    Summon();
  });
}

WatchdogLink::~WatchdogLink() {
  reader_.reset();
  const xcb_window_t watchdog = WatchdogWindow(*x_);
  const Process process = Owners(*x_).Of(watchdog);
  xcb_destroy_window(x_->get(), marker_);
  if (watchdog == XCB_NONE) return;
  TellWatchdog(*x_, watchdog, kServiceStopped);
  if (const std::optional<int32_t> app = VirtualSeat::FindDependentApp(*x_)) {
    spdlog::info("the virtual devices stay while process {} runs, whose Qt would crash", *app);
    return;
  }
  const auto dealt_with = [&] {
    return WatchdogWindow(*x_) != watchdog ||
           std::ranges::any_of(ScanTopLevels(*x_), IsServiceMarker);
  };
  if (!PollUntil(dealt_with, kPatienceForWatchdog) || WatchdogWindow(*x_) == watchdog) return;
  PollUntil([&] { return StartTicks(process.pid) == 0; }, kPatienceForExit);
}

void WatchdogLink::Summon() {
  if (const xcb_window_t watchdog = WatchdogWindow(*x_); watchdog != XCB_NONE) {
    TellWatchdog(*x_, watchdog, kServiceStarted);
    return;
  }
  spawned_ = SystemClock().Now();
  const absl::StatusOr<pid_t> pid =
      Spawn({{kWatchdogName}, ChildProcess::Tie::kDetached, "/proc/self/exe"});
  if (!pid.ok()) {
    spdlog::warn("there is no watchdog, so no virtual devices: {}", pid.status().ToString());
    return;
  }
  std::thread([pid = *pid] {
    while (waitpid(pid, nullptr, 0) < 0 && errno == EINTR) {
    }
  }).detach();
}

}  // namespace backseat::x11
