#include "backseat/ipc/v1/input.pb.h"
#include "common/base/fake_clock.h"
#include "common/rpc/grant.h"
#include "tests/fuzz/fuzzer.h"

void backseat::Fuzz(const std::string& bytes) {
  static const SigningKey kKey = SigningKey::Generate();
  const FakeClock clock;
  GrantGate gate(clock, [] { return kKey.verifying_key(); });
  ipc::v1::Batch request;
  Require(absl::IsUnauthenticated(gate.Admit(bytes, request).status()));

  // The bytes also damage a true grant. Of the two, at most one is ever admitted.
  const GrantTerms terms{gate.boot_nonce(), 0, clock.Now() + std::chrono::seconds(5)};
  const std::string grant = MintGrant(request, terms, kKey);
  std::string damaged = grant;
  damaged.resize(std::max(grant.size(), bytes.size()));
  for (size_t i = 0; i < bytes.size(); ++i) damaged[i] = static_cast<char>(damaged[i] ^ bytes[i]);
  Require(gate.Admit(damaged, request).ok() != gate.Admit(grant, request).ok());
  request.set_dispatch_id("another");
  Require(!gate.Admit(damaged, request).ok());
}
