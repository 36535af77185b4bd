#include "input-service/atspi/bus_locator.h"

#include <spdlog/spdlog.h>

#include <cstdlib>

#include "absl/strings/str_cat.h"

namespace backseat::atspi {
namespace {

// The session bus may have to start the launcher, and that its own daemon.
constexpr Duration kLaunchTime = std::chrono::seconds(5);

}  // namespace

BusLocator::BusLocator() : thread_([this] { Run(); }) {}

BusLocator::~BusLocator() {
  stopping_ = true;
  wakeup_.Signal();
  thread_.join();
}

absl::StatusOr<std::string> BusLocator::Address(Instant deadline) {
  // Toolkits heed it before all else.
  // NOLINTNEXTLINE(concurrency-mt-unsafe): nothing here changes the environment.
  if (const char* given = std::getenv("AT_SPI_BUS_ADDRESS"); given != nullptr && *given != '\0') {
    return given;
  }
  std::unique_lock lock(mutex_);
  published_.wait_until(lock, deadline, [&] { return address_.has_value(); });
  return address_.value_or(
      absl::UnavailableError("the accessibility bus is still starting; observe again"));
}

void BusLocator::Run() {
  while (!stopping_) {
    if (const absl::Status ended = Follow(); !ended.ok()) {
      Publish(ended);
      wakeup_.Wait(kRetryMilliseconds);
    }
  }
}

absl::Status BusLocator::Follow() {
  const auto no_session = [](const absl::Status& why) {
    return absl::UnavailableError(
        absl::StrCat("the D-Bus session bus cannot be reached (", why.message(),
                     "); start Backseat with the desktop's DBUS_SESSION_BUS_ADDRESS"));
  };
  const auto opened = Bus::OpenSession();
  if (!opened.ok()) return no_session(opened.status());
  Bus& session = **opened;

  bool launcher_left = false;
  session.Match(
      "type='signal',sender='org.freedesktop.DBus',member='NameOwnerChanged',arg0='org.a11y.Bus'",
      [&](Message& signal) {
        signal.String();
        launcher_left |= !signal.String().empty();
      });
  const BusObject launcher{"org.a11y.Bus", "/org/a11y/bus"};
  std::string address;
  session.Call(
      launcher, "org.freedesktop.DBus.Properties", "Set", [](Message&) {}, "ssv", "org.a11y.Status",
      "IsEnabled", "b", 1);
  session.Call(launcher, "org.a11y.Bus", "GetAddress",
               [&](Message& reply) { address = reply.String(); });
  if (const absl::Status status = session.Finish(SystemClock().Now() + kLaunchTime); !status.ok()) {
    return no_session(status);
  }
  if (address.empty()) {
    return absl::UnavailableError("the session has no accessibility bus; install at-spi2-core");
  }
  Publish(address);

  while (!stopping_ && !launcher_left) {
    const absl::Status status = session.Listen(Instant::max(), wakeup_.fd());
    if (!status.ok()) return no_session(status);
  }
  return absl::UnavailableError("the accessibility bus is restarting; observe again");
}

void BusLocator::Publish(absl::StatusOr<std::string> address) {
  const std::scoped_lock lock(mutex_);
  if (address_ != address && !stopping_) {
    if (address.ok()) {
      spdlog::info("accessibility is on");
    } else {
      spdlog::warn("no element trees: {}", std::string(address.status().message()));
    }
  }
  address_ = std::move(address);
  published_.notify_all();
}

}  // namespace backseat::atspi
