#pragma once

#include <deque>
#include <thread>

#include "backseat/ipc/v1/input.grpc.pb.h"
#include "input-service/step.h"

namespace backseat {

// The service's end of a Dispatch call, once the batch has come. It listens on a thread of its own,
// so that a cancel, or the loss of the call, wakes the batch.
class Conversation {
 public:
  using Stream = grpc::ServerReaderWriter<ipc::v1::DispatchResponse, ipc::v1::DispatchRequest>;

  explicit Conversation(Stream& stream) : stream_(stream), listener_([this] { Listen(); }) {}
  // Call Next until it gives nothing first.
  ~Conversation() { listener_.join(); }

  const Cancellation& cancellation() const { return cancellation_; }

  // As Dispatcher::Ask.
  std::optional<Halt> Ask(const ipc::v1::GuardQuestion& question, const HaltCheck& must_halt) {
    ipc::v1::DispatchResponse message;
    *message.mutable_question() = question;
    stream_.Write(message);
    std::unique_lock lock(mutex_);
    RETURN_IF_HALTED(must_halt.Wait(heard_, lock, [this] { return !unread_.empty(); }));
    const ipc::v1::GuardAnswer answer = unread_.front().answer();
    unread_.pop_front();
    lock.unlock();
    RETURN_IF_HALTED(must_halt());
    if (answer.reason() == v1::REASON_UNSPECIFIED) return std::nullopt;
    return Halt{answer.reason(), answer.message()};
  }

  // Nothing once the coordinator has said all, or has gone.
  std::optional<ipc::v1::DispatchRequest> Next() {
    std::unique_lock lock(mutex_);
    heard_.wait(lock, [this] { return ended_ || !unread_.empty(); });
    if (unread_.empty()) return std::nullopt;
    ipc::v1::DispatchRequest message = std::move(unread_.front());
    unread_.pop_front();
    return message;
  }

 private:
  void Listen() {
    for (bool open = true; open;) {
      ipc::v1::DispatchRequest message;
      open = stream_.Read(&message);
      if (!open || message.cancel()) cancellation_.Cancel();
      const std::scoped_lock lock(mutex_);
      if (open && !message.cancel()) unread_.push_back(std::move(message));
      ended_ = !open;
      heard_.notify_all();
    }
  }

  Stream& stream_;
  const Cancellation cancellation_;
  std::mutex mutex_;
  std::condition_variable heard_;
  std::deque<ipc::v1::DispatchRequest> unread_;
  bool ended_ = false;
  std::thread listener_;
};

}  // namespace backseat
