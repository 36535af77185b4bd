#include "coordinator/api/event_calls.h"

#include <atomic>
#include <future>
#include <optional>
#include <utility>
#include <vector>

#include "common/base/status_macros.h"

namespace backseat {
namespace {

// A caller's rights are also asked about before each event.
constexpr Duration kRightsInterval = std::chrono::milliseconds(500);

// The tag of an operation.
using Completion = std::function<void(bool ok)>;

}  // namespace

// The thread of the completions only sets its flags. The rest is for the pump.
class EventCalls::OneCall final {
 public:
  OneCall(EventCalls& owner, std::function<void()> wake) : owner_(owner), wake_(std::move(wake)) {}

  void Await() {
    context_.AsyncNotifyWhenDone(&on_end_);
    grpc::ServerCompletionQueue* queue = owner_.completions_.get();
    owner_.service_.RequestWatchEvents(&context_, &request_, &writer_, queue, queue, &on_start_);
  }

  bool done() const { return finished_ && ended_ && !writing_; }

  void Step(bool closing, bool checks_rights) {
    if (!is_open_ || writing_ || finished_) return;
    if (opening_.valid()) opening_.get();
    const absl::Status end = opened_.ok() ? WriteNext(closing, checks_rights) : opened_;
    if (end.ok()) return;
    finished_ = true;
    stream_.reset();
    admission_.reset();
    writing_ = true;
    writer_.Finish(owner_.hooks_.conclude(context_, end, SystemClock().Now() - start_),
                   &on_written_);
  }

 private:
  void Begin() {
    start_ = SystemClock().Now();
    owner_.AwaitCall();
    const std::scoped_lock lock(owner_.mutex_);
    opening_ = std::async(std::launch::async, [this] {
      opened_ = Open();
      const std::scoped_lock assigned(owner_.mutex_);
      is_open_ = true;
      wake_();
    });
  }

  absl::Status Open() {
    ASSIGN_OR_RETURN(admission_, owner_.hooks_.admit(context_, request_));
    ASSIGN_OR_RETURN(stream_, owner_.streams_.Open(admission_->caller, wake_));
    return absl::OkStatus();
  }

  absl::Status WriteNext(bool closing, bool checks_rights) {
    if (ended_ || failed_) return absl::CancelledError("the caller has gone");
    if (closing) return absl::UnavailableError("the server is stopping");
    std::optional<v1::WatchEventsResponse> next = stream_->queue->Pop();
    if (next || checks_rights) RETURN_IF_ERROR(stream_->caller.StillValid());
    if (!next) return absl::OkStatus();
    message_ = *std::move(next);
    writing_ = true;
    writer_.Write(message_, &on_written_);
    return absl::OkStatus();
  }

  EventCalls& owner_;
  const std::function<void()> wake_;
  grpc::ServerContext context_;
  v1::WatchEventsRequest request_;
  grpc::ServerAsyncWriter<v1::WatchEventsResponse> writer_{&context_};
  Completion on_start_ = [this](bool ok) {
    if (ok) Begin();
  };
  Completion on_written_ = [this](bool ok) {
    if (!ok) failed_ = true;
    writing_ = false;
  };
  Completion on_end_ = [this](bool /*ok*/) { ended_ = true; };
  Instant start_;
  absl::Status opened_;
  std::optional<Admission> admission_;
  std::shared_ptr<const EventStream> stream_;
  v1::WatchEventsResponse message_;
  bool finished_ = false;
  std::atomic<bool> is_open_ = false;
  std::atomic<bool> writing_ = false;
  std::atomic<bool> failed_ = false;
  std::atomic<bool> ended_ = false;
  // Last, because its destructor waits for the thread that writes the others.
  std::future<void> opening_;
};

// Wakes the pump. gRPC and the queues may ring a moment longer than that lasts.
struct EventCalls::Bell {
  void Ring() {
    const std::scoped_lock lock(mutex);
    if (pump != nullptr) pump->Poke();
  }

  void Attach(Worker* worker) {
    const std::scoped_lock lock(mutex);
    pump = worker;
  }

  std::mutex mutex;
  Worker* pump = nullptr;
};

EventCalls::EventCalls(ServiceWithEvents& service, Hooks hooks, EventStreams& streams,
                       Cancellation closing)
    : service_(service),
      hooks_(std::move(hooks)),
      streams_(streams),
      closing_(std::move(closing)),
      bell_(std::make_shared<Bell>()),
      pump_([this](const Worker& worker) { Pump(worker); }),
      waking_(closing_.OnCancel([this] { pump_.Poke(); })) {
  bell_->Attach(&pump_);
}

EventCalls::~EventCalls() {
  bell_->Attach(nullptr);
  Close();
}

void EventCalls::Close() {
  if (!completer_.joinable()) return;
  completions_->Shutdown();
  completer_.join();
}

void EventCalls::AddTo(grpc::ServerBuilder& builder) {
  // So the threads of the other methods go on reading the connections.
  completions_ = builder.AddCompletionQueue(/*is_frequently_polled=*/false);
}

void EventCalls::Start() {
  // Before the thread starts, since the thread sanitizer cannot see the locks of gRPC's queue.
  AwaitCall();
  completer_ = std::thread([this] {
    void* tag = nullptr;
    for (bool ok = false; completions_->Next(&tag, &ok); bell_->Ring()) {
      // A copy, because the pump may drop the call as soon as its flag is set.
      Completion (*static_cast<Completion*>(tag))(ok);
    }
  });
}

void EventCalls::AwaitCall() {
  const std::scoped_lock lock(mutex_);
  calls_.emplace_back(std::make_shared<OneCall>(*this, [bell = bell_] { bell->Ring(); }))->Await();
}

void EventCalls::Pump(const Worker& worker) {
  Instant rights_due;
  while (worker.wanted()) {
    std::unique_lock lock(mutex_);
    std::erase_if(calls_, [](const auto& call) { return call->done(); });
    const std::vector<std::shared_ptr<OneCall>> calls(calls_.begin(), calls_.end());
    lock.unlock();
    const bool checks_rights = SystemClock().Now() >= rights_due;
    if (checks_rights) rights_due = SystemClock().Now() + kRightsInterval;
    for (const auto& call : calls) call->Step(closing_.cancelled(), checks_rights);
    // The last one has yet to come.
    worker.Rest(calls.size() <= 1 ? Duration(std::chrono::hours(1)) : kRightsInterval);
  }
}

}  // namespace backseat
