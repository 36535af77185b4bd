#include "common/os/process.h"

#include <gtest/gtest.h>
#include <sys/wait.h>
#include <unistd.h>

#include <fstream>

namespace backseat {
namespace {

TEST(SpawnTest, AProgramOnThePathGetsItsWordsAndEnvironment) {
  const pid_t pid =
      Spawn({.words = {"sh", "-c", "exit $CODE"}, .environment = {{"CODE", "7"}}}).value();
  int status = 0;
  ASSERT_EQ(waitpid(pid, &status, 0), pid);
  EXPECT_EQ(WEXITSTATUS(status), 7);
}

TEST(SpawnTest, WhatIsMissingOrNoProgramIsAnErrorAndGoesToNoShell) {
  EXPECT_TRUE(absl::IsNotFound(Spawn({.words = {"backseat-no-such-program"}}).status()));
  const std::filesystem::path text =
      testing::TempDir() + "backseat-text-" + std::to_string(getpid());
  std::ofstream(text) << "exit 0\n";
  permissions(text, std::filesystem::perms::owner_all);
  EXPECT_FALSE(Spawn({.words = {text}}).ok());
  remove(text);
}

}  // namespace
}  // namespace backseat
