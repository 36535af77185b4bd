#pragma once

#include <atomic>
#include <future>
#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "coordinator/access/caller.h"
#include "coordinator/journal/recording_store.h"
#include "coordinator/watch/events/event_hub.h"
#include "coordinator/watch/frames/subscription.h"
#include "coordinator/watch/open_streams.h"

namespace backseat {

class Recorder;

// The calls about recordings, and whose each one is. Thread-safe. Requests must be well formed.
class Recordings {
 public:
  struct Tools {
    Services services;
    FrameFeeds& feeds;
    EventHub& events;
    OpenStreams& streams;
    RecordingStore& store;
  };

  Recordings(Tools tools, const Clock& clock) : tools_(tools), clock_(clock) {}
  Recordings(const Recordings&) = delete;
  Recordings& operator=(const Recordings&) = delete;
  ~Recordings() { FinishAll(); }

  absl::StatusOr<v1::Recording> Start(const Caller& caller,
                                      const v1::StartRecordingRequest& request);
  absl::StatusOr<v1::Recording> Stop(const Caller& caller, const std::string& id);
  std::vector<v1::Recording> List(const Caller& caller) const;
  absl::Status Fetch(const Call& call, const v1::FetchRecordingRequest& request,
                     const Sink<v1::FetchRecordingResponse>& sink);
  void Delete(const Caller& caller, const std::string& id);

  // For a server that is stopping. Returns once every file is whole.
  void FinishAll();

 private:
  enum class Wish : uint8_t { kGoOn, kStop, kHungUp, kShutdown };
  struct Run {
    std::atomic<Wish> wish = Wish::kGoOn;
    // The recording's end is stored.
    std::shared_future<void> ended;
    std::future<void> thread;
  };

  absl::StatusOr<v1::Recording> Find(const Caller& caller, const std::string& id) const;
  absl::StatusOr<v1::Recording> StartNew(const Caller& caller,
                                         const v1::StartRecordingRequest& request);
  void Record(Recorder& recorder, const StoredRecording& stored, WallTime start, const Run& run);
  std::shared_ptr<Run> RunOf(const std::string& id);
  void Finish(const std::string& id, Wish wish);
  absl::Status Send(const Call& call, const v1::FetchRecordingRequest& request,
                    const Sink<v1::FetchRecordingResponse>& sink) const;

  const Tools tools_;
  const Clock& clock_;
  // Held throughout a start, which can be slow, so that a repeat finds it. Taken before `mutex_`.
  std::mutex starting_;
  std::mutex mutex_;
  std::map<std::string, std::shared_ptr<Run>> runs_;
};

}  // namespace backseat
