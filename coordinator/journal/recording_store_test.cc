#include "coordinator/journal/recording_store.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "absl/cleanup/cleanup.h"
#include "common/crypto/digest.h"

namespace backseat {
namespace {

namespace fs = std::filesystem;
using std::chrono::hours;
using testing::ElementsAre;

TEST(RecordingStoreTest, PruningTakesTheOldestEndedOnesAndNeverARunningOne) {
  const fs::path folder = fs::temp_directory_path() / ("backseat-" + RandomHex(8));
  const absl::Cleanup remove = [&] { fs::remove_all(folder); };
  const auto store = *RecordingStore::Open(folder, {hours(24), 350});
  WallTime time;
  for (const std::string id : {"running", "old", "middle", "new"}) {
    StoredRecording stored;
    stored.recording.set_id(id);
    stored.recording.set_state(v1::RECORDING_STATE_RUNNING);
    *stored.recording.mutable_start_time() = ToProto(time += hours(1));
    ASSERT_EQ(ftruncate(store->Add(stored)->get(), 100), 0);
    if (id != "running") store->End(id, v1::RECORDING_STATE_FINISHED, "", time);
  }
  const auto after_pruning = [&](WallTime now) {
    store->Prune(now);
    std::vector<std::string> ids;
    for (const StoredRecording& stored : store->List()) ids.push_back(stored.recording.id());
    EXPECT_EQ(std::distance(fs::directory_iterator(folder), {}), 2 * ids.size());
    return ids;
  };
  EXPECT_THAT(after_pruning(time), ElementsAre("running", "middle", "new"));
  EXPECT_THAT(after_pruning(time + hours(24)), ElementsAre("running", "new"));
  EXPECT_THAT(after_pruning(time + hours(100)), ElementsAre("running"));
}

}  // namespace
}  // namespace backseat
