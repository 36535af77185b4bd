#include "common/state/journal/receipt.h"
#include "google/protobuf/util/json_util.h"
#include "tests/fuzz/fuzzer.h"

void backseat::Fuzz(const std::string& bytes) {
  static const SigningKey kKey = SigningKey::Generate();
  const KeyRing keys{kKey.verifying_key()};
  const google::protobuf::LogSilencer quiet;

  // The bytes are merged into a true result, which then verifies only as what was signed.
  v1::ActionResult result;
  result.set_request_id("request");
  result.set_outcome(v1::OUTCOME_COMPLETED);
  v1::ActionStatement statement;
  BindResult(result, statement);
  statement.set_request_id(result.request_id());
  *result.mutable_receipt() = SignReceipt(statement, kKey);
  const std::string payload = result.receipt().payload();
  Require(VerifyResult(result, keys).ok());
  if (result.MergeFromString(bytes) && VerifyResult(result, keys).ok()) {
    Require(result.receipt().payload() == payload && result.request_id() == "request" &&
            result.outcome() == v1::OUTCOME_COMPLETED && result.steps().empty());
  }

  v1::Receipt receipt;
  if (google::protobuf::util::JsonStringToMessage(bytes, &receipt).ok() ||
      receipt.ParseFromString(bytes)) {
    Require(!OpenActionReceipt(receipt, keys).ok() && !OpenObservationReceipt(receipt, keys).ok());
  }
}
