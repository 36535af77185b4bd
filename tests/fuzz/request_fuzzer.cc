// The checks that stand between a caller's request and everything else.

#include "coordinator/api/request_checks.h"
#include "tests/fuzz/fuzzer.h"

namespace backseat {
namespace {

template <typename Request>
void CheckAs(const std::string& bytes) {
  Request request;
  if (!request.ParseFromString(bytes)) return;
  const absl::Status status = CheckRequest(request);
  Require(status.ok() || (absl::IsInvalidArgument(status) && !status.message().empty()));
}

}  // namespace

void Fuzz(const std::string& bytes) {
  const google::protobuf::LogSilencer quiet;
  CheckAs<v1::ActRequest>(bytes);
  CheckAs<v1::ObserveRequest>(bytes);
  CheckAs<v1::OpenSessionRequest>(bytes);
  CheckAs<v1::ReadJournalRequest>(bytes);
  CheckAs<v1::StartRecordingRequest>(bytes);
  CheckAs<v1::StreamFramesRequest>(bytes);
  CheckAs<v1::WaitForRequest>(bytes);
}

}  // namespace backseat
