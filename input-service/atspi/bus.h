#pragma once

#include <systemd/sd-bus.h>

#include <cstdint>
#include <functional>
#include <list>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "common/base/clock.h"

namespace backseat::atspi {

struct BusObject {
  std::string name;
  std::string path;
  bool operator==(const BusObject&) const = default;
};

// Reads a reply or a signal from front to back. What is not of the expected
// type reads as zero or empty, since apps send what they like.
class Message {
 public:
  explicit Message(sd_bus_message* message) : message_(message) {}

  bool ok() const { return sd_bus_message_is_method_error(message_, nullptr) == 0; }
  std::string sender() const;
  std::string path() const;

  // Of any integer type, or a boolean.
  int64_t Integer();
  double Double();
  // A string or an object path.
  std::string String();
  // The struct (so), by which AT-SPI refers to an element.
  BusObject Object();
  // Runs `read` inside the next struct, variant or dictionary entry.
  void Inside(const std::function<void()>& read);
  // Runs `read` for each item of the next array. It must consume the item.
  void Each(const std::function<void()>& read);

 private:
  char NextType(const char** contents = nullptr);
  void Skip();

  sd_bus_message* message_;
};

// A D-Bus connection on which calls are queued, then all answered in one go.
// For one thread at a time.
class Bus {
 public:
  using Handler = std::function<void(Message&)>;

  // None waits for the other side.
  static absl::StatusOr<std::unique_ptr<Bus>> OpenSession();
  static absl::StatusOr<std::unique_ptr<Bus>> Open(const std::string& address);
  // Straight to an app, with no daemon between.
  static absl::StatusOr<std::unique_ptr<Bus>> OpenPeer(const std::string& address);

  Bus(const Bus&) = delete;
  Bus& operator=(const Bus&) = delete;
  ~Bus();

  // The handler runs inside Finish, also for an error, and may queue more calls.
  template <typename... Arguments>
  void Call(const BusObject& object, const char* interface, const char* method, Handler handler,
            const char* signature = "", Arguments... arguments) {
    sd_bus_message* call = NewCall(object, interface, method);
    if (call != nullptr && sd_bus_message_append(call, signature, arguments...) < 0) {
      call = sd_bus_message_unref(call);
    }
    Send(call, std::move(handler));
  }
  // The handler runs, inside the variant, only if there is such a property.
  void Get(const BusObject& object, const char* interface, const char* property, Handler handler);

  // Runs handlers until no call is left. After a failure, no queued handler runs
  // any more: DeadlineExceeded, or Unavailable if the connection is lost.
  absl::Status Finish(Instant deadline);
  // Returns once every queued call has left, whether or not it is answered.
  absl::Status Flush(Instant deadline);

  // The handler runs inside Finish and Listen for each signal that fits the rule.
  void Match(const std::string& rule, Handler handler);
  // Handles signals until some have come, `wake_fd` is readable, or the deadline.
  absl::Status Listen(Instant deadline, int wake_fd);

  // Gives each later call a last argument: this end of the socket. The peer then holds the
  // connection open for as long as it runs the call, whatever becomes of this process. Call it
  // after the first answer.
  void OutliveCalls();

  bool connected() const { return sd_bus_is_open(bus_) > 0; }

 private:
  struct Pending {
    Bus* bus = nullptr;
    Handler handler;
    sd_bus_slot* slot = nullptr;
    std::list<Pending>::iterator self;
  };

  explicit Bus(sd_bus* bus) : bus_(bus) {}
  static absl::StatusOr<std::unique_ptr<Bus>> Connect(const std::string& address, bool daemon);
  static int OnReply(sd_bus_message* reply, void* data, sd_bus_error* error);
  static int OnSignal(sd_bus_message* signal, void* data, sd_bus_error* error);

  sd_bus_message* NewCall(const BusObject& object, const char* interface, const char* method);
  // Drops a null call, which could not be formed from what an app gave us.
  void Send(sd_bus_message* call, Handler handler);
  absl::Status RunUntil(const std::function<bool()>& done, Instant deadline);
  void Wait(Instant deadline, int wake_fd);
  void DropPending();

  sd_bus* bus_;
  bool sends_socket_ = false;
  std::list<Pending> pending_;
  std::list<Handler> matches_;
};

}  // namespace backseat::atspi
