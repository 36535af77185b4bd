#pragma once

#include <filesystem>
#include <memory>

#include "common/os/unique_fd.h"
#include "coordinator/journal/journal.h"
#include "coordinator/journal/recording_store.h"

namespace backseat {

// All that the coordinator keeps in a state directory, which it has to itself.
struct State {
  UniqueFd lock;
  // Keys the digests of typed text.
  std::string secret;
  ReceiptSigner signer;
  std::unique_ptr<ContentStore> content;
  std::unique_ptr<Journal> journal;
  std::unique_ptr<RecordingStore> recordings;
  std::filesystem::path folder;
};

// Sets up a directory that has never been used, and otherwise recovers it.
absl::StatusOr<State> OpenState(const std::filesystem::path& state_dir, Retention retention,
                                Retention video_retention, const Clock& clock);

}  // namespace backseat
