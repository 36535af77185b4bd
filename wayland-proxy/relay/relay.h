#pragma once

#include <functional>
#include <map>
#include <set>
#include <unordered_map>

#include "wayland-proxy/relay/message.h"
#include "wayland-proxy/relay/poller.h"

namespace backseat::proxy {

// Requests that the compositor is to get later, if ever: the last of each kind for each object.
struct Backlog {
  struct Request {
    ObjectPtr target;
    const wl_message* message;
    Args args;
  };
  std::vector<Request> requests;
};

// A message on its way. Hooks may change its arguments, or drop it.
struct Call {
  Object& target;
  Args args;
  bool dropped = false;
  // Where a request is to wait, if not where those about its objects do.
  std::shared_ptr<Backlog> backlog = nullptr;

  Arg& operator[](size_t index) { return args[index]; }
  template <typename T>
  T& Self() {
    return target.As<T>();
  }
};

// Passes messages between one connection of an app and its own connection to the compositor.
//
// It keeps a table of objects for each side, so the proxy can have objects of its own on either. A
// message that is about an object which the other side lacks goes no further, and nor do the
// objects that it makes.
//
// libwayland's own connections are of no use here: when the peer is slow, those of 1.21 fail rather
// than queue.
class Relay {
 public:
  using Hook = std::function<void(Call&)>;

  Relay(const Clock& clock, UniqueFd app, UniqueFd compositor);

  // Hooks run in the order of these calls, until one drops the message.
  void OnRequest(const wl_interface& type, std::string_view name, Hook hook);
  void OnEvent(const wl_interface& type, std::string_view name, Hook hook);

  // A request to the compositor, and an event to the app. Each does nothing if that side lacks an
  // object, or the object's version lacks the message.
  void Ask(Object& object, std::string_view name, Args args = {});
  void Tell(Object& object, std::string_view name, Args args = {});

  // Sends what has waited.
  void Replay(Backlog backlog);

  // A wl_callback of the proxy's own, for a request that takes one.
  static ObjectPtr Callback(std::function<void()> done);
  // Ends an object that has no destructor, such as a callback that is done.
  void Retire(Object& object);
  // Leaves the app's object without a counterpart, and returns that as one of the proxy's own.
  ObjectPtr TakeOver(Object& object);
  // Ends the connection, as a compositor does after a protocol error.
  void Fail(const std::string& why);

  Object& display() { return *display_; }
  bool closed() const { return app_.closed() || real_.closed(); }

  // Meanwhile the compositor's events wait.
  void HoldEvents(Instant until) { held_until_ = until; }
  void Watch(Poller& poller);
  // Relays what has come from that side.
  void ReadRequests();
  void ReadEvents();
  void Flush();

 private:
  // The objects that one side knows.
  struct Side {
    // libwayland takes as a new id only a freed one, or the next that was never used.
    uint32_t Add(const ObjectPtr& object);
    void Remove(uint32_t id);
    ObjectPtr Find(uint32_t id) const;

    // Where the ids begin that the proxy gives out, and where they end.
    uint32_t first_id;
    uint32_t next_id = first_id;
    std::set<uint32_t> freed = {};
    std::unordered_map<uint32_t, ObjectPtr> objects = {};
  };

  void Read(wayland::Channel& from, bool requests);
  // Each returns what is wrong with the message, if anything.
  const char* Handle(wayland::Channel& from, bool is_request, const Header& header,
                     std::string_view body);
  const char* Resolve(bool is_request, const wl_message& message, Call& call);
  const char* Create(bool is_request, const wl_interface* type, Call& call, Arg& arg);
  // False if it need not wait.
  bool Defer(const wl_message& message, Call& call);
  void Send(bool is_request, Object& object, const wl_message& message, Args args);

  const Clock& clock_;
  wayland::Channel app_;
  wayland::Channel real_;
  Side app_side_;
  Side real_side_;
  const ObjectPtr display_ = std::make_shared<Object>(wl_display_interface, 1);
  std::unordered_map<const wl_message*, std::vector<Hook>> hooks_;
  Instant held_until_;
};

}  // namespace backseat::proxy
