#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "backseat/v1/journal.pb.h"
#include "backseat/v1/statement.pb.h"
#include "common/crypto/ed25519.h"

namespace backseat {

inline constexpr const char* kObservationPayloadType =
    "application/vnd.backseat.observation.v1+json";
inline constexpr const char* kActionPayloadType = "application/vnd.backseat.action.v2+json";
inline constexpr const char* kCheckpointPayloadType = "application/vnd.backseat.checkpoint.v1+json";
inline constexpr const char* kRunPayloadType = "application/vnd.backseat.run.v1+json";
// The first line of an exported run says this.
inline constexpr const char* kRunFormat = "backseat-run 1";

// Of this version, or of an earlier one.
bool IsActionReceipt(const v1::Receipt& receipt);

using KeyRing = std::vector<VerifyingKey>;

v1::Receipt SignReceipt(const v1::ObservationStatement& statement, const SigningKey& key);
v1::Receipt SignReceipt(const v1::ActionStatement& statement, const SigningKey& key);
v1::Receipt SignReceipt(const v1::CheckpointStatement& statement, const SigningKey& key);
v1::Receipt SignReceipt(const v1::RunStatement& statement, const SigningKey& key);

// How one receipt names another.
std::string ReceiptDigest(const v1::Receipt& receipt);

// The bytes under ObservationStatement.tree_sha256.
std::string TreeBytes(const google::protobuf::RepeatedPtrField<v1::Element>& elements);

// Each gives the statement, if the receipt is of that type and one of `keys`
// signed it. Otherwise DATA_LOSS, with the cause.
absl::StatusOr<v1::ObservationStatement> OpenObservationReceipt(const v1::Receipt& receipt,
                                                                const KeyRing& keys);
absl::StatusOr<v1::ActionStatement> OpenActionReceipt(const v1::Receipt& receipt,
                                                      const KeyRing& keys);
absl::StatusOr<v1::CheckpointStatement> OpenCheckpointReceipt(const v1::Receipt& receipt,
                                                              const KeyRing& keys);
absl::StatusOr<v1::RunStatement> OpenRunReceipt(const v1::Receipt& receipt, const KeyRing& keys);

// Each also checks the message against its receipt: every field that the
// statement binds, and the image and elements if they are there.
absl::StatusOr<v1::ObservationStatement> VerifyObservation(const v1::Observation& observation,
                                                           const KeyRing& keys);
absl::StatusOr<v1::ActionStatement> VerifyResult(const v1::ActionResult& result,
                                                 const KeyRing& keys);

// Each copies the fields that a receipt binds from the message to its statement.
void BindObservation(const v1::Observation& observation, v1::ObservationStatement& statement);
void BindResult(const v1::ActionResult& result, v1::ActionStatement& statement);
// After BindResult. Asking costs a caller nothing, so it must not be a way to fill a disk or a
// stream.
void OmitUnstarted(v1::ActionStatement& statement);

}  // namespace backseat
