#include "common/state/journal/journal_record.h"

#include "absl/strings/str_cat.h"
#include "common/crypto/digest.h"
#include "common/state/journal/journal_dictionary.h"
#include "gmock/gmock.h"

namespace backseat {
namespace {

absl::StatusOr<ActionRecord> Unpacked(const std::string& packed) {
  ActionRecord stored;
  stored.result = packed;
  return Unpack(stored);
}

TEST(JournalRecordTest, AnyBytesComeBackAsTheyWere) {
  const std::string digest = Sha256Hex("");
  for (const std::string& bytes :
       {std::string(), std::string("\xf5\xf5\xff\xf5\0", 5), absl::StrCat(digest, "f", digest),
        RandomHex(15), RandomHex(16 * 300), FromHex(RandomHex(100'000)),
        std::string(70'000, '7')}) {
    const ActionRecord record{bytes, "12:" + bytes, digest, "", bytes + "\xf5", digest};
    EXPECT_TRUE(Unpacked(*Pack(record)).value() == record) << bytes.size();
  }
}

TEST(JournalRecordTest, ARecordThatIsCutShortIsDamaged) {
  const std::string packed = *Pack({"result", "observation", Sha256Hex(""), "", "", ""});
  for (size_t size = 2; size < packed.size(); ++size) {
    EXPECT_TRUE(absl::IsDataLoss(Unpacked(packed.substr(0, size)).status())) << size;
  }
}

TEST(JournalRecordTest, TheDictionaryThatStoredRecordsNeedIsUnchanged) {
  EXPECT_EQ(Sha256Hex(kJournalDictionary),
            "b3e7eaa1198fdce578c7094c466b5001df95a66b527f64be7779d5330bcdcb6b");
}

}  // namespace
}  // namespace backseat
