#include "common/linux/saver_services.h"

#include <systemd/sd-bus.h>

#include <algorithm>
#include <string>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "common/base/clock.h"

namespace backseat {
namespace {

constexpr Duration kPatienceAtStart = std::chrono::milliseconds(500);
constexpr uint64_t kWaitMicroseconds = 10'000;

}  // namespace

// Its interface has its name, and its object's path is made of that.
struct SaverServices::Service {
  std::string name;
  bool active = false;
  bool answered = false;

  void Follow(sd_bus* bus) {
    const std::string changes =
        absl::StrCat("type='signal',interface='", name, "',member='ActiveChanged'");
    const std::string owners = absl::StrCat(
        "type='signal',sender='org.freedesktop.DBus',member='NameOwnerChanged',arg0='", name, "'");
    sd_bus_add_match_async(bus, nullptr, changes.c_str(), OnState, nullptr, this);
    sd_bus_add_match_async(bus, nullptr, owners.c_str(), OnNewOwner, nullptr, this);
    Ask(bus);
  }

  void Ask(sd_bus* bus) {
    const std::string path = "/" + absl::StrReplaceAll(name, {{".", "/"}});
    sd_bus_message* call = nullptr;
    if (sd_bus_message_new_method_call(bus, &call, name.c_str(), path.c_str(), name.c_str(),
                                       "GetActive") < 0) {
      return;
    }
    // A question must not start a screen saver.
    sd_bus_message_set_auto_start(call, 0);
    sd_bus_call_async(bus, nullptr, call, OnState, this, 0);
    sd_bus_message_unref(call);
  }

  static int OnState(sd_bus_message* message, void* data, sd_bus_error* /*error*/) {
    auto& service = *static_cast<Service*>(data);
    if (int active = 0; sd_bus_message_read(message, "b", &active) > 0) {
      service.active = active != 0;
    }
    service.answered = true;
    return 0;
  }

  static int OnNewOwner(sd_bus_message* message, void* data, sd_bus_error* /*error*/) {
    auto& service = *static_cast<Service*>(data);
    service.active = false;
    service.Ask(sd_bus_message_get_bus(message));
    return 0;
  }
};

SaverServices::SaverServices()
    : services_{{"org.freedesktop.ScreenSaver"},
                {"org.gnome.ScreenSaver"},
                {"org.cinnamon.ScreenSaver"},
                {"org.mate.ScreenSaver"},
                {"org.xfce.ScreenSaver"}} {
  if (sd_bus_open_user(&bus_) < 0) return;
  for (Service& service : services_) service.Follow(bus_);
  const Instant deadline = SystemClock().Now() + kPatienceAtStart;
  while (!std::ranges::all_of(services_, &Service::answered) && SystemClock().Now() < deadline) {
    const int progress = sd_bus_process(bus_, nullptr);
    if (progress < 0) return;
    if (progress == 0) sd_bus_wait(bus_, kWaitMicroseconds);
  }
}

SaverServices::~SaverServices() { sd_bus_close_unref(bus_); }

bool SaverServices::AnyIsActive() {
  const std::scoped_lock lock(mutex_);
  while (bus_ != nullptr && sd_bus_process(bus_, nullptr) > 0) {
  }
  return std::ranges::any_of(services_, &Service::active);
}

}  // namespace backseat
