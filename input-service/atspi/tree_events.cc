#include "input-service/atspi/tree_events.h"

#include "absl/strings/str_cat.h"
#include "common/base/status_macros.h"
#include "input-service/atspi/atspi_names.h"
#include "input-service/atspi/reference.h"

namespace backseat::atspi {
namespace {

constexpr Duration kLinger = std::chrono::seconds(5);
constexpr Duration kSetUpTime = std::chrono::seconds(2);

}  // namespace

TreeEvents::TreeEvents(BusLocator& locator) : locator_(locator), thread_([this] { Run(); }) {}

TreeEvents::~TreeEvents() {
  {
    const std::scoped_lock lock(mutex_);
    stopping_ = true;
  }
  wakeup_.Signal();
  thread_.join();
}

uint64_t TreeEvents::Version() {
  const std::scoped_lock lock(mutex_);
  return version_;
}

bool TreeEvents::AwaitVersionAfter(int pid, uint64_t version, Instant deadline,
                                   const Cancellation& cancellation) {
  std::unique_lock lock(mutex_);
  if (wanted_until_ <= SystemClock().Now()) wakeup_.Signal();
  wanted_until_ = std::max(wanted_until_, deadline + kLinger);
  const auto has_changed = [&] {
    // A version from the future is one of an earlier run of the service.
    return version > version_ || last_change_[0] > version || last_change_[pid] > version;
  };
  return cancellation.Wait(changed_, lock, has_changed, deadline);
}

std::optional<Instant> TreeEvents::WantedUntil() {
  const std::scoped_lock lock(mutex_);
  if (stopping_ || wanted_until_ <= SystemClock().Now()) return std::nullopt;
  return wanted_until_;
}

void TreeEvents::Note(int pid) {
  const std::scoped_lock lock(mutex_);
  if (pid == 0) last_change_.clear();
  last_change_[pid] = ++version_;
  changed_.notify_all();
}

void TreeEvents::Run() {
  while (true) {
    wakeup_.Clear();
    if (const std::scoped_lock lock(mutex_); stopping_) return;
    if (!WantedUntil()) {
      wakeup_.Wait(-1);
    } else if (!ListenWhileWanted().ok()) {
      wakeup_.Wait(kRetryMilliseconds);
    }
  }
}

absl::Status TreeEvents::ListenWhileWanted() {
  const Instant deadline = SystemClock().Now() + kSetUpTime;
  std::map<std::string, int> pids;
  ASSIGN_OR_RETURN(const std::string address, locator_.Address(deadline));
  // The registry forgets our interest when this closes.
  ASSIGN_OR_RETURN(const std::unique_ptr<Bus> bus, Bus::Open(address));

  const auto on_event = [&](Message& event) {
    const std::string sender = event.sender();
    const auto [known, is_new] = pids.try_emplace(sender, -1);
    // The registry speaks from its root when an app comes or goes.
    if (event.path() == atspi::kRootPath) Note(0);
    if (!is_new) {
      Note(known->second);
      return;
    }
    bus->Call(
        {"org.freedesktop.DBus", "/org/freedesktop/DBus"}, "org.freedesktop.DBus",
        "GetConnectionUnixProcessID",
        [this, &pid = known->second](Message& reply) {
          pid = static_cast<int>(reply.Integer());
          Note(pid);
        },
        "s", sender.c_str());
  };
  for (const char* kind : {"Object", "Window", "Document"}) {
    bus->Match(absl::StrCat("type='signal',interface='org.a11y.atspi.Event.", kind, "'"), on_event);
  }
  for (const char* event :
       {"object:children-changed", "object:property-change", "object:state-changed",
        "object:text-changed", "object:selection-changed", "object:visible-data-changed",
        "window:create", "window:destroy", "document:load-complete"}) {
    RegisterEvent(*bus, event);
  }
  RETURN_IF_ERROR(bus->Finish(deadline));

  Note(0);
  while (const std::optional<Instant> until = WantedUntil()) {
    RETURN_IF_ERROR(bus->Listen(*until, wakeup_.fd()));
    wakeup_.Clear();
  }
  return absl::OkStatus();
}

}  // namespace backseat::atspi
