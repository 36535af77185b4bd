#include "input-service/dispatch/recovery_notes.h"

#include <unistd.h>

#include "absl/strings/str_cat.h"
#include "common/os/files.h"
#include "gmock/gmock.h"

namespace backseat {
namespace {

class RecoveryNotesTest : public testing::Test {
 protected:
  ~RecoveryNotesTest() override { std::filesystem::remove(path_); }

  std::vector<Note> Reopen() { return RecoveryNotes::Open(path_).value()->left_behind(); }

  const std::string path_ = absl::StrCat(testing::TempDir(), "/input-notes-", getpid());
};

TEST_F(RecoveryNotesTest, TheNextRunReadsWhatWasNotTakenBackAndNothingElseStays) {
  const std::unique_ptr<RecoveryNotes> notes = RecoveryNotes::Open(path_).value();
  notes->Set(this, {{"kept", {-1, 2}}});
  notes->Set(&notes, {{"typed", {38, 39, 40, 41, 42, 43}}});
  notes->Set(&notes, {});
  EXPECT_THAT(Reopen(), testing::ElementsAre(Note{"kept", {-1, 2}}));
  EXPECT_THAT(ReadFile(path_).value(), testing::Not(testing::HasSubstr("43")));
}

TEST_F(RecoveryNotesTest, ADamagedFileOrAnotherVersionHasNoNotes) {
  for (const char* text :
       {"backseat-input-notes 1\nkey 1\n", "backseat-input-notes 2\nkey 1\nend\n",
        "backseat-input-notes 1\nkey x\nend\n"}) {
    ASSERT_TRUE(ReplaceFile(path_, text, Survives::kProcessCrash).ok());
    EXPECT_THAT(Reopen(), testing::IsEmpty()) << text;
  }
}

}  // namespace
}  // namespace backseat
