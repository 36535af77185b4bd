#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "coordinator/watch/frames/frame_feed.h"

namespace backseat {

// One reader's place in a feed. A slow one skips to the newest frame, and delays nobody.
class Subscription {
 public:
  // The next frame, numbered, or nothing after `patience`. The first is there at once. An error
  // is FrameFeed::State::end.
  absl::StatusOr<std::optional<v1::Frame>> Next(Duration patience,
                                                const Cancellation& cancellation = {});
  // Waits until Next has something to say. Gives about how large its frame will be.
  size_t Await(const Cancellation& cancellation);

  // What has changed by this moment, whatever the rate. It has no number.
  absl::StatusOr<std::optional<v1::Frame>> Now();

 private:
  friend class FrameFeeds;
  Subscription(Services services, SecretCovers& secrets, ipc::v1::NextFrameRequest request)
      : services_(services), secrets_(secrets), request_(std::move(request)) {}

  // What this reader lacks, straight from the service.
  absl::StatusOr<ipc::v1::NextFrameResponse> Fetch() const;

  Services services_;
  SecretCovers& secrets_;
  // Its `after` is the version that the reader has.
  ipc::v1::NextFrameRequest request_;
  std::shared_ptr<FrameFeed> feed_;
  std::optional<v1::Frame> first_;
  // In the feed's count.
  uint64_t seen_ = 0;
  uint64_t sequence_ = 1;
};

// Gives all who ask for the same frames one feed, which ends with the last of them. Thread-safe.
class FrameFeeds {
 public:
  FrameFeeds(Services services, SecretCovers& secrets, const Clock& clock)
      : services_(services), secrets_(secrets), clock_(clock) {}

  // Fails if no first frame can be taken.
  absl::StatusOr<Subscription> Subscribe(const ipc::v1::NextFrameRequest& request);

 private:
  const Services services_;
  SecretCovers& secrets_;
  const Clock& clock_;
  std::mutex mutex_;
  std::map<std::string, std::weak_ptr<FrameFeed>> feeds_;
};

}  // namespace backseat
