#include "coordinator/journal/content_store.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <random>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "common/crypto/digest.h"
#include "common/os/files.h"

namespace backseat {
namespace {

namespace fs = std::filesystem;
using std::chrono::hours;

TEST(ContentStoreTest, PruningKeepsAsManyOfTheNewestAsItsLimitsAllow) {
  constexpr size_t kFiles = 40;
  for (unsigned seed = 0; seed < 30; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 dice(seed);
    const fs::path folder = fs::temp_directory_path() / ("backseat-" + RandomHex(8));
    fs::create_directory(folder);
    const absl::Cleanup remove = [&] { fs::remove_all(folder); };
    const size_t young = dice() % (2 * kFiles);
    const uint64_t limit = 10 * (dice() % 200);

    // The newest first, an hour apart. The folder lists them in another order.
    std::vector<fs::path> paths;
    std::vector<uint64_t> sizes;
    for (size_t age = 0; age < kFiles; ++age) {
      const fs::path& path = paths.emplace_back(folder / Sha256Hex(std::to_string(dice())));
      const std::string bytes(sizes.emplace_back(1 + dice() % 80), 'x');
      ASSERT_TRUE(ReplaceFile(path, bytes, Survives::kProcessCrash).ok());
      fs::last_write_time(path, fs::file_time_type::clock::now() - hours(age + 1));
    }
    sizes.resize(std::min(young, kFiles));
    const auto total = [&] { return std::reduce(sizes.begin(), sizes.end()); };
    const uint64_t goal = total() > limit ? limit / 10 * 9 : limit;
    while (total() > goal) sizes.pop_back();

    ContentStore(folder, {hours(young) + std::chrono::minutes(30), limit}).Prune();
    for (size_t age = 0; age < kFiles; ++age) {
      EXPECT_EQ(fs::exists(paths[age]), age < sizes.size()) << age;
    }
  }
}

}  // namespace
}  // namespace backseat
