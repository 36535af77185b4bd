#include "deploy/serve/confinement/app_rules.h"

#include <algorithm>
#include <fstream>

#include "common/crypto/digest.h"
#include "gtest/gtest.h"

namespace backseat::cli {
namespace {

namespace fs = std::filesystem;

class AppRulesTest : public testing::Test {
 protected:
  ~AppRulesTest() override { fs::remove_all(root_); }

  void Make(const fs::path& file) const {
    fs::create_directories((root_ / file).parent_path());
    std::ofstream(root_ / file) << "x";
  }

  // "r", "w", both or neither.
  std::string Access(const fs::path& file) const {
    const std::vector<Allowance> allowed = AllowancesFor(rules_);
    const auto has = [&](Allowance::To to) {
      for (fs::path at = root_ / file; at != "/"; at = at.parent_path()) {
        if (std::ranges::count(allowed, Allowance{at, to}) > 0) return true;
      }
      return std::ranges::count(allowed, Allowance{"/", to}) > 0;
    };
    return std::string(has(Allowance::To::kRead) ? "r" : "") +
           (has(Allowance::To::kWrite) ? "w" : "");
  }

  const fs::path root_ = fs::canonical(fs::temp_directory_path()) / RandomHex(8);
  AppRules rules_;
};

TEST_F(AppRulesTest, ASecretAndTheWayToItAreBarredAndItsNeighboursAreNot) {
  for (const char* file : {"a/state/key", "a/state/home/notes", "a/state2/notes"}) Make(file);
  rules_.secret = {root_ / "a/./state2/../state/"};
  rules_.home = root_ / "a/state/home";
  EXPECT_EQ(Access("a/state/key"), "");
  EXPECT_EQ(Access("a"), "");
  EXPECT_EQ(Access("a/state/home/notes"), "rw");
  EXPECT_EQ(Access("a/state2/new"), "rw");
}

TEST_F(AppRulesTest, EveryLinkOnTheWayToASecretIsKeptAndSoIsItsEnd) {
  for (const char* file : {"first/other", "second/other", "third/key"}) Make(file);
  fs::create_symlink("../second/key", root_ / "first/key");
  fs::create_symlink(root_ / "third/key", root_ / "second/key");
  fs::create_symlink("loop", root_ / "loop");
  rules_.secret = {root_ / "first/key", root_ / "loop"};
  for (const char* barred : {"first", "second", "third/key"}) EXPECT_EQ(Access(barred), "");
  EXPECT_EQ(Access("second/other"), "rw");
}

TEST_F(AppRulesTest, TheUsersSettingsAreReadOnlyWhereverTheyAreKept) {
  for (const char* file : {"me/.config/a", "me/dotfiles/bashrc", "me/Documents/a"}) Make(file);
  fs::create_symlink("dotfiles/bashrc", root_ / "me/.bashrc");
  rules_.user_home = root_ / "me";
  for (const char* file : {"me/.config/a", "me/dotfiles/bashrc", "me/.bash_login"}) {
    EXPECT_EQ(Access(file), "r") << file;
  }
  EXPECT_EQ(Access("me/Documents/new"), "rw");
}

TEST_F(AppRulesTest, APathOfAnyBytesIsStoredAndDamageIsAnError) {
  rules_.secret = {"/caf\xe9\n\\"};
  EXPECT_EQ(AppRules::FromJson(rules_.ToJson())->secret, rules_.secret);
  EXPECT_FALSE(AppRules::FromJson("").ok());
  EXPECT_FALSE(AppRules::FromJson("{}").ok());
}

}  // namespace
}  // namespace backseat::cli
