#pragma once

#include <condition_variable>
#include <list>
#include <mutex>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "backseat/v1/ask.pb.h"
#include "common/base/cancellation.h"
#include "coordinator/watch/events/event_hub.h"

namespace backseat {

// The questions that wait for a person, and those that ended lately. Each ends once. Thread-safe.
class AskTable {
 public:
  AskTable(EventHub& events, const Clock& clock) : events_(events), clock_(clock) {}

  // Gives the id. A repeat of a request for help gives that of the first.
  absl::StatusOr<std::string> Open(v1::Ask ask, Duration lifetime);

  // Oldest first.
  std::vector<v1::Ask> Select(const std::function<bool(const v1::Ask&)>& wanted, bool with_picture);

  // Gives it once it has ended, or as it is at the deadline or at a cancel. One that was forgotten
  // counts as withdrawn.
  v1::Ask Await(const std::string& id, const Cancellation& cancellation, Instant deadline);

  // Does nothing to one that has ended. Gives it as it is then.
  v1::Ask End(const std::string& id, v1::AskState state, const std::string& by = "",
              const std::string& note = "");
  void EndHelp(const std::string& by, const std::string& note);
  void WithdrawAll();

  // After a yes to an approval, its action says whether that has held.
  void Settle(const std::string& id, v1::AskState state);
  v1::Ask AwaitSettled(const std::string& id, const Cancellation& cancellation, Instant deadline);

  // Times asks out, and forgets old ones. Call it often.
  void Sweep();

 private:
  struct Entry {
    v1::Ask ask;
    // When it times out; and once it has ended, when it is forgotten.
    Instant until;
    bool settled = false;

    bool waits() const { return ask.state() == v1::ASK_STATE_WAITING; }
  };

  // These need the mutex.
  Entry* Find(const std::string& id);
  v1::Ask Snapshot(const std::string& id);
  void Close(Entry& entry, v1::AskState state, const std::string& by, const std::string& note);
  void Announce(const v1::Ask& ask);
  void Expire();

  EventHub& events_;
  const Clock& clock_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::list<Entry> entries_;
};

}  // namespace backseat
