#include "common/state/journal/receipt.h"

#include <set>

#include "absl/strings/str_cat.h"
#include "common/base/status_macros.h"
#include "common/base/utf8.h"
#include "common/crypto/digest.h"
#include "google/protobuf/util/json_util.h"
#include "google/protobuf/util/message_differencer.h"

namespace backseat {
namespace {

namespace protobuf = google::protobuf;

constexpr const char* kFirstActionPayloadType = "application/vnd.backseat.action.v1+json";

// DSSE's pre-authentication encoding.
std::string SignedBytes(const v1::Receipt& receipt) {
  return absl::StrCat("DSSEv1 ", receipt.payload_type().size(), " ", receipt.payload_type(), " ",
                      receipt.payload().size(), " ", receipt.payload());
}

v1::Receipt Sign(const protobuf::Message& statement, const char* type, const SigningKey& key) {
  v1::Receipt receipt;
  receipt.set_payload_type(type);
  // It fails only on times and durations out of range, which requests cannot hold.
  static_cast<void>(protobuf::util::MessageToJsonString(statement, receipt.mutable_payload()));
  v1::Signature& signature = *receipt.add_signatures();
  signature.set_keyid(key.verifying_key().id());
  signature.set_sig(key.Sign(SignedBytes(receipt)));
  return receipt;
}

absl::Status CheckSignature(const v1::Receipt& receipt, const KeyRing& keys) {
  const std::string signed_bytes = SignedBytes(receipt);
  bool key_known = false;
  for (const v1::Signature& signature : receipt.signatures()) {
    for (const VerifyingKey& key : keys) {
      if (key.Verifies(signed_bytes, signature.sig())) return absl::OkStatus();
      key_known |= key.id() == signature.keyid();
    }
  }
  if (receipt.signatures().empty()) return absl::DataLossError("the receipt has no signature");
  if (key_known)
    return absl::DataLossError("the signature does not match: the receipt was altered");
  return absl::DataLossError(absl::StrCat("the receipt is signed by the unknown key ",
                                          Quote(receipt.signatures(0).keyid()),
                                          "; give the public key of the desktop that made it"));
}

template <typename Statement>
absl::StatusOr<Statement> Open(const v1::Receipt& receipt, const char* type, const KeyRing& keys) {
  RETURN_IF_ERROR(CheckSignature(receipt, keys));
  // A later release may add fields.
  protobuf::util::JsonParseOptions options;
  options.ignore_unknown_fields = true;
  Statement statement;
  if (receipt.payload_type() != type ||
      !protobuf::util::JsonStringToMessage(receipt.payload(), &statement, options).ok()) {
    return absl::DataLossError(absl::StrCat("the receipt's payload is not of type ", type));
  }
  return statement;
}

// An error that names the first field in which the two differ.
absl::Status CheckSame(const protobuf::Message& stated, const protobuf::Message& found) {
  protobuf::util::MessageDifferencer differencer;
  differencer.set_message_field_comparison(protobuf::util::MessageDifferencer::EQUIVALENT);
  for (int i = 0; i < stated.GetDescriptor()->field_count(); ++i) {
    const protobuf::FieldDescriptor* field = stated.GetDescriptor()->field(i);
    if (!differencer.CompareWithFields(stated, found, {field}, {field})) {
      return absl::DataLossError(absl::StrCat(
          "the content was altered: it differs from the receipt's ", field->json_name()));
    }
  }
  return absl::OkStatus();
}

// Its identity and bounds, and none of its app's words.
v1::Window Anonymous(const v1::Window& window) {
  v1::Window anonymous;
  anonymous.set_id(window.id());
  anonymous.set_pid(window.pid());
  anonymous.set_process_generation(window.process_generation());
  *anonymous.mutable_bounds() = window.bounds();
  return anonymous;
}

}  // namespace

v1::Receipt SignReceipt(const v1::ObservationStatement& statement, const SigningKey& key) {
  return Sign(statement, kObservationPayloadType, key);
}

v1::Receipt SignReceipt(const v1::ActionStatement& statement, const SigningKey& key) {
  return Sign(statement, kActionPayloadType, key);
}

v1::Receipt SignReceipt(const v1::CheckpointStatement& statement, const SigningKey& key) {
  return Sign(statement, kCheckpointPayloadType, key);
}

v1::Receipt SignReceipt(const v1::RunStatement& statement, const SigningKey& key) {
  return Sign(statement, kRunPayloadType, key);
}

bool IsActionReceipt(const v1::Receipt& receipt) {
  return receipt.payload_type() == kActionPayloadType ||
         receipt.payload_type() == kFirstActionPayloadType;
}

std::string ReceiptDigest(const v1::Receipt& receipt) { return Sha256Hex(receipt.payload()); }

std::string TreeBytes(const protobuf::RepeatedPtrField<v1::Element>& elements) {
  v1::Observation only_elements;
  *only_elements.mutable_elements() = elements;
  return only_elements.SerializeAsString();
}

absl::StatusOr<v1::ObservationStatement> OpenObservationReceipt(const v1::Receipt& receipt,
                                                                const KeyRing& keys) {
  return Open<v1::ObservationStatement>(receipt, kObservationPayloadType, keys);
}

absl::StatusOr<v1::ActionStatement> OpenActionReceipt(const v1::Receipt& receipt,
                                                      const KeyRing& keys) {
  const char* type = IsActionReceipt(receipt) ? receipt.payload_type().c_str() : kActionPayloadType;
  return Open<v1::ActionStatement>(receipt, type, keys);
}

absl::StatusOr<v1::CheckpointStatement> OpenCheckpointReceipt(const v1::Receipt& receipt,
                                                              const KeyRing& keys) {
  return Open<v1::CheckpointStatement>(receipt, kCheckpointPayloadType, keys);
}

absl::StatusOr<v1::RunStatement> OpenRunReceipt(const v1::Receipt& receipt, const KeyRing& keys) {
  return Open<v1::RunStatement>(receipt, kRunPayloadType, keys);
}

absl::StatusOr<v1::ObservationStatement> VerifyObservation(const v1::Observation& observation,
                                                           const KeyRing& keys) {
  ASSIGN_OR_RETURN(v1::ObservationStatement stated,
                   OpenObservationReceipt(observation.receipt(), keys));
  v1::ObservationStatement found = stated;
  BindObservation(observation, found);
  if (!observation.image().data().empty()) {
    found.set_image_sha256(Sha256Hex(observation.image().data()));
  }
  if (!observation.elements().empty()) {
    found.set_tree_sha256(Sha256Hex(TreeBytes(observation.elements())));
  }
  RETURN_IF_ERROR(CheckSame(stated, found));
  return stated;
}

absl::StatusOr<v1::ActionStatement> VerifyResult(const v1::ActionResult& result,
                                                 const KeyRing& keys) {
  ASSIGN_OR_RETURN(v1::ActionStatement stated, OpenActionReceipt(result.receipt(), keys));
  v1::ActionStatement found = stated;
  BindResult(result, found);
  RETURN_IF_ERROR(CheckSame(stated, found));
  if (result.has_observation()) {
    RETURN_IF_ERROR(VerifyObservation(result.observation(), keys).status());
  }
  std::set<std::string> named{""};
  for (const v1::StepResult& step : stated.steps()) named.insert(step.look_receipt_sha256());
  std::set<std::string> given{""};
  for (const v1::Observation& look : result.looks()) {
    RETURN_IF_ERROR(VerifyObservation(look, keys).status());
    given.insert(ReceiptDigest(look.receipt()));
  }
  for (const v1::Approval& approval : result.approvals()) {
    // One that a crash has cut short is known only by its statement.
    if (!approval.has_observation()) continue;
    RETURN_IF_ERROR(VerifyObservation(approval.observation(), keys).status());
    if (ReceiptDigest(approval.observation().receipt()) == approval.observation_receipt_sha256())
      continue;
    return absl::DataLossError("the content was altered: another picture was approved");
  }
  if (given == named) return stated;
  return absl::DataLossError(
      "the content was altered: its looks are not those that the steps name");
}

void BindObservation(const v1::Observation& observation, v1::ObservationStatement& statement) {
  statement.set_observation_id(observation.id());
  statement.set_mode(observation.mode());
  statement.clear_window();
  if (observation.has_window()) *statement.mutable_window() = Anonymous(observation.window());
  statement.clear_display();
  if (observation.has_display()) *statement.mutable_display() = observation.display();
  *statement.mutable_frame() = observation.frame();
  statement.mutable_image()->set_format(observation.image().format());
  statement.mutable_image()->set_width(observation.image().width());
  statement.mutable_image()->set_height(observation.image().height());
  statement.set_tree_quality(observation.tree_quality());
  *statement.mutable_capture_time() = observation.capture_time();
  statement.clear_expire_time();
  if (observation.has_expire_time()) *statement.mutable_expire_time() = observation.expire_time();
}

void OmitUnstarted(v1::ActionStatement& statement) {
  // Of the encoded actions that are kept though they never started.
  constexpr size_t kUnstartedBytes = 2048;
  if (statement.outcome() != v1::OUTCOME_REFUSED && statement.outcome() != v1::OUTCOME_PARTIAL) {
    return;
  }
  int kept = statement.outcome() == v1::OUTCOME_REFUSED ? 0 : statement.steps_size();
  for (size_t bytes = 0; kept < statement.actions_size(); ++kept) {
    bytes += statement.actions(kept).ByteSizeLong();
    if (bytes > kUnstartedBytes) {
      statement.set_omitted_actions(statement.actions_size() - kept);
      statement.mutable_actions()->DeleteSubrange(kept, statement.actions_size() - kept);
      return;
    }
  }
}

void BindResult(const v1::ActionResult& result, v1::ActionStatement& statement) {
  statement.set_request_id(result.request_id());
  statement.set_outcome(result.outcome());
  statement.set_reason(result.reason());
  statement.set_no_visible_effect(result.no_visible_effect());
  *statement.mutable_steps() = result.steps();
  for (v1::StepResult& step : *statement.mutable_steps()) {
    if (step.has_window()) *step.mutable_window() = Anonymous(step.window());
    if (step.has_app()) {
      step.mutable_app()->clear_name();
      for (v1::Window& window : *step.mutable_app()->mutable_windows()) window = Anonymous(window);
    }
    if (!step.has_element()) continue;
    v1::Element named;
    named.set_id(step.element().id());
    named.set_role(step.element().role());
    *step.mutable_element() = named;
  }
  *statement.mutable_disturbances() = result.disturbances();
  for (v1::Disturbance& disturbance : *statement.mutable_disturbances())
    disturbance.clear_message();
  *statement.mutable_approvals() = result.approvals();
  for (v1::Approval& approval : *statement.mutable_approvals()) approval.clear_observation();
  statement.set_next_observation_receipt_sha256(
      result.has_observation() ? ReceiptDigest(result.observation().receipt()) : "");
}

}  // namespace backseat
