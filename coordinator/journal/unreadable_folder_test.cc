// A disk that fails in the middle of a folder's listing.
#include <dirent.h>
#include <dlfcn.h>

#include <cerrno>

#include "common/crypto/digest.h"
#include "common/os/files.h"
#include "common/state/journal/journal_audit.h"
#include "coordinator/journal/content_store.h"
#include "coordinator/journal/recording_store.h"
#include "gmock/gmock.h"

namespace {

bool failing = false;

}  // namespace

// While `failing`, each listing ends in an error.
// NOLINTNEXTLINE(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
extern "C" dirent* readdir(DIR* folder) {
  static const auto real = reinterpret_cast<dirent* (*)(DIR*)>(dlsym(RTLD_NEXT, "readdir"));
  dirent* entry = real(folder);
  if (entry == nullptr && failing) errno = EIO;
  return entry;
}

namespace backseat {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

class UnreadableFolderTest : public testing::Test {
 protected:
  UnreadableFolderTest() {
    fs::create_directories(folder_);
    EXPECT_TRUE(ReplaceFile(file_, "old", Survives::kProcessCrash).ok());
    failing = true;
  }
  ~UnreadableFolderTest() override {
    failing = false;
    fs::remove_all(folder_.parent_path());
  }

  const fs::path folder_ = fs::temp_directory_path() / ("backseat-" + RandomHex(8)) / "keys";
  const fs::path file_ = folder_ / Sha256Hex("old");
};

TEST_F(UnreadableFolderTest, RetentionWaitsUntilTheFolderCanBeRead) {
  ContentStore store(folder_, {.max_bytes = 0});
  store.Prune();
  EXPECT_TRUE(fs::exists(file_));
  failing = false;
  store.Prune();
  EXPECT_FALSE(fs::exists(file_));
}

TEST_F(UnreadableFolderTest, TheRecordingsAreAnErrorThatNamesTheFolder) {
  EXPECT_THAT(RecordingStore::Open(folder_, {}).status().ToString(), HasSubstr(folder_.string()));
}

TEST_F(UnreadableFolderTest, TheKeysAreAnErrorThatNamesTheFolder) {
  EXPECT_THAT(ReadPublicKeys(folder_.parent_path()).status().ToString(),
              HasSubstr("cannot read " + folder_.string()));
}

}  // namespace
}  // namespace backseat
