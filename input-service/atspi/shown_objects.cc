#include "input-service/atspi/shown_objects.h"

#include <algorithm>

#include "common/base/status_macros.h"
#include "input-service/atspi/reference.h"

namespace backseat::atspi {
namespace {

constexpr size_t kRemembered = 1024;
// A menu is announced last, or nearly so.
constexpr size_t kMostOfOneApp = 16;

}  // namespace

ShownObjects::ShownObjects(BusLocator& locator)
    : locator_(locator), thread_([this] {
        while (!Listen().ok() && !stopping_) wakeup_.Wait(kRetryMilliseconds);
      }) {}

ShownObjects::~ShownObjects() {
  stopping_ = true;
  wakeup_.Signal();
  thread_.join();
}

std::vector<BusObject> ShownObjects::Of(const std::string& app_name) {
  const std::scoped_lock lock(mutex_);
  std::vector<BusObject> objects;
  for (auto each = shown_.rbegin(); each != shown_.rend() && objects.size() < kMostOfOneApp;
       ++each) {
    if (each->name == app_name) objects.insert(objects.begin(), *each);
  }
  return objects;
}

absl::Status ShownObjects::Listen() {
  ASSIGN_OR_RETURN(const std::string address,
                   locator_.Address(SystemClock().Now() + std::chrono::seconds(1)));
  ASSIGN_OR_RETURN(const std::unique_ptr<Bus> bus, Bus::Open(address));
  bus->Match(
      "type='signal',interface='org.a11y.atspi.Event.Object',member='StateChanged',arg0='showing'",
      [this](Message& event) {
        const BusObject object{event.sender(), event.path()};
        event.String();
        const std::scoped_lock lock(mutex_);
        std::erase(shown_, object);
        if (event.Integer() != 0) shown_.push_back(object);
        if (shown_.size() > kRemembered) shown_.pop_front();
      });
  RegisterEvent(*bus, "object:state-changed:showing");
  while (!stopping_) RETURN_IF_ERROR(bus->Listen(Instant::max(), wakeup_.fd()));
  return absl::OkStatus();
}

}  // namespace backseat::atspi
