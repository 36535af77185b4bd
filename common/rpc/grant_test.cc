#include "common/rpc/grant.h"

#include "backseat/ipc/v1/control.pb.h"
#include "backseat/ipc/v1/input.pb.h"
#include "common/base/fake_clock.h"
#include "gmock/gmock.h"

namespace backseat {
namespace {

using testing::HasSubstr;

class GrantTest : public testing::Test {
 protected:
  GrantTest() { request_.set_dispatch_id("one"); }

  GrantTerms Terms(uint64_t fence = 0) {
    return {gate_.boot_nonce(), fence, clock_.Now() + std::chrono::seconds(5)};
  }
  std::string Verdict(const std::string& grant, const google::protobuf::Message& request) {
    return gate_.Admit(grant, request).status().ToString();
  }

  FakeClock clock_;
  SigningKey key_ = SigningKey::Generate();
  GrantGate gate_{clock_, [this] { return key_.verifying_key(); }};
  ipc::v1::Batch request_;
};

TEST_F(GrantTest, AGrantIsAcceptedOnce) {
  const std::string grant = MintGrant(request_, Terms(), key_);
  EXPECT_EQ(Verdict(grant, request_), "OK");
  EXPECT_THAT(Verdict(grant, request_), HasSubstr("already used"));
  clock_.Advance(std::chrono::seconds(6));
  EXPECT_THAT(Verdict(grant, request_), HasSubstr("expired"));
}

TEST_F(GrantTest, AGrantByAnotherKeyIsRefused) {
  EXPECT_THAT(Verdict(MintGrant(request_, Terms(), SigningKey::Generate()), request_),
              HasSubstr("not signed"));
}

TEST_F(GrantTest, AGrantFitsNeitherAnotherBodyNorAnotherCallWithTheSameBytes) {
  const std::string grant = MintGrant(request_, Terms(), key_);
  ipc::v1::HelloRequest same_bytes;
  ASSERT_TRUE(same_bytes.ParseFromString(request_.SerializeAsString()));
  ASSERT_EQ(same_bytes.SerializeAsString(), request_.SerializeAsString());
  EXPECT_THAT(Verdict(grant, same_bytes), HasSubstr("another request"));
  request_.set_dispatch_id("two");
  EXPECT_THAT(Verdict(grant, request_), HasSubstr("another request"));
}

TEST_F(GrantTest, OnlyHelloNeedsNoBootNonce) {
  GrantTerms terms = Terms();
  terms.boot_nonce = "earlier";
  EXPECT_THAT(Verdict(MintGrant(request_, terms, key_), request_), HasSubstr("another run"));
  const ipc::v1::HelloRequest hello;
  EXPECT_EQ(Verdict(MintGrant(hello, terms, key_), hello), "OK");
}

TEST_F(GrantTest, RaisingTheFenceVoidsEarlierGrants) {
  const std::string earlier = MintGrant(request_, Terms(1), key_);
  gate_.RaiseFence(*gate_.Admit(MintGrant(request_, Terms(2), key_), request_));
  EXPECT_THAT(Verdict(earlier, request_), HasSubstr("behind the fence"));
}

}  // namespace
}  // namespace backseat
