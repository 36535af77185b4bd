#pragma once

#include <functional>

#include "wayland-proxy/relay/relay.h"

namespace backseat::proxy {

// The app's objects for one kind of device. It may have several, and each gets every event.
class Devices {
 public:
  // The app is offered the device even while the compositor has none, since the agent has one.
  // `added` is told of each new object.
  Devices(Relay& relay, wl_seat_capability capability, const char* request,
          std::function<void(Object&)> added);

  void Tell(std::string_view event, const Args& args = {});
  const std::vector<ObjectPtr>& All();

 private:
  Relay& relay_;
  std::vector<ObjectPtr> objects_;
};

// Call it before any Devices is made.
void OfferDevices(Relay& relay);

// What the pointer and the keyboard tell of the person.
class PersonListener {
 public:
  virtual ~PersonListener() = default;
  // They have come to the app, or pressed or turned something in it. The event follows.
  virtual void OnPerson() = 0;
  // They have gone to another app.
  virtual void OnPersonLeft() = 0;
  // Whether a batch is at work.
  virtual bool IsVisited() const = 0;
  virtual void OnChanged() = 0;
};

}  // namespace backseat::proxy
