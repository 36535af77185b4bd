#include "input-service/atspi/bus.h"

#include <poll.h>

#include <array>

#include "common/base/clock.h"

namespace backseat::atspi {
namespace {

std::string OrEmpty(const char* text) { return text != nullptr ? text : ""; }

template <typename T>
T ReadBasic(sd_bus_message* message, char type) {
  T value{};
  sd_bus_message_read_basic(message, type, static_cast<void*>(&value));
  return value;
}

absl::Status Lost() { return absl::UnavailableError("the D-Bus connection was lost"); }

}  // namespace

std::string Message::sender() const { return OrEmpty(sd_bus_message_get_sender(message_)); }
std::string Message::path() const { return OrEmpty(sd_bus_message_get_path(message_)); }

char Message::NextType(const char** contents) {
  char type = 0;
  return ok() && sd_bus_message_peek_type(message_, &type, contents) > 0 ? type : '\0';
}

void Message::Skip() { sd_bus_message_skip(message_, nullptr); }

int64_t Message::Integer() {
  switch (const char type = NextType()) {
    case SD_BUS_TYPE_BOOLEAN:
    case SD_BUS_TYPE_INT32:
      return ReadBasic<int32_t>(message_, type);
    case SD_BUS_TYPE_UINT32:
      return ReadBasic<uint32_t>(message_, type);
    default:
      Skip();
      return 0;
  }
}

double Message::Double() {
  if (NextType() == SD_BUS_TYPE_DOUBLE) return ReadBasic<double>(message_, SD_BUS_TYPE_DOUBLE);
  return static_cast<double>(Integer());
}

std::string Message::String() {
  const char type = NextType();
  if (type == SD_BUS_TYPE_STRING || type == SD_BUS_TYPE_OBJECT_PATH) {
    return OrEmpty(ReadBasic<const char*>(message_, type));
  }
  Skip();
  return "";
}

BusObject Message::Object() {
  BusObject object;
  Inside([&] {
    object.name = String();
    object.path = String();
  });
  return object;
}

void Message::Inside(const std::function<void()>& read) {
  const char* contents = nullptr;
  const char type = NextType(&contents);
  if (contents == nullptr || sd_bus_message_enter_container(message_, type, contents) <= 0) {
    Skip();
    return;
  }
  read();
  while (NextType() != '\0' && sd_bus_message_skip(message_, nullptr) > 0) {
  }
  sd_bus_message_exit_container(message_);
}

void Message::Each(const std::function<void()>& read) {
  Inside([&] {
    while (NextType() != '\0') read();
  });
}

absl::StatusOr<std::unique_ptr<Bus>> Bus::OpenSession() {
  sd_bus* bus = nullptr;
  if (const int result = sd_bus_open_user(&bus); result < 0) {
    return absl::UnavailableError(std::system_category().message(-result));
  }
  return std::unique_ptr<Bus>(new Bus(bus));
}

absl::StatusOr<std::unique_ptr<Bus>> Bus::Open(const std::string& address) {
  return Connect(address, true);
}

absl::StatusOr<std::unique_ptr<Bus>> Bus::OpenPeer(const std::string& address) {
  return Connect(address, false);
}

absl::StatusOr<std::unique_ptr<Bus>> Bus::Connect(const std::string& address, bool daemon) {
  // Addresses come from other programs, and sd-bus has kinds that run a command.
  if (!address.starts_with("unix:") || address.find(';') != std::string::npos) {
    return absl::UnavailableError("its address is not that of a unix socket");
  }
  sd_bus* raw = nullptr;
  int result = sd_bus_new(&raw);
  std::unique_ptr<Bus> bus(new Bus(raw));
  if (result >= 0) result = sd_bus_set_address(raw, address.c_str());
  if (result >= 0) result = sd_bus_set_bus_client(raw, daemon ? 1 : 0);
  if (result >= 0) result = sd_bus_negotiate_fds(raw, daemon ? 0 : 1);
  if (result >= 0) result = sd_bus_start(raw);
  if (result >= 0) return bus;
  const std::string why = std::system_category().message(-result);
  return result == -EACCES ? absl::PermissionDeniedError(why) : absl::UnavailableError(why);
}

Bus::~Bus() {
  DropPending();
  sd_bus_close_unref(bus_);
}

sd_bus_message* Bus::NewCall(const BusObject& object, const char* interface, const char* method) {
  sd_bus_message* call = nullptr;
  sd_bus_message_new_method_call(bus_, &call, object.name.c_str(), object.path.c_str(), interface,
                                 method);
  return call;
}

void Bus::OutliveCalls() { sends_socket_ = sd_bus_can_send(bus_, SD_BUS_TYPE_UNIX_FD) > 0; }

void Bus::Send(sd_bus_message* call, Handler handler) {
  if (call != nullptr && sends_socket_) sd_bus_message_append(call, "h", sd_bus_get_fd(bus_));
  if (call == nullptr) return;
  Pending& pending = pending_.emplace_back(Pending{.bus = this, .handler = std::move(handler)});
  pending.self = std::prev(pending_.end());
  if (sd_bus_call_async(bus_, &pending.slot, call, &OnReply, &pending, UINT64_MAX) < 0) {
    pending_.pop_back();
  }
  sd_bus_message_unref(call);
}

int Bus::OnReply(sd_bus_message* reply, void* data, sd_bus_error* /*error*/) {
  auto* pending = static_cast<Pending*>(data);
  const Handler handler = std::move(pending->handler);
  sd_bus_slot_unref(pending->slot);
  pending->bus->pending_.erase(pending->self);
  Message message(reply);
  handler(message);
  return 1;
}

int Bus::OnSignal(sd_bus_message* signal, void* data, sd_bus_error* /*error*/) {
  Message message(signal);
  (*static_cast<Handler*>(data))(message);
  return 0;
}

void Bus::Get(const BusObject& object, const char* interface, const char* property,
              Handler handler) {
  Call(
      object, "org.freedesktop.DBus.Properties", "Get",
      [handler = std::move(handler)](Message& reply) { reply.Inside([&] { handler(reply); }); },
      "ss", interface, property);
}

void Bus::Match(const std::string& rule, Handler handler) {
  sd_bus_add_match_async(bus_, nullptr, rule.c_str(), &OnSignal, nullptr,
                         &matches_.emplace_back(std::move(handler)));
}

void Bus::Wait(Instant deadline, int wake_fd) {
  std::array<pollfd, 2> fds = {
      pollfd{sd_bus_get_fd(bus_), static_cast<int16_t>(sd_bus_get_events(bus_)), 0},
      pollfd{wake_fd, POLLIN, 0}};
  poll(fds.data(), fds.size(), PollTimeout(deadline));
}

absl::Status Bus::Finish(Instant deadline) {
  return RunUntil([this] { return pending_.empty(); }, deadline);
}

absl::Status Bus::Flush(Instant deadline) {
  return RunUntil(
      [this] {
        uint64_t unsent = 0;
        sd_bus_get_n_queued_write(bus_, &unsent);
        return unsent == 0;
      },
      deadline);
}

absl::Status Bus::RunUntil(const std::function<bool()>& done, Instant deadline) {
  while (!done() && connected()) {
    if (SystemClock().Now() >= deadline) {
      DropPending();
      return absl::DeadlineExceededError("no answer in time");
    }
    const int progress = sd_bus_process(bus_, nullptr);
    if (progress < 0) sd_bus_close(bus_);
    if (progress == 0) Wait(deadline, -1);
  }
  DropPending();
  return connected() ? absl::OkStatus() : Lost();
}

absl::Status Bus::Listen(Instant deadline, int wake_fd) {
  // Bounded, so that a flood of signals cannot keep the caller from its other duties.
  constexpr int kMostAtOnce = 1000;
  int progress = sd_bus_process(bus_, nullptr);
  if (progress == 0) Wait(deadline, wake_fd);
  for (int i = 0; i < kMostAtOnce && progress >= 0; ++i) {
    progress = sd_bus_process(bus_, nullptr);
    if (progress == 0) break;
  }
  return progress >= 0 && connected() ? absl::OkStatus() : Lost();
}

void Bus::DropPending() {
  for (const Pending& pending : pending_) sd_bus_slot_unref(pending.slot);
  pending_.clear();
}

}  // namespace backseat::atspi
