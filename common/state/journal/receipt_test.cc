#include "common/state/journal/receipt.h"

#include "absl/strings/escaping.h"
#include "common/crypto/digest.h"
#include "gmock/gmock.h"

namespace backseat {
namespace {

using testing::HasSubstr;

class ReceiptTest : public testing::Test {
 protected:
  ReceiptTest() {
    observation_.set_id("one");
    observation_.mutable_window()->set_id(7);
    observation_.mutable_image()->set_data("pixels");
    observation_.add_elements()->set_name("OK");
    v1::ObservationStatement statement;
    BindObservation(observation_, statement);
    statement.set_image_sha256(Sha256Hex("pixels"));
    statement.set_tree_sha256(Sha256Hex(TreeBytes(observation_.elements())));
    *observation_.mutable_receipt() = SignReceipt(statement, key_);
  }

  std::string Verdict() { return VerifyObservation(observation_, keys_).status().ToString(); }

  SigningKey key_ = SigningKey::Generate();
  KeyRing keys_{key_.verifying_key()};
  v1::Observation observation_;
};

TEST_F(ReceiptTest, AnObservationVerifiesWithOrWithoutItsContent) {
  EXPECT_EQ(Verdict(), "OK");
  observation_.mutable_image()->clear_data();
  observation_.clear_elements();
  EXPECT_EQ(Verdict(), "OK");
}

TEST_F(ReceiptTest, AChangeToAnyByteOfThePayloadIsCaught) {
  for (char& byte : *observation_.mutable_receipt()->mutable_payload()) {
    byte ^= 1;
    ASSERT_THAT(Verdict(), HasSubstr("receipt was altered"));
    byte ^= 1;
  }
}

TEST_F(ReceiptTest, AlteredContentIsNamed) {
  observation_.mutable_elements(0)->set_name("Cancel");
  EXPECT_THAT(Verdict(), HasSubstr("treeSha256"));
  observation_.mutable_image()->set_data("others");
  EXPECT_THAT(Verdict(), HasSubstr("imageSha256"));
  observation_.mutable_window()->set_id(8);
  EXPECT_THAT(Verdict(), HasSubstr("window"));
}

TEST_F(ReceiptTest, AnotherDesktopsKeyDoesNotVerify) {
  keys_ = {SigningKey::Generate().verifying_key()};
  EXPECT_THAT(Verdict(), HasSubstr("unknown key"));
}

TEST_F(ReceiptTest, AnObservationsReceiptIsNotAnActions) {
  EXPECT_FALSE(OpenActionReceipt(observation_.receipt(), keys_).ok());
}

TEST(TreeBytesTest, TheyAreTheEncodingOfAnObservationWithOnlyItsElements) {
  v1::Observation observation;
  v1::Element& element = *observation.add_elements();
  element.set_id("e1");
  element.set_role("button");
  element.set_name("OK");
  EXPECT_EQ(absl::BytesToHexString(TreeBytes(observation.elements())),
            "32100a0265311a06627574746f6e22024f4b");
}

}  // namespace
}  // namespace backseat
